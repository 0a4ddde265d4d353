// Whether a statement costs time in proportion to its size: each form runs at a size and at ten times that.
// Run it with `npx tsx test/bench/statement-size.ts`. A ratio near 10 is linear, and one near 100 quadratic.
import { startServer } from '../../server/library/index.ts';
import { WireClient } from '../support/wire-client.ts';
import { int } from '../support/wire-requests.ts';

const ROUNDS = 7;

// Cassandra's thresholds would refuse the largest batches.
await using server = await startServer({ set: { batch_size_fail_threshold: '16MiB' }, logLevel: 'silent' });
using client = await WireClient.connect(server);
await client.run("CREATE KEYSPACE sizes WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
await client.run('USE sizes');
await client.run('CREATE TABLE t (k int, c int, v int, l list<int>, s set<int>, m map<int, int>, PRIMARY KEY (k, c))');

/** Distinct and out of order. */
const numbers = (count: number) => Array.from({ length: count }, (_, index) => (index * 7919) % count);
const each = (count: number, text: (number: number) => string, separator = ', ') =>
  numbers(count).map(text).join(separator);
const batch = (count: number, text: (number: number) => string) => `BEGIN BATCH ${each(count, text, '; ')} APPLY BATCH`;

const FORMS: [name: string, size: number, cql: (size: number) => string][] = [
  ['list literal', 10_000, (size) => `UPDATE t SET l = [${numbers(size)}] WHERE k = -1 AND c = ${size}`],
  ['set literal', 10_000, (size) => `UPDATE t SET s = {${numbers(size)}} WHERE k = -2 AND c = ${size}`],
  ['map literal', 10_000, (size) => `UPDATE t SET m = {${each(size, (n) => `${n}: 1`)}} WHERE k = -3 AND c = ${size}`],
  [
    'element assignments',
    10_000,
    (size) => `UPDATE t SET ${each(size, (n) => `m[${n}] = 1`)} WHERE k = -4 AND c = ${size}`,
  ],
  [
    'list removal',
    10_000,
    (size) => `UPDATE t SET l = l - [${each(size, (n) => `${-n - 1}`)}] WHERE k = -1 AND c = ${size}`,
  ],
  ['JSON', 10_000, (size) => `INSERT INTO t JSON '{"k": -5, "c": ${size}, "s": [${numbers(size)}]}'`],
  ['write to IN partitions', 10_000, (size) => `UPDATE t SET v = 1 WHERE k IN (${numbers(size)}) AND c = 0`],
  ['write to IN rows', 10_000, (size) => `UPDATE t SET v = 1 WHERE k = -6 AND c IN (${numbers(size)})`],
  ['read of IN partitions', 10_000, (size) => `SELECT v FROM t WHERE k IN (${numbers(size)}) AND c = 0`],
  ['read of IN rows', 10_000, (size) => `SELECT v FROM t WHERE k = -6 AND c IN (${numbers(size)})`],
  ['read of IN markers', 10_000, (size) => `SELECT v FROM t WHERE k = -6 AND c IN (${each(size, () => '?')})`],
  ['read of IN tuples', 10_000, (size) => `SELECT v FROM t WHERE k = -6 AND (c) IN (${each(size, (n) => `(${n})`)})`],
  ['selectors', 10_000, (size) => `SELECT ${each(size, (n) => `v AS a${n}`)} FROM t WHERE k = -6 AND c = 0`],
  ['condition IN', 10_000, (size) => `UPDATE t SET v = 1 WHERE k = -7 AND c = 0 IF v IN (${numbers(size)})`],
  [
    'CONTAINS relations',
    10_000,
    (size) =>
      `SELECT c FROM t WHERE k = -2 AND c = ${size} AND ${each(size, (n) => `s CONTAINS ${n}`, ' AND ')} ALLOW FILTERING`,
  ],
  [
    'CONTAINS conditions',
    10_000,
    (size) => `UPDATE t SET v = 1 WHERE k = -1 AND c = ${size} IF ${each(size, (n) => `l CONTAINS ${n}`, ' AND ')}`,
  ],
  [
    'element conditions',
    10_000,
    (size) => `UPDATE t SET v = 1 WHERE k = -3 AND c = ${size} IF ${each(size, (n) => `m[${n}] = 1`, ' AND ')}`,
  ],
  ['batch on partitions', 1_000, (size) => batch(size, (n) => `INSERT INTO t (k, c, v) VALUES (${n}, 1, 1)`)],
  ['batch on rows', 1_000, (size) => batch(size, (n) => `INSERT INTO t (k, c, v) VALUES (-8, ${n}, 1)`)],
  ['batch on one row', 1_000, (size) => batch(size, (n) => `UPDATE t SET s = s + {${n}} WHERE k = -9 AND c = ${size}`)],
  [
    'batch of ranges',
    1_000,
    (size) => batch(size, (n) => `DELETE FROM t WHERE k = -${size} AND c > ${n} AND c < ${n + 2}`),
  ],
  ['batch of conditions', 1_000, (size) => batch(size, (n) => `UPDATE t SET v = 1 WHERE k = -8 AND c = ${n} IF v = 1`)],
];

async function leastMillis(cql: string): Promise<number> {
  const values = numbers(cql.split('?').length - 1).map(int);
  let least = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    // The spaces keep any cache of statements out of it.
    await client.run(cql + ' '.repeat(round), { values });
    least = Math.min(least, performance.now() - start);
  }
  return least;
}

const results = [];
for (const [form, size, cql] of FORMS) {
  const [whole, tenth] = [await leastMillis(cql(size)), await leastMillis(cql(size / 10))];
  results.push({ form, size, ms: Number(whole.toFixed(1)), 'ratio to a tenth': Number((whole / tenth).toFixed(1)) });
}
console.table(results);
