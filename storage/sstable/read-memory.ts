import { BlockCache } from './block-cache.ts';
import { Room } from './blocks.ts';
import { Unpacker } from './unpacker.ts';

const SCRATCH_BYTES = 64 * 1024;
/** With this, the default holds the pages of about ten million short rows. */
const MAX_EXTRA_PAGE_BYTES = 32 * 1024 * 1024;

/** The memory into which one thread reads SSTables. It does not grow with them. */
export class ReadMemory {
  readonly blocks: BlockCache;
  /** Pages of indexes and filters are cached apart, since every read needs some and rows would push them out. */
  readonly pages: BlockCache;
  readonly unpacker = new Unpacker();
  private scratch: Room | undefined;

  constructor(cacheBytes: number) {
    this.blocks = new BlockCache(cacheBytes);
    this.pages = new BlockCache(cacheBytes + Math.min(2 * cacheBytes, MAX_EXTRA_PAGE_BYTES));
  }

  /** What earlier reads were given may be overwritten from now on. */
  beginRead(): void {
    this.blocks.beginRead();
    this.pages.beginRead();
  }

  /** Memory that is valid until the next call. */
  borrow(bytes: number): Room {
    return bytes > SCRATCH_BYTES ? new Room(bytes) : (this.scratch ??= new Room(SCRATCH_BYTES));
  }
}
