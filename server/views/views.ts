// Keeps materialized views in step with their base tables, at each replica of the base. row-changes.ts reads what a
// mutation is about to change, projection.ts turns that into view rows, and they join the base write's log record.
import type { Table } from '../../cql/schema/table.ts';
import type { Logger } from '../../storage/logger.ts';
import type { Mutation, TableId } from '../../storage/model/fragment.ts';
import type { Store } from '../../storage/store.ts';
import type { Member } from '../cluster/member.ts';
import { jsonVerb } from '../cluster/messaging/verb.ts';
import type { HostId } from '../cluster/metadata/topology.ts';
import type { Derivation } from '../cluster/replica/replica.ts';
import type { Settings } from '../config/settings.ts';
import type { Clock } from '../node/clock.ts';
import { Builds } from './builds.ts';
import { Projections } from './projections.ts';
import { rowChanges } from './row-changes.ts';

interface Services {
  readonly settings: Settings;
  readonly store: Store;
  readonly clock: Clock;
  readonly logger: Logger;
}

/** Between the pages of a build, so that clients keep most of the thread. */
const BUILD_PAUSE_MILLIS = 1;

const BUILT_VIEWS = jsonVerb<null, TableId[]>('builtViews', 'reached');

export class Views implements Derivation {
  private readonly builds: Builds;
  private readonly records = new WeakMap<readonly Mutation[], Map<string, Mutation[]>>();
  private readonly projections: Projections;
  private isBuilding = false;

  constructor(
    private readonly member: Member,
    private readonly services: Services,
  ) {
    const { settings, store, clock, logger } = services;
    this.builds = new Builds(store, member.replica);
    this.projections = new Projections({ settings, sources: clock, logger });
    member.replica.addDerivation(this);
    member.cluster.log.follow({ changed: () => this.follow() });
    member.cluster.messenger.serve(BUILT_VIEWS, () => this.builds.built());
    this.follow();
  }

  /** On this node. */
  isBuilt(view: Table): boolean {
    return this.builds.isBuilt(view.id);
  }

  /** The views that each node has built. A node that does not answer is shown with none. */
  async builtByNode(): Promise<Map<HostId, readonly TableId[]>> {
    const { messenger, isUp } = this.member.cluster;
    const nodes = this.member.metadata.ring.servingNodes();
    const attempt = messenger.attempt(this.services.settings.read_request_timeout);
    const { replies } = await messenger.gather(nodes.filter(isUp), BUILT_VIEWS, null, attempt);
    return new Map(
      nodes.map(({ hostId }) => [hostId, replies.find(({ node }) => node.hostId === hostId)?.value ?? []]),
    );
  }

  derive(mutation: Mutation, table: Table, changes: Mutation[]): void {
    const projections = this.projections.forWrite(table, this.member.schema);
    if (!projections) return;
    const earlier = this.earlierIn(changes, mutation);
    for (const change of rowChanges(mutation, earlier, (command) => this.member.replica.read(command))) {
      for (const projection of projections) projection.project(change, !this.isBuilt(projection.view), changes);
    }
  }

  /** The mutations of the same partition that came before this one in its log record. */
  private earlierIn(record: readonly Mutation[], mutation: Mutation): readonly Mutation[] {
    const byPartition = this.records.get(record) ?? new Map<string, Mutation[]>();
    const name = mutation.table + mutation.partition.toString('latin1');
    const earlier = byPartition.get(name) ?? [];
    this.records.set(record, byPartition.set(name, [...earlier, mutation]));
    return earlier;
  }

  /** A first page is done at once, so the view of a small table is whole when its CREATE is answered. */
  private follow(): void {
    this.builds.load();
    if (!this.advanceBuilds() || this.isBuilding) return;
    this.isBuilding = true;
    this.member.cluster.timers.spawn('view builds', () => this.finishBuilds().finally(() => (this.isBuilding = false)));
  }

  private async finishBuilds(): Promise<void> {
    do {
      await this.services.store.admit();
      await this.member.cluster.timers.sleep(BUILD_PAUSE_MILLIS);
    } while (this.advanceBuilds());
  }

  /** Gives whether there is more to do. */
  private advanceBuilds(): boolean {
    const unbuilt = this.projections.all(this.member.schema).filter(({ view }) => !this.isBuilt(view));
    for (const projection of unbuilt) this.builds.advance(projection);
    return unbuilt.some(({ view }) => !this.isBuilt(view));
  }
}
