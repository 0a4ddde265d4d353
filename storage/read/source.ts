// Memtables and SSTables look alike to a reader: each is two sorted runs of entries, one of rows and one of range
// tombstones. A tombstone is keyed by its end, so the first one past a key is the only one that can cover it.

import { compareRanges, viewOf } from '../../protocol/bytes/buffers.ts';
import { Reader } from '../../protocol/bytes/reader.ts';
import type { Writer } from '../../protocol/bytes/writer.ts';
import { Entry } from '../model/entries.ts';
import type { RangeTombstone } from '../model/fragment.ts';
import { DELETION_BYTES } from '../model/row-format.ts';
import { readDeletion } from '../model/row-reader.ts';
import type { RowSummary } from '../model/row-summary.ts';
import { writeDeletion } from '../model/row-writer.ts';
import type { Row } from '../model/row.ts';
import type { Probe } from './probe.ts';

/** A position in a run. Each move gives whether there is an entry there. Reads never overlap, so a run has just one. */
export interface Cursor {
  readonly entry: Entry;
  /** Whether `entry` is only the latest of several versions of its row. */
  readonly hasOlder: boolean;
  /** To the first entry at or after the key. */
  seek(key: Entry): boolean;
  /** To the last entry before the key. */
  seekBefore(key: Entry): boolean;
  next(): boolean;
  previous(): boolean;
  /** Decodes every version of the row. */
  collect(versions: Row[]): void;
}

/** Each method gives undefined where it can tell that the run has nothing of interest. */
export interface Source {
  /** At the probe's one key, unless it cannot add to `found`, a version of that row which is already in hand. */
  rowAt(probe: Probe, found: RowSummary | undefined): Cursor | undefined;
  rowsIn(probe: Probe): Cursor | undefined;
  tombstonesIn(probe: Probe): Cursor | undefined;
  /** Where a walk can first meet it, if that is known: a clustering bound within a partition, or else a whole key. */
  firstBound(probe: Probe, reversed: boolean): Entry | undefined;
}

/** An entry that is only a key, to seek or compare with. */
export function keyEntry(key: Buffer): Entry {
  const entry = new Entry();
  entry.buffer = key;
  entry.view = viewOf(key);
  entry.keyLength = key.length;
  return entry;
}

export function writeTombstoneEntry(writer: Writer, { start, end, partitionLength, deletion }: RangeTombstone): void {
  writer.varint(partitionLength).varint(end.length).raw(end);
  writer.int(DELETION_BYTES + start.length);
  writeDeletion(writer, deletion);
  writer.raw(start);
}

export function tombstoneStartsAfter({ view, rowStart, end }: Entry, key: Entry): boolean {
  const start = rowStart + DELETION_BYTES;
  return compareRanges(view, start, end - start, key.view, key.keyStart, key.keyLength) > 0;
}

/** A copy, which outlives the memory that the entry lies in. */
export function readTombstoneEntry(entry: Entry): RangeTombstone {
  const reader = new Reader(Buffer.from(entry.buffer.subarray(entry.keyStart, entry.end)));
  const end = reader.raw(entry.keyLength);
  reader.skip(4);
  const deletion = readDeletion(reader);
  return { start: reader.raw(reader.remaining), end, partitionLength: entry.partitionLength, deletion };
}
