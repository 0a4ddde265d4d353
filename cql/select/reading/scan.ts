// A scan follows a route one bounded batch at a time, and offers the live rows that pass the filters to a page.
// It holds one batch at most, and after a stretch of work it pauses so that other requests get their turn.
import { EMPTY } from '../../../protocol/bytes/buffers.ts';
import type { ReadBatch, ReadCommand } from '../../../storage/model/fragment.ts';
import { type Task, wait } from '../../execution/eventually.ts';
import type { Execution } from '../../execution/plan.ts';
import { readThroughIndex } from '../../indexes/indexed-read.ts';
import type { LiveRow } from '../../rows/live-row.ts';
import type { RowCursor } from '../../rows/row-cursor.ts';
import type { RowFilter, Where } from '../../where/where.ts';
import type { RowSink, Verdict } from './page.ts';
import type { PagingState } from './paging-state.ts';
import type { Route } from './route.ts';
import type { ReadMeter } from './read-meter.ts';

const MIN_BATCH_ENTRIES = 8;
const MAX_BATCH_ENTRIES = 1024;
/** Work is counted in entries, and a read costs about as much as this many. */
const WORK_PER_READ = 32;
/** A search may look at thousands of entries to find a few. */
const WORK_PER_SEARCH = 2048;
const PAUSE_AFTER_WORK = 1024;
/** A pause inside a partition can show half of a batch of writes, so only a very large partition has one. */
const PAUSE_IN_PARTITION_AFTER_WORK = 32_768;

/** `untested`: the partition's filter waits for the static row, if there is one. `left`: no more of it is wanted. */
type PartitionStage = 'untested' | 'accepted' | 'left';

export class Scan {
  private partition = EMPTY;
  private stage: PartitionStage = 'left';
  /** The live static row of a partition in which no other row has turned up yet. */
  private loneStatics: LiveRow | undefined;
  private stopped = false;
  private lastBatch: ReadBatch | undefined;
  private work = 0;
  /** How many entries of the latest batch came before the part of it that was skipped. */
  private usefulEntries = 0;

  constructor(
    private readonly where: Where,
    private readonly route: Route,
    private readonly filter: RowFilter | undefined,
    private readonly cursor: RowCursor,
    private readonly page: RowSink,
    private readonly meter: ReadMeter,
    private readonly state: PagingState | undefined,
  ) {}

  *run(execution: Execution): Task<void> {
    const { route, page } = this;
    const { table } = this.where.keys;
    const search = this.filter?.search;
    let limit = Math.min(page.rowsWanted + (table.hasStatics ? 1 : 0), MAX_BATCH_ENTRIES);
    for (let command = route.take(limit, undefined); command;) {
      const batch = search
        ? yield* readThroughIndex(table, command, search, execution)
        : yield* wait(execution.coordinator.read(table, command, execution));
      if (search) this.work += WORK_PER_SEARCH;
      const wantedBefore = page.rowsWanted;
      this.consume((this.lastBatch = batch), command);
      if (this.stopped) return;
      if (batch.resume) route.putBack(command, batch.resume);
      const unfinished = this.settlePartition();
      limit = this.nextLimit(limit, wantedBefore);
      const pauseIsDue = this.work >= PAUSE_AFTER_WORK;
      command = route.take(limit, pauseIsDue && unfinished ? this.partition : undefined);
      if (command && pauseIsDue && (!unfinished || this.work >= PAUSE_IN_PARTITION_AFTER_WORK)) {
        this.work = 0;
        yield* wait(execution.pause());
      }
    }
    this.endPartition();
  }

  /** For when nothing that the scan has offered is in use any more. */
  release(): void {
    this.lastBatch?.lender?.giveBack(this.lastBatch.rows);
  }

