// Runs a script on two servers in step, and finds where they answer differently.
import type { Step } from '../conformance/script.ts';
import { Session } from '../conformance/session.ts';
import { agrees } from '../conformance/show-answer.ts';
import type { Address } from '../support/wire-client.ts';
import { askAgain } from './ask-again.ts';
import { awaitBuilds } from './builds.ts';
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
  /** The differences that are chosen ones. */
  readonly known: (Mismatch & { readonly reason: string })[];
  /** Whether the script was given up because the reference was too busy to answer. */
  readonly timedOut?: boolean;
}

export const isRead = ({ cql }: Step) => /^(SELECT|DESCRIBE)/.test(cql);
export const isDefinition = ({ cql }: Step) => /^(CREATE|ALTER)/.test(cql);
const TIMEOUT = /^error 0x1[12]00 /m;
const isRefusal = (answer: string) => /^error /m.test(answer);
const changesNothing = (answer: string) => /^(error (?!WriteFailure)|false\b)/m.test(answer);

/** Stops once the servers' data may differ, since every later mismatch could follow from that. */
export async function compare(
  reference: Address,
  subject: Address,
  title: string,
  steps: readonly Step[],
): Promise<Outcome> {
  const sessions = await Promise.all([Session.open(reference, title), Session.open(subject, title)]);
  const outcome = { statements: 0, refused: 0, mismatches: [] as Mismatch[], known: [] as Outcome['known'] };
  /** The steps that made the reference's data what it is. */
  const history: Step[] = [];
  try {
    for (const step of steps) {
      const [expected, actual] = await Promise.all(sessions.map((session) => session.ask(step)));
      // Such a write may or may not have happened.
      if (TIMEOUT.test(expected)) return { ...outcome, timedOut: true };
      await Promise.all(sessions.map((session) => awaitBuilds(session, step)));
      outcome.statements++;
      if (isRefusal(expected)) outcome.refused++;
      else if (!isRead(step) || step.sleep) history.push(step);
      // An internal error can leave half of a definition in force.
      if (isDefinition(step) && sessions[0].exception && agrees(expected, actual)) break;
      if (agrees(expected, actual)) continue;
      const definitions = steps.slice(0, outcome.statements).filter(isDefinition);
      const mismatch = { step, expected, actual, exception: sessions[0].exception };
      const earlier = history.filter((one) => one !== step);
      const reason =
        knownReason({ ...mismatch, definitions }) ?? (await askAgain(reference, title, earlier, step, actual));
      if (reason) outcome.known.push({ ...mismatch, reason });
      else outcome.mismatches.push(mismatch);
      if (!isRead(step) && !(changesNothing(expected) && changesNothing(actual))) break;
    }
    return outcome;
  } finally {
    await Promise.all(sessions.map((session) => session.close()));
  }
}
