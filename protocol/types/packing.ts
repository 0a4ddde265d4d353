// Composite values from their parts, and back. Unpacking expects valid bytes, and shares their memory.
import { Reader } from '../bytes/reader.ts';
import { Writer } from '../bytes/writer.ts';
import type { CollectionType, CqlType, Order, Value, VectorType } from './cql-type.ts';
import { readVint, writeVint } from './vint.ts';

export type Entry<T = Buffer> = readonly [key: Buffer, value: T];

function pack(count: number | undefined, parts: readonly Value[]): Buffer {
  let at = count === undefined ? 0 : 4;
  const packed = Buffer.allocUnsafe(parts.reduce((size, part) => size + 4 + (part?.length ?? 0), at));
  if (count !== undefined) packed.writeInt32BE(count);
  for (const part of parts) {
    at = packed.writeInt32BE(part?.length ?? -1, at);
    if (part === null) continue;
    packed.set(part, at);
    at += part.length;
  }
  return packed;
}

function unpack(value: Buffer, start: number): Value[] {
  const parts: Value[] = [];
  for (let at = start; at < value.length;) {
    const size = value.readInt32BE(at);
    at += 4;
    parts.push(size < 0 ? null : value.subarray(at, (at += size)));
  }
  return parts;
}

/** A list, or a set whose elements are in order already. */
export const packList = (elements: readonly Value[]): Buffer => pack(elements.length, elements);
/** From entries that are in order already. */
export const packMap = (entries: readonly Entry<Value>[]): Buffer => pack(entries.length, entries.flat());
/** A tuple or a user type. */
export const packFields = (fields: readonly Value[]): Buffer => pack(undefined, fields);

/** The elements of a list or a set, or a map's keys and values in turn. */
export const unpackList = (value: Buffer): Buffer[] => unpack(value, 4) as Buffer[];
/** May give fewer fields than the type has: those that are missing are null. */
export const unpackFields = (value: Buffer): Value[] => unpack(value, 0);

export function unpackMap(value: Buffer): Entry[] {
  const parts = unpackList(value);
  return Array.from({ length: parts.length / 2 }, (_, at) => [parts[2 * at], parts[2 * at + 1]]);
}

/** In order, keeping the first of equal elements. */
export function sortElements(type: Order, elements: readonly Buffer[]): Buffer[] {
  return elements
    .toSorted(type.compare)
    .filter((element, at, sorted) => at === 0 || type.compare(sorted[at - 1], element) !== 0);
}

/** The position of an element among sorted ones, or -1. */
export function searchSorted(type: Order, sorted: readonly Buffer[], element: Buffer): number {
  for (let low = 0, high = sorted.length; low < high;) {
    const middle = (low + high) >>> 1;
    const order = type.compare(sorted[middle], element);
    if (order === 0) return middle;
    if (order < 0) low = middle + 1;
    else high = middle;
  }
  return -1;
}

/** In the order of their keys. Of equal keys, the first stays, with the last value. */
export function sortEntries<T>(keyType: CqlType, entries: readonly Entry<T>[]): Entry<T>[] {
  const sorted: Entry<T>[] = [];
  for (const entry of entries.toSorted(([a], [b]) => keyType.compare(a, b))) {
    const last = sorted.at(-1);
    if (last && keyType.compare(last[0], entry[0]) === 0) sorted[sorted.length - 1] = [last[0], entry[1]];
    else sorted.push(entry);
  }
  return sorted;
}

/** A collection as a client sent it, with a set's elements or a map's keys put in order. */
export function sortCollection(type: CollectionType, value: Buffer): Buffer {
  if (type.kind === 'set') return packList(sortElements(type.element, unpackList(value)));
  return type.kind === 'map' ? packMap(sortEntries(type.key, unpackMap(value))) : value;
}

export function packVector({ element }: VectorType, elements: readonly Buffer[]): Buffer {
  if (element.fixedBytes !== undefined) return Buffer.concat(elements);
  const writer = new Writer();
  for (const value of elements) {
    writeVint(writer, BigInt(value.length));
    writer.raw(value);
  }
  return writer.take();
}

export function unpackVector({ element, dimension }: VectorType, value: Buffer): Buffer[] {
  const reader = new Reader(value);
  return value.length === 0 ? [] : reader.times(dimension, () => readVectorElement(reader, element));
}

export function readVectorElement(reader: Reader, element: CqlType): Buffer {
  return reader.raw(element.fixedBytes ?? Number(readVint(reader)));
}
