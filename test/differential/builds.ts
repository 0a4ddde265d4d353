import { setTimeout as sleep } from 'node:timers/promises';
import type { Step } from '../conformance/script.ts';
import { Session } from '../conformance/session.ts';
import { agrees } from '../conformance/show-answer.ts';
import type { Address } from '../support/wire-client.ts';

const EAGER = "{'class': 'SizeTieredCompactionStrategy', 'min_threshold': 2}";
const COMPACTION_MILLIS = 1500;

export const createsIndex = ({ cql }: Step) => /^CREATE (CUSTOM )?INDEX/.test(cql);

/** For each kind of thing that is built in the background: a query that counts them, and one that counts those built. */
const BUILDS = [
  [`system_schema.indexes WHERE keyspace_name`, `system."IndexInfo" WHERE table_name`],
  [`system_schema.views WHERE keyspace_name`, `system.built_views WHERE keyspace_name`],
];

/** Cassandra refuses queries on an index until it is built, even if the table is empty. */
export async function awaitBuilds(session: Session): Promise<void> {
  const count = async (source: string) =>
    (await session.ask({ cql: `SELECT count(*) FROM ${source} = 'cases'` })).split('\n')[1];
  for (const [all, built] of BUILDS) {
    for (let tries = 1; (await count(all)) !== (await count(built)); tries++) {
      if (tries === 1000) throw new Error(`${built} does not come to list everything`);
      await sleep(Math.min(5 * tries, 200));
    }
  }
}

/**
 * Whether a query gets this answer from indexes that are built after all of the history, on compacted data. Until it
 * compacts, Cassandra's indexes also hold values that were overwritten, and some of its answers depend on those.
 */
export async function newIndexesAgree(
  server: Address,
  title: string,
  history: readonly Step[],
  query: Step,
  answer: string,
): Promise<boolean> {
  const session = await Session.open(server, `${title}, indexed last`);
  try {
    for (const step of history.filter((one) => !createsIndex(one))) await session.ask(step);
    await session.ask({ cql: `ALTER TABLE ${/ FROM (\w+)/.exec(query.cql)![1]} WITH compaction = ${EAGER}` });
    // Nothing tells that a compaction is yet to start. One that is late only leaves the difference standing.
    await sleep(COMPACTION_MILLIS);
    for (const step of history.filter(createsIndex)) {
      await session.ask(step);
      await awaitBuilds(session);
    }
    return agrees(await session.ask(query), answer);
  } finally {
    await session.close();
  }
}
