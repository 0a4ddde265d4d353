import { errors, policies, types } from 'cassandra-driver';
import { expect, test } from 'vitest';
import type { FaultOptions, ServerOptions } from '../../server/library/api.d.ts';
import { createKeyspace, driverFor, scratchFolder, testServer } from '../support/servers.ts';

const prepare = { prepare: true };
const INSERT = 'INSERT INTO shop.orders (id, item) VALUES (?, ?)';
const { quorum, serial } = types.consistencies;

async function shop(options?: ServerOptions, factor = 1) {
  const server = await testServer(options);
  const client = await driverFor(server);
  await client.execute(createKeyspace('shop', factor));
  await client.execute('CREATE TABLE shop.orders (id int PRIMARY KEY, item text)');
  const ids = async () =>
    (await client.execute('SELECT id FROM shop.orders', [], prepare)).rows.map(({ id }) => id).sort();
  return { server, client, ids };
}

test.each([false, true])('a snapshot restores data, schema and clock many times (on disk: %s)', async (onDisk) => {
  const { server, client, ids } = await shop(onDisk ? { dataDir: scratchFolder(), controls: true } : {});
  await client.execute(`${INSERT} USING TTL 60`, [1, 'kept'], prepare);
  const clean = await server.snapshot();
  for (let round = 0; round < 3; round++) {
    await client.execute(INSERT, [2, 'lost'], prepare);
    await client.execute('CREATE TABLE shop.extra (id int PRIMARY KEY)');
    await server.clock.advance({ minutes: 2 });
    expect(await ids()).toEqual([2]);
    await client.execute('DROP TABLE shop.orders');
    await server.restore(clean);
    expect(await ids()).toEqual([1]);
  }
});

test('a 30-day TTL expires with no sleep, while write times stay real', async () => {
  const { server, client, ids } = await shop();
  await client.execute(`${INSERT} USING TTL ${30 * 86_400}`, [1, 'a'], prepare);
  await server.clock.advance({ days: 29, hours: 23 });
  expect(await ids()).toEqual([1]);
  await server.clock.advance({ hours: 1 });
  expect(await ids()).toEqual([]);

  await client.execute("INSERT INTO shop.orders (id, item) VALUES (2, 'b') IF NOT EXISTS");
  const row = (
    await client.execute('SELECT toTimestamp(now()) AS now, writetime(item) AS at FROM shop.orders')
  ).first();
  expect(Math.round((row.now.getTime() - row.at.toNumber() / 1000) / 86_400_000)).toBe(30);
  await expect(server.clock.advance({ weeks: 1 } as object)).rejects.toThrow('days, hours');
});

/** Notes what it was told, and retries. */
class NotingPolicy extends policies.retry.RetryPolicy {
  readonly met: unknown[][] = [];
  private note = (...what: unknown[]) => (this.met.push(what), this.retryResult(undefined!, true));
  override onUnavailable = (_: unknown, ...fields: unknown[]) => this.note('unavailable', ...fields);
  override onReadTimeout = (_: unknown, ...fields: unknown[]) => this.note('readTimeout', ...fields);
  override onWriteTimeout = (_: unknown, ...fields: unknown[]) => this.note('writeTimeout', ...fields);
  override onRequestError = (_: unknown, __: unknown, error: Error & { code?: number }) =>
    this.note(error.code ?? error.name);
}

test.each<[FaultOptions, unknown[]]>([
  [{ error: 'writeTimeout' }, ['writeTimeout', quorum, 0, 1, 'SIMPLE']],
  [{ error: 'readTimeout', received: 2, required: 2, dataPresent: true }, ['readTimeout', quorum, 2, 2, 1]],
  [{ error: 'unavailable' }, ['unavailable', quorum, 1, 0]],
  [{ error: 'overloaded' }, [0x1001]],
  [{ error: 'bootstrapping' }, [0x1002]],
  [{ error: 'truncateError' }, [0x1003]],
  [{ error: 'noAnswer' }, ['OperationTimedOutError']],
])('a retry policy meets the fault %o, and its retry succeeds', async (fault, seen) => {
  const { server, client, ids } = await shop();
  const retry = new NotingPolicy();
  await server.faults.add({ match: /INSERT INTO shop.orders/, times: 2, ...fault });
  const readTimeout = fault.error === 'noAnswer' ? 700 : undefined;
  await client.execute(INSERT, [1, 'a'], {
    prepare: true,
    isIdempotent: true,
    consistency: quorum,
    retry,
    readTimeout,
  });
  expect(retry.met.slice(0, 2)).toEqual([seen, seen]);
  expect(await ids()).toEqual([1]);
});

