// In a scan, Cassandra's replica filters and counts rows, and then its coordinator filters them again by other rules.
// A row that only the replica passes uses up the limits, and the short read that results is taken for the last.
import type { Execution } from '../../execution/plan.ts';
import { readsOneReplica } from '../../indexes/plan-search.ts';
import type { FoundRow } from '../../rows/live-row.ts';
import type { RowFilter, RowValues } from '../../where/where.ts';
import { type GroupBoundary, groupBoundary } from '../grouping.ts';
import type { Query } from '../query.ts';
import type { PageLimits, RowSink, Verdict } from './page.ts';

/** Gives the page itself where the two filters cannot disagree. */
export function withSecondFilter(
  page: RowSink,
  { where, grouping }: Query,
  filter: RowFilter | undefined,
  limits: PageLimits,
  execution: Execution,
): RowSink {
  const confirms = filter?.confirms;
  if (!where.isKeyRange || !confirms) return page;
  if (readsOneReplica(where.keys.table, execution)) {
    const rowsPerRead = grouping && execution.pageSize > 0 ? execution.pageSize : Infinity;
    const groups = grouping && groupBoundary(grouping, execution);
    return new CountingFilter(page, confirms, limits, groups, rowsPerRead);
  }
  // With several replicas, Cassandra asks again after a short read.
  return {
    get rowsWanted() {
      return page.rowsWanted;
    },
    startPartition: (partition, remaining) => page.startPartition(partition, remaining),
    offer: (row) => (confirms(row) ? page.offer(row) : 'go on'),
  };
}

class CountingFilter implements RowSink {
  private rows = 0;
  /** Like the limits, these count groups when the query has any. */
  private remaining: number;
  private remainingInPartition = 0;
  private isShort = false;

  constructor(
    private readonly page: RowSink,
    private readonly confirms: (row: RowValues) => boolean,
    private readonly limits: PageLimits,
    private readonly groups: GroupBoundary | undefined,
    private readonly rowsPerRead: number,
  ) {
    this.remaining = Math.min(limits.pageSize, limits.remaining);
  }

  get rowsWanted(): number {
    return this.page.rowsWanted;
  }

  startPartition(partition: Buffer, remaining = this.limits.perPartition): void {
    this.remainingInPartition = remaining;
    this.groups?.startPartition();
    this.page.startPartition(partition, remaining);
  }

  offer(row: FoundRow): Verdict {
    if (this.groups?.startsGroup(row) ?? true) {
      if (this.remainingInPartition-- === 0) return 'leave partition';
      if (this.remaining-- === 0 && this.isShort) return 'stop';
    }
    const isConfirmed = this.confirms(row);
    const verdict = isConfirmed ? this.page.offer(row) : 'go on';
    this.isShort ||= !isConfirmed;
    return ++this.rows % this.rowsPerRead === 0 && this.isShort ? 'stop' : verdict;
  }
}
