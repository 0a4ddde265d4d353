export const EMPTY: Buffer = Buffer.alloc(0);

type BufferOver = new (memory: ArrayBufferLike, offset: number, length: number) => Buffer;

/** What `subarray` calls. With the memory and its offset at hand, it costs half of that. */
export const BufferOver = (Buffer as unknown as Record<symbol, BufferOver>)[Symbol.species];

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Above this size, one native copy beats a loop in JavaScript. */
const NATIVE_COPY_BYTES = 256;
const SHORT_COPY_BYTES = 24;
const STRIDE_BYTES = 16;

/** Copies `[start, end)` of `source` to `at` of `target`. The two stretches must not overlap. */
export function copyRange(source: DataView, start: number, end: number, target: DataView, at: number): void {
  const length = end - start;
  if (length < 4 || length > SHORT_COPY_BYTES) return copyAnyRange(source, start, length, target, at);
  // The last word may overlap the one before it, which saves a loop over odd bytes.
  const last = length - 4;
  for (let done = 0; done < last; done += 4) target.setInt32(at + done, source.getInt32(start + done, true), true);
  target.setInt32(at + last, source.getInt32(start + last, true), true);
}

function copyAnyRange(source: DataView, start: number, length: number, target: DataView, at: number): void {
  if (length > NATIVE_COPY_BYTES) {
    const bytes = new Uint8Array(source.buffer, source.byteOffset + start, length);
    return new Uint8Array(target.buffer, target.byteOffset + at, length).set(bytes);
  }
  if (length < STRIDE_BYTES) {
    for (let done = 0; done < length; done++) target.setUint8(at + done, source.getUint8(start + done));
    return;
  }
  // V8 checks a view again after each store, so four loads come first.
  for (let done = 0; done < length; done += STRIDE_BYTES) {
    const offset = Math.min(done, length - STRIDE_BYTES);
    const from = start + offset;
    const to = at + offset;
    const first = source.getInt32(from, true);
    const second = source.getInt32(from + 4, true);
    const third = source.getInt32(from + 8, true);
    const fourth = source.getInt32(from + 12, true);
    target.setInt32(to, first, true);
    target.setInt32(to + 4, second, true);
    target.setInt32(to + 8, third, true);
    target.setInt32(to + 12, fourth, true);
  }
}

/** Unsigned lexicographic order. On short keys this loop is several times cheaper than `Buffer.compare`. */
export function compareBytes(a: Uint8Array, b: Uint8Array): number {
  const shared = Math.min(a.length, b.length);
  for (let at = 0; at < shared; at++) if (a[at] !== b[at]) return a[at] - b[at];
  return a.length - b.length;
}

/** `compareBytes` for two stretches that have no buffers of their own. */
export function compareRanges(
  a: DataView,
  aStart: number,
  aLength: number,
  b: DataView,
  bStart: number,
  bLength: number,
): number {
  const shared = Math.min(aLength, bLength);
  let at = 0;
  for (; at + 4 <= shared; at += 4) {
    const aWord = a.getInt32(aStart + at);
    const bWord = b.getInt32(bStart + at);
    if (aWord !== bWord) return aWord >>> 0 < bWord >>> 0 ? -1 : 1;
  }
  for (; at < shared; at++) {
    const difference = a.getUint8(aStart + at) - b.getUint8(bStart + at);
    if (difference !== 0) return difference;
  }
  return aLength - bLength;
}
