// A fixture is a script, NAME.cql, beside Cassandra's answers to it, NAME.out.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { formatStep, parseScript, type Step } from './script.ts';
import { Session, type Target } from './session.ts';
import { agreesOrRefusesForReplica } from './show-answer.ts';

export interface Difference {
  readonly question: string;
  readonly recorded: string;
  readonly answered: string;
}

/** Those in `auth` need a server with passwords and permissions, and no roles of anybody else's. */
export function allFixtures(kind: 'cql' | 'auth' = 'cql'): string[] {
  const folder = fileURLToPath(new URL(`../../fixtures/${kind}`, import.meta.url));
  return readdirSync(folder)
    .filter((name) => name.endsWith('.cql'))
    .map((name) => join(folder, name));
}

const recordingOf = (file: string) => file.replace(/\.cql$/, '') + '.out';
const quoted = (step: Step) => formatStep(step).replace(/^/gm, '> ');

async function transcribe(address: Target, file: string) {
  const steps = parseScript(readFileSync(file, 'utf8'));
  const session = await Session.open(address, basename(file));
  try {
    const exchanges = [];
    for (const step of steps) exchanges.push({ question: quoted(step), answer: await session.ask(step) });
    return exchanges;
  } finally {
    await session.close();
  }
}

/** Gives the number of statements. */
export async function record(address: Target, file: string): Promise<number> {
  const exchanges = await transcribe(address, file);
  writeFileSync(recordingOf(file), exchanges.map(({ question, answer }) => `${question}\n${answer}\n`).join('\n'));
  return exchanges.length;
}

export async function replay(address: Target, file: string): Promise<{ count: number; differences: Difference[] }> {
  const blocks = readFileSync(recordingOf(file), 'utf8')
    .replace(/\n$/, '')
    .split(/\n\n(?=> )/);
  const exchanges = await transcribe(address, file);
  if (
    blocks.length !== exchanges.length ||
    exchanges.some(({ question }, at) => !blocks[at].startsWith(`${question}\n`))
  ) {
    throw new Error(`${file} has changed since it was recorded`);
  }
  const differences = exchanges.flatMap(({ question, answer }, at) => {
    const recorded = blocks[at].slice(question.length + 1);
    return agreesOrRefusesForReplica(recorded, answer) ? [] : [{ question, recorded, answered: answer }];
  });
  return { count: exchanges.length, differences };
}

export function showDifference({ question, recorded, answered }: Difference): string {
  return [question, recorded.replace(/^/gm, '- '), answered.replace(/^/gm, '+ ')].join('\n');
}
