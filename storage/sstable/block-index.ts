// Finds the block that holds a key. Each block has a separator: a short key above every key of the block before it,
// and not above its own first key. Separators are stored as what they share with the one before, and the rest; every
// sixteenth is stored whole, for a binary search.
//
//   block count, then for each block its offset (48 bits) and length, then for each whole separator its first four
//   bytes and where it is, then all the separators

import { compareRanges, EMPTY, viewOf } from '../../protocol/bytes/buffers.ts';
import { Writer } from '../../protocol/bytes/writer.ts';
import { leadingBytes, type Entry } from '../model/entries.ts';
import { varintAt, varintBytes } from '../model/row-format.ts';
import type { Extent } from './blocks.ts';

const GROUP_BLOCKS = 16;
const EXTENT_BYTES = 10;
const GROUP_BYTES = 8;

/** Reads an index where it lies. */
export class BlockIndex {
  blockCount = 0;
  private view = viewOf(EMPTY);
  private extentsAt = 0;
  private groupsAt = 0;
  private separatorsAt = 0;

  moveTo(view: DataView, start: number): void {
    this.view = view;
    this.blockCount = view.getInt32(start);
    this.extentsAt = start + 4;
    this.groupsAt = this.extentsAt + this.blockCount * EXTENT_BYTES;
    this.separatorsAt = this.groupsAt + GROUP_BYTES * Math.ceil(this.blockCount / GROUP_BLOCKS);
  }

  offsetOf(block: number): number {
    const at = this.extentsAt + block * EXTENT_BYTES;
    return this.view.getUint16(at) * 2 ** 32 + this.view.getUint32(at + 2);
  }

  lengthOf(block: number): number {
    return this.view.getInt32(this.extentsAt + block * EXTENT_BYTES + 6);
  }

  /** The last block whose separator is not above the key. The first one's must not be. */
  blockFor(key: Entry): number {
    const { view } = this;
    const { view: keyView, keyStart, keyLength } = key;
    let block = this.groupFor(key) * GROUP_BLOCKS;
    const end = Math.min(block + GROUP_BLOCKS, this.blockCount);
    // How much of the key the separator before matched. One that shares more with it is below the key too.
    let matched = 0;
    for (let at = this.groupStart(block / GROUP_BLOCKS); block < end; block++) {
      const shared = varintAt(view, at);
      const length = varintAt(view, (at += varintBytes(shared)));
      const rest = at + varintBytes(length) - shared;
      at = rest + shared + length;
      if (shared > matched) continue;
      if (shared < matched) break;
      const common = Math.min(shared + length, keyLength);
      while (
        matched + 4 <= common &&
        view.getInt32(rest + matched, true) === keyView.getInt32(keyStart + matched, true)
      )
        matched += 4;
      while (matched < common && view.getUint8(rest + matched) === keyView.getUint8(keyStart + matched)) matched++;
      if (matched === shared + length) continue;
      if (matched === keyLength || view.getUint8(rest + matched) > keyView.getUint8(keyStart + matched)) break;
    }
    return block - 1;
  }

  private groupFor(key: Entry): number {
    const wanted = leadingBytes(key.view, key.keyStart, key.keyLength);
    let low = 0;
    for (let high = Math.ceil(this.blockCount / GROUP_BLOCKS) - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      const leading = this.view.getInt32(this.groupsAt + GROUP_BYTES * middle);
      if (leading < wanted || (leading === wanted && this.compareGroup(middle, key) <= 0)) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  private compareGroup(group: number, key: Entry): number {
    const at = this.groupStart(group) + 1;
    const length = varintAt(this.view, at);
    return compareRanges(this.view, at + varintBytes(length), length, key.view, key.keyStart, key.keyLength);
  }

  private groupStart(group: number): number {
    return this.separatorsAt + this.view.getInt32(this.groupsAt + GROUP_BYTES * group + 4);
  }
}

export class BlockIndexBuilder {
  blockCount = 0;
  private readonly extents = new Writer();
  private readonly groups = new Writer();
  private readonly separators = new Writer();
  private previous: Uint8Array = new Uint8Array(0);

  /** The builder keeps the separator, so it must not change. */
  add(separator: Uint8Array, { offset, length }: Extent): void {
    this.extents
      .short(Math.floor(offset / 2 ** 32))
      .int(offset)
      .int(length);
    const isWhole = this.blockCount++ % GROUP_BLOCKS === 0;
    if (isWhole) this.groups.int(leadingBytes(viewOf(separator), 0, separator.length)).int(this.separators.length);
    const shared = isWhole ? 0 : sharedLength(this.previous, separator);
    this.separators.varint(shared).varint(separator.length - shared);
    for (let at = shared; at < separator.length; at++) this.separators.byte(separator[at]);
    this.previous = separator;
  }

  finish(): Buffer[] {
    return [new Writer().int(this.blockCount), this.extents, this.groups, this.separators].map((part) => part.peek());
  }
}

export function sharedLength(a: Uint8Array, b: Uint8Array): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
