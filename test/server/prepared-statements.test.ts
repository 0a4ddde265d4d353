// What becomes of a prepared id when things change, against Cassandra's answers. To record those again:
//   RECORD_FROM=127.0.0.1:9042 npx vitest run test/server/prepared-statements.test.ts
import { expect, test } from 'vitest';
import { showAnswer } from '../conformance/show-answer.ts';
import { besideRecording } from '../support/recording.ts';
import { createKeyspace } from '../support/servers.ts';
import { type Address, WireClient } from '../support/wire-client.ts';

const RECORDING = 'fixtures/protocol/prepared-statements.out';
const TABLE = 'CREATE TABLE t (k int, c int, v int, u frozen<pair>, PRIMARY KEY (k, c))';
const SCHEMA = [
  'DROP KEYSPACE IF EXISTS ids',
  createKeyspace('ids'),
  'USE ids',
  'CREATE TYPE pair (a int)',
  TABLE,
  'CREATE INDEX by_v ON t (v)',
  "CREATE FUNCTION f (a int) CALLED ON NULL INPUT RETURNS int LANGUAGE java AS 'return 1;'",
  'INSERT INTO t (k, c, v) VALUES (1, 1, 1)',
];
const STATEMENTS = [
  'SELECT * FROM ids.t',
  'SELECT k FROM ids.t WHERE v = 1',
  'SELECT ids.f(k) FROM ids.t',
  'UPDATE ids.t SET v = 2 WHERE k = 1 AND c = 1',
  'SELECT k FROM t',
];
const CHANGES = [
  ['CREATE TABLE other (k int PRIMARY KEY)'],
  ['ALTER TABLE t ADD w int'],
  ['ALTER TABLE t DROP u'],
  ['ALTER TABLE t RENAME c TO d'],
  ["ALTER TABLE t WITH comment = 'new'"],
  ['ALTER TABLE t WITH default_time_to_live = 1000'],
  ['ALTER TYPE pair ADD b int'],
  ['ALTER TABLE t ALTER v MASKED WITH DEFAULT'],
  ['CREATE INDEX by_c ON t (c)'],
  ['DROP INDEX by_v'],
  ['DROP FUNCTION f'],
  ["CREATE OR REPLACE FUNCTION f (a int) CALLED ON NULL INPUT RETURNS int LANGUAGE java AS 'return 2;'"],
  ["CREATE FUNCTION f (a text) CALLED ON NULL INPUT RETURNS int LANGUAGE java AS 'return 3;'"],
  ['DROP TABLE t', TABLE],
  ['DROP KEYSPACE ids'],
  ['USE system'],
];

async function outcomesAfter(address: Address, change: string[]) {
  using client = await WireClient.connect(address);
  for (const cql of SCHEMA) await client.run(cql);
  await expect.poll(async () => (await client.query(STATEMENTS[1])).kind, { timeout: 60_000 }).toBe('rows');
  const ids: Buffer[] = [];
  for (const cql of STATEMENTS) ids.push(((await client.prepare(cql)) as { id: Buffer }).id);
  for (const cql of change) await client.run(cql);
  let text = `> ${change.join('; ')}\n`;
  for (const [at, id] of ids.entries()) {
    const answer = await client.execute(id);
    // The text of this error gives the size of the server's cache.
    const lines = answer.kind === 'error' && answer.code === 0x2500 ? ['unprepared'] : showAnswer(answer, false);
    text += `${STATEMENTS[at]}: ${lines.join(' ')}\n`;
  }
  return `${text}\n`;
}

test('an id outlives the changes that it does on Cassandra', async () => {
  const { transcript, recorded } = await besideRecording(RECORDING, async (address) => {
    let text = '';
    for (const change of CHANGES) text += await outcomesAfter(address, change);
    return text;
  });
  expect(transcript).toBe(recorded);
});
