import { compareRanges, copyRange } from '../../protocol/bytes/buffers.ts';
import type { Entry } from '../model/entries.ts';
import type { Probe } from './probe.ts';
import { keyEntry } from './source.ts';

/** Bounds are kept to this length. Cutting keys short keeps their order, though not strictly. */
const BOUND_BYTES = 48;

/**
 * The least and greatest clustering of a source's rows, over all its partitions. Where rows arrive in the order of
 * their clustering, as a time series does, they rule out most sources for a read.
 */
export class ClusteringBounds {
  /** By default, of no rows. */
  constructor(
    readonly min = keyEntry(Buffer.alloc(BOUND_BYTES, 0xff)),
    readonly max = Object.assign(keyEntry(Buffer.alloc(BOUND_BYTES)), { keyLength: 0 }),
  ) {}

  add(entry: Entry): void {
    if (compareClustering(entry, entry.partitionLength, this.min) < 0) setBound(this.min, entry);
    if (compareClustering(entry, entry.partitionLength, this.max) > 0) setBound(this.max, entry);
  }

  meets({ start, end = start, partitionLength }: Probe): boolean {
    if (partitionLength === 0) return true;
    if (compareClustering(start, partitionLength, this.max) > 0) return false;
    // A span may end at the first key past its partition, which says nothing of clustering.
    const endsInside =
      end === start ||
      (end.keyLength >= partitionLength &&
        compareRanges(start.view, start.keyStart, partitionLength, end.view, end.keyStart, partitionLength) === 0);
    return !endsInside || compareClustering(end, partitionLength, this.min) >= 0;
  }
}

/** Compares the part of a key that follows its partition with a bound. */
export function compareClustering({ view, keyStart, keyLength }: Entry, partitionLength: number, bound: Entry): number {
  const length = Math.min(keyLength - partitionLength, BOUND_BYTES);
  return compareRanges(view, keyStart + partitionLength, length, bound.view, 0, bound.keyLength);
}

function setBound(bound: Entry, { view, keyStart, keyLength, partitionLength }: Entry): void {
  const start = keyStart + partitionLength;
  bound.keyLength = Math.min(keyLength - partitionLength, BOUND_BYTES);
  copyRange(view, start, start + bound.keyLength, bound.view, 0);
}
