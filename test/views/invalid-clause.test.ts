// No fixture can hold a restart. Cassandra fails the same writes, with a write failure.
import { expect, test } from 'vitest';
import { ErrorCode } from '../../protocol/errors.ts';
import { startServer } from '../../server/library/index.ts';
import { createKeyspace, scratchFolder, testServer, wireFor } from '../support/servers.ts';

const FUNCTION = "CREATE FUNCTION ks.f(x int) CALLED ON NULL INPUT RETURNS int LANGUAGE java AS 'return x;'";

async function restartedWithoutTheFunction() {
  const dataDir = scratchFolder();
  {
    await using first = await startServer({ dataDir });
    await wireFor(
      first,
      createKeyspace('ks'),
      FUNCTION,
      'CREATE TABLE ks.other (k int PRIMARY KEY)',
      'CREATE TABLE ks.t (k int, c int, PRIMARY KEY (k, c))',
      'CREATE MATERIALIZED VIEW ks.v AS SELECT * FROM ks.t WHERE k IS NOT NULL AND c = f(1) PRIMARY KEY (c, k)',
      'INSERT INTO ks.t (k, c) VALUES (1, 1)',
      'DROP FUNCTION ks.f',
    );
  }
  const client = await wireFor(await testServer({ dataDir }));
  const keysOf = async (table: string) =>
    (await client.run(`SELECT k FROM ks.${table}`)).map(([k]) => k!.readInt32BE());
  return { client, keysOf };
}

test('a view whose clause is invalid after a restart can be read, and only its base table refuses writes', async () => {
  const { client, keysOf } = await restartedWithoutTheFunction();
  for (const write of ['INSERT INTO ks.t (k, c) VALUES (2, 1)', 'DELETE FROM ks.t WHERE k = 1']) {
    expect(await client.query(write)).toMatchObject({
      code: ErrorCode.Invalid,
      message: expect.stringMatching(/^Table ks\.t takes no writes.* view v .*Unknown function f/),
    });
  }
  await client.run('INSERT INTO ks.other (k) VALUES (3)');
  expect(await Promise.all(['t', 'v', 'other'].map(keysOf))).toEqual([[1], [1], [3]]);
});

test.each([
  ['the view is dropped', 'DROP MATERIALIZED VIEW ks.v', 't'],
  ['the function is made again', FUNCTION, 'v'],
])('its base table takes writes once %s', async (_, remedy, table) => {
  const { client, keysOf } = await restartedWithoutTheFunction();
  await client.run(remedy);
  await client.run('INSERT INTO ks.t (k, c) VALUES (2, 1)');
  expect(await keysOf(table)).toEqual([1, 2]);
});
