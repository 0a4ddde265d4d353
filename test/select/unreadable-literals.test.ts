// Cassandra answers these with bytes that are no value of the column's type, so no fixture can hold them.
import { expect, test } from 'vitest';
import { ErrorCode } from '../../protocol/errors.ts';
import { openDatabase } from '../support/int-database.ts';

test.each([
  ['[k, s]', 'Cannot use s as a value of type int in selection clause'],
  ['(vector<int, 2>) [k]', 'Cannot assign value (vector<int, 2>)[k] to (vector<int, 2>)[k] of type vector<int, 2>'],
])('the selector %s is refused', async (selector, message) => {
  const database = await openDatabase();
  await database.client.run('CREATE TABLE t (k int PRIMARY KEY, s text)');
  expect(await database.client.query(`SELECT ${selector} FROM t`)).toMatchObject({ code: ErrorCode.Invalid, message });
});
