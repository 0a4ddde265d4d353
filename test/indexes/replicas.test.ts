import { expect, onTestFinished, test } from 'vitest';
import { startCluster } from '../../server/library/index.ts';
import { upTo } from '../support/int-database.ts';
import { createKeyspace, wireFor } from '../support/servers.ts';
import type { WireClient } from '../support/wire-client.ts';

async function indexedCluster(nodes: number, factor: number) {
  const cluster = await startCluster({ nodes, set: { hinted_handoff_enabled: false } });
  onTestFinished(() => cluster.close());
  await wireFor(
    cluster.nodes[0],
    createKeyspace('ks', factor),
    "CREATE TABLE ks.t (k int PRIMARY KEY, v int, w int, e vector<float, 2>) WITH read_repair = 'NONE'",
    ...['v', 'w', 'e'].map((column) => `CREATE INDEX ON ks.t (${column}) USING 'sai'`),
  );
  return { cluster, clients: await Promise.all(cluster.nodes.map((node) => wireFor(node))) };
}

async function keys(client: WireClient, clauses: string, consistency = 'ALL') {
  const rows = await client.run(`SELECT k FROM ks.t ${clauses}`, { consistency });
  return rows.map(([k]) => k!.readInt32BE());
}

test('rows are judged as the replicas have them together, not as each has them alone', async () => {
  const { cluster, clients } = await indexedCluster(2, 2);
  await clients[0].run('UPDATE ks.t SET v = 1, w = 1 WHERE k IN (1, 2)', { consistency: 'ALL' });
  await cluster.partition([0], [1]);
  await clients[0].run('UPDATE ks.t SET v = 2 WHERE k = 1');
  await clients[1].run('UPDATE ks.t SET w = 2 WHERE k = 1');
  await clients[1].run('DELETE FROM ks.t WHERE k = 2');
  await cluster.heal();

  expect(await keys(clients[1], 'WHERE v = 1', 'ONE')).toEqual([1]);
  for (const client of clients) {
    expect(await keys(client, 'WHERE v = 1')).toEqual([]);
    expect(await keys(client, 'WHERE v = 2')).toEqual([1]);
    expect(await keys(client, 'WHERE v = 2 AND w = 2')).toEqual([1]);
    expect(await keys(client, 'WHERE w > 1 AND v > 1')).toEqual([1]);
  }
});

test('searches gather their rows from every part of the ring', async () => {
  const { clients } = await indexedCluster(3, 2);
  for (const k of upTo(60)) {
    const vector = `[${Math.cos(k / 30).toFixed(4)}, ${Math.sin(k / 30).toFixed(4)}]`;
    await clients[0].run(`UPDATE ks.t SET v = ${k % 3}, e = ${vector} WHERE k = ${k}`, { consistency: 'ALL' });
  }
  const inTokenOrder = await keys(clients[0], '');
  for (const client of clients) {
    expect(await keys(client, 'WHERE v = 1', 'QUORUM')).toEqual(inTokenOrder.filter((k) => k % 3 === 1));
    expect(await keys(client, 'WHERE v > 0', 'ONE')).toEqual(inTokenOrder.filter((k) => k % 3 > 0));
    expect(await keys(client, 'ORDER BY e ANN OF [1, 0] LIMIT 8', 'ONE')).toEqual(upTo(8));
  }
});
