import { basename, join } from 'node:path';
import { writeFileSync } from 'node:fs';
import { types } from 'cassandra-driver';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { ClusterOptions } from '../../server/library/api.d.ts';
import { startCluster } from '../../server/library/index.ts';
import { intValue } from '../../protocol/types/values.ts';
import { allFixtures, replay, showDifference } from '../conformance/fixtures.ts';
import { createKeyspace, driverFor, scratchFolder, wireFor } from '../support/servers.ts';
import { stringList } from '../support/wire-requests.ts';
import { PATIENT } from './processes.ts';

const SCHEMA = [createKeyspace('ks', 3), 'CREATE TABLE ks.t (k int PRIMARY KEY, v int)'];
const ALL = { consistency: 'ALL' };

async function testCluster(options?: ClusterOptions) {
  const cluster = await startCluster({ ...options, set: PATIENT });
  onTestFinished(() => cluster.close());
  return cluster;
}

const codeOf = (answer) => (answer.kind === 'error' ? answer.code : answer.kind);

test('a minority is refused during a partition, and has what it missed after healing', async () => {
  const cluster = await testCluster();
  const [lonely, other] = [await wireFor(cluster.nodes[0], ...SCHEMA), await wireFor(cluster.nodes[1])];
  await cluster.partition([0], [1, 2]);
  const insert = 'INSERT INTO ks.t (k, v) VALUES (1, 1) IF NOT EXISTS';
  expect(codeOf(await lonely.query(insert, { consistency: 'QUORUM' }))).toBe(0x1000);
  await other.run(insert, { consistency: 'QUORUM' });
  expect(await lonely.run('SELECT k FROM ks.t')).toEqual([]);
  await cluster.heal();
  expect(await lonely.run('SELECT k FROM ks.t')).toEqual([[intValue(1)]]);
  await expect(cluster.partition([0], [0, 3])).rejects.toThrow('node numbers from 0 to 2');
});

test('the conditions of a batch see all their rows, when those take more than one read', async () => {
  const { nodes } = await testCluster();
  const client = await wireFor(
    nodes[0],
    SCHEMA[0],
    'CREATE TABLE ks.w (k int, c int, v int, pad text, PRIMARY KEY (k, c))',
  );
  const rows = [0, 1, 2, 3];
  const pad = 'x'.repeat(300_000);
  for (const c of rows) await client.run(`INSERT INTO ks.w (k, c, v, pad) VALUES (0, ${c}, ${c}, '${pad}')`, ALL);
  const isApplied = async (expected: number[]) => {
    const updates = rows.map((c) => `UPDATE ks.w SET v = 9 WHERE k = 0 AND c = ${c} IF v = ${expected[c]};`);
    return (await client.run(`BEGIN BATCH ${updates.join(' ')} APPLY BATCH`, ALL))[0][0]![0] === 1;
  };
  expect([await isApplied([0, 1, 2, 7]), await isApplied(rows)]).toEqual([false, true]);
});

test('a stopped node keeps its data and learns what it missed, and clients are told of both', async () => {
  const { nodes } = await testCluster();
  const client = await wireFor(nodes[0], ...SCHEMA);
  const listener = await wireFor(nodes[1]);
  await listener.request(0x0b, stringList(['STATUS_CHANGE', 'SCHEMA_CHANGE']));
  await client.run('INSERT INTO ks.t (k) VALUES (1)', ALL);
  await nodes[2].stop();
  expect(codeOf(await client.query('SELECT k FROM ks.t', ALL))).toBe(0x1000);
  await client.run('ALTER TABLE ks.t ADD w int');
  await client.run('INSERT INTO ks.t (k, w) VALUES (2, 2)');
  await nodes[2].start();
  expect(await (await wireFor(nodes[2])).run('SELECT w FROM ks.t')).toEqual([[null], [intValue(2)]]);
  await expect
    .poll(() => listener.events.map((event) => event.change), { timeout: 60_000 })
    .toEqual(['DOWN', 'UPDATED', 'UP']);
});

