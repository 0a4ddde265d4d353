import { once } from 'node:events';
import { connect } from 'node:net';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createKeyspace, driverFor, testServer, wireFor } from '../support/servers.ts';
import { WireClient } from '../support/wire-client.ts';
import { Opcode, byte, frame, int, join, longString, queryBody, short, stringList } from '../support/wire-requests.ts';
import { decodeResponse } from '../support/wire-responses.ts';

const LOCAL = 'SELECT key FROM system.local';
const TABLE = [createKeyspace('ks'), 'CREATE TABLE ks.t (k int PRIMARY KEY, v blob)'];

test('a request may arrive a byte at a time', async () => {
  const client = await wireFor(await testServer());
  const response = client.responseOn(7);
  for (const piece of frame(Opcode.Query, queryBody(LOCAL), { stream: 7 })) {
    client.socket.write(Uint8Array.of(piece));
    await new Promise(setImmediate);
  }
  expect(decodeResponse(await response)).toMatchObject({ rows: [[Buffer.from('local')]] });
});

test('a frame over the limit is refused before it has arrived, and the connection goes on', async () => {
  const client = await wireFor(await testServer());
  const size = 17 * 1024 * 1024;
  client.socket.write(join(byte(4), byte(0), short(9), byte(Opcode.Query), int(size)));
  expect(decodeResponse(await client.responseOn(9))).toMatchObject({
    code: 0x2200,
    message: expect.stringContaining('too big'),
  });
  client.socket.write(Buffer.alloc(size));
  expect(await client.run(LOCAL)).toHaveLength(1);
});

test('frames are small before STARTUP', async () => {
  using client = await WireClient.open(await testServer());
  expect(await client.request(Opcode.Startup, Buffer.alloc(100_000))).toMatchObject({
    message: expect.stringContaining('too big'),
  });
});

test('damaged requests never get an internal error, nor disturb the connection', async () => {
  const client = await wireFor(await testServer(), ...TABLE);
  const valid = queryBody('INSERT INTO ks.t (k, v) VALUES (?, ?)', {
    values: [int(1), int(2)],
    timestamp: 5n,
    pageSize: 9,
  });
  const damage = fc.tuple(fc.nat(valid.length - 1), fc.nat(255), fc.nat(valid.length));
  for (const [index, [at, value, length]] of fc.sample(damage, { seed: 1, numRuns: 1000 }).entries()) {
    const body = Buffer.from(valid)
      .fill(value, at, at + 1)
      .subarray(0, index % 2 ? length : undefined);
    const answer = await client.request(index % 3 ? Opcode.Query : 9 + (index % 7), body);
    expect(answer).not.toMatchObject({ kind: 'error', code: 0 });
  }
  expect(await client.run(LOCAL)).toHaveLength(1);
});

test('a client that floods and never reads is paused while others go on', async () => {
  const server = await testServer();
  const other = await wireFor(server, ...TABLE);
  await other.run('INSERT INTO ks.t (k, v) VALUES (1, ?)', { values: [Buffer.alloc(100_000)] });
  await server.queries({ clear: true });

  const flooder = await wireFor(server);
  flooder.socket.pause();
  flooder.socket.write(join(Array(600).fill(frame(Opcode.Query, queryBody('SELECT v FROM ks.t WHERE k = 1')))));
  for (let round = 0; round < 200; round++) await other.run(LOCAL);
  const served = (await server.queries()).length;
  expect(served).toBeGreaterThan(0);
  expect(served).toBeLessThan(300);

  flooder.socket.removeAllListeners('data').resume();
  await vi.waitFor(async () => expect(await server.queries()).toHaveLength(600), { timeout: 60_000 });
});

test('answers that wait for a slow client stay intact while others are served', async () => {
  const server = await testServer();
  const other = await wireFor(
    server,
    createKeyspace('ks'),
    'CREATE TABLE ks.t (k int, c int, v blob, PRIMARY KEY (k, c))',
  );
  const valueOf = (k) => Buffer.alloc(2000 + k, k);
  for (let row = 0; row < 50; row++) {
    await other.run(`INSERT INTO ks.t (k, c, v) VALUES (${row % 10}, ${row}, ?)`, { values: [valueOf(row % 10)] });
  }
  const isRight = async (client: WireClient, k: number) => {
    const rows = await client.run(`SELECT v FROM ks.t WHERE k = ${k}`);
    return rows.length === 5 && rows.every(([value]) => value.equals(valueOf(k)));
  };

  const slow = await wireFor(server);
  slow.socket.pause();
  const late = Array.from({ length: 1500 }, (_, at) => isRight(slow, at % 7));
  for (let round = 0; round < 20; round++) {
    const prompt = Array.from({ length: 40 }, (_, at) => isRight(other, 7 + (at % 3)));
    expect(await Promise.all(prompt)).not.toContain(false);
  }
  slow.socket.resume();
  expect(await Promise.all(late)).not.toContain(false);
});

test('schema changes are pushed to the connections that registered', async () => {
  const server = await testServer();
  const [listener, deaf] = [await wireFor(server), await wireFor(server)];
  await listener.request(Opcode.Register, stringList(['SCHEMA_CHANGE']));
  await wireFor(server, ...TABLE, 'ALTER TABLE ks.t ADD w int', 'DROP TABLE ks.t');
  await Promise.all([listener.run(LOCAL), deaf.run(LOCAL)]);
  expect(listener.events.map((event) => event.kind === 'event' && event.change)).toEqual([
    'CREATED',
    'CREATED',
    'UPDATED',
    'DROPPED',
  ]);
  expect(deaf.events).toEqual([]);
});

