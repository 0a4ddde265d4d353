import { EMPTY } from '../../../protocol/bytes/buffers.ts';
import type { RangeTombstone } from '../../../storage/model/fragment.ts';
import type { FoundRow } from '../../rows/live-row.ts';
import type { RowCursor } from '../../rows/row-cursor.ts';
import type { GroupBoundary } from '../grouping.ts';
import type { ResultRows } from '../result-rows.ts';
import type { PagingState } from './paging-state.ts';

/** Each counts result rows, which are groups when the query has any. */
export interface PageLimits {
  /** Infinity for a result that is not paged. */
  readonly pageSize: number;
  /** What the pages before this one left of LIMIT. */
  readonly remaining: number;
  readonly perPartition: number;
  /** Whether a partition has only its first row to give, even to a group. */
  readonly distinct: boolean;
}

/** What the scan should do after it has offered a row. */
export type Verdict = 'go on' | 'leave partition' | 'stop';

/** Takes the rows of a scan that pass the filters. */
export interface RowSink {
  readonly rowsWanted: number;
  startPartition(partition: Buffer, remaining?: number): void;
  offer(row: FoundRow): Verdict;
  /** After 'go on': may take the rows that follow the cursor's, unfiltered. Gives how many it took. */
  takeRun?(cursor: RowCursor): number;
  startBatch?(tombstones: readonly RangeTombstone[]): void;
  /** Shows a dead row or a static one. */
  pass?(row: FoundRow): void;
}

/** Ends the scan after this many rows. */
export function firstRows(page: RowSink, count: number): RowSink {
  return {
    get rowsWanted() {
      return page.rowsWanted;
    },
    startPartition: (partition, remaining) => page.startPartition(partition, remaining),
    offer: (row) => (count-- > 0 ? page.offer(row) : 'stop'),
  };
}

/** Counts the rows that pass the filters against a query's limits, and remembers where the page ends. */
export class Page implements RowSink {
  private readonly capacity: number;
  private rowCount = 0;
  private partition = EMPTY;
  private remainingInPartition = 0;
  private lastPartition = EMPTY;
  private lastKey = EMPTY;
  private lastRemainingInPartition = 0;

  constructor(
    private readonly limits: PageLimits,
    private readonly groups: GroupBoundary | undefined,
    private readonly result: ResultRows,
    /** False where a partition has one row at most. */
    private readonly hasClustering: boolean,
  ) {
    this.capacity = Math.min(limits.pageSize, limits.remaining);
  }

  /** The fewest rows that could fill the page; a group may take any number. */
  get rowsWanted(): number {
    return this.groups ? Infinity : this.capacity - this.rowCount;
  }

  /** `remaining` is given for a partition that an earlier page began. */
  startPartition(partition: Buffer, remaining = this.limits.perPartition): void {
    this.partition = partition;
    this.remainingInPartition = Math.min(remaining, this.limits.perPartition);
    this.groups?.startPartition();
  }

  offer(row: FoundRow): Verdict {
    if (this.groups) return this.offerToGroups(row, this.groups);
    this.count(row);
    if (this.rowCount < this.capacity) return this.remainingInPartition > 0 ? 'go on' : 'leave partition';
    this.remember(row);
    return 'stop';
  }

  /** It leaves the row that would reach a limit for `offer`. */
  takeRun(cursor: RowCursor): number {
    if (this.groups) return 0;
    const count = this.result.copyRun(cursor, Math.min(this.capacity - this.rowCount, this.remainingInPartition) - 1);
    this.rowCount += count;
    this.remainingInPartition -= count;
    return count;
  }

  /**
   * Undefined on the last page. Like Cassandra it does not look ahead: a full page announces another, which may be
   * empty, unless a limit says that nothing can follow.
   */
  state(isLastPartition: (partition: Buffer) => boolean): PagingState | undefined {
    const { lastPartition: partition, lastRemainingInPartition: remainingInPartition } = this;
    const remaining = this.limits.remaining - this.rowCount;
    if (this.rowCount < this.limits.pageSize || remaining === 0) return undefined;
    if (remainingInPartition === 0 && isLastPartition(partition)) return undefined;
    return { remaining, remainingInPartition, partition, suffix: this.lastKey.subarray(partition.length) };
  }

  /** A group is known to be whole only when a row of the next one comes, so the limits are checked then. */
  private offerToGroups(row: FoundRow, groups: GroupBoundary): Verdict {
    if (!groups.startsGroup(row)) this.result.extend(row);
    else if (this.rowCount === this.capacity) return 'stop';
    else if (this.remainingInPartition === 0) return 'leave partition';
    else this.count(row);
    if (this.rowCount === this.limits.pageSize) this.remember(row);
    return this.limits.distinct ? 'leave partition' : 'go on';
  }

  private count(row: FoundRow): void {
    this.rowCount++;
    this.remainingInPartition--;
    this.result.start(row);
  }

  private remember(row: FoundRow): void {
    this.lastPartition = this.partition;
    this.lastKey = row.key;
    this.lastRemainingInPartition = row.isStatic || !this.hasClustering ? 0 : this.remainingInPartition;
  }
}
