import { compareRanges, copyRange, EMPTY, viewOf } from '../../protocol/bytes/buffers.ts';
import { Reader } from '../../protocol/bytes/reader.ts';
import { Writer } from '../../protocol/bytes/writer.ts';
import { readMarked } from '../../protocol/types/key-encoding.ts';
import type { Entry } from '../../storage/model/entries.ts';
import type { Column } from '../schema/table.ts';
import { STATIC, skipEscaped, unescaped, unescapeInto } from './layout.ts';
import { packPartitionKey, unpackPartitionKey } from './partition-key.ts';
import type { TableKeys } from './table-keys.ts';

type StoredKey = Pick<Entry, 'buffer' | 'view' | 'keyStart' | 'keyLength'>;

const scratch = new Writer(8192);
const NO_BYTES = new Reader(EMPTY);
/** The suffix is inverted a word at a time, which may run this far past its end. */
const WORD_BYTES = 4;

/**
 * Turns stored keys back into wire values. It is moved from key to key and decodes only what is asked for:
 * the partition key once for each partition, and clustering values straight into a response.
 */
export class KeyReader {
  /** How many leading bytes of the current key are its partition prefix. */
  partitionLength = 0;
  private buffer: Buffer = EMPTY;
  private view = NO_BYTES.view;
  private start = 0;
  private end = 0;
  private exactClustering: Buffer | undefined;
  private decodedPartition: readonly Buffer[] | undefined;
  /** A copy of the raw partition key, to write values from; its `end` is 0 until one is asked for. */
  private raw = new Reader(EMPTY);
  /** Where each value starts and ends in it. */
  private readonly rawBounds: number[] = [];
  /** A copy of the key's suffix, with what is left of it inverted while a DESC column is read. */
  private suffix = NO_BYTES;
  private inverted = false;
  /** The clustering column that `suffix` stands at, or -1 before the suffix is copied. */
  private nextPosition = -1;

  constructor(private readonly keys: TableKeys) {}

  moveToKey(key: Buffer, exactClustering?: Buffer): void {
    this.moveTo({ buffer: key, view: viewOf(key), keyStart: 0, keyLength: key.length }, exactClustering);
  }

  /**
   * Moves to the key of an entry whose row has that `exactClustering`. Returns whether it is in another partition than
   * the key before it, whose buffer must still be unchanged.
   */
  moveTo({ buffer, view, keyStart, keyLength }: StoredKey, exactClustering?: Buffer): boolean {
    const { partitionLength } = this;
    const samePartition =
      partitionLength > 0 &&
      keyLength >= partitionLength &&
      compareRanges(view, keyStart, partitionLength, this.view, this.start, partitionLength) === 0;
    // Storing a new object in an old one costs the collector a note, even if it is there already.
    if (view !== this.view) {
      this.buffer = buffer;
      this.view = view;
    }
    this.start = keyStart;
    this.end = keyStart + keyLength;
    this.exactClustering = exactClustering;
    this.nextPosition = -1;
    if (samePartition) return false;
    this.decodedPartition = undefined;
    this.raw.end = 0;
    this.partitionLength = this.measurePartition();
    return true;
  }

  /** Whether another key in the same buffer is in the current partition. */
  sharesPartition({ keyStart, keyLength }: StoredKey): boolean {
    const { view, partitionLength } = this;
    return (
      keyLength >= partitionLength &&
      compareRanges(view, keyStart, partitionLength, view, this.start, partitionLength) === 0
    );
  }

  /** Moves to such a key, whose row has no `exactClustering`. */
  moveWithin({ keyStart, keyLength }: StoredKey): void {
    this.start = keyStart;
    this.end = keyStart + keyLength;
    this.exactClustering = undefined;
    this.nextPosition = -1;
  }

  /** Forgets the current key, so that the next one starts a partition. */
  reset(): void {
    this.partitionLength = 0;
  }

  get isStatic(): boolean {
    return this.buffer[this.start + this.partitionLength] === STATIC;
  }

  /** The partition prefix, in the memory of the current key. */
  get partition(): Buffer {
    return this.buffer.subarray(this.start, this.start + this.partitionLength);
  }

  get partitionValues(): readonly Buffer[] {
    return (this.decodedPartition ??= unpackPartitionKey(this.rawPartitionKey, this.keys.table.partitionKey.length));
  }

