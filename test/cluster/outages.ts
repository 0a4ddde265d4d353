// Asks three nodes at replication factor 3 the same things while none, one and two of them are silent or down.
import { fileURLToPath } from 'node:url';
import { showAnswer } from '../conformance/show-answer.ts';
import { succeeded } from '../support/wire-client.ts';
import type { Answer } from '../support/wire-responses.ts';

export const RECORDING = fileURLToPath(new URL('../../fixtures/cluster/outages.out', import.meta.url));

const LEVELS = ['ONE', 'QUORUM', 'ALL'];
const SCHEMA = [
  'DROP KEYSPACE IF EXISTS outages',
  "CREATE KEYSPACE outages WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 3}",
  'USE outages',
  "CREATE TABLE t (k int PRIMARY KEY, v int) WITH speculative_retry = '50ms'",
  'CREATE TABLE n (k int PRIMARY KEY, v counter)',
];

type Question = [level: string, statement: (key: number) => string];

const write = (k) => `INSERT INTO t (k, v) VALUES (${k}, 1)`;
const read = (k) => `SELECT v FROM t WHERE k = ${k}`;
const claim = (k) => `${write(k)} IF NOT EXISTS`;
const increment = (k) => `UPDATE n SET v = v + 1 WHERE k = ${k}`;
const batch = (kind) => (k) => `BEGIN ${kind}BATCH ${write(k)}; ${write(-k)}; APPLY BATCH`;

/** Each sequence has a key of its own, and all run at once. */
const SEQUENCES: Question[][] = [
  ...LEVELS.flatMap((first) =>
    LEVELS.map((second): Question[] => [
      [first, write],
      [second, read],
    ]),
  ),
  ...['ANY', 'TWO', 'THREE', 'LOCAL_ONE', 'LOCAL_QUORUM', 'EACH_QUORUM'].map((level): Question[] => [[level, write]]),
  ...['TWO', 'THREE', 'LOCAL_QUORUM', 'SERIAL', 'LOCAL_SERIAL'].map((level): Question[] => [[level, read]]),
  ...LEVELS.flatMap((level) => [claim, batch(''), batch('UNLOGGED ')].map((it): Question[] => [[level, it]])),
];

/** With a silent node, Cassandra's answers to these depend on which replica it happens to ask. */
const UNLESS_SILENT: Question[][] = [
  ...LEVELS.map((level): Question[] => [[level, increment]]),
  [['EACH_QUORUM', read]],
  ...LEVELS.map((level): Question[] => [[level, () => 'SELECT k FROM t WHERE v = 2 ALLOW FILTERING']]),
];

/** Node 0 stays up and gets every statement, over one connection. */
interface ThreeNodes {
  query(statement: string, level: string): Promise<Answer>;
  /** Gives the function that ends the silence. */
  silence(node: number): () => void;
  stop(node: number): unknown;
  sleep(millis: number): Promise<unknown>;
}

export async function transcribeOutages({ query, silence, stop, sleep }: ThreeNodes) {
  const lines: string[] = [];
  let lastKey = 0;

  async function ask(title: string, sequences: Question[][]) {
    const transcripts = sequences.map(async (questions) => {
      const key = ++lastKey;
      const transcript: string[] = [];
      for (const [consistency, statement] of questions) {
        const answer = await query(statement(key), consistency);
        transcript.push(`> ${consistency}: ${statement(key)}`, ...showAnswer(answer, false));
      }
      return transcript.join('\n');
    });
    lines.push(`# ${title}`, ...(await Promise.all(transcripts)));
  }

  /** Waits until the first node counts this many replicas up. */
  async function untilUp(count: number) {
    for (let tries = 0; tries < 600; tries++, await sleep(100)) {
      const answer = await query(read(0), 'ALL');
      if (answer.kind === 'error' ? answer.code === 0x1000 && answer.details[2] === count : count === 3) return;
    }
    throw new Error(`the first node never saw ${count} nodes up`);
  }

  for (const statement of SCHEMA) succeeded(await query(statement, 'ONE'));
  await untilUp(3);
  // A server's first requests may be slow enough to time out.
  await ask('Warming up', [...SEQUENCES, ...UNLESS_SILENT]);
  lines.length = 0;
  await ask('All nodes up', [...SEQUENCES, ...UNLESS_SILENT]);
  for (const [title, silent] of [
    ['One node silent', [2]],
    ['Two nodes silent', [1, 2]],
  ] as const) {
    const endings = silent.map(silence);
    await ask(title, SEQUENCES).finally(() => endings.forEach((end) => end()));
    await untilUp(3);
  }
  for (const [title, node] of [
    ['One node down', 2],
    ['Two nodes down', 1],
  ] as const) {
    await stop(node);
    await untilUp(node);
    await ask(title, [...SEQUENCES, ...UNLESS_SILENT, [['ONE', () => 'TRUNCATE n']]]);
  }
  return `${lines.join('\n\n')}\n`;
}
