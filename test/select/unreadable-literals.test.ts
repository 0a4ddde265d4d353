// Cassandra answers this with bytes that are no value of the column's type, so no fixture can hold it.
import { expect, test } from 'vitest';
import { ErrorCode } from '../../protocol/errors.ts';
import { openDatabase } from '../support/int-database.ts';

test('a selected list whose elements differ in type is refused', async () => {
  const database = await openDatabase();
  await database.client.run('CREATE TABLE t (k int PRIMARY KEY, s text)');
  expect(await database.client.query('SELECT [k, s] FROM t')).toMatchObject({
    code: ErrorCode.Invalid,
    message: 'Cannot use s as a value of type int in selection clause',
  });
});
