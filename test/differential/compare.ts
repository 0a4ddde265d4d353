// Runs a script on two servers in step, and finds where they answer differently.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Step } from '../conformance/script.ts';
import { Session } from '../conformance/session.ts';
import { agrees } from '../conformance/show-answer.ts';
import type { Address } from '../support/wire-client.ts';
import { knownReason } from './known.ts';

export interface Mismatch {
  readonly step: Step;
  readonly expected: string;
  readonly actual: string;
  /** The reference's internal error, which its answer leaves out. */
  readonly exception?: string;
}

export interface Outcome {
  readonly statements: number;
  /** How many of them the reference refused. */
  readonly refused: number;
  readonly mismatches: Mismatch[];
  /** The reason for each difference that is a chosen one. */
  readonly known: string[];
  /** Whether the script was given up because the reference was too busy to answer. */
  readonly timedOut?: boolean;
}

export const isRead = ({ cql }: Step) => /^(SELECT|DESCRIBE)/.test(cql);
export const isDefinition = ({ cql }: Step) => /^(CREATE|ALTER)/.test(cql);
const TIMEOUT = /^error 0x1[12]00 /m;
const isRefusal = (answer: string) => /^error /m.test(answer);
const changesNothing = (answer: string) => /^(error (?!WriteFailure)|false\b)/m.test(answer);

/** For each kind of thing that is built in the background: a query that counts them, and one that counts those built. */
const BUILDS = [
  [`system_schema.indexes WHERE keyspace_name`, `system."IndexInfo" WHERE table_name`],
  [`system_schema.views WHERE keyspace_name`, `system.built_views WHERE keyspace_name`],
];

/** Cassandra refuses queries on an index until it is built, even if the table is empty. */
async function awaitBuilds(session: Session): Promise<void> {
  const count = async (source: string) =>
    (await session.ask({ cql: `SELECT count(*) FROM ${source} = 'cases'` })).split('\n')[1];
  for (const [all, built] of BUILDS) {
    for (let tries = 1; (await count(all)) !== (await count(built)); tries++) {
      if (tries === 1000) throw new Error(`${built} does not come to list everything`);
      await sleep(Math.min(5 * tries, 200));
    }
  }
}

/** Stops once the servers' data may differ, since every later mismatch could follow from that. */
export async function compare(
  reference: Address,
  subject: Address,
  title: string,
  steps: readonly Step[],
): Promise<Outcome> {
  const sessions = await Promise.all([Session.open(reference, title), Session.open(subject, title)]);
  const outcome = { statements: 0, refused: 0, mismatches: [] as Mismatch[], known: [] as string[] };
  try {
    for (const step of steps) {
      const [expected, actual] = await Promise.all(sessions.map((session) => session.ask(step)));
      // Such a write may or may not have happened.
      if (TIMEOUT.test(expected)) return { ...outcome, timedOut: true };
      if (/^CREATE (CUSTOM INDEX|INDEX|MATERIALIZED)/.test(step.cql)) await Promise.all(sessions.map(awaitBuilds));
      outcome.statements++;
      if (isRefusal(expected)) outcome.refused++;
      if (agrees(expected, actual)) continue;
      const definitions = steps.slice(0, outcome.statements).filter(isDefinition);
      const reason = knownReason({ step, expected, actual, definitions });
      if (reason) outcome.known.push(reason);
      else outcome.mismatches.push({ step, expected, actual, exception: sessions[0].exception });
      if (!isRead(step) && !(changesNothing(expected) && changesNothing(actual))) break;
    }
    return outcome;
  } finally {
    await Promise.all(sessions.map((session) => session.close()));
  }
}
