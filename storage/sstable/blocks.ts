// All of an SSTable but its last few bytes is blocks:
//
//   length of the whole block, length of its content, kind, compression, the content as stored, checksum of all that
//
// The checksum starts from the block's offset, so a sound block in the wrong place fails too. Blocks describe
// themselves so that they can be salvaged from a file whose index is lost.

import { crc32 } from 'node:zlib';
import { viewOf } from '../../protocol/bytes/buffers.ts';
import type { Compression } from './compression.ts';
import { LZ4_SLACK_BYTES } from './lz4.ts';

export const HEADER_BYTES = 10;
export const CHECKSUM_BYTES = 4;

export enum BlockKind {
  Rows = 0,
  Tombstones = 1,
  Dictionary = 2,
  Page = 3,
  Index = 4,
  Footer = 5,
}

export interface Extent {
  readonly offset: number;
  readonly length: number;
}

/** Memory with the slack that LZ4 needs. `view` includes the slack. */
export class Room {
  readonly buffer: Buffer;
  readonly view: DataView;
  private readonly memory: ArrayBufferLike;

  constructor(readonly bytes: number) {
    this.buffer = Buffer.allocUnsafeSlow(bytes + LZ4_SLACK_BYTES);
    this.view = viewOf(this.buffer);
    this.memory = this.buffer.buffer;
  }

  /** Of `[start, end)`, as the block at this offset of a file. */
  checksum(start: number, end: number, offset: number): number {
    return crc32(new Uint8Array(this.memory, start, end - start), offset >>> 0);
  }

  static holding(content: Uint8Array): Room {
    const room = new Room(content.length);
    room.buffer.set(content);
    return room;
  }
}

export function writeHeader(
  view: DataView,
  at: number,
  storedBytes: number,
  contentBytes: number,
  kind: BlockKind,
  compression: Compression,
): void {
  view.setUint32(at, HEADER_BYTES + storedBytes + CHECKSUM_BYTES);
  view.setUint32(at + 4, contentBytes);
  view.setUint8(at + 8, kind);
  view.setUint8(at + 9, compression);
}

// These take a block that has been read into the start of some memory.

export const blockBytesOf = (view: DataView): number => view.getUint32(0);
export const contentBytesOf = (view: DataView): number => view.getUint32(4);
export const kindOf = (view: DataView): BlockKind => view.getUint8(8);
export const compressionIn = (view: DataView): Compression => view.getUint8(9);

export function isSound(room: Room, length: number, offset: number): boolean {
  const end = length - CHECKSUM_BYTES;
  return end >= HEADER_BYTES && room.checksum(0, end, offset) === room.view.getUint32(end);
}
