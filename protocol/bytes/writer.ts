import { BufferOver, copyRange, EMPTY } from './buffers.ts';

/** Above this size, a native copy beats a loop over a source that has no view to read words through. */
const NATIVE_SET_BYTES = 12;
const MAX_STRING_BYTES = 0xffff;
const EMPTY_VIEW = new DataView(new ArrayBuffer(0));

/**
 * Takes back a buffer that nothing refers to any more. That is optional, but V8 collects its whole heap after every
 * few tens of megabytes of fresh buffers, which reads of many rows make several times a second.
 */
export interface Lender {
  giveBack(taken: Buffer): void;
}

/**
 * Appends big-endian values to a growing buffer.
 *
 * `take()` hands out what was written without copying it and goes on in the rest of the same slab, so a long-lived
 * writer makes many small buffers from one allocation. A taken buffer pins its slab: copy it to keep it for long.
 */
export class Writer implements Lender {
  private buffer: Buffer = EMPTY;
  private view: DataView = EMPTY_VIEW;
  private memory: ArrayBufferLike = EMPTY.buffer;
  private offset = 0;
  private start = 0;
  private end = 0;
  private capacity = 0;

  constructor(private readonly slabBytes = 256) {}

  /** Bytes written since the last `take()`. Offsets given to other methods count from the same place. */
  get length(): number {
    return this.end - this.start;
  }

  byte(value: number): this {
    const at = this.claim(1);
    this.view.setUint8(at, value);
    return this;
  }

  short(value: number): this {
    const at = this.claim(2);
    this.view.setUint16(at, value);
    return this;
  }

  /** Four bytes, of a signed or an unsigned value. */
  int(value: number): this {
    const at = this.claim(4);
    this.view.setInt32(at, value);
    return this;
  }

  long(value: bigint): this {
    const at = this.claim(8);
    this.view.setBigInt64(at, value);
    return this;
  }

  /** An unsigned 32-bit value, seven bits a byte, lowest first. */
  varint(value: number): this {
    let rest = value;
    for (; rest > 0x7f; rest >>>= 7) this.byte(rest | 0x80);
    return this.byte(rest);
  }

  raw(source: Uint8Array): this {
    const { length } = source;
    const at = this.claim(length);
    const { buffer } = this;
    if (length > NATIVE_SET_BYTES) buffer.set(source, at);
    else for (let index = 0; index < length; index++) buffer[at + index] = source[index];
    return this;
  }

  /** Copies `[start, end)` of `source` without making a buffer for it. */
  copy(source: DataView, start: number, end: number): this {
    const at = this.claim(end - start);
    copyRange(source, start, end, this.view, at);
    return this;
  }

  /** `bytes` for a stretch of `source`. */
  copyBytes(source: DataView, start: number, end: number): this {
    const at = this.claim(4 + end - start);
    this.view.setInt32(at, end - start);
    copyRange(source, start, end, this.view, at + 4);
    return this;
  }

  /** Appends what it holds in `[start, end)` again. */
  repeat(start: number, end: number): void {
    const at = this.claim(end - start);
    copyRange(this.view, this.start + start, this.start + end, this.view, at);
  }

  /** Like `raw`, with FF after each 00. */
  escapingZeros(source: Uint8Array): this {
    let to = this.claim(2 * source.length);
    const { buffer } = this;
    for (let from = 0; from < source.length; from++) {
      const byte = source[from];
      buffer[to] = byte;
      buffer[to + 1] = 0xff;
      to += byte === 0 ? 2 : 1;
    }
    this.end = to;
    return this;
  }

  /** The protocol's [bytes]: a 32-bit length, -1 for null. */
  bytes(value: Uint8Array | null): this {
    return value === null ? this.int(-1) : this.int(value.length).raw(value);
  }

  shortBytes(value: Uint8Array): this {
    return this.short(value.length).raw(value);
  }

  /** Cuts a text that 16 bits cannot measure, between characters. Messages and column names quote users' text. */
  string(text: string): this {
    const bytes = Buffer.from(text);
    if (bytes.length <= MAX_STRING_BYTES) return this.shortBytes(bytes);
    return this.shortBytes(bytes.subarray(0, bytes.write(text, 0, MAX_STRING_BYTES)));
  }

  strings(texts: readonly string[]): this {
    this.short(texts.length);
    for (const text of texts) this.string(text);
    return this;
  }

  longString(text: string): this {
    return this.bytes(Buffer.from(text));
  }

  /** Fills in a 32-bit value, usually a length, that was not known when its place was written. */
  patchInt(offset: number, value: number): void {
    this.view.setInt32(this.start + offset, value);
  }

  flipBits(offset: number, bits: number): void {
    this.buffer[this.start + offset] ^= bits;
  }

  /** Flips every bit from `offset` on, which reverses the order of a prefix-free key. */
  invertFrom(offset: number): void {
    for (let at = this.start + offset; at < this.end; at++) this.buffer[at] ^= 0xff;
  }

  /** Forgets what was written from `offset` on. */
  truncate(offset = 0): void {
    this.end = this.start + offset;
  }

  /** What was written so far, valid until the next write or `truncate()`. */
  peek(): Buffer {
    return new BufferOver(this.memory, this.offset + this.start, this.length);
  }

  take(): Buffer {
    const taken = this.peek();
    this.start = this.end;
    if (this.capacity > this.slabBytes) this.moveTo(EMPTY);
    return taken;
  }

  /** Only what was taken last can be used again. */
  giveBack(taken: Buffer): void {
    const start = this.start - taken.length;
    if (this.length > 0 || taken.byteOffset !== this.offset + start || taken.buffer !== this.memory) return;
    this.start = this.end = start;
  }

  /** For when nothing that was ever taken is in use. */
  rewind(): void {
    this.start = this.end = 0;
  }

  private claim(size: number): number {
    if (this.end + size > this.capacity) this.grow(size);
    const at = this.end;
    this.end = at + size;
    return at;
  }

  private grow(size: number): void {
    this.moveTo(Buffer.allocUnsafe(Math.max(this.slabBytes, 2 * this.length + size)));
  }

  private moveTo(buffer: Buffer): void {
    this.end = this.length > 0 ? this.buffer.copy(buffer, 0, this.start, this.end) : 0;
    this.start = 0;
    this.buffer = buffer;
    this.capacity = buffer.length;
    this.memory = buffer.buffer;
    this.offset = buffer.byteOffset;
    this.view = new DataView(this.memory, this.offset, buffer.length);
  }
}
