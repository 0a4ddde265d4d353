// A route is what a read has yet to cover, as a queue of spans. A scan takes some, reads one bounded batch of them, and
// puts back what the batch did not reach. Another way to find rows, such as an index, is another route.
import { compareBytes } from '../../../protocol/bytes/buffers.ts';
import type { KeySpan, ReadCommand, ResumePoint } from '../../../storage/model/fragment.ts';
import { remainingSpans, spanContains } from '../../../storage/model/spans.ts';
import { type KeyRange, partitionEnd } from '../../keys/spans.ts';
import type { Table } from '../../schema/table.ts';
import type { PagingState } from './paging-state.ts';
import type { WantedRows } from './wanted-rows.ts';

/** Spans are made a few partitions at a time, since IN on both keys can name very many rows. */
const SPANS_PER_COMMAND = 128;

export function startsWith(key: Buffer, prefix: Buffer): boolean {
  if (key.length < prefix.length) return false;
  for (let at = 0; at < prefix.length; at++) if (key[at] !== prefix[at]) return false;
  return true;
}

export abstract class Route {
  protected pending: KeySpan[] = [];
  /** The partition that an earlier page began, if the route goes on in it. */
  resumedPartition: Buffer | undefined;

  constructor(
    private readonly table: Table,
    readonly wanted: WantedRows,
  ) {}

  /** The next read, which stays inside `partition` if one is given. Undefined at the end of the route. */
  take(limit: number, partition: Buffer | undefined): ReadCommand | undefined {
    if (this.pending.length === 0) this.refill();
    const spans = this.pending.splice(0, partition ? this.leadingSpansIn(partition) : this.pending.length);
    return spans.length > 0 ? { table: this.table.id, spans, reversed: this.wanted.reversed, limit } : undefined;
  }

  putBack({ spans, reversed }: ReadCommand, resume: ResumePoint): void {
    this.pending = remainingSpans(spans, resume, reversed).concat(this.pending);
  }

  /** Whether more of the partition that the scan stands in is still to be read. */
  continuesIn(partition: Buffer): boolean {
    this.isolate(partition);
    return this.leadingSpansIn(partition) > 0;
  }

  leave(partition: Buffer): void {
    this.pending.splice(0, this.leadingSpansIn(partition));
  }

  /** Whether it is known, without reading, that no partition follows this one. */
  abstract endsWith(partition: Buffer): boolean;
  /** Adds to `pending`, which is empty, if there is more to read. */
  protected abstract refill(): void;
  /** Gives what is left of the partition spans of its own. */
  protected abstract isolate(partition: Buffer): void;

  private leadingSpansIn(partition: Buffer): number {
    const outside = this.pending.findIndex((span) => span.partitionLength === 0 || !startsWith(span.start, partition));
    return outside < 0 ? this.pending.length : outside;
  }
}

/** Through the partitions that a query names. */
export class PartitionRoute extends Route {
  private next = 0;

  constructor(
    table: Table,
    wanted: WantedRows,
    private readonly partitions: readonly Buffer[],
    /** A serial read is a Paxos round, which has one partition. */
    private readonly oneAtATime: boolean,
    state: PagingState | undefined,
  ) {
    super(table, wanted);
    if (!state) return;
    const at = partitions.length === 1 ? 0 : partitions.findIndex((partition) => partition.equals(state.partition));
    this.next = at < 0 ? partitions.length : at + 1;
    if (at < 0) return;
    this.resumedPartition = partitions[at];
    this.pending = wanted.spansAfter(partitions[at], state);
  }

  endsWith(partition: Buffer): boolean {
    return compareBytes(partition, this.partitions[this.partitions.length - 1]) === 0;
  }

  protected refill(): void {
    while (this.next < this.partitions.length && this.pending.length < SPANS_PER_COMMAND) {
      const spans = this.wanted.spansOf(this.partitions[this.next++]);
      this.pending = this.pending.length === 0 ? spans : this.pending.concat(spans);
      if (this.oneAtATime) return;
    }
  }

  protected isolate(): void {}
}

/** Through a range of partitions. It reads rows that are not wanted too, until a partition outlasts a batch. */
export class RangeRoute extends Route {
  constructor(table: Table, wanted: WantedRows, range: KeyRange, state: PagingState | undefined) {
    super(table, wanted);
    if (wanted.isEmpty) return;
    if (state && spanContains(range, state.partition)) {
      this.resumedPartition = state.partition;
      this.pending = wanted.spansAfter(state.partition, state).concat(rangeAfter(state.partition, range.end));
    } else if (!state || compareBytes(state.partition, range.start) < 0) {
      this.pending = [range];
    }
  }

  endsWith(): boolean {
    return false;
  }

  protected refill(): void {}

  protected isolate(partition: Buffer): void {
    const range = this.pending.at(0);
    if (!range?.end || range.partitionLength > 0 || !startsWith(range.start, partition)) return;
    this.pending = this.wanted.spansFrom(partition, range.start).concat(rangeAfter(partition, range.end));
  }
}

function rangeAfter(partition: Buffer, end: Buffer): KeyRange[] {
  const start = partitionEnd(partition);
  return compareBytes(start, end) < 0 ? [{ start, end, partitionLength: 0 }] : [];
}
