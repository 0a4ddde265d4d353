import { once } from 'node:events';
import { readFileSync, readdirSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { concurrent, types } from 'cassandra-driver';
import { expect, test, vi } from 'vitest';
import type { ServerOptions } from '../../server/library/api.d.ts';
import { createKeyspace, driverFor, scratchFolder, spawnTscql, testServer, wireFor } from '../support/servers.ts';

const INSERT = 'INSERT INTO ks.t (k, c, v) VALUES (?, ?, ?)';
const prepare = { prepare: true };

/** A server that has taken 300 writes over 100 partitions, 7 reads, a scan and a conditional write. */
async function busyServer(options?: ServerOptions) {
  const server = await testServer({ dataDir: scratchFolder(), ...options });
  const client = await driverFor(server);
  await client.execute(createKeyspace('ks'));
  await client.execute('CREATE TABLE ks.t (k int, c int, v text, PRIMARY KEY (k, c))');
  await concurrent.executeConcurrent(
    client,
    INSERT,
    Array.from({ length: 300 }, (_, at) => [at % 100, at, 'value']),
  );
  for (let k = 0; k < 7; k++) await client.execute('SELECT * FROM ks.t WHERE k = ?', [k], prepare);
  await client.execute('SELECT count(*) FROM ks.t');
  await client.execute('DELETE FROM ks.t WHERE k = -1 AND c = 0 IF EXISTS');

  async function tscql(...args: string[]) {
    const { status, stdout, stderr } = await spawnTscql([...args, '--port', String(server.port)]).finished;
    if (status !== 0) throw new Error(stderr);
    return stdout;
  }
  const json = async (...args: string[]) => JSON.parse(await tscql(...args, '--json'));
  const first = async (query: string) => (await client.execute(query)).first();
  return { server, client, tscql, json, first };
}

test('the statistics count the work that was done', async () => {
  const { client, tscql, json, first } = await busyServer();
  const stats = await tscql('tablestats', 'ks.t');
  for (const line of [
    'Read Count: 8',
    'Local write count: 300',
    'SSTable count: 0',
    'Number of partitions (estimate): 100',
  ]) {
    expect(stats).toContain(`${line}\n`);
  }
  expect(await json('proxyhistograms')).toMatchObject({
    read: { count: 7 },
    write: { count: 300 },
    scan: { count: 1 },
    casWrite: { count: 1 },
  });
  expect(await tscql('tablehistograms', 'ks', 't')).toMatch(/^Max +\d+\.00 +\d+\.00 +\d+ +3$/m);
  expect(await tscql('info')).toContain(`: ${(await first('SELECT host_id FROM system.local')).host_id}\n`);
  expect(await tscql('top', '--interval', '0.1')).toMatch(/^write +0 +300 /m);

  const where = "WHERE keyspace_name = 'ks' AND table_name = 't'";
  expect((await first(`SELECT count FROM system_views.coordinator_read_latency ${where}`)).count.toNumber()).toBe(7);
  expect((await first(`SELECT sum(partitions_count) AS all FROM system.size_estimates ${where}`)).all.toNumber()).toBe(
    100,
  );
  await client.execute('DROP TABLE ks.t');
  expect((await json('proxyhistograms')).write.count).toBe(300);
  await expect(tscql('tablestats', 'nope')).rejects.toThrow('Keyspace nope does not exist');
});

test('size estimates of a table too large to count lie near the truth', async () => {
  const { client, json } = await busyServer();
  for (let from = 100; from < 20_000; from += 100) {
    await client.batch(
      Array.from({ length: 100 }, (_, at) => ({ query: INSERT, params: [from + at, 0, ''] })),
      { prepare: true, logged: false },
    );
  }
  const [{ partitions }] = await json('tablestats', 'ks.t');
  expect(Math.abs(partitions / 20_000 - 1)).toBeLessThan(0.1);
});

test('flush, compact and snapshots show in the files and the figures', async () => {
  const { client, tscql, json, first } = await busyServer();
  await tscql('flush');
  await client.execute(INSERT, [1, 1, 'new'], prepare);
  expect(await tscql('snapshot', '-t', 'before', 'ks')).toContain('Snapshot directory: before');
  const [flushed] = await json('tablestats', 'ks.t');
  expect(flushed).toMatchObject({ sstables: 2, rows: 301, memtableRows: 0 });

  await tscql('compact', 'ks', 't');
  expect(await json('tablestats', 'ks')).toMatchObject([{ sstables: 1, rows: 300 }]);
  expect(await json('compactionstats')).toMatchObject({ completed: 1, bytesCompacted: flushed.diskBytes });
  expect(
    (
      await first("SELECT mebibytes FROM system_views.disk_usage WHERE keyspace_name = 'ks' AND table_name = 't'")
    ).mebibytes.toNumber(),
  ).toBe(1);
  expect((await first('SELECT size_on_disk FROM system_views.snapshots')).size_on_disk.toNumber()).toBe(
    flushed.diskBytes,
  );
  expect(await tscql('listsnapshots')).toMatch(/^before +ks +t /m);
  await tscql('clearsnapshot', '-t', 'before');
  expect(await json('listsnapshots')).toEqual([]);
});

test('a snapshot of everything lists indexes and Paxos state under one name each', async () => {
  const { client, tscql } = await busyServer();
  await client.execute('CREATE INDEX ON ks.t (v)');
  await tscql('snapshot', '-t', 'all');
  const names = [...(await tscql('listsnapshots')).matchAll(/^all +(\S+) +(\S+)/gm)].map(
    ([, keyspace, table]) => `${keyspace}.${table}`,
  );
  expect(names).toEqual(expect.arrayContaining(['ks.t', 'system.indexes', 'system.paxos']));
  expect(names.join()).toMatch(/^[a-z_.,]+$/);
});

test('the views of caches, clients and running compactions follow the work', async () => {
  const { server, client, tscql, json, first } = await busyServer({ dataDir: undefined });
  await concurrent.executeConcurrent(
    client,
    INSERT,
    Array.from({ length: 400 }, (_, k) => [k, -1, 'x'.repeat(50_000)]),
  );
  await tscql('flush');
  const hitsAfterRead = async () => {
    await client.execute('SELECT v FROM ks.t WHERE k = 1 AND c = 1');
    return (await first('SELECT hit_count FROM system_views.caches')).hit_count.toNumber();
  };
  await hitsAfterRead();
  const cold = await hitsAfterRead();
  expect(await hitsAfterRead()).toBe(cold + 1);

  const watcher = await wireFor(server, 'USE ks', 'SELECT k FROM t WHERE k = 1');
  const { rows } = await client.execute('SELECT keyspace_name, request_count FROM system_views.clients');
  expect(rows.filter((row) => row.keyspace_name === 'ks').map((row) => row.request_count.toNumber())).toEqual([3]);

  // In memory a compaction takes one step a turn, and this one takes many more turns than a query does.
  const [{ diskBytes }] = await json('tablestats', 'ks.t');
  await watcher.run(
    "INSERT INTO tscql.operations (id, name, arguments) VALUES ('c', 'compact', '{\"keyspace\": \"ks\"}')",
  );
  const seen = new Set<string>();
  while (String(await watcher.run("SELECT state FROM tscql.operations WHERE id = 'c'")) === 'running') {
    for (const task of await watcher.run('SELECT JSON table_name, sstables, total FROM system_views.sstable_tasks'))
      seen.add(String(task));
  }
  expect([...seen].map((task) => JSON.parse(task))).toEqual([{ table_name: 't', sstables: 1, total: diskBytes }]);
});

test('every request is traced at probability 1, and none is served after a drain', async () => {
  const { client, tscql, json } = await busyServer();
  await tscql('settraceprobability', '1');
  await client.execute('SELECT v FROM ks.t WHERE k = 42');
  const { rows } = await client.execute('SELECT parameters FROM system_traces.sessions');
  expect(rows.map(({ parameters }) => parameters.query)).toContain('SELECT v FROM ks.t WHERE k = 42');
  await tscql('settraceprobability', '0');

  await tscql('drain');
  await expect(client.execute(INSERT, [1, 1, 'late'], prepare)).rejects.toThrow('shutting down');
  expect(await json('tablestats', 'ks.t')).toMatchObject([{ memtableRows: 0, rows: 300 }]);
});

test('the full query log is read and replayed, with write times and without passwords', async () => {
  const { client, tscql, json } = await busyServer({ auth: true });
  const login = ['-u', 'cassandra', '--password', 'cassandra'];
  const path = scratchFolder();
  await expect(tscql('info')).rejects.toThrow(/authentication/i);
  await tscql('enablefullquerylog', '--path', path, ...login);
  expect(await json('getfullquerylog', ...login)).toMatchObject({ enabled: true, log_dir: path });
  await client.execute(createKeyspace('logged'));
  await client.execute('USE logged');
  await client.execute('CREATE TABLE u (k int PRIMARY KEY, a text, b text)');
  await client.execute("CREATE ROLE r WITH PASSWORD = 'secret'");
  const query = 'INSERT INTO u (k, a, b) VALUES (?, ?, ?)';
  await client.execute(query, [1, 'one', null], prepare);
  await client.batch(
    [
      { query, params: [1, types.unset, 'b'] },
      { query, params: [2, 'two', 'b'] },
    ],
    prepare,
  );
  await tscql('disablefullquerylog', ...login);
  await client.execute('SELECT * FROM ks.t');

  expect(readFileSync(join(path, readdirSync(path)[0]), 'utf8')).not.toMatch(/secret|ks\.t/);
  expect((await spawnTscql(['fqltool', 'dump', path]).finished).stdout).toContain(
    `${query}  -- 0x00000001, unset, 0x62\n`,
  );
  const target = await testServer();
  expect((await spawnTscql(['fqltool', 'replay', path, '-p', String(target.port)]).finished).stdout).toMatch(
    /replayed, 0 failed, 1 skipped/,
  );
  const all = 'SELECT k, a, b, writetime(a), writetime(b) FROM logged.u';
  expect((await (await driverFor(target)).execute(all)).rows).toEqual((await client.execute(all)).rows);
  await tscql('resetfullquerylog', ...login);
  expect(readdirSync(path)).toEqual([]);
});

test('Prometheus metrics count requests and errors, and a slow query is logged', async () => {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  const { server, client } = await busyServer({
    controls: true,
    set: { metrics_port: port, slow_query_log_timeout: '50ms' },
  });
  await client.execute('SELECT nope FROM ks.t').catch(() => {});
  const metrics = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  expect(metrics).toContain('tscql_requests_total{kind="write"} 300\n');
  expect(metrics).toMatch(/^tscql_request_seconds_total{kind="write"} (?!0$)/m);
  expect(metrics).toContain('tscql_table_reads_total{keyspace="ks",table="t"} 8\n');
  expect(metrics).toContain('tscql_request_errors_total{error="invalid"} 1\n');

  using stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  await server.faults.add({ match: 'k = 5', delayMillis: 60 });
  await client.execute('SELECT * FROM ks.t WHERE k = 5');
  expect(JSON.parse(String(stderr.mock.lastCall![0]))).toMatchObject({
    level: 'warn',
    statement: 'SELECT * FROM ks.t WHERE k = 5',
  });
});