test('a retry policy meets a dropped connection, and its retry succeeds on another', async () => {
  const { server, ids } = await shop();
  const client = await driverFor(server, { pooling: { coreConnectionsPerHost: { [types.distance.local]: 3 } } });
  const retry = new NotingPolicy();
  await server.faults.add({ match: 'INSERT', error: 'disconnect', times: 1 });
  await client.execute(INSERT, [1, 'a'], { prepare: true, isIdempotent: true, retry });
  expect(retry.met).toHaveLength(1);
  expect((await server.queries()).slice(-2).map(({ outcome }) => outcome)).toEqual(['disconnect', 'ok']);
  expect(await ids()).toEqual([1]);
});

test('failures and timeouts carry the fields of the statement that they hit', async () => {
  const { server, client } = await shop({}, 3);
  const fails = async (fault: FaultOptions, send: () => Promise<unknown>) => {
    await server.faults.add({ ...fault, times: 1 });
    return send().catch((error) => error);
  };
  const options = { prepare: true, consistency: quorum };
  const batch = () =>
    client.batch(
      [1, 2].map((id) => ({ query: INSERT, params: [id, 'a'] })),
      options,
    );
  expect(await fails({ error: 'writeFailure' }, batch)).toMatchObject({
    code: 0x1500,
    writeType: 'BATCH',
    blockFor: 2,
    received: 1,
    failures: 1,
  });
  expect(await fails({ error: 'readFailure' }, () => client.execute('SELECT * FROM shop.orders'))).toMatchObject({
    code: 0x1300,
    blockFor: 1,
  });
  expect(await fails({ error: 'serverError' }, batch)).toMatchObject({ code: 0 });
  const claim = () => client.execute(`${INSERT} IF NOT EXISTS`, [1, 'a'], options);
  expect(await fails({ error: 'writeTimeout' }, claim)).toMatchObject({ writeType: 'CAS', consistencies: serial });
});

test('a write can time out and yet be applied, until its fault is removed', async () => {
  const { server, client, ids } = await shop();
  const fault = await server.faults.add({ match: 'INSERT', error: 'writeTimeout', applied: true });
  await expect(client.execute(INSERT, [1, 'a'], prepare)).rejects.toBeInstanceOf(errors.ResponseError);
  await fault.remove();
  await client.execute(INSERT, [2, 'b'], prepare);
  expect(await ids()).toEqual([1, 2]);
});

test('a fault on every statement lets a driver connect to its keyspace', async () => {
  const { server } = await shop();
  await server.faults.add({ error: 'readFailure' });
  const client = await driverFor(server, { keyspace: 'shop' });
  await expect(client.execute('SELECT * FROM orders')).rejects.toMatchObject({ code: 0x1300 });
});

test('a delayed request is overtaken, and a dropped connection fails its request', async () => {
  const { server, client, ids } = await shop();
  await server.faults.add({ match: 'INSERT', delayMillis: 60_000, times: 1 });
  const delayed = client.execute('INSERT INTO shop.orders (id) VALUES (1)').catch((error) => error);
  expect(await ids()).toEqual([]);
  await server.faults.add({ match: 'DELETE', error: 'disconnect' });
  await expect(client.execute('DELETE FROM shop.orders WHERE id = 1')).rejects.toThrow(/closed|host/i);
  expect(await delayed).toBeInstanceOf(Error);
  await expect(server.faults.add({ error: 'slow' as 'overloaded' })).rejects.toThrow('one of readTimeout');
});

test('queries lists what clients sent, with values and outcomes, and no password', async () => {
  const { server, client } = await shop();
  await server.queries({ clear: true });
  await client.execute(`${INSERT} USING TIMESTAMP ?`, [1, null, types.Long.MAX_VALUE], {
    prepare: true,
    consistency: quorum,
  });
  await client.execute('SELECT * FROM shop.missing').catch(() => {});
  await client.execute("CREATE ROLE r WITH PASSWORD 'secret'").catch(() => {});
  const queries = await server.queries();
  expect(queries).toMatchObject([
    { values: [1, null, '9223372036854775807'], consistency: 'QUORUM', prepared: true, outcome: 'ok' },
    { text: 'SELECT * FROM shop.missing', outcome: 'invalid', error: 'table missing does not exist' },
    { outcome: 'syntaxError' },
  ]);
  expect(JSON.stringify(queries)).not.toContain('secret');
});

test('the query history keeps the latest 10,000, in order', async () => {
  const { server, client } = await shop();
  for (let id = 0; id < 21_000; id += 500) {
    await Promise.all(Array.from({ length: 500 }, (_, at) => client.execute(INSERT, [id + at, 'a'], prepare)));
  }
  const ids = (await server.queries()).map(({ values }) => values[0]);
  expect(ids).toEqual(Array.from({ length: 10_000 }, (_, at) => 11_000 + at));
});

