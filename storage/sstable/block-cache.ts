import type { Entry } from '../model/entries.ts';
import { Room } from './blocks.ts';
import { LZ4_SLACK_BYTES } from './lz4.ts';

/** Offsets past this would not be small integers, and Node 20 has no buffer past twice this. */
const MAX_CAPACITY_BYTES = 2 ** 31 - 1024;
/** The most that one read may add. */
const MAX_READ_BYTES = 1024 * 1024;
const PASSING_BYTES = 512 * 1024;

/**
 * Decompressed blocks in one ring of memory, where the newest overwrite the oldest. A block's ticket is the count of
 * bytes that had gone through the ring before it, so whether it is still there is one comparison, and nothing is
 * ever evicted by name.
 *
 * No block is overwritten during a read that uses it: the oldest stretch of the ring counts as gone already, and a
 * read may add no more than that stretch holds.
 *
 * A block that is only offered is kept the second time. The first time it passes through memory that every read uses
 * again, which the processor has at hand, and so a scan does not push out what is read often.
 */
export class BlockCache {
  readonly capacityBytes: number;
  hits = 0;
  misses = 0;
  private ring: Room | undefined;
  /** Tickets start a full turn in, so that 0 is never valid. */
  private head: number;
  private limit = 0;
  private passing: Room | undefined;
  private passingUsed = 0;
  /** Over all reads. Its negative is the ticket of a block that has only passed through. */
  private passedBytes = 0;

  constructor(bytes: number) {
    this.head = this.capacityBytes = Math.min(bytes, MAX_CAPACITY_BYTES);
  }

  get usedBytes(): number {
    return Math.min(this.head - this.capacityBytes, this.capacityBytes);
  }

  beginRead(): void {
    this.passingUsed = 0;
    this.limit = this.head + Math.min(MAX_READ_BYTES, Math.floor(this.capacityBytes / 2));
  }

  /** Makes `[block.start, block.end)` the block with this ticket, if it is still there. */
  find(ticket: number, block: Entry): boolean {
    const { ring } = this;
    if (!ring || ticket <= 0 || ticket < this.limit - this.capacityBytes) {
      this.misses++;
      return false;
    }
    this.hits++;
    const at = this.offsetOf(ticket);
    point(block, ring, at + 4, ring.view.getInt32(at));
    return true;
  }

  /** Like `allocate`, for a block that `find` has missed with this ticket. */
  offer(ticket: number, bytes: number, block: Entry): number {
    const size = bytes + LZ4_SLACK_BYTES;
    const passedLately = ticket < 0 && this.passedBytes + ticket < this.capacityBytes;
    if (passedLately || this.passingUsed + size > PASSING_BYTES) return this.allocate(bytes, block);
    point(block, (this.passing ??= new Room(PASSING_BYTES)), this.passingUsed, bytes);
    this.passingUsed += size;
    return -(this.passedBytes += size);
  }

  /**
   * Points `block` at memory that is valid until the end of the read, and which the caller must fill. Gives its ticket,
   * or 0 if this read may add no more and the memory is not the cache's.
   */
  allocate(bytes: number, block: Entry): number {
    const size = 4 + bytes + LZ4_SLACK_BYTES;
    const used = this.capacityBytes > 0 ? this.offsetOf(this.head) : 0;
    const fits = used + size <= this.capacityBytes;
    const ticket = fits ? this.head : this.head + this.capacityBytes - used;
    if (ticket + size > this.limit) {
      point(block, new Room(bytes), 0, bytes);
      return 0;
    }
    const ring = (this.ring ??= new Room(this.capacityBytes));
    const at = fits ? used : 0;
    this.head = ticket + size;
    ring.view.setInt32(at, bytes);
    point(block, ring, at + 4, bytes);
    return ticket;
  }

  /**
   * Tickets are doubles to V8, and so is a remainder of one. Unless it is made an integer again, every offset that is
   * worked out from it, in every reader and writer, turns into a double too.
   */
  private offsetOf(ticket: number): number {
    return Math.trunc(ticket % this.capacityBytes);
  }
}

function point(block: Entry, { buffer, view }: Room, start: number, bytes: number): void {
  block.buffer = buffer;
  block.view = view;
  block.start = start;
  block.end = start + bytes;
}
