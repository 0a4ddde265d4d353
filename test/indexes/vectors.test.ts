import { expect, test } from 'vitest';
import { VectorGraph } from '../../server/indexes/vector-graph.ts';
import { embeddings, exactNearest } from '../bench/embeddings.ts';
import { upTo } from '../support/int-database.ts';
import { createKeyspace, testServer, wireFor } from '../support/servers.ts';
import { int } from '../support/wire-requests.ts';

const DIMENSIONS = 8;
const wire = (vector: Float32Array) => Buffer.from(vector.slice().buffer).swap32();

async function vectorTable(rows: number) {
  const client = await wireFor(
    await testServer(),
    createKeyspace('ks'),
    'USE ks',
    `CREATE TABLE t (p int, id int, common int, rare int, v vector<float, ${DIMENSIONS}>, PRIMARY KEY (p, id))`,
    ...['common', 'rare', 'v'].map((column) => `CREATE INDEX ON t (${column}) USING 'sai'`),
  );
  const next = embeddings(DIMENSIONS, rows);
  const vectors = upTo(rows).map(next);
  const put = (id: number) =>
    client.run('INSERT INTO t (p, id, common, rare, v) VALUES (?, ?, ?, ?, ?)', {
      values: [int(id % 10), int(id), int(id % 3), int(id % 500), wire(vectors[id])],
    });
  for (let from = 0; from < rows; from += 100) await Promise.all(upTo(100).map((at) => put(from + at)));

  async function nearest(target: Float32Array, where = '') {
    const found = await client.run(`SELECT id FROM t ${where} ORDER BY v ANN OF ? LIMIT 10`, {
      values: [wire(target)],
    });
    return found.map(([id]) => id!.readInt32BE());
  }
  const exact = (target: Float32Array, keep: (id: number) => boolean = () => true) =>
    exactNearest(vectors, target, rows).filter(keep).slice(0, 10);
  return { client, next, vectors, put, nearest, exact };
}

test('a large table gives its nearest rows, under filters and after changes', async () => {
  const { client, next, vectors, put, nearest, exact } = await vectorTable(5000);
  // Each round trip gives the graph's build a turn, so the first searches scan and the later ones use the graph.
  for (let round = 0; round < 8; round++) {
    const target = next();
    expect(await nearest(target)).toEqual(exact(target));
    for (let turn = 0; turn < 120; turn++) await client.run('SELECT id FROM t WHERE p = 0 AND id = 0');
  }
  const target = next();
  expect(await nearest(target, 'WHERE common = 1')).toEqual(exact(target, (id) => id % 3 === 1));
  expect(await nearest(target, 'WHERE rare = 7')).toEqual(exact(target, (id) => id % 500 === 7));
  expect(await nearest(target, 'WHERE p = 3')).toEqual(exact(target, (id) => id % 10 === 3));

  vectors[42] = target;
  const [, found] = await Promise.all([put(42), nearest(target)]);
  expect(found[0]).toBe(42);
  await client.run(`DELETE FROM t WHERE p IN (${upTo(9)})`);
  expect(await nearest(target)).toEqual(exact(target, (id) => id % 10 === 9));
});

test('a vector that has no cosine is refused, in a write and in a search', async () => {
  const { client, nearest } = await vectorTable(100);
  const zeros = new Float32Array(DIMENSIONS);
  await expect(nearest(zeros)).rejects.toThrow('cannot compare a vector of zeros');
  const insert = client.run('INSERT INTO t (p, id, v) VALUES (0, -1, ?)', { values: [wire(zeros.with(3, NaN))] });
  await expect(insert).rejects.toThrow('cannot compare a vector that holds NaN');
  await expect(nearest(zeros.with(3, -2e17))).rejects.toThrow('cannot compare a vector that holds a number beyond');
  expect(await client.run('SELECT id FROM t WHERE p = 0 AND id = -1')).toEqual([]);
});

test('a row whose indexed key has no cosine cannot be written, but can be deleted', async () => {
  const client = await wireFor(
    await testServer(),
    createKeyspace('ks'),
    'CREATE TABLE ks.t (p int, c vector<float, 2>, v int, PRIMARY KEY (p, c))',
    "CREATE INDEX ON ks.t (c) USING 'sai'",
  );
  const row = 'WHERE p = 1 AND c = [0, 0]';
  await expect(client.run(`UPDATE ks.t SET v = 1 ${row}`)).rejects.toThrow('cannot compare a vector of zeros');
  await client.run(`DELETE v FROM ks.t ${row}`);
  expect(await client.run('SELECT p FROM ks.t')).toEqual([]);
});

test.each(['cosine', 'euclidean', 'dot_product'] as const)(
  'the graph finds neighbours by %s, and forgets',
  (measure) => {
    const vectors = upTo(300).map(embeddings(DIMENSIONS, 3));
    const graph = new VectorGraph(DIMENSIONS, measure);
    vectors.forEach((vector, id) => graph.set(String(id), wire(vector)));
    const [first, second] = exactNearest(vectors, vectors[5], 2).map(String);
    expect(graph.nearest(wire(vectors[5]), 2)).toEqual([first, second]);
    graph.set(first, null);
    expect(graph.nearest(wire(vectors[5]), 1)).toEqual([second]);
  },
);
