// Cassandra's replica learns that a page or a limit of groups is full from what comes next: a row of another group,
// which it drops, or another partition. If it has just sent the start of a deleted range, it cannot end that, and fails.
import { EMPTY, compareBytes } from '../../../protocol/bytes/buffers.ts';
import { invalid } from '../../../protocol/errors.ts';
import type { RangeTombstone } from '../../../storage/model/fragment.ts';
import { compareDeletions } from '../../../storage/model/merge.ts';
import { spanContains } from '../../../storage/model/spans.ts';
import { appendTombstone } from '../../../storage/model/tombstones.ts';
import { type Task, wait } from '../../execution/eventually.ts';
import type { Execution } from '../../execution/plan.ts';
import { STATIC_SUFFIX, TABLE_END, partitionEnd, rowSpan, staticKey } from '../../keys/spans.ts';
import { type FoundRow, LiveRow } from '../../rows/live-row.ts';
import type { RowFilter, Where } from '../../where/where.ts';
import type { GroupBoundary } from '../grouping.ts';
import type { Query } from '../query.ts';
import type { RowSink, Verdict } from './page.ts';
import type { WantedRows } from './wanted-rows.ts';

/** Cassandra reads a page of groups in parts of as many rows as the page size, or of this many if there is none. */
const ROWS_PER_UNPAGED_READ = 10_000;

const CUT_IN_DELETED_RANGE =
  'Cassandra fails this read with a ReadFailure, because a limit or a page ends its GROUP BY at a deleted range of rows. ' +
  'Group on the client, or use no limit and a page size above the number of groups';

interface Cut {
  readonly tombstone: RangeTombstone;
  /** Whether even an older deletion of the whole partition keeps Cassandra from looking at the range. */
  readonly endsAtAnyDeletion: boolean;
}

interface GroupedRead {
  readonly where: Where;
  readonly fetchesStatics: boolean;
  readonly wanted: WantedRows;
  readonly filter: RowFilter | undefined;
  readonly groups: GroupBoundary;
  readonly mostGroups: number;
  readonly mostPerPartition: number;
}

/** Whether it is certain which deleted ranges Cassandra's read of these groups carries. Through most indexes it is not. */
export function mayBeCut({ grouping, distinct, where }: Query, filter: RowFilter | undefined): boolean {
  const carriesRanges = where.keys.table.clustering.length > 0 && (!where.usesIndex || filter?.isOneLookup === true);
  return grouping?.byKey === true && !distinct && carriesRanges;
}

/** Notes where the limits cut a read of groups at a tombstone, and passes every row on. */
export class GroupCuts implements RowSink {
  private readonly cuts: Cut[] = [];
  private readonly filtersRows: boolean;
  private readonly rowsPerRead: number;
  private tombstones: RangeTombstone[] = [];
  private partition = EMPTY;
  private rows = 0;
  private remaining: number;
  private remainingInPartition = 0;
  private isGroupOpen = false;
  /** Of the row that Cassandra's current read sent last in this partition, if a tombstone may hold it. */
  private sentKey: Buffer | undefined;
  /** The end of the partition that the last group ran to, until something is found beyond it. */
  private fullAt: Buffer | undefined;
  /** The partitions beyond `fullAt` that passed the scan's filter. */
  private readonly accepted = new Set<string>();

  constructor(
    private readonly page: RowSink,
    private readonly execution: Execution,
    private readonly read: GroupedRead,
  ) {
    this.remaining = read.mostGroups;
    this.filtersRows = read.filter?.acceptsRow !== undefined && !read.filter.isOneLookup;
    this.rowsPerRead = execution.pageSize > 0 ? execution.pageSize : ROWS_PER_UNPAGED_READ;
  }

  get rowsWanted(): number {
    return this.page.rowsWanted;
  }

  startBatch(tombstones: readonly RangeTombstone[]): void {
    // The end of a batch may have split the last one.
    if (this.remaining > 0) this.tombstones = this.tombstones.slice(-1);
    for (const tombstone of tombstones) appendTombstone(this.tombstones, tombstone, this.read.wanted.reversed);
  }

  startPartition(partition: Buffer, remaining?: number): void {
    this.endPartition();
    this.partition = partition;
    this.remainingInPartition = remaining ?? this.read.mostPerPartition;
    this.read.groups.startPartition();
    this.page.startPartition(partition, remaining);
  }

  pass(row: FoundRow): void {
    const { filter, fetchesStatics } = this.read;
    this.accept();
    if (!this.filtersRows && (fetchesStatics || !row.isStatic)) this.cutBefore(row.key);
    if (!filter && !row.isStatic) this.send(row);
  }

