import { expect, test, vi } from 'vitest';
import { startCluster } from '../../server/library/index.ts';
import { count, filled, ROWS } from '../support/filled-table.ts';
import { upTo } from '../support/int-database.ts';
import { createKeyspace, scratchFolder, spawnTscql, testServer, wireFor } from '../support/servers.ts';
import type { WireClient } from '../support/wire-client.ts';

const CREATE_VIEW = `CREATE MATERIALIZED VIEW ks.v AS SELECT * FROM ks.t
  WHERE k IS NOT NULL AND c IS NOT NULL AND a IS NOT NULL PRIMARY KEY (a, k, c)`;

const isBuilt = async (client: WireClient) => (await count(client, 'system.built_views')) === 1;
const built = (client: WireClient) => vi.waitUntil(() => isBuilt(client), { timeout: 30_000, interval: 20 });

test('writes made during a build reach the view, on both sides of where the build stands', async () => {
  const client = await filled(await testServer());
  // Sent together, they run before the build's second page.
  const [, , , during] = await Promise.all([
    client.run(CREATE_VIEW),
    client.run(`DELETE FROM ks.t WHERE k IN (${upTo(4)}) AND c >= 100 AND c < 1100`),
    client.run(`UPDATE ks.t SET a = 2 WHERE k IN (${upTo(4)}) AND c IN (0, 1900)`),
    isBuilt(client),
  ]);
  expect(during).toBe(false);
  await built(client);
  expect(await count(client, 'ks.v WHERE a = 1')).toBe(ROWS - 4 * 1000 - 8);
  expect(await count(client, 'ks.v WHERE a = 2')).toBe(8);
});

test('a build that a crash cut short goes on after the restart, and earlier writes are in the view', async () => {
  const args = ['--port', '0', '--data-dir', scratchFolder()];
  const first = spawnTscql(args);
  const client = await filled(await first.listening());
  const [, , during] = await Promise.all([
    client.run(CREATE_VIEW),
    client.run('UPDATE ks.t SET a = 2 WHERE k = 1 AND c = 0'),
    isBuilt(client),
  ]);
  first.child.kill('SIGKILL');
  expect(during).toBe(false);
  await first.finished;

  const again = await wireFor(await spawnTscql(args).listening());
  await built(again);
  expect(await count(again, 'ks.v WHERE a = 1')).toBe(ROWS - 1);
  expect(await count(again, 'ks.v WHERE a = 2')).toBe(1);
});

test('a snapshot taken during a build is built again when it is restored', async () => {
  const server = await testServer();
  const client = await filled(server);
  await client.run(CREATE_VIEW);
  const snapshot = await server.snapshot();
  await built(client);
  await server.restore(snapshot);
  await built(client);
  expect(await count(client, 'ks.v WHERE a = 1')).toBe(ROWS);
});

test('a view that takes the id of a dropped one is built from the start', async () => {
  const id = 'WITH id = 5a1c395e-b41f-11e5-9f22-ba0be0483c18';
  const client = await wireFor(
    await testServer(),
    createKeyspace('ks'),
    'CREATE TABLE ks.t (k int, c int, a int, PRIMARY KEY (k, c))',
    'INSERT INTO ks.t (k, c, a) VALUES (1, 1, 1)',
    `${CREATE_VIEW} ${id}`,
    'DROP MATERIALIZED VIEW ks.v',
    `${CREATE_VIEW} ${id}`,
  );
  expect(await count(client, 'ks.v')).toBe(1);
});

test("a view's clause keeps its quotes, so DESCRIBE recreates it", async () => {
  const client = await wireFor(
    await testServer(),
    createKeyspace('ks'),
    'CREATE TABLE ks.t (k text, "C" text, PRIMARY KEY (k, "C"))',
    `CREATE MATERIALIZED VIEW ks.v AS SELECT * FROM ks.t WHERE k = 'it''s' AND "C" IS NOT NULL PRIMARY KEY ("C", k)`,
    `INSERT INTO ks.t (k, "C") VALUES ('it''s', 'in')`,
    `INSERT INTO ks.t (k, "C") VALUES ('its', 'out')`,
  );
  const [[, , , statement]] = await client.run('DESCRIBE MATERIALIZED VIEW ks.v');
  await client.run('DROP MATERIALIZED VIEW ks.v');
  await client.run(String(statement));
  expect((await client.run('SELECT "C" FROM ks.v')).map(String)).toEqual(['in']);
});

test('view_build_status has a row for each node of a cluster', async () => {
  await using cluster = await startCluster({ nodes: 3 });
  const table = 'CREATE TABLE ks.t (k int, c int, a int, PRIMARY KEY (k, c))';
  const client = await wireFor(cluster.nodes[0], createKeyspace('ks', 2), table, CREATE_VIEW);
  const statuses = async () =>
    (await client.run('SELECT status FROM system_distributed.view_build_status')).map(String).sort();
  expect(await statuses()).toEqual(['SUCCESS', 'SUCCESS', 'SUCCESS']);
  await cluster.nodes[2].stop();
  expect(await statuses()).toEqual(['STARTED', 'SUCCESS', 'SUCCESS']);
});
