import { crc32 } from 'node:zlib';
import type { DiskFile } from '../disk/disk.ts';
import { CHECKSUM_BYTES, HEADER_BYTES, Room, writeHeader, type BlockKind, type Extent } from './blocks.ts';
import { Compression } from './compression.ts';

const WRITE_BYTES = 256 * 1024;
/** One sync at the end of a huge file would hold up the flushes that share the thread, and so the writers. */
const SYNC_BYTES = 64 * 1024 * 1024;

/** Appends blocks to a file, many to a write. */
export class BlockWriter {
  /** Holds the blocks that are yet to be written. */
  pending = new Room(WRITE_BYTES);
  private used = 0;
  private written = 0;
  private synced = 0;

  constructor(private readonly file: DiskFile) {}

  get length(): number {
    return this.written + this.used;
  }

  /** Gives where in `pending` the next block's stored content, of at most this size, is to go. */
  begin(mostBytes: number): number {
    const needed = HEADER_BYTES + mostBytes + CHECKSUM_BYTES;
    if (this.used + needed > this.pending.bytes) this.drain();
    if (needed > this.pending.bytes) this.pending = new Room(needed);
    return this.used + HEADER_BYTES;
  }

  end(storedBytes: number, contentBytes: number, kind: BlockKind, compression: Compression): Extent {
    const { view } = this.pending;
    const offset = this.length;
    const end = this.used + HEADER_BYTES + storedBytes;
    writeHeader(view, this.used, storedBytes, contentBytes, kind, compression);
    view.setUint32(end, this.pending.checksum(this.used, end, offset));
    this.used = end + CHECKSUM_BYTES;
    return { offset, length: this.length - offset };
  }

  /** An uncompressed block, which may be far too large to be worth copying. */
  add(kind: BlockKind, parts: readonly Uint8Array[]): Extent {
    const offset = this.length;
    const bytes = parts.reduce((sum, part) => sum + part.length, 0);
    const frame = new Room(HEADER_BYTES);
    writeHeader(frame.view, 0, bytes, bytes, kind, Compression.None);
    let checksum = offset >>> 0;
    for (const part of [frame.buffer.subarray(0, HEADER_BYTES), ...parts]) {
      if (part.length > 0) checksum = crc32(part, checksum);
      this.append(part);
    }
    frame.view.setUint32(0, checksum);
    this.append(frame.buffer.subarray(0, CHECKSUM_BYTES));
    return { offset, length: this.length - offset };
  }

  finish(tail: Uint8Array): void {
    this.append(tail);
    this.drain();
    this.file.sync();
  }

  private append(bytes: Uint8Array): void {
    if (this.used + bytes.length > this.pending.bytes) {
      this.drain();
      this.write(bytes);
    } else {
      this.pending.buffer.set(bytes, this.used);
      this.used += bytes.length;
    }
  }

  private drain(): void {
    this.write(this.pending.buffer.subarray(0, this.used));
    this.used = 0;
  }

  private write(bytes: Uint8Array): void {
    this.file.write(bytes, this.written);
    this.written += bytes.length;
    if (this.written - this.synced < SYNC_BYTES) return;
    this.file.sync();
    this.synced = this.written;
  }
}
