import { compareBytes } from '../../../protocol/bytes/buffers.ts';
import type { KeySpan, RangeTombstone } from '../../../storage/model/fragment.ts';
import { keyAfter, remainingSpans } from '../../../storage/model/spans.ts';
import type { Execution } from '../../execution/plan.ts';
import { STATIC_SUFFIX, joinKey, rowSpan } from '../../keys/spans.ts';
import type { Where } from '../../where/where.ts';
import type { PagingState } from './paging-state.ts';

/** Key suffixes in `[start, end)`, or only `start` if `end` is null. */
interface Stretch {
  readonly start: Buffer;
  readonly end: Buffer | null;
}

/** The rows that a query wants from each partition, and in which direction. */
export class WantedRows {
  /** In stored order. */
  private readonly stretches: readonly Stretch[];

  constructor(
    where: Where,
    execution: Execution,
    private readonly withStatics: boolean,
    readonly reversed: boolean,
  ) {
    this.stretches = where.namesRows
      ? where.bindRows(execution).map(({ suffix }) => ({ start: suffix, end: null }))
      : where.bindSlices(execution);
  }

  get isEmpty(): boolean {
    return this.stretches.length === 0;
  }

  /** The static row comes first in either direction, because every other row shows its values. */
  spansOf(partition: Buffer): KeySpan[] {
    return this.afterStatics(partition, this.rowSpans(partition));
  }

  /** What is left of a partition when a read of it has come to `key`. */
  spansFrom(partition: Buffer, key: Buffer): KeySpan[] {
    return this.rowSpans(partition).flatMap((span) => remainingSpans([span], { span: 0, key }, this.reversed));
  }

  /** What is left of the partition that the last page ended in. */
  spansAfter(partition: Buffer, { remainingInPartition, suffix }: PagingState): KeySpan[] {
    if (remainingInPartition === 0) return [];
    const last = joinKey(partition, suffix);
    return this.afterStatics(partition, this.spansFrom(partition, this.reversed ? last : keyAfter(last)));
  }

  /** The position of the stretch that has this row, or -1 if the row is not wanted. */
  stretchOf(suffix: Buffer): number {
    const { stretches } = this;
    let low = 0;
    for (let high = stretches.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (compareBytes(stretches[middle].start, suffix) <= 0) low = middle + 1;
      else high = middle;
    }
    if (low === 0) return -1;
    const { start, end } = stretches[low - 1];
    const isInside = end === null ? compareBytes(suffix, start) === 0 : compareBytes(suffix, end) < 0;
    return isInside ? low - 1 : -1;
  }

  overlaps(range: RangeTombstone): boolean {
    const [from, to] = [range.start, range.end].map((key) => key.subarray(range.partitionLength));
    return this.stretches.some(
      ({ start, end }) => compareBytes(start, to) < 0 && compareBytes(from, end ?? keyAfter(start)) < 0,
    );
  }

  private rowSpans(partition: Buffer): KeySpan[] {
    const spans = this.stretches.map(({ start, end }) => ({
      start: joinKey(partition, start),
      end: end && joinKey(partition, end),
      partitionLength: partition.length,
    }));
    return this.reversed ? spans.reverse() : spans;
  }

  private afterStatics(partition: Buffer, spans: KeySpan[]): KeySpan[] {
    if (this.withStatics) spans.unshift(rowSpan(partition, STATIC_SUFFIX));
    return spans;
  }
}
