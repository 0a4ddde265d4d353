// An index must find exactly what a filter finds in a twin table that has none.
import { expect, test } from 'vitest';
import { Dice } from '../differential/generate/dice.ts';
import { openDatabase, upTo } from '../support/int-database.ts';
import { createKeyspace, scratchFolder, testServer, wireFor } from '../support/servers.ts';

const COLUMNS = `(p int, q int, c int, s int static, v int, w int, l list<int>, m map<int, int>, PRIMARY KEY ((p, q), c))`;
const TARGETS = ['q', 'c', 's', 'v', 'w', 'l', 'keys(m)', 'entries(m)'];

function write(dice: Dice, step: number) {
  const value = () => dice.below(4);
  const partition = `p = ${dice.below(5)} AND q = ${dice.below(2)}`;
  const row = `${partition} AND c = ${value()}`;
  // Late arrivals and ties are common.
  const stamp = `USING TIMESTAMP ${step - dice.pick([0, 0, 1, 40])}`;
  const update = (assignment, where = row) =>
    `UPDATE TABLE ${stamp} AND TTL ${dice.pick([0, 0, 1000])} SET ${assignment} WHERE ${where}`;
  return dice.weighted(
    [6, () => update(`v = ${value()}, w = ${value()}`)],
    [2, () => update(`s = ${value()}`, partition)],
    [2, () => update(`l = l + [${value()}]`)],
    [3, () => update(`m[${value()}] = ${dice.pick([value(), 'null'])}`)],
    [1, () => update(`m = {${value()}: ${value()}}`)],
    [1, () => `DELETE ${dice.pick(['v', 'l', 'm'])} FROM TABLE ${stamp} WHERE ${row}`],
    [
      1,
      () => `DELETE FROM TABLE ${stamp} WHERE ${dice.pick([row, row, partition, `${partition} AND c > ${value()}`])}`,
    ],
  );
}

function conditions(dice: Dice) {
  const value = () => dice.below(4);
  const compared = (column) => `${column} ${dice.pick(['=', '=', '<', '>='])} ${value()}`;
  const all = [...['q', 'c', 's', 'v', 'w'].map(compared), `l CONTAINS ${value()}`];
  return dice.some([...all, `m CONTAINS KEY ${value()}`, `m[${value()}] = ${value()}`], 1, 2).join(' AND ');
}

test.each([
  { kind: 'secondary', using: '', seed: 1 },
  { kind: 'storage-attached', using: "USING 'sai'", seed: 2 },
])('$kind indexes agree with a filter through late writes, expiry and restarts', async ({ using, seed }) => {
  const dice = new Dice(seed);
  const options = { dataDir: scratchFolder(), controls: true, set: { memtable_heap_space: '1MiB' } };
  let server = await testServer(options);
  let client = await wireFor(server, createKeyspace('ks'), 'USE ks');
  for (const table of ['indexed', 'plain']) await client.run(`CREATE TABLE ${table} ${COLUMNS}`);
  let found = 0;
  for (let step = 0; step < 500; step++) {
    if (step === 50) for (const target of TARGETS) await client.run(`CREATE INDEX ON indexed (${target}) ${using}`);
    if (step === 200) for (const table of ['indexed', 'plain']) await client.run(`TRUNCATE ${table}`);
    if (step === 300) {
      await server.close();
      server = await testServer(options);
      client = await wireFor(server, 'USE ks');
    }
    if (step === 420) await server.clock.advance({ seconds: 2000 });
    const cql = write(dice, step);
    const query = `SELECT * FROM TABLE WHERE ${conditions(dice)} ALLOW FILTERING`;
    const [, , indexed, plain] = await Promise.all(
      [cql, query].flatMap((text) => ['indexed', 'plain'].map((table) => client.run(text.replace('TABLE', table)))),
    );
    expect(indexed, `step ${step}: ${query}`).toEqual(plain);
    found += plain.length;
  }
  expect(found).toBeGreaterThan(1000);
});

test('pages of common and rare values, and of ranges too wide to sort, hold every row once', async () => {
  const { client, pages } = await openDatabase();
  await client.run('CREATE TABLE t (k int, c int, s int static, v int, w int, PRIMARY KEY (k, c))');
  for (const column of ['s', 'v', 'w']) await client.run(`CREATE INDEX ON t (${column}) USING 'sai'`);
  for (const k of upTo(6))
    await client.run(`UPDATE t SET s = ${k % 2}, v = ${k}, w = 0 WHERE k = ${k} AND c IN (${upTo(3500)})`);
  await client.run(`UPDATE t SET w = 1 WHERE k IN (${upTo(6)}) AND c IN (7, 3499)`);
  await client.run('DELETE FROM t WHERE k = 2 AND c < 3000');
  const all = (await pages('SELECT k, c, s, v, w FROM t', 0)).flat() as number[][];
  const cases: [string, (row: number[]) => boolean][] = [
    ['v = 2', ([, , , v]) => v === 2],
    ['v >= 0 AND w = 1', ([, , , , w]) => w === 1],
    ['v > 0', ([, , , v]) => v > 0],
    ['v > 3', ([, , , v]) => v > 3],
    ['s = 1', ([, , s]) => s === 1],
    ['k = 2 AND w = 0', ([k, , , , w]) => k === 2 && w === 0],
  ];
  for (const [where, matches] of cases) {
    const rows = (await pages(`SELECT k, c, s, v, w FROM t WHERE ${where}`, 1500)).flat();
    expect(rows.join(';') === all.filter(matches).join(';'), where).toBe(true);
  }
});

test('a lookup examines only the rows that it finds', async () => {
  const server = await testServer({ set: { tombstone_failure_threshold: 100 } });
  const client = await wireFor(
    server,
    createKeyspace('ks'),
    'USE ks',
    'CREATE TABLE t (k int PRIMARY KEY, v int, x int)',
  );
  await client.run(`UPDATE t SET v = 0, x = null WHERE k IN (${upTo(200)})`);
  await client.run('UPDATE t SET v = 1 WHERE k = 7');
  await expect(client.run('SELECT k FROM t WHERE v = 1 ALLOW FILTERING')).rejects.toThrow('TOO_MANY_TOMBSTONES');
  await client.run('CREATE INDEX ON t (v)');
  expect(await client.run('SELECT k FROM t WHERE v = 1')).toHaveLength(1);
});

test('texts that differ only past the length of a term are told apart', async () => {
  const { client, pages } = await openDatabase();
  await client.run('CREATE TABLE t (k int PRIMARY KEY, x text)');
  await client.run("CREATE INDEX ON t (x) USING 'sai'");
  for (const k of [1, 2]) await client.run(`INSERT INTO t (k, x) VALUES (${k}, '${'x'.repeat(300)}${k}')`);
  expect(await pages(`SELECT k FROM t WHERE x = '${'x'.repeat(300)}2'`, 0)).toEqual([[[2]]]);
});

test('a secondary index refuses a value of 64 KiB, and the write changes nothing', async () => {
  const { client } = await openDatabase();
  await client.run('CREATE TABLE t (k int PRIMARY KEY, x text)');
  await client.run('CREATE INDEX ON t (x)');
  const insert = client.run(`INSERT INTO t (k, x) VALUES (1, '${'x'.repeat(65_536)}')`);
  await expect(insert).rejects.toThrow('Cannot index value of size 65536');
  expect(await client.run('SELECT k FROM t')).toEqual([]);
});