  /**
   * Batches double, but not past what would fill the page at the rate of the last one. They shrink when most of one
   * was the tail of a partition that had been left.
   */
  private nextLimit(limit: number, wantedBefore: number): number {
    const wanted = this.page.rowsWanted;
    const enough = wanted < wantedBefore ? Math.ceil((limit * wanted) / (wantedBefore - wanted)) : Infinity;
    const doubled = 2 * (this.stage === 'left' ? this.usefulEntries : limit);
    return Math.max(Math.min(doubled, enough, MAX_BATCH_ENTRIES), MIN_BATCH_ENTRIES);
  }

  /** Gives whether the current partition has more to read. */
  private settlePartition(): boolean {
    if (this.partition.length === 0 || !this.route.continuesIn(this.partition)) return false;
    if (this.stage !== 'left') return true;
    this.route.leave(this.partition);
    return false;
  }

  private consume({ rows, tombstones }: ReadBatch, { spans, reversed }: ReadCommand): void {
    const { cursor, meter, where } = this;
    // Where a partition has many rows and nothing needs to look at each.
    const takesRuns =
      where.keys.table.clustering.length > 0 &&
      !this.filter &&
      tombstones.length === 0 &&
      !(where.isKeyRange && where.restrictsClustering);
    let entries = 0;
    this.usefulEntries = 0;
    meter.startBatch(tombstones, reversed);
    this.page.startBatch?.(tombstones);
    cursor.open(rows, spans.length === 1 && spans[0].partitionLength > 0);
    while (!this.stopped && cursor.next()) {
      entries++;
      if (cursor.startsPartition && !this.startPartition()) return;
      if (this.stage === 'left') continue;
      if ((cursor.isStatic || this.isWanted()) && this.examine() === 'go on' && takesRuns) {
        const count = this.page.takeRun?.(cursor) ?? 0;
        meter.liveRows += count;
        entries += count;
      }
      this.usefulEntries = entries;
    }
    if (!this.stopped) meter.endBatch();
    this.work += WORK_PER_READ + entries + tombstones.length;
  }

  /** Gives false if the end of the partition before filled the page. */
  private startPartition(): boolean {
    this.endPartition();
    if (this.stopped) return false;
    this.partition = this.cursor.entry.partition();
    this.stage = 'untested';
    this.page.startPartition(this.partition, this.isResumed() ? this.state?.remainingInPartition : undefined);
    return true;
  }

  /** A partition with nothing but static values is one row, for a query that asks nothing of the other rows. */
  private endPartition(): void {
    const statics = this.loneStatics;
    this.loneStatics = undefined;
    if (statics && this.page.offer(statics) === 'stop') this.stopped = true;
  }

  private isResumed(): boolean {
    return this.route.resumedPartition?.equals(this.partition) ?? false;
  }

  private isWanted(): boolean {
    const { where } = this;
    if (!where.isKeyRange || !where.restrictsClustering) return true;
    return this.route.wanted.stretchOf(this.cursor.key.subarray(this.partition.length)) >= 0;
  }

  /** Undefined if no row was offered. */
  private examine(): Verdict | undefined {
    const { cursor, filter } = this;
    const isLive = cursor.load();
    this.meter.examine(cursor, this.partition, isLive);
    if (this.stage === 'untested') this.stage = filter?.acceptsPartition?.(cursor) === false ? 'left' : 'accepted';
    if (this.stage === 'left') return undefined;
    if (this.page.pass && (!isLive || cursor.isStatic) && !cursor.isLeftover()) this.page.pass(cursor);
    if (!isLive) return undefined;
    if (cursor.isStatic) {
      if (!this.where.restrictsClustering && !filter?.acceptsRow && !this.isResumed()) this.loneStatics = cursor.keep();
      return undefined;
    }
    this.loneStatics = undefined;
    if (filter?.acceptsRow && !filter.acceptsRow(cursor)) return undefined;
    const verdict = this.page.offer(cursor);
    if (verdict === 'stop') this.stopped = true;
    else if (verdict === 'leave partition') this.stage = 'left';
    return verdict;
  }
}
