// A transcript is a run of `sh` commands, each with what it printed when `cqlsh` was the real one.
//
//   # a comment
//   $ a command            | a line of stdout         ? the exit status, unless it is 0
//   > more of it           ! a line of stderr
//
// Control characters stand as their pictures (␍, ␛), and ∅ ends output that has no last line break.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { WireClient, type Address } from '../support/wire-client.ts';

export const TSCQLSH = resolve('dist/shell/tscqlsh.js');
const FOLDER = resolve('fixtures/shell');

/** The cqlsh of PyPI warns whenever the server's release is not the one that it was built with. */
const WITHOUT_BUILD_WARNING = `#!/bin/sh
"$REAL" --request-timeout 120 "$@" > ~/bin/$$.out; status=$?
perl -pe 's/WARNING: cqlsh was built against.*\\n//' ~/bin/$$.out; exit $status
`;

export const allTranscripts = () => readdirSync(FOLDER).map((name) => join(FOLDER, name));

interface Step {
  /** The comments and the command, as in the file. */
  source: string;
  command: string;
  recorded: string;
}

function readSteps(file: string): Step[] {
  const text = readFileSync(file, 'utf8');
  const matches = [...text.matchAll(/((?:#.*\n|\n)*(\$ .*\n(?:>.*\n)*))((?:[|!?][^\n]*\n)*)/gy)];
  const unread = text.slice(matches.reduce((length, [whole]) => length + whole.length, 0));
  if (unread) throw new Error(`${file}: cannot read the line ${unread.split('\n')[0]}`);
  return matches.map(([, source, command, recorded]) => ({ source, command: command.replace(/^. ?/gm, ''), recorded }));
}

function marked(mark: string, output: string) {
  // eslint-disable-next-line no-control-regex
  const pictured = output.replace(/[\0-\t\v-\x1f]/g, (control) => String.fromCharCode(0x2400 + control.charCodeAt(0)));
  const lines = pictured.replace(/[^\n]$/, '$&∅\n').split('\n');
  return lines.slice(0, -1).map((line) => `${mark}${line && ' '}${line}\n`);
}

async function closedPort() {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  listener.close();
  return String(port);
}

/**
 * Runs the steps in an empty home folder, with `cqlsh` standing for `shell` and `tscqlsh` for itself. $K names a new
 * keyspace, and $CLOSED a port with no server. Gives what each step printed, in the form of `Step.recorded`.
 */
export async function play(file: string, shell: string, { host, port }: Address) {
  const home = mkdtempSync(join(tmpdir(), 'tscql-transcript-'));
  const bin = join(home, 'bin');
  mkdirSync(bin);
  if (shell === TSCQLSH) symlinkSync(shell, join(bin, 'cqlsh'));
  else writeFileSync(join(bin, 'cqlsh'), WITHOUT_BUILD_WARNING, { mode: 0o755 });
  symlinkSync(TSCQLSH, join(bin, 'tscqlsh'));
  const keyspace = `transcript_${basename(file, '.txt').replaceAll('-', '_')}`;
  const PATH = [bin, dirname(process.execPath), process.env.PATH].join(delimiter);
  const env = {
    PATH,
    HOME: home,
    K: keyspace,
    CLOSED: await closedPort(),
    REAL: shell,
    CQLSH_HOST: host,
    CQLSH_PORT: String(port),
    LANG: 'C.UTF-8',
  };
  const masked = (output: string) =>
    output
      .replaceAll(`${host}:${port}`, '<address>')
      .replaceAll(home, '<home>')
      .replace(/ in [\d.]+ seconds/g, ' in <some> seconds');
  const run = (command: string) =>
    new Promise<string>((done) => {
      const child = execFile('sh', ['-c', command], { cwd: home, env }, (error, stdout, stderr) => {
        const status = error ? [`? ${error.code}\n`] : [];
        done([...marked('|', masked(stdout)), ...marked('!', masked(stderr)), ...status].join(''));
      });
      child.stdin!.end();
    });

  using client = await WireClient.connect({ host, port });
  await client.run(
    `CREATE KEYSPACE ${keyspace} WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}`,
  );
  try {
    const played: (Step & { printed: string })[] = [];
    for (const step of readSteps(file)) played.push({ ...step, printed: await run(step.command) });
    return played;
  } finally {
    await client.run(`DROP KEYSPACE ${keyspace}`);
    rmSync(home, { recursive: true });
  }
}
