// The LZ4 block format, with a preset dictionary. The native packages allocate a buffer for every call, which on
// blocks this small costs more than the work itself and swells the process until the next collection. These work in
// the caller's memory. They copy by whole words, so each buffer needs `LZ4_SLACK_BYTES` to spare past its content.

export const LZ4_SLACK_BYTES = 8;
const MIN_MATCH = 4;
const MAX_DISTANCE = 0xffff;
const LONG = 15;
/** The format wants no match to begin in the last 12 bytes, or to reach into the last 5. */
const LAST_MATCH_MARGIN = 12;
const LAST_LITERALS = 5;
const HASH_BITS = 14;
/** The search takes longer strides the longer it has found nothing. */
const SKIP_BITS = 4;
const NO_BYTES: DataView = new DataView(new ArrayBuffer(0));

export function lz4MostBytes(inputBytes: number): number {
  return inputBytes + Math.ceil(inputBytes / 255) + 16 + LZ4_SLACK_BYTES;
}

export class Lz4Encoder {
  /** By hash, the low 16 bits of the last place where some bytes were seen. It is only a hint, so blocks need not clear it. */
  private readonly seen = new Uint16Array(1 << HASH_BITS);
  private inDictionary: Uint16Array | undefined;

  /** From now on, `[0, bytes)` of the input is a dictionary that never changes. */
  useDictionary(input: DataView, bytes: number): void {
    this.inDictionary = new Uint16Array(1 << HASH_BITS);
    for (let at = 0; at + LAST_MATCH_MARGIN < bytes; at++)
      this.inDictionary[hashOf(input.getInt32(at, true), input.getUint8(at + 4))] = at;
  }

  /** Compresses `[start, end)`, which follows the dictionary if there is one, and gives where the output ends. */
  encode(input: DataView, start: number, end: number, output: DataView, outputStart: number): number {
    const { seen, inDictionary } = this;
    if (inDictionary) seen.set(inDictionary);
    const earliest = inDictionary ? 0 : start;
    const lastStart = end - LAST_MATCH_MARGIN;
    const lastEnd = end - LAST_LITERALS;
    let to = outputStart;
    let literals = start;
    for (let at = start; at < lastStart;) {
      const word = input.getInt32(at, true);
      const hash = hashOf(word, input.getUint8(at + 4));
      const distance = (at - seen[hash]) & MAX_DISTANCE;
      const match = at - distance;
      seen[hash] = at;
      if (match < earliest || input.getInt32(match, true) !== word || distance === 0) {
        at += 1 + ((at - literals) >> SKIP_BITS);
        continue;
      }
      // Mispredicted branches are most of the cost, so lengths are counted, and short literals copied, with few.
      let length = MIN_MATCH;
      let difference: number;
      while ((difference = input.getInt32(at + length) ^ input.getInt32(match + length)) === 0 && at + length < lastEnd)
        length += 4;
      length = Math.min(length + (Math.clz32(difference) >> 3), lastEnd - at);
      // A match may not run from the dictionary into the block, which the decoder holds apart.
      if ((start - 1 - match) >>> 0 < length - 1) {
        at++;
        continue;
      }
      const count = at - literals;
      if (count < LONG && length < LONG + MIN_MATCH) {
        output.setUint8(to, (count << 4) | (length - MIN_MATCH));
        output.setInt32(to + 1, input.getInt32(literals, true), true);
        output.setInt32(to + 5, input.getInt32(literals + 4, true), true);
        output.setInt32(to + 9, input.getInt32(literals + 8, true), true);
        output.setInt32(to + 13, input.getInt32(literals + 12, true), true);
        output.setUint16(to + 1 + count, distance, true);
        to += count + 3;
      } else {
        to = writeLiterals(input, literals, count, Math.min(length - MIN_MATCH, LONG), output, to);
        output.setUint16(to, distance, true);
        to = writeLongLength(output, to + 2, length - MIN_MATCH);
      }
      literals = at += length;
    }
    return writeLiterals(input, literals, end - literals, 0, output, to);
  }
}

/** Trusts its input, so the caller checks a checksum first. */
export class Lz4Decoder {
  private input = NO_BYTES;
  private at = 0;
  private end = 0;
  private dictionary = NO_BYTES;
  private dictionaryShift = 0;
  private output = NO_BYTES;
  private outputStart = 0;
  private to = 0;

  begin(
    input: DataView,
    start: number,
    end: number,
    dictionary: DataView,
    output: DataView,
    outputStart: number,
  ): this {
    this.input = input;
    this.at = start;
    this.end = end;
    this.dictionary = dictionary;
    this.dictionaryShift = dictionary.byteLength - LZ4_SLACK_BYTES - outputStart;
    this.output = output;
    this.to = this.outputStart = outputStart;
    return this;
  }

  /** Goes on until the output reaches this offset, or the input ends. */
  decodeUntil(limit: number): void {
    const { input, end, dictionary, dictionaryShift, output, outputStart } = this;
    let { at, to } = this;
    while (to < limit && at < end) {
      const token = input.getUint8(at++);
      let length = token >> 4;
      if (length === LONG) for (let more = 255; more === 255; length += more) more = input.getUint8(at++);
      copyWords(input, at, output, to, length);
      at += length;
      to += length;
      if (at >= end) break;
      const match = to - input.getUint16(at, true);
      at += 2;
      length = token & LONG;
      if (length === LONG) for (let more = 255; more === 255; length += more) more = input.getUint8(at++);
      length += MIN_MATCH;
      if (match < outputStart) copyWords(dictionary, match + dictionaryShift, output, to, length);
      else if (to - match >= 4) copyWords(output, match, output, to, length);
      else for (let done = 0; done < length; done++) output.setUint8(to + done, output.getUint8(match + done));
      to += length;
    }
    this.at = at;
    this.to = to;
  }
}

/** Of five bytes: matches of only four seldom pay, and crowd out longer ones. */
function hashOf(word: number, fifthByte: number): number {
  return Math.imul(word + Math.imul(fifthByte, 0x2545f491), 0x9e3779b1) >>> (32 - HASH_BITS);
}

function writeLiterals(
  input: DataView,
  start: number,
  count: number,
  matchCode: number,
  output: DataView,
  to: number,
): number {
  output.setUint8(to, (Math.min(count, LONG) << 4) | matchCode);
  const at = writeLongLength(output, to + 1, count);
  copyWords(input, start, output, at, count);
  return at + count;
}

function writeLongLength(output: DataView, to: number, length: number): number {
  let at = to;
  for (let rest = length - LONG; rest >= 0; rest -= 255) output.setUint8(at++, Math.min(rest, 255));
  return at;
}

function copyWords(source: DataView, from: number, target: DataView, to: number, length: number): void {
  let done = 0;
  do {
    target.setInt32(to + done, source.getInt32(from + done, true), true);
    target.setInt32(to + done + 4, source.getInt32(from + done + 4, true), true);
    done += 8;
  } while (done < length);
}