  offer(row: FoundRow): Verdict {
    this.accept();
    if (this.fullAt) this.cutBefore(row.key);
    this.send(row);
    if (this.isGroupOpen || !this.isFull()) this.count(row);
    return this.page.offer(row);
  }

  /** A partition's deletion does no harm. Cut to a span it looks like a range's, but it alone covers the static row. */
  *check(): Task<void> {
    this.endPartition();
    this.cutBefore(TABLE_END);
    const { table } = this.read.where.keys;
    const { execution } = this;
    for (const { tombstone, endsAtAnyDeletion } of this.cuts) {
      const { start, partitionLength, deletion } = tombstone;
      const spans = [rowSpan(start.subarray(0, partitionLength), STATIC_SUFFIX)];
      const command = { table: table.id, spans, reversed: false, limit: 1 };
      const { tombstones } = yield* wait(execution.coordinator.read(table, command, execution));
      const isOfRange = tombstones.every(
        (whole) => this.isPurgeable(whole) || (!endsAtAnyDeletion && compareDeletions(deletion, whole.deletion) > 0),
      );
      if (isOfRange) throw invalid(CUT_IN_DELETED_RANGE);
    }
  }

  private accept(): void {
    if (this.fullAt) this.accepted.add(this.partition.toString('latin1'));
  }

  private isFull(): boolean {
    return this.remaining === 0 || this.remainingInPartition === 0;
  }

  private count(row: FoundRow): void {
    if (++this.rows % this.rowsPerRead === 0) this.sentKey = undefined;
    if (this.isGroupOpen) return;
    // A lone static row is a whole group at once.
    this.isGroupOpen = !row.isStatic;
    this.remaining--;
    this.remainingInPartition--;
  }

  /** Each named partition is a read of its own. */
  private endPartition(): void {
    if (!this.read.where.isKeyRange) this.rows = 0;
    else if (this.isGroupOpen && this.remaining === 0) this.fullAt = partitionEnd(this.partition);
    this.isGroupOpen = false;
    this.sentKey = undefined;
  }

  private send(row: FoundRow): void {
    if (this.read.groups.startsGroup(row) && this.isGroupOpen) {
      this.isGroupOpen = false;
      if (this.isFull()) this.cutAt(row.key);
    }
    this.sentKey = this.tombstones.length > 0 ? row.key : undefined;
  }

  private cutAt(key: Buffer): void {
    const { sentKey } = this;
    const tombstone = this.tombstones.find((one) => spanContains(one, key));
    if (!tombstone || this.isPurgeable(tombstone)) return;
    // Each stretch of wanted rows starts the range anew.
    const stretchOf = (one: Buffer): number => this.read.wanted.stretchOf(one.subarray(this.partition.length));
    if (sentKey && spanContains(tombstone, sentKey) && stretchOf(sentKey) === stretchOf(key)) return;
    this.cuts.push({ tombstone, endsAtAnyDeletion: false });
  }

  /** To tell whether the next partition is empty, Cassandra takes its first item, and then sends that. */
  private cutBefore(key: Buffer): void {
    const { fullAt } = this;
    if (!fullAt) return;
    this.fullAt = undefined;
    const met = this.tombstones.filter(
      (one) =>
        compareBytes(one.start, fullAt) >= 0 &&
        compareBytes(one.start, key) <= 0 &&
        !this.isPurgeable(one) &&
        this.read.wanted.overlaps(one) &&
        this.isAccepted(one.start.subarray(0, one.partitionLength)),
    );
    // A partition's deletion shows that it is not empty, but not that it has a row for a filter.
    const taken = this.filtersRows ? met.filter((one) => one.start.length > one.partitionLength) : met.slice(0, 1);
    for (const tombstone of taken) this.cuts.push({ tombstone, endsAtAnyDeletion: !this.filtersRows });
  }

  /** The scan never tests a partition that has nothing but tombstones. */
  private isAccepted(partition: Buffer): boolean {
    const { filter, where } = this.read;
    if (!filter?.acceptsPartition || this.accepted.has(partition.toString('latin1'))) return true;
    const bare = new LiveRow(where.keys, staticKey(partition), undefined, undefined, this.execution.nowSeconds);
    return filter.acceptsPartition(bare);
  }

  private isPurgeable({ deletion }: RangeTombstone): boolean {
    return deletion.deletedAtSeconds < this.execution.nowSeconds - this.read.where.keys.table.gcGraceSeconds;
  }
}
