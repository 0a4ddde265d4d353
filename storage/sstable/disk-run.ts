// A run on disk is blocks of entries. After every 64 blocks comes a page: a bloom filter of their keys, and their index.
// Only the index of the pages stays in memory, so a table costs about a 2,000th of its size until it is read.

import { viewOf } from '../../protocol/bytes/buffers.ts';
import { Entry, MAX_HEAD_BYTES, rowStartOf } from '../model/entries.ts';
import type { Row } from '../model/row.ts';
import type { Probe } from '../read/probe.ts';
import type { Cursor } from '../read/source.ts';
import { BlockIndex } from './block-index.ts';
import { contentBytesOf, type Extent } from './blocks.ts';
import { filterEnd, mayContain } from './bloom-filter.ts';
import type { SSTableFile } from './sstable-file.ts';
import type { Unpacker } from './unpacker.ts';

export const PAGE_BLOCKS = 64;
/** The cache tickets of a page's blocks are kept after the page, in its own cache, and are forgotten with it. */
const TICKETS_BYTES = 8 * PAGE_BLOCKS;

export class DiskRun implements Cursor {
  readonly entry = new Entry();
  readonly hasOlder = false;
  private readonly pages = new BlockIndex();
  private readonly pageTickets: Float64Array;
  private readonly pageBytes = new Entry();
  private page = 0;
  private readonly blocks = new BlockIndex();
  private block = 0;
  private blockEnd = 0;
  /** In a backward walk, where the block's entries before the current one begin. */
  private readonly earlier: number[] = [];

  constructor(
    private readonly file: SSTableFile,
    index: Extent,
  ) {
    this.pages.moveTo(viewOf(file.readWhole(index)), 0);
    this.pageTickets = new Float64Array(this.pages.blockCount);
  }

  /** Whether the run may have this key, or its partition, as the hash says. It loses the cursor's position. */
  mayHold(key: Entry, hash: number): boolean {
    this.loadPage(this.pages.blockFor(key));
    return mayContain(this.pageBytes.view, this.pageBytes.start, hash);
  }

  /** Moves to the entry with the probe's key, if there is one. The cursor cannot step on from there. */
  find(probe: Probe): boolean {
    const { entry, pageBytes } = this;
    const key = probe.start;
    this.loadPage(this.pages.blockFor(key));
    if (probe.partitionLength > 0 && !mayContain(pageBytes.view, pageBytes.start, probe.rowHash)) return false;
    const unpacker = this.enterBlock(this.blocks.blockFor(key));
    let order = -1;
    for (let start = entry.start; order < 0 && start < this.blockEnd; start = entry.end) {
      unpacker?.reach(start + MAX_HEAD_BYTES);
      unpacker?.reach(rowStartOf(entry.view, start));
      entry.moveTo(start);
      order = entry.compareKey(key);
    }
    if (order === 0) unpacker?.reach(entry.end);
    return order === 0;
  }

  seek(key: Entry): boolean {
    const { entry } = this;
    for (this.loadBlockFor(key); entry.compareKey(key) < 0; entry.moveTo(entry.end)) {
      if (entry.end >= this.blockEnd) return this.next();
    }
    return true;
  }

  seekBefore(key: Entry): boolean {
    this.loadBlockFor(key);
    this.noteEarlier(key);
    return this.previous();
  }

  next(): boolean {
    if (this.entry.end < this.blockEnd) {
      this.entry.moveTo(this.entry.end);
    } else if (this.block + 1 < this.blocks.blockCount) {
      this.loadBlock(this.block + 1);
    } else if (this.page + 1 < this.pages.blockCount) {
      this.loadPage(this.page + 1);
      this.loadBlock(0);
    } else {
      return false;
    }
    return true;
  }

  previous(): boolean {
    if (this.earlier.length === 0 && this.page + this.block > 0) {
      if (this.block === 0) this.loadPage(this.page - 1);
      this.loadBlock((this.block || this.blocks.blockCount) - 1);
      this.noteEarlier(undefined);
    }
    const start = this.earlier.pop();
    if (start !== undefined) this.entry.moveTo(start);
    return start !== undefined;
  }

  collect(versions: Row[]): void {
    versions.push(this.entry.row());
  }

  private loadBlockFor(key: Entry): void {
    this.loadPage(this.pages.blockFor(key));
    this.loadBlock(this.blocks.blockFor(key));
  }

  private loadPage(page: number): void {
    const { pageBytes, pages, pageTickets, file } = this;
    const cache = file.memory.pages;
    if (!cache.find(pageTickets[page], pageBytes)) {
      const stored = file.readStored(pages.offsetOf(page), pages.lengthOf(page));
      pageTickets[page] = cache.allocate(contentBytesOf(stored.view) + TICKETS_BYTES, pageBytes);
      file.unpack(stored, pageBytes).reach(pageBytes.end);
      pageBytes.buffer.fill(0, pageBytes.end - TICKETS_BYTES, pageBytes.end);
    }
    this.page = page;
    this.blocks.moveTo(pageBytes.view, filterEnd(pageBytes.view, pageBytes.start));
  }

  /** Moves to the first entry of one of the page's blocks. */
  private loadBlock(block: number): void {
    this.enterBlock(block)?.reach(this.blockEnd);
    this.entry.moveTo(this.entry.start);
  }

  /** Points `entry` at the whole block. One that the cache does not keep is left for the caller to unpack. */
  private enterBlock(block: number): Unpacker | undefined {
    const { entry, blocks, pageBytes, file } = this;
    const cache = file.memory.blocks;
    const ticketAt = pageBytes.end - TICKETS_BYTES + 8 * block;
    let ticket = pageBytes.view.getFloat64(ticketAt, true);
    let unpacker: Unpacker | undefined;
    if (!cache.find(ticket, entry)) {
      const stored = file.readStored(blocks.offsetOf(block), blocks.lengthOf(block));
      ticket = cache.offer(ticket, contentBytesOf(stored.view), entry);
      unpacker = file.unpack(stored, entry);
      if (ticket > 0) unpacker.reach(entry.end);
      pageBytes.view.setFloat64(ticketAt, ticket, true);
    }
    this.block = block;
    this.blockEnd = entry.end;
    return unpacker;
  }

  private noteEarlier(limit: Entry | undefined): void {
    const { entry, earlier } = this;
    earlier.length = 0;
    for (; !limit || entry.compareKey(limit) < 0; entry.moveTo(entry.end)) {
      earlier.push(entry.start);
      if (entry.end >= this.blockEnd) return;
    }
  }
}