  /** The bytes that the token is a hash of. */
  get rawPartitionKey(): Buffer {
    if (this.keys.table.kind === 'virtual') return packPartitionKey(this.partitionValues);
    return unescaped(this.buffer, this.start + this.keys.partitioner.tokenBytes, this.start + this.partitionLength);
  }

  /** Of a partition key or clustering column. The static row's clustering values are null. */
  value(column: Column): Buffer | null {
    if (column.kind === 'partition_key') return this.partitionValues[column.position];
    if (this.isStatic) return null;
    scratch.truncate();
    this.appendClustering(column.position, scratch);
    return scratch.take();
  }

  /** Appends `value(column)` as the protocol's [bytes]. It is fastest in the order of the columns. */
  write(column: Column, out: Writer): void {
    if (column.kind === 'partition_key' && this.keys.table.kind !== 'virtual') {
      this.writePartitionValue(column.position, out);
      return;
    }
    if (column.kind === 'partition_key' || this.isStatic) {
      out.bytes(this.value(column));
      return;
    }
    const lengthAt = out.length;
    this.appendClustering(column.position, out.int(0));
    out.patchInt(lengthAt, out.length - lengthAt - 4);
  }

  private writePartitionValue(position: number, out: Writer): void {
    if (this.raw.end === 0) this.copyRawKey();
    out.copyBytes(this.raw.view, this.rawBounds[2 * position], this.rawBounds[2 * position + 1]);
  }

  private copyRawKey(): void {
    const { buffer, start, partitionLength, rawBounds } = this;
    const { table, partitioner } = this.keys;
    if (this.raw.buffer.length < partitionLength) this.raw = new Reader(Buffer.allocUnsafe(2 * partitionLength));
    const { raw } = this;
    raw.end = unescapeInto(raw.buffer, buffer, start + partitioner.tokenBytes, start + partitionLength);
    const count = table.partitionKey.length;
    for (let position = 0, at = 0; position < count; position++) {
      rawBounds[2 * position] = count === 1 ? 0 : at + 2;
      rawBounds[2 * position + 1] = count === 1 ? raw.end : at + 2 + raw.view.getUint16(at);
      at = rawBounds[2 * position + 1] + 1;
    }
  }

  private measurePartition(): number {
    const { table, partitioner } = this.keys;
    if (table.kind !== 'virtual') {
      return skipEscaped(this.buffer, this.start + partitioner.tokenBytes, this.end) - this.start;
    }
    const key = new Reader(this.buffer, this.start, this.end);
    this.decodedPartition = table.partitionKey.map((column) => {
      scratch.truncate();
      readMarked(key, column.type, scratch);
      return scratch.take();
    });
    return key.position - this.start;
  }

  private appendClustering(position: number, out: Writer): void {
    if (this.exactClustering) {
      const exact = new Reader(this.exactClustering);
      for (let skipped = 0; skipped < position; skipped++) exact.skip(exact.int());
      out.raw(exact.raw(exact.int()));
      return;
    }
    if (this.nextPosition < 0 || this.nextPosition > position) this.copySuffix();
    const mark = out.length;
    while (this.nextPosition <= position) {
      const column = this.keys.table.clustering[this.nextPosition++];
      if (column.descending !== this.inverted) this.invertRest();
      out.truncate(mark);
      readMarked(this.suffix, column.type, out);
    }
  }

  private copySuffix(): void {
    const from = this.start + this.partitionLength;
    const length = this.end - from;
    if (this.suffix.buffer.length < length + WORD_BYTES)
      this.suffix = new Reader(Buffer.allocUnsafe(2 * length + WORD_BYTES));
    const { suffix } = this;
    copyRange(this.view, from, this.end, suffix.view, 0);
    suffix.position = 0;
    suffix.end = length;
    this.inverted = false;
    this.nextPosition = 0;
  }

  private invertRest(): void {
    const { view, position, end } = this.suffix;
    for (let at = position; at < end; at += WORD_BYTES) view.setInt32(at, ~view.getInt32(at, true), true);
    this.inverted = !this.inverted;
  }
}

/** Null for a clustering column of the static row. */
export function keyValue(keys: TableKeys, key: Buffer, column: Column): Buffer | null {
  const reader = new KeyReader(keys);
  reader.moveToKey(key);
  return reader.value(column);
}
