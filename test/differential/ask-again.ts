// Some of Cassandra's answers depend on chance or on when it compacted. No pattern tells these, so it is asked again,
// in a new keyspace, and a difference counts apart only if Cassandra itself then gives tscql's answer.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Step } from '../conformance/script.ts';
import { Session } from '../conformance/session.ts';
import { agreesOrRefusesForReplica } from '../conformance/show-answer.ts';
import type { Address } from '../support/wire-client.ts';
import { awaitBuilds, createsIndex } from './builds.ts';

const EAGER = "{'class': 'SizeTieredCompactionStrategy', 'min_threshold': 2}";
const COMPACTION_MILLIS = 1500;
const REPEATS = 4;

/** Why the reference may give `answer` too, if it does. `history` is what made its data. */
export async function askAgain(
  server: Address,
  title: string,
  history: readonly Step[],
  question: Step,
  answer: string,
): Promise<string | undefined> {
  async function agreesAfter(prepare: (session: Session) => Promise<void>): Promise<boolean> {
    const session = await Session.open(server, `${title}, again`);
    try {
      await prepare(session);
      return agreesOrRefusesForReplica(await session.ask(question), answer);
    } finally {
      await session.close();
    }
  }
  const table = /^SELECT .* FROM (\w+) (WHERE|ORDER BY .* ANN OF) /.exec(question.cql)?.[1];
  if (table && history.some(createsIndex) && (await agreesAfter((session) => indexLast(session, history, table)))) {
    return "Cassandra gives tscql's answer once it has compacted and built its indexes anew";
  }
  for (let count = 0; count < REPEATS; count++) {
    if (await agreesAfter((session) => replay(session, history))) {
      return "Cassandra gives tscql's answer too, when the same statements are run again";
    }
  }
  return undefined;
}

async function replay(session: Session, steps: readonly Step[]): Promise<void> {
  for (const step of steps) {
    await session.ask(step);
    await awaitBuilds(session, step);
  }
}

/** Until it compacts, Cassandra's indexes also hold values that were overwritten. */
async function indexLast(session: Session, history: readonly Step[], table: string): Promise<void> {
  const others = history.filter((step) => !createsIndex(step));
  await replay(session, [...others, { cql: `ALTER TABLE ${table} WITH compaction = ${EAGER}` }]);
  // Nothing tells that a compaction is yet to start. One that is late only leaves the difference standing.
  await sleep(COMPACTION_MILLIS);
  await replay(session, history.filter(createsIndex));
}