test('advice is silent on good habits, and names each bad one', async () => {
  const { server, client } = await shop();
  await client.execute('CREATE TABLE shop.log (k int, c int, PRIMARY KEY (k, c))');
  const rows = (query: string, from: number) => Array.from({ length: 500 }, (_, c) => ({ query, params: [from + c] }));
  await client.batch(rows('INSERT INTO shop.log (k, c) VALUES (0, ?)', 0), prepare);
  await client.execute(INSERT, [1, 'a'], prepare);
  await client.execute('SELECT * FROM shop.orders WHERE id IN (1, 2)');
  expect(await server.advice()).toEqual([]);

  await client.execute("SELECT * FROM shop.orders WHERE item = 'a' ALLOW FILTERING");
  await client.execute(INSERT, [2, null], prepare);
  await client.batch(
    [3, 4].map((id) => ({ query: INSERT, params: [id, 'a'] })),
    prepare,
  );
  await client.execute('SELECT * FROM shop.orders WHERE id IN ?', [[...Array(100).keys()]], prepare);
  for (let id = 0; id < 10; id++) await client.execute(`SELECT item FROM shop.orders WHERE id = ${id}`);
  await client.execute('DELETE FROM shop.orders WHERE id = 1 IF EXISTS');
  await client.batch(rows('DELETE FROM shop.log WHERE k = 0 AND c = ?', 0), prepare);
  await client.execute('SELECT * FROM shop.log WHERE k = 0');
  for (let from = 0; from < 10_000; from += 500)
    await client.batch(rows('INSERT INTO shop.log (k, c) VALUES (1, ?)', from), prepare);

  const advice = await server.advice();
  expect(advice.map(({ kind }) => kind).sort()).toEqual([
    'filtering',
    'largeIn',
    'largePartition',
    'mixedLwt',
    'multiPartitionBatch',
    'nullBind',
    'tableScan',
    'tombstones',
    'unprepared',
  ]);
  expect(advice.find(({ kind }) => kind === 'nullBind')).toMatchObject({
    statement: INSERT,
    problem: expect.stringContaining('item'),
  });
});

test('a read that an index answers is no scan, and filters only on what the index leaves open', async () => {
  const { server, client } = await shop();
  await client.execute('CREATE TABLE shop.items (id int PRIMARY KEY, shelf int, price int, v vector<float, 2>)');
  for (const column of ['shelf', 'v']) await client.execute(`CREATE INDEX ON shop.items (${column}) USING 'sai'`);
  for (const id of [1, 2])
    await client.execute(`INSERT INTO shop.items (id, shelf, price, v) VALUES (${id}, 1, ${id}, [1, ${id}])`);
  await client.execute('SELECT count(*) FROM shop.items WHERE shelf = 1');
  await client.execute('SELECT id FROM shop.items WHERE shelf = 1 ALLOW FILTERING');
  await client.execute('SELECT id FROM shop.items WHERE shelf = 1 ORDER BY v ANN OF [1, 1] LIMIT 1');
  expect(await server.advice()).toEqual([]);
  await client.execute('SELECT id FROM shop.items WHERE shelf = 1 AND price = 2 ALLOW FILTERING');
  expect(await server.advice()).toMatchObject([{ kind: 'filtering' }]);
});

test('plain CQL reaches every control', async () => {
  const { client, ids } = await shop();
  const column = async (query: string) => (await client.execute(query)).rows.map((row) => row.values()[0]);
  await client.execute('INSERT INTO shop.orders (id) VALUES (1) USING TTL 100');
  await client.execute("INSERT INTO tscql.snapshots (name) VALUES ('clean')");
  await client.execute("UPDATE tscql.clock SET advance = 1d WHERE key = 'local'");
  expect(await ids()).toEqual([]);
  await client.execute("INSERT INTO tscql.restore (name) VALUES ('clean')");
  expect(await ids()).toEqual([1]);

  await client.execute('TRUNCATE tscql.queries');
  await client.execute("INSERT INTO tscql.faults (name, match, error) VALUES ('f', '^DELETE', 'writeFailure')");
  await expect(client.execute('DELETE FROM shop.orders WHERE id = 1')).rejects.toMatchObject({ code: 0x1500 });
  expect(await column('SELECT hits FROM tscql.faults')).toEqual([1]);
  await client.execute("DELETE FROM tscql.faults WHERE name = 'f'");
  await client.execute('DELETE FROM shop.orders WHERE id = 1');
  expect(await column('SELECT outcome FROM tscql.queries')).toEqual(['writeFailure', 'ok']);
  expect(await column('SELECT kind FROM tscql.advice')).toEqual(['tableScan']);
});

test('with a data directory the controls are off until asked for', async () => {
  const { server, client } = await shop({ dataDir: scratchFolder() });
  await expect(server.snapshot()).rejects.toThrow('controls: true');
  await expect(client.execute("INSERT INTO tscql.snapshots (name) VALUES ('x')")).rejects.toThrow('--controls');
});