test('the prepared cache forgets idle statements first, and an id comes back the same', async () => {
  const client = await wireFor(await testServer({ set: { prepared_statements_cache_size: '8KiB' } }));
  const prepare = async (limit: number) => ((await client.prepare(`${LOCAL} LIMIT ${limit}`)) as { id: Buffer }).id;
  const idle = await prepare(1);
  for (let limit = 2; limit < 30; limit++) await prepare(limit);
  const busy = await prepare(30);
  for (let limit = 31; limit < 100; limit++) {
    await prepare(limit);
    expect(await client.execute(busy)).toMatchObject({ kind: 'rows' });
  }
  expect(await client.execute(idle)).toMatchObject({ code: 0x2500 });
  expect(await prepare(1)).toEqual(idle);
});

test('an idle connection is closed after native_transport_idle_timeout', async () => {
  const client = await wireFor(await testServer({ set: { native_transport_idle_timeout: '300ms' } }));
  await once(client.socket, 'close');
  await expect(client.query(LOCAL)).rejects.toThrow('closed');
});

test('the driver works on v3', async () => {
  const server = await testServer();
  const client = await driverFor(server, { protocolOptions: { port: server.port, maxVersion: 3 } });
  for (const statement of TABLE) await client.execute(statement);
  await client.execute('INSERT INTO ks.t (k, v) VALUES (?, ?)', [1, Buffer.of(2)], { prepare: true });
  expect((await client.execute('SELECT v FROM ks.t')).first().v).toEqual(Buffer.of(2));
});

test('a traced request leaves its steps and values in system_traces', async () => {
  const client = await driverFor(await testServer());
  for (const statement of TABLE) await client.execute(statement);
  await client.execute('INSERT INTO ks.t (k) VALUES (7)');
  const { info } = await client.execute('SELECT * FROM ks.t WHERE k = ?', [7], { prepare: true, traceQuery: true });
  const trace = await client.metadata.getTrace(info.traceId);
  expect(trace).toMatchObject({ requestType: 'Execute CQL3 prepared query', parameters: { bound_var_0_k: '7' } });
  expect(trace.events.map(({ activity }) => activity)).toContain('Read 1 live rows and 0 tombstone cells');
  expect(trace.duration).toBeGreaterThanOrEqual(trace.events.at(-1)!.elapsed);
});

test('a traced PREPARE leaves a session too', async () => {
  const client = await wireFor(await testServer());
  client.socket.write(frame(Opcode.Prepare, longString(LOCAL), { flags: 2 }));
  const id = (await client.responseOn(0)).subarray(9, 25);
  const rows = await client.run(
    `SELECT request, parameters['query'] FROM system_traces.sessions WHERE session_id = ?`,
    { values: [id] },
  );
  expect(rows.join()).toBe(`Preparing CQL3 query,${LOCAL}`);
});

test('a v2 client is refused in the short header that it can read', async () => {
  const { host, port } = await testServer();
  const socket = connect(port, host);
  socket.write(Buffer.of(2, 0, 5, Opcode.Options, 0, 0, 0, 0));
  const answer = await buffer(socket);
  expect(answer.subarray(0, 12)).toEqual(join(Buffer.of(0x82, 0, 5, Opcode.Error), int(answer.length - 8), int(0x0a)));
  expect(answer.toString()).toContain('unsupported protocol version (2)');
});

test('what the protocol cannot count is cut or refused, and never garbles a frame', async () => {
  const client = await wireFor(await testServer(), ...TABLE);
  const long = 'é'.repeat(40_000);
  expect((await client.run(`SELECT (text) '${long}' FROM system.local`)).join()).toBe(long);
  const tuple = await client.query(`ALTER TABLE ks.t ADD w tuple<${Array(65_536).fill('int')}>`);
  expect(tuple).toMatchObject({ message: 'A tuple may have at most 65535 fields' });
  await client.run('ALTER TABLE ks.t ADD w vector<float, 2000000000>');
  expect(await client.query('SELECT mask_default(w) FROM ks.t')).toMatchObject({ code: 0x2200 });
});

test('a paging state whose key is cut short gets no internal error', async () => {
  const client = await wireFor(await testServer());
  const select = "SELECT * FROM system_schema.columns WHERE keyspace_name = 'system'";
  const { pagingState: whole } = (await client.query(select, { pageSize: 1 })) as { pagingState: Buffer };
  // After the version and two limits come the partition and the rest of the key, each behind its length.
  const suffixAt = 13 + whole.readInt32BE(9);
  const pagingState = join(whole.subarray(0, suffixAt), int(3), whole.subarray(suffixAt + 4, suffixAt + 7));
  expect(await client.query(select, { pageSize: 1, pagingState })).toMatchObject({ code: 0x0a });
});

test("an application's fake timers do not hold back answers", async () => {
  const server = await testServer();
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const client = await wireFor(server, ...TABLE, 'INSERT INTO ks.t (k) VALUES (1)');
  expect(await client.run('SELECT k FROM ks.t')).toHaveLength(1);
});
