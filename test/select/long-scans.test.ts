import { expect, test } from 'vitest';
import { openDatabase, upTo } from '../support/int-database.ts';

async function databaseOf(partitions: number, rowsEach: number) {
  const database = await openDatabase();
  await database.client.run('CREATE TABLE t (k int, c int, v int, PRIMARY KEY (k, c))');
  await database.client.run(`UPDATE t SET v = 1 WHERE k IN (${upTo(partitions)}) AND c IN (${upTo(rowsEach)})`);
  return database;
}

test('a query sent after a long scan is answered before it', async () => {
  const database = await databaseOf(200, 100);
  const finished: string[] = [];
  const [scan] = await Promise.all([
    database.page('SELECT count(*) FROM t', 0).finally(() => finished.push('scan')),
    database.page('SELECT v FROM t WHERE k = 1 AND c = 1', 0).finally(() => finished.push('point')),
  ]);
  expect(finished).toEqual(['point', 'scan']);
  expect(scan.rows).toEqual([[20_000]]);
});

test('a scan sees a write to a whole partition either whole or not at all', async () => {
  const database = await databaseOf(200, 100);
  const scan = database.page('SELECT min(v), max(v) FROM t GROUP BY k', 0);
  await database.client.run(`UPDATE t SET v = 2 WHERE k IN (${upTo(200)}) AND c IN (${upTo(100)})`);
  const { rows } = await scan;
  expect(new Set(rows.map(String))).toEqual(new Set(['1,1', '2,2']));
});

test('two scans of one table that pause in turn keep their own rows', async () => {
  const database = await databaseOf(100, 100);
  const [keys, clusterings] = await Promise.all([
    database.page('SELECT k FROM t', 0),
    database.page('SELECT c FROM t', 0),
  ]);
  expect(new Set(keys.rows.flat())).toEqual(new Set(upTo(100)));
  expect(clusterings.rows.flat()).toEqual(upTo(10_000).map((at) => at % 100));
});

test('DISTINCT and slices of a range find their rows in partitions wider than a batch', async () => {
  const database = await databaseOf(5, 3000);
  expect((await database.pages('SELECT DISTINCT k FROM t', 2)).flat(2).sort()).toEqual(upTo(5));
  const { rows } = await database.page('SELECT c FROM t WHERE c IN (7, 2500) ALLOW FILTERING', 0);
  expect(rows.flat()).toEqual(upTo(5).flatMap(() => [7, 2500]));
});
