// Random tables and queries, against a model that filters, groups and cuts plain arrays.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type IntRow, openDatabase, upTo } from '../support/int-database.ts';

const optional = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const PARTITIONS = 6;

const partitions = fc.array(
  fc.record({
    hasStatic: fc.boolean(),
    // Some outlast several batches, which start small when pages do.
    rows: fc
      .array(fc.constantFrom(0, 1, 1, 'deleted'), { maxLength: 60, size: 'max' })
      .chain((rows) => fc.constantFrom(rows, rows, rows.slice(0, 2), [])),
  }),
  { minLength: PARTITIONS, maxLength: PARTITIONS },
);

const queries = fc.record({
  keys: optional(fc.subarray(upTo(PARTITIONS), { minLength: 1 })),
  from: optional(fc.nat(15)),
  value: optional(fc.nat(1)),
  onlyWithStatic: fc.boolean(),
  descending: fc.boolean(),
  grouped: fc.boolean(),
  perPartition: optional(fc.integer({ min: 1, max: 12 })),
  limit: optional(fc.integer({ min: 1, max: 50 })),
  pageSize: fc.integer({ min: 1, max: 20 }),
});

type Partition = (typeof partitions extends fc.Arbitrary<infer T> ? T : never)[number];
type Query = typeof queries extends fc.Arbitrary<infer T> ? T : never;

const clustering = (index: number) => [Math.floor(index / 3), index % 3];
const isReversed = (query: Query) => query.descending && query.keys?.length === 1;

function writes(table: string, { hasStatic, rows }: Partition, k: number) {
  const statements = rows.map((v, index) => {
    const [c, d] = clustering(index);
    const key = `WHERE k = ${k} AND c = ${c} AND d = ${d}`;
    return v === 'deleted' ? `DELETE FROM ${table} ${key}` : `UPDATE ${table} SET v = ${v} ${key}`;
  });
  return hasStatic ? [...statements, `UPDATE ${table} SET s = 7 WHERE k = ${k}`] : statements;
}

function text(table: string, query: Query) {
  const relations = [
    query.keys && `k IN (${query.keys})`,
    query.from !== undefined && `c >= ${query.from}`,
    query.value !== undefined && `v = ${query.value}`,
    query.onlyWithStatic && 's = 7',
  ].filter(Boolean);
  const clauses = [
    `SELECT k, c, d, s, ${query.grouped ? 'count(*)' : 'v'} FROM ${table}`,
    relations.length > 0 && `WHERE ${relations.join(' AND ')}`,
    query.grouped && 'GROUP BY k, c',
    isReversed(query) && 'ORDER BY c DESC',
    query.perPartition && `PER PARTITION LIMIT ${query.perPartition}`,
    query.limit && `LIMIT ${query.limit}`,
  ];
  return `${clauses.filter(Boolean).join(' ')} ALLOW FILTERING`;
}

function expectedRows({ hasStatic, rows }: Partition, k: number, query: Query): IntRow[] {
  if (query.onlyWithStatic && !hasStatic) return [];
  const s = hasStatic ? 7 : null;
  let found: IntRow[] = rows.flatMap((v, index) => (v === 'deleted' ? [] : [[k, ...clustering(index), s, v]]));
  if (found.length === 0 && hasStatic) found = [[k, null, null, s, null]];
  if (query.from !== undefined) found = found.filter(([, c]) => c !== null && c >= query.from!);
  if (query.value !== undefined) found = found.filter((row) => row[4] === query.value);
  if (isReversed(query)) found.reverse();
  if (query.grouped) {
    const firsts = found.filter(([, c], at) => at === 0 || found[at - 1][1] !== c);
    found = firsts.map((first) => [...first.slice(0, 4), found.filter(([, c]) => c === first[1]).length]);
  }
  return found.slice(0, query.perPartition);
}

test.each([true, false])('pages add up to the whole result, with the row short cut set to %s', async (shortCut) => {
  const database = await openDatabase({ row_short_cut_enabled: shortCut });
  const { client, pages } = database;
  await client.run('CREATE TABLE ring (k int PRIMARY KEY)');
  for (const k of upTo(PARTITIONS)) await client.run(`INSERT INTO ring (k) VALUES (${k})`);
  const tokenOrder = (await pages('SELECT k FROM ring', 0)).flat(2) as number[];

  for (const [seed, data] of fc.sample(partitions, { seed: 1, numRuns: 5 }).entries()) {
    const table = `t${seed}`;
    await client.run(`CREATE TABLE ${table} (k int, c int, d int, s int STATIC, v int, PRIMARY KEY (k, c, d))`);
    const statements = data.flatMap((partition, k) => writes(table, partition, k));
    await Promise.all(statements.map((statement) => client.run(statement)));
    const property = fc.asyncProperty(queries, async (query) => {
      const expected = (query.keys ?? tokenOrder).flatMap((k) => expectedRows(data[k], k, query)).slice(0, query.limit);
      const actual = await pages(text(table, query), query.pageSize);
      expect(actual.flat(), text(table, query)).toEqual(expected);
      expect(actual.slice(0, -1).filter((page) => page.length !== query.pageSize)).toEqual([]);
    });
    await fc.assert(property, { seed, numRuns: 50 });
  }
});
