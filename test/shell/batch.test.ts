// What scripts get beyond the transcripts of cqlsh.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { parse } from 'csv-parse/sync';
import { generate } from 'selfsigned';
import { expect, test } from 'vitest';
import { createKeyspace, scratchFolder, testServer } from '../support/servers.ts';
import { batchShell, shop } from './shells.ts';
import { TSCQLSH } from './transcript.ts';

test('--format keeps types, nulls and every digit, and nothing else goes to stdout', async () => {
  const { tscqlsh } = await shop([
    'CREATE TABLE t (k bigint PRIMARY KEY, d double, e text, m map<int, blob>, n text, t text, ts timestamp)',
    `INSERT INTO t (k, d, e, m, t, ts) VALUES (9007199254740993, 0.30000000000000004, '', {1: 0xff}, 'a\\"\n', 1001)`,
  ]);
  const [json, jsonl, csv] = await Promise.all(
    ['json', 'jsonl', 'csv'].map((format) => tscqlsh(['--format', format, '-e', 'CONSISTENCY ALL; SELECT * FROM t'])),
  );
  const object = String.raw`{"k":9007199254740993,"d":0.30000000000000004,"e":"","m":{"1":"0xff"},"n":null,"t":"a\\\"\n","ts":"1970-01-01T00:00:01.001Z"}`;
  expect(jsonl).toEqual({ status: 0, stdout: `${object}\n`, stderr: 'Consistency level set to ALL.\n' });
  expect(json.stdout).toBe(`[\n${object}\n]\n`);
  expect(parse(csv.stdout, { cast: (field, { quoting }) => (field || quoting ? field : null) })).toEqual([
    ['k', 'd', 'e', 'm', 'n', 't', 'ts'],
    ['9007199254740993', '0.30000000000000004', '', '{1: 0xff}', null, 'a\\"\n', '1970-01-01T00:00:01.001+0000'],
  ]);
});

test('a pipe is answered as it comes, without Ink, and a reader that leaves ends the shell quietly', async () => {
  const { server, home } = await shop();
  const refuseInk = `export const resolve = (name, context, next) => { if (name === 'ink') throw new Error('Ink'); return next(name, context); }`;
  writeFileSync(join(home, 'hooks.mjs'), refuseInk);
  writeFileSync(join(home, 'register.mjs'), `(await import('node:module')).register('./hooks.mjs', import.meta.url);`);
  // Node 26 deprecates `register`, and Node 20 has nothing else.
  const hook = ['--disable-warning=DEP0205', '--import', './register.mjs'];
  const args = [...hook, TSCQLSH, '--format', 'jsonl', server.host, String(server.port)];
  const child = spawn(process.execPath, args, { cwd: home, env: { HOME: home } });
  const errors = child.stderr.toArray();
  const closed = once(child, 'close');
  child.stdin.write('SELECT key FROM system.local;\n');
  expect(await Promise.race([once(createInterface(child.stdout), 'line'), closed])).toEqual(['{"key":"local"}']);
  child.stdout.destroy();
  child.stdin.write('SELECT key FROM system.local;\n');
  expect(await closed).toEqual([0, null]);
  expect(await errors).toEqual([]);
});

test('logs in over TLS with what cqlshrc and a private credentials file say', async () => {
  const home = scratchFolder();
  const { private: key, cert } = generate([{ name: 'commonName', value: 'server' }], {
    keySize: 2048,
    algorithm: 'sha256',
  });
  const keystore = join(home, 'server.pem');
  writeFileSync(keystore, `${key}\n${cert}`);
  const set = { 'client_encryption_options.enabled': true, 'client_encryption_options.keystore': keystore };
  const tscqlsh = batchShell(await testServer({ auth: true, logLevel: 'error', set }), home);
  mkdirSync(join(home, '.cassandra'));
  writeFileSync(join(home, 'trusted.pem'), cert);
  writeFileSync(
    join(home, '.cassandra/cqlshrc'),
    '\ufeff[connection]\r\nssl = yes\r\n[ssl]\r\ncertfile: ~/trusted.pem\r\n',
  );
  const credentials = '[PlainTextAuthProvider]\nusername = cassandra\npassword = cassandra\n';
  writeFileSync(join(home, '.cassandra/credentials'), credentials, { mode: 0o600 });
  writeFileSync(join(home, 'public'), credentials);

  const script =
    "CREATE ROLE ada WITH LOGIN = true AND PASSWORD = 'a;#b'; LOGIN ada 'a;#b'; LIST ROLES; LOGIN ada 'no'";
  const [known, exposed, untrusted] = await Promise.all([
    tscqlsh(['--format', 'csv', '-e', script]),
    tscqlsh(['--credentials', 'public', '-e', 'SHOW HOST']),
    tscqlsh(['-e', 'SHOW HOST'], '', { SSL_CERTFILE: 'public' }),
  ]);
  expect(known.stdout).toMatch(/^role,.*\nada,false,true,.*\n$/);
  expect(known.stderr).toMatch(/^<stdin>:1:Connection error: .*password are incorrect/);
  expect(exposed.stderr).toMatch(/chmod 600[^]*requires authentication/);
  expect(untrusted.stderr).toMatch(/^Connection error: .*self-signed certificate/);
  expect([known.status, exposed.status, untrusted.status]).toEqual([2, 1, 1]);
});

test('a script or a configuration means the same with any line ends, for the shell and for the server', async () => {
  const home = scratchFolder();
  const saved = (name: string, lines: string[], end: string) => (
    writeFileSync(join(home, name), lines.join(end)),
    join(home, name)
  );
  const insert = (key: number) => [`INSERT INTO shop.t (k, v) VALUES (${key}, 'two`, "lines');"];
  const schema = [`${createKeyspace('shop')};`, 'CREATE TABLE shop.t (k int PRIMARY KEY, v text);'];
  const server = await testServer({
    config: saved('cassandra.yaml', ['# A comment', 'cluster_name: Named'], '\r'),
    init: saved('init.cql', [...schema, ...insert(1)], '\r\n'),
  });
  const selects = ['SELECT v FROM shop.t;', 'SELECT cluster_name FROM system.local;', 'USE\u00a0shop;'];
  const script = saved('script.cql', [...insert(2), ...selects], '\r\n');
  const { stdout, stderr } = await batchShell(server, home)(['--format', 'jsonl', '-f', script]);
  expect(stdout).toBe('{"v":"two\\nlines"}\n'.repeat(2) + '{"cluster_name":"Named"}\n');
  expect(stderr).toMatch(/: {5}\^ U\+00A0\n$/);
});

test('a bad flag, setting or script gets one line that names the cause', async () => {
  const { tscqlsh, home } = await shop();
  writeFileSync(join(home, 'rc'), '[ui]\nfloat_precision = many\n');
  writeFileSync(join(home, 'loop.cql'), "SOURCE 'loop.cql'\n");
  writeFileSync(join(home, 'wide.cql'), '\ufeffSHOW HOST', 'utf16le');
  const runs = [['--colour'], ['--cqlshrc', 'rc'], ['-e', "SOURCE 'loop.cql'"], ['-f', 'wide.cql']];
  expect((await Promise.all(runs.map((args) => tscqlsh(args)))).map(({ stderr }) => stderr)).toEqual([
    'tscqlsh: error: Unknown argument: colour. See --help.\n',
    "rc: [ui] float_precision must be a number, not 'many'\n",
    'loop.cql:2:SOURCE is nested more than 32 deep.\n',
    'wide.cql:1:The script is not UTF-8 text. Save it as that.\n',
  ]);
});
