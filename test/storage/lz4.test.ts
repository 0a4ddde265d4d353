import { compressSync, uncompressSync } from 'lz4-napi';
import { expect, test } from 'vitest';
import { Room } from '../../storage/sstable/blocks.ts';
import { Lz4Decoder, Lz4Encoder, lz4MostBytes } from '../../storage/sstable/lz4.ts';
import { seededRandom } from './support/rig.ts';

/** Noise, runs and repeats at every distance, of every length class. */
function sample(random, length) {
  const bytes = Buffer.alloc(length);
  for (let at = 0; at < length;) {
    const distance = random(3) === 0 ? 0 : 1 + random(random(2) ? 8 : at);
    for (let left = 1 + random([5, 30, 600][random(3)]); left > 0 && at < length; left--, at++) {
      bytes[at] = distance > 0 && distance <= at ? bytes[at - distance] : random(256);
    }
  }
  return bytes;
}

test.each([0, 2000])('agrees both ways with another LZ4, with a dictionary of %i bytes', (dictionaryBytes) => {
  const random = seededRandom(dictionaryBytes);
  for (let round = 0; round < 200; round++) {
    const length = 1 + random(round % 50 === 0 ? 150_000 : round % 2 ? 40 : 5000);
    const input = Room.holding(sample(random, dictionaryBytes + length));
    const dictionary = input.buffer.subarray(0, dictionaryBytes);
    const content = input.buffer.subarray(dictionaryBytes, input.bytes);
    const encoder = new Lz4Encoder();
    if (dictionaryBytes > 0) encoder.useDictionary(input.view, dictionaryBytes);
    const ours = new Room(4 + lz4MostBytes(length));
    ours.view.setUint32(0, length, true);
    const encoded = ours.buffer.subarray(0, encoder.encode(input.view, dictionaryBytes, input.bytes, ours.view, 4));
    expect(uncompressSync(encoded, dictionary).equals(content), `round ${round}`).toBe(true);

    // The other encoder may let a match run out of the dictionary, which ours never does.
    for (const block of dictionaryBytes > 0 ? [encoded] : [encoded, compressSync(content)]) {
      const decoded = new Room(3 + length);
      const decoder = new Lz4Decoder();
      decoder.begin(Room.holding(block).view, 4, block.length, Room.holding(dictionary).view, decoded.view, 3);
      for (const part of [random(length), length]) {
        decoder.decodeUntil(3 + part);
        expect(decoded.buffer.subarray(3, 3 + part).equals(content.subarray(0, part)), `round ${round}`).toBe(true);
      }
    }
  }
});
