// An entry is a key and its row: varint partition length, varint key length, the key, 32-bit row length, the row.

import { compareRanges, EMPTY, viewOf } from '../../protocol/bytes/buffers.ts';
import { Reader } from '../../protocol/bytes/reader.ts';
import { varintAt, varintBytes } from './row-format.ts';
import { readRow } from './row-reader.ts';
import type { Row } from './row.ts';

export { RowWriter, writeEntry } from './row-writer.ts';

/** The two lengths before the key. */
export const MAX_HEAD_BYTES = 10;
const EMPTY_VIEW = viewOf(EMPTY);

/** Points at one encoded entry, and allocates nothing until asked for its key or row. Offsets are into `view`. */
export class Entry {
  buffer: Buffer = EMPTY;
  view: DataView = EMPTY_VIEW;
  start = 0;
  keyStart = 0;
  keyLength = 0;
  /** How many leading bytes of the key name the partition. */
  partitionLength = 0;
  rowStart = 0;
  end = 0;

  /** Points at the entry that begins at `start` of the current buffer. */
  moveTo(start: number): void {
    const { view } = this;
    this.start = start;
    this.partitionLength = varintAt(view, start);
    const lengthAt = start + varintBytes(this.partitionLength);
    this.keyLength = varintAt(view, lengthAt);
    this.keyStart = lengthAt + varintBytes(this.keyLength);
    this.rowStart = this.keyStart + this.keyLength + 4;
    this.end = this.rowStart + view.getInt32(this.rowStart - 4);
  }

  key(): Buffer {
    return this.buffer.subarray(this.keyStart, this.keyStart + this.keyLength);
  }

  partition(): Buffer {
    return this.buffer.subarray(this.keyStart, this.keyStart + this.partitionLength);
  }

  row(): Row {
    return readRow(new Reader(this.buffer, this.rowStart, this.end));
  }

  compareKey(other: Entry): number {
    return compareRanges(this.view, this.keyStart, this.keyLength, other.view, other.keyStart, other.keyLength);
  }
}

/** Walks the entries of a fragment: `for (const entries = new Entries(rows); entries.next(); ) ...`. */
export class Entries extends Entry {
  constructor(rows: Buffer) {
    super();
    this.buffer = rows;
    this.view = viewOf(rows);
  }

  next(): boolean {
    if (this.end >= this.buffer.length) return false;
    this.moveTo(this.end);
    return true;
  }
}

/** Where the row of the entry at `start` begins. It reads only the entry's head. */
export function rowStartOf(view: DataView, start: number): number {
  const lengthAt = start + varintBytes(varintAt(view, start));
  const keyLength = varintAt(view, lengthAt);
  return lengthAt + varintBytes(keyLength) + keyLength + 4;
}

/** The first four bytes of a key as a signed integer. Where two of these differ, the keys are in their order. */
export function leadingBytes(view: DataView, start: number, length: number): number {
  if (length >= 4) return view.getInt32(start) ^ 0x80000000;
  let leading = 0;
  for (let at = 0; at < length; at++) leading |= view.getUint8(start + at) << (24 - 8 * at);
  return leading ^ 0x80000000;
}
