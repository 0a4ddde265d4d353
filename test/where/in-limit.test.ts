import { expect, test } from 'vitest';
import { openDatabase, upTo } from '../support/int-database.ts';

const among = (column: string, count: number) => `${column} IN (${upTo(count)})`;

test.each([
  ['partition key columns', `${among('p', 400)} AND ${among('q', 400)} AND a = 0 AND b = 0`],
  ['clustering columns', `p = 0 AND q = 0 AND ${among('a', 400)} AND ${among('b', 400)}`],
  ['both', `${among('p', 400)} AND q = 0 AND ${among('a', 400)} AND b = 0`],
])('IN relations on %s may not name more than 100,000 keys between them', async (_, where) => {
  const { client } = await openDatabase();
  await client.run('CREATE TABLE t (p int, q int, a int, b int, v int, PRIMARY KEY ((p, q), a, b))');
  for (const statement of ['SELECT * FROM t', 'UPDATE t SET v = 1', 'DELETE FROM t']) {
    await expect(client.run(`${statement} WHERE ${where}`)).rejects.toThrow('more than 100000 keys');
  }
  expect(await client.run('SELECT * FROM t')).toEqual([]);
});
