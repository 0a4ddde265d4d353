import { expect, test, vi } from 'vitest';
import { count, filled, ROWS } from '../support/filled-table.ts';
import { upTo } from '../support/int-database.ts';
import { scratchFolder, spawnTscql, testServer, wireFor } from '../support/servers.ts';
import type { WireClient } from '../support/wire-client.ts';

const CREATE_INDEX = 'CREATE INDEX ON ks.t (a)';

const isBuilt = async (client: WireClient) => (await count(client, 'system."IndexInfo"')) === 1;
const built = (client: WireClient) => vi.waitUntil(() => isBuilt(client), { timeout: 30_000, interval: 20 });

test('queries and writes go on during a build, on both sides of where it stands', async () => {
  const client = await filled(await testServer());
  // Sent together, they run before the build's second step.
  const [, , , wasBuilt, during] = await Promise.all([
    client.run(CREATE_INDEX),
    client.run(`DELETE FROM ks.t WHERE k IN (${upTo(4)}) AND c >= 100 AND c < 1100`),
    client.run(`UPDATE ks.t SET a = 2 WHERE k IN (${upTo(4)}) AND c IN (0, 1900)`),
    isBuilt(client),
    count(client, 'ks.t WHERE a = 2'),
  ]);
  expect([wasBuilt, during]).toEqual([false, 8]);
  await built(client);
  expect(await count(client, 'ks.t WHERE a = 1')).toBe(ROWS - 4 * 1000 - 8);
  expect(await count(client, 'ks.t WHERE a = 2')).toBe(8);
});

test('a build that a crash cut short goes on after the restart', async () => {
  const args = ['--port', '0', '--data-dir', scratchFolder()];
  const first = spawnTscql(args);
  const client = await filled(await first.listening());
  const [, , wasBuilt] = await Promise.all([
    client.run(CREATE_INDEX),
    client.run(`UPDATE ks.t SET a = 2 WHERE k IN (${upTo(4)}) AND c = 0`),
    isBuilt(client),
  ]);
  first.child.kill('SIGKILL');
  expect(wasBuilt).toBe(false);
  await first.finished;

  const again = await wireFor(await spawnTscql(args).listening());
  await built(again);
  expect(await count(again, 'ks.t WHERE a = 1')).toBe(ROWS - 4);
  expect(await count(again, 'ks.t WHERE a = 2')).toBe(4);
});

test('restoring a snapshot takes the index back too, even to the middle of its build', async () => {
  const server = await testServer();
  const client = await filled(server);
  await client.run(CREATE_INDEX);
  const snapshot = await server.snapshot();
  await built(client);
  await client.run('UPDATE ks.t SET a = 2 WHERE k = 0 AND c = 0');
  await server.restore(snapshot);
  await built(client);
  expect(await count(client, 'ks.t WHERE a = 1')).toBe(ROWS);
  expect(await count(client, 'ks.t WHERE a = 2')).toBe(0);
});

test('an index that is dropped during its build and made again holds no old entries', async () => {
  const client = await filled(await testServer());
  await client.run(CREATE_INDEX);
  await client.run('DROP INDEX ks.t_a_idx');
  await client.run(`UPDATE ks.t SET a = 2 WHERE k IN (${upTo(4)}) AND c = 0`);
  await client.run(CREATE_INDEX);
  await built(client);
  expect(await count(client, 'ks.t WHERE a = 2')).toBe(4);
});
