import { blockBytesOf, CHECKSUM_BYTES, compressionIn, HEADER_BYTES, type Room } from './blocks.ts';
import { Compression, decompress } from './compression.ts';
import { Lz4Decoder } from './lz4.ts';

/** Puts a sound block's content in place. LZ4 goes only as far as it is asked to, which halves it for a point read. */
export class Unpacker {
  private readonly lz4 = new Lz4Decoder();
  private isWhole = true;

  /** The content is to be at `at` of the target. `stored` must not change until the last `reach`. */
  begin(stored: Room, dictionary: Room | undefined, target: Pick<Room, 'buffer' | 'view'>, at: number): this {
    const { buffer, view } = stored;
    const compression = compressionIn(view);
    const end = blockBytesOf(view) - CHECKSUM_BYTES;
    this.isWhole = true;
    if (compression === Compression.Lz4 || compression === Compression.Lz4WithDictionary) {
      this.isWhole = false;
      this.lz4.begin(view, HEADER_BYTES, end, (dictionary ?? stored).view, target.view, at);
    } else {
      const content = buffer.subarray(HEADER_BYTES, end);
      target.buffer.set(compression === Compression.None ? content : decompress(compression, content), at);
    }
    return this;
  }

  /** Makes the target valid up to this offset, or to the end of the content. */
  reach(end: number): void {
    if (!this.isWhole) this.lz4.decodeUntil(end);
  }
}