test('a driver sends nothing to a node once its stop has settled', async () => {
  const cluster = await testCluster();
  await wireFor(cluster.nodes[0], ...SCHEMA);
  const client = await driverFor(cluster);
  await cluster.nodes[2].stop();
  const results = await Promise.all([1, 2, 3].map((k) => client.execute(`INSERT INTO ks.t (k) VALUES (${k})`)));
  expect(new Set(results.map(({ info }) => info.queriedHost)).size).toBe(2);
});

test('the test controls act on every node', async () => {
  const cluster = await testCluster();
  const [first, last] = [await wireFor(cluster.nodes[0], ...SCHEMA), await wireFor(cluster.nodes[2])];
  await first.run('INSERT INTO ks.t (k) VALUES (1) USING TTL 3600', ALL);
  const clean = await cluster.snapshot();
  await cluster.clock.advance({ hours: 2 });
  expect(await last.run('SELECT k FROM ks.t', ALL)).toEqual([]);
  await last.run('DROP TABLE ks.t');
  await cluster.restore(clean);
  await first.run('INSERT INTO ks.t (k) VALUES (2)');
  await cluster.restore(clean);
  await last.run('ALTER TABLE ks.t ADD w int');
  expect(await first.run('SELECT k, w FROM ks.t', ALL)).toEqual([[intValue(1), null]]);
  await cluster.faults.add({ match: 'ks.t', error: 'unavailable' });
  expect(await last.query('SELECT k FROM ks.t', { consistency: 'QUORUM' })).toMatchObject({
    details: ['QUORUM', 2, 1],
  });
});

test('init scripts run once on the whole ring, roles reach every node, and a data directory reopens', async () => {
  const dataDir = scratchFolder();
  const init = join(dataDir, 'schema.cql');
  writeFileSync(
    init,
    `CREATE KEYSPACE ks WITH replication = {'class': 'NetworkTopologyStrategy', 'east': 2, 'west': 1};
     CREATE TABLE ks.n (k int PRIMARY KEY, n counter); UPDATE ks.n SET n = n + 1 WHERE k = 1;
     CREATE ROLE reader WITH LOGIN = true AND PASSWORD = 'secret'; GRANT SELECT ON ks.n TO reader;`,
  );
  const options = { nodes: 'east:2,west:1', dataDir, init, auth: true };
  await (await startCluster({ ...options, set: PATIENT })).close();
  const cluster = await testCluster(options);
  expect(cluster.nodes.map(({ datacenter }) => datacenter)).toEqual(['east', 'east', 'west']);
  const credentials = { username: 'reader', password: 'secret' };
  const client = await driverFor(cluster, { credentials, localDataCenter: 'west' });
  const { n } = (await client.execute('SELECT n FROM ks.n', [], { consistency: types.consistencies.all })).first();
  expect(n.toNumber()).toBe(1);
  await expect(client.execute('TRUNCATE ks.n')).rejects.toThrow('has no MODIFY permission');
});

test.for([0, 1.5, 65, 'dc1:2,dc2', ':1', {}])('%j is no number of nodes', async (nodes) => {
  await expect(startCluster({ nodes })).rejects.toThrow('nodes must be a count from 1 to 64');
});

// `npm run conformance -- --nodes 3 --replicas 3` runs them all. With four nodes, reads also cross sets of replicas.
describe('four nodes at QUORUM give the answers of Cassandra', () => {
  const chosen = allFixtures().filter((file) =>
    /select-(paging|group-by)|counter|condition|index-secondary|views-upkeep/.test(file),
  );
  test.for(chosen.map((file) => [basename(file), file]))('%s', async ([, file]) => {
    const { nodes } = await testCluster({ nodes: 4 });
    const { count, differences } = await replay({ ...nodes[0], replicas: 3 }, file);
    expect(count).toBeGreaterThan(0);
    // That table has a row for each node.
    const unexpected = differences.filter(({ question }) => !question.includes('view_build_status'));
    expect(unexpected.map(showDifference).join('\n\n')).toBe('');
  });
});
