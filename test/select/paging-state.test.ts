import { expect, test } from 'vitest';
import { ErrorCode } from '../../protocol/errors.ts';
import { openDatabase, upTo } from '../support/int-database.ts';

async function filledDatabase() {
  const database = await openDatabase();
  await database.client.run('CREATE TABLE t (k int, c int, s int STATIC, v int, PRIMARY KEY (k, c))');
  await database.client.run(`UPDATE t SET s = 1, v = 1 WHERE k IN (${upTo(4)}) AND c IN (${upTo(6)})`);
  return database;
}

test('a paging state that is cut short or has more after it is refused', async () => {
  const database = await filledDatabase();
  const state = (await database.page('SELECT k, c FROM t', 2)).pagingState!;
  const damaged = [...upTo(state.length).map((length) => state.subarray(0, length)), Buffer.concat([state, state])];
  for (const pagingState of damaged) {
    expect(await database.client.query('SELECT k, c FROM t', { pageSize: 2, pagingState })).toMatchObject({
      code: ErrorCode.Protocol,
      message: 'Invalid value for the paging state',
    });
  }
});

test.each([
  'SELECT k, c FROM t WHERE k = 1 AND c > 1 AND c < 5',
  'SELECT k, c FROM t WHERE k = 1 AND c > 1 AND c < 5 ORDER BY c DESC',
  'SELECT k, c FROM t WHERE k IN (1, 2) AND c IN (2, 4)',
  'SELECT k, c FROM t WHERE token(k) > token(1) AND token(k) <= token(2)',
])('no changed byte in a paging state brings rows from outside %s', async (cql) => {
  const database = await filledDatabase();
  const allowed = (await database.client.run(cql)).map((row) => Buffer.concat(row as Buffer[]).toString('hex'));
  const state = (await database.page(cql, 1)).pagingState!;
  const outcomes = new Set<string>();
  for (const at of upTo(state.length)) {
    for (const mask of [0x01, 0x80, 0xff]) {
      const pagingState = Buffer.from(state);
      pagingState[at] ^= mask;
      const answer = await database.client.query(cql, { pageSize: 100, pagingState });
      outcomes.add(answer.kind);
      if (answer.kind !== 'rows') expect(answer).toMatchObject({ code: ErrorCode.Protocol });
      else for (const row of answer.rows) expect(allowed).toContain(Buffer.concat(row as Buffer[]).toString('hex'));
    }
  }
  expect([...outcomes].sort()).toEqual(['error', 'rows']);
});

test('a page goes on after its last row, even if that row has been deleted since', async () => {
  const database = await filledDatabase();
  const cql = 'SELECT c, s FROM t WHERE k = 1';
  const { pagingState } = await database.page(cql, 2);
  await database.client.run('DELETE FROM t WHERE k = 1 AND c < 4');
  expect((await database.page(cql, 5, pagingState)).rows).toEqual([
    [4, 1],
    [5, 1],
  ]);
});
