import type { DiskFile } from '../disk/disk.ts';
import {
  blockBytesOf,
  BlockKind,
  CHECKSUM_BYTES,
  compressionIn,
  contentBytesOf,
  HEADER_BYTES,
  isSound,
  kindOf,
  Room,
} from '../sstable/blocks.ts';
import { Compression } from '../sstable/compression.ts';
import { TAIL_BYTES } from '../sstable/footer.ts';
import { Unpacker } from '../sstable/unpacker.ts';

const WINDOW_BYTES = 64 * 1024;

export type Stretch =
  | { readonly kind: BlockKind; readonly stored: Room }
  | { readonly kind: 'damaged'; readonly offset: number; readonly bytes: number };

/** Goes through an SSTable without its index, finding the next sound block after each damaged stretch. */
export function* walkBlocks(file: DiskFile): Generator<Stretch> {
  const size = file.size();
  let damageStart: number | undefined;
  const window = new ArrayBuffer(WINDOW_BYTES + HEADER_BYTES);
  let windowStart = -Infinity;
  let hasFooter = false;
  for (let offset = 0; offset < size - (hasFooter ? TAIL_BYTES : 0);) {
    if (offset - windowStart > WINDOW_BYTES)
      file.read(new Uint8Array(window), window.byteLength, (windowStart = offset));
    const header = new DataView(window, offset - windowStart);
    const stored = blockAt(file, header, offset, size);
    if (!stored) {
      damageStart ??= offset;
      offset++;
      continue;
    }
    if (damageStart !== undefined) yield { kind: 'damaged', offset: damageStart, bytes: offset - damageStart };
    damageStart = undefined;
    hasFooter = kindOf(stored.view) === BlockKind.Footer;
    yield { kind: kindOf(stored.view), stored };
    offset += stored.bytes;
  }
  if (damageStart !== undefined) yield { kind: 'damaged', offset: damageStart, bytes: size - damageStart };
}

/** Undefined if the block needs a dictionary and there is none. */
export function contentOf(stored: Room, dictionary?: Room): Buffer | undefined {
  if (compressionIn(stored.view) === Compression.Lz4WithDictionary && !dictionary) return undefined;
  const content = new Room(contentBytesOf(stored.view));
  new Unpacker().begin(stored, dictionary, content, 0).reach(content.bytes);
  return content.buffer.subarray(0, content.bytes);
}

function blockAt(file: DiskFile, header: DataView, offset: number, size: number): Room | undefined {
  const length = blockBytesOf(header);
  const storedBytes = length - HEADER_BYTES - CHECKSUM_BYTES;
  const isPlausible =
    offset + length <= size &&
    storedBytes > 0 &&
    kindOf(header) in BlockKind &&
    compressionIn(header) in Compression &&
    (compressionIn(header) === Compression.None
      ? storedBytes === contentBytesOf(header)
      : storedBytes < contentBytesOf(header));
  if (!isPlausible) return undefined;
  const stored = new Room(length);
  file.read(stored.buffer, length, offset);
  return isSound(stored, length, offset) ? stored : undefined;
}
