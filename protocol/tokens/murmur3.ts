// The first half of MurmurHash3 x64 128, with Cassandra's slip: it reads the bytes of the tail as signed.
import { natives } from '../types/natives.ts';
import type { Partitioner } from './partitioner.ts';

/** A 64-bit word in two halves, changed in place: BigInt would cost more than the rest of a write. */
class Word {
  high = 0;
  low = 0;

  set(high: number, low: number): this {
    this.high = high | 0;
    this.low = low | 0;
    return this;
  }

  add(high: number, low: number): this {
    const sum = (this.low + low) | 0;
    const carry = ((this.low & low) | ((this.low | low) & ~sum)) >>> 31;
    return this.set(this.high + high + carry, sum);
  }

  xor(high: number, low: number): this {
    return this.set(this.high ^ high, this.low ^ low);
  }

  multiply(high: number, low: number): this {
    const a0 = this.low & 0xffff;
    const a1 = this.low >>> 16;
    const b0 = low & 0xffff;
    const b1 = low >>> 16;
    const middle = (Math.imul(a1, b0) + (Math.imul(a0, b0) >>> 16)) | 0;
    const carry = (Math.imul(a1, b1) + (middle >>> 16) + ((Math.imul(a0, b1) + (middle & 0xffff)) >>> 16)) | 0;
    return this.set(carry + Math.imul(this.low, high) + Math.imul(this.high, low), Math.imul(this.low, low));
  }

  /** By 1 to 31 bits. */
  rotateLeft(bits: number): this {
    const { high, low } = this;
    return this.set((high << bits) | (low >>> (32 - bits)), (low << bits) | (high >>> (32 - bits)));
  }

  /** Eight bytes, lowest first. */
  load(bytes: Buffer, at: number): this {
    return this.set(int32At(bytes, at + 4), int32At(bytes, at));
  }

  /** Up to eight bytes. A negative one flips every bit above it. */
  loadTail(bytes: Buffer, start: number, end: number): this {
    this.set(0, 0);
    for (let at = start; at < end; at++) {
      const byte = (bytes[at] << 24) >> 24;
      const shift = (at - start) * 8;
      if (shift < 32) this.xor(byte >> 31, byte << shift);
      else this.xor(byte << (shift - 32), 0);
    }
    return this;
  }

  avalanche(): this {
    this.xor(0, this.high >>> 1).multiply(0xff51afd7 | 0, 0xed558ccd | 0);
    this.xor(0, this.high >>> 1).multiply(0xc4ceb9fe | 0, 0x1a85ec53);
    return this.xor(0, this.high >>> 1);
  }
}

/** V8 looks up Buffer's own methods slowly. */
const int32At = (bytes: Buffer, at: number): number =>
  bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);

const SIGN_BIT = 1 << 31;

// Scratch words, which hold nothing from one call to the next.
const first = new Word();
const second = new Word();
const block = new Word();

function mixIntoFirst(): void {
  block
    .multiply(0x87c37b91 | 0, 0x114253d5)
    .rotateLeft(31)
    .multiply(0x4cf5ad43, 0x2745937f);
  first.xor(block.high, block.low);
}

function mixIntoSecond(): void {
  block.multiply(0x4cf5ad43, 0x2745937f);
  block
    .set(block.low, block.high)
    .rotateLeft(1)
    .multiply(0x87c37b91 | 0, 0x114253d5);
  second.xor(block.high, block.low);
}

function hash(key: Buffer): Word {
  const { length } = key;
  if (length === 0) return first.set(SIGN_BIT, 0);
  first.set(0, 0);
  second.set(0, 0);
  let at = 0;
  for (; at + 16 <= length; at += 16) {
    block.load(key, at);
    mixIntoFirst();
    first.rotateLeft(27).add(second.high, second.low).multiply(0, 5).add(0, 0x52dce729);
    block.load(key, at + 8);
    mixIntoSecond();
    second.rotateLeft(31).add(first.high, first.low).multiply(0, 5).add(0, 0x38495ab5);
  }
  if (length > at + 8) {
    block.loadTail(key, at + 8, length);
    mixIntoSecond();
  }
  block.loadTail(key, at, Math.min(at + 8, length));
  mixIntoFirst();
  second.xor(0, length);
  first.xor(0, length).add(second.high, second.low);
  second.add(first.high, first.low).avalanche();
  first.avalanche().add(second.high, second.low);
  // The least token stands for the start of the ring, so a key that hashes to it takes the greatest.
  return first.high === SIGN_BIT && first.low === 0 ? first.set(~SIGN_BIT, -1) : first;
}

function tokenValue(high: number, low: number): Buffer {
  const token = Buffer.allocUnsafe(8);
  token.writeInt32BE(high);
  token.writeInt32BE(low, 4);
  return token;
}

export const murmur3: Partitioner = {
  className: 'org.apache.cassandra.dht.Murmur3Partitioner',
  tokenType: natives.bigint,
  tokenBytes: 8,
  minimum: tokenValue(SIGN_BIT, 0),
  tokenOf(partitionKey) {
    const { high, low } = hash(partitionKey);
    return tokenValue(high, low);
  },
  writeToken(key, partitionKey) {
    const { high, low } = hash(partitionKey);
    key.int(high ^ SIGN_BIT).int(low);
  },
  writeTokenValue: (key, token) => void natives.bigint.writeKey(key, token),
  readToken: (key) => tokenValue(key.readInt32BE() ^ SIGN_BIT, key.readInt32BE(4)),
  toText: natives.bigint.toText,
  parse: natives.bigint.parse,
};
