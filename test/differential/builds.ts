import { setTimeout as sleep } from 'node:timers/promises';
import type { Step } from '../conformance/script.ts';
import type { Session } from '../conformance/session.ts';

export const createsIndex = ({ cql }: Step) => /^CREATE (CUSTOM )?INDEX/.test(cql);

/** For each kind of thing that is built in the background: a query that counts them, and one that counts those built. */
const BUILDS = [
  [`system_schema.indexes WHERE keyspace_name`, `system."IndexInfo" WHERE table_name`],
  [`system_schema.views WHERE keyspace_name`, `system.built_views WHERE keyspace_name`],
];

/** Cassandra refuses queries on an index until it is built, even if the table is empty. */
export async function awaitBuilds(session: Session, step: Step): Promise<void> {
  if (!createsIndex(step) && !step.cql.startsWith('CREATE MATERIALIZED')) return;
  const count = async (source: string) =>
    (await session.ask({ cql: `SELECT count(*) FROM ${source} = 'cases'` })).split('\n')[1];
  for (const [all, built] of BUILDS) {
    for (let tries = 1; (await count(all)) !== (await count(built)); tries++) {
      if (tries === 1000) throw new Error(`${built} does not come to list everything`);
      await sleep(Math.min(5 * tries, 200));
    }
  }
}
