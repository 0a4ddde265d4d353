import { EMPTY, compareBytes } from '../../bytes/buffers.ts';
import { invalid } from '../../errors.ts';
import { quoteString } from '../../names.ts';
import { MalformedValueError, type NativeName, type NativeType } from '../cql-type.ts';
import { readEscaped, writeEscaped } from '../key-encoding.ts';
import { jsonString } from '../text/json-string.ts';

/** An order and the key that keeps it. None of these sees an empty value. */
export type Ordering = Pick<NativeType, 'compare' | 'writeKey' | 'readKey'>;

interface Definition extends Ordering, Pick<NativeType, 'fixedBytes' | 'validate' | 'parse' | 'toText'> {
  /** Whether its text takes quotes in a statement, and in JSON. */
  readonly quoted: 'never' | 'in JSON' | 'always';
  /** What an empty value is: text or bytes like any other, a kind of null, or not allowed. */
  readonly empty: 'ordinary' | 'null' | 'refused';
  toJson?(value: Buffer): string;
}

/** Completes a type's definition with what all native types share, which is mostly how they treat empty values. */
export function nativeType(name: NativeName, definition: Definition): NativeType {
  const { fixedBytes, validate, compare, writeKey, readKey, parse, toText, quoted, empty } = definition;
  const isNull = (value: Buffer): boolean => value.length === 0 && empty !== 'ordinary';
  const toJson = definition.toJson ?? (quoted === 'never' ? toText : (value: Buffer) => jsonString(toText(value)));
  return {
    kind: 'native',
    name,
    cql: name,
    multiCell: false,
    fixedBytes,
    validate,
    compare: (a, b) => (a.length === 0 || b.length === 0 ? a.length - b.length : compare(a, b)),
    writeKey,
    readKey,
    parse: (text) => (text === '' && empty === 'null' ? EMPTY : parse(text)),
    toText: (value) => (isNull(value) ? '' : toText(value)),
    toLiteral: (value) => (isNull(value) ? 'null' : quoted === 'always' ? quoteString(toText(value)) : toText(value)),
    toJson: (value) => (isNull(value) ? emptyJson(name) : toJson(value)),
  };
}

function emptyJson(name: NativeName): string {
  // Cassandra fails on this one.
  if (name === 'boolean') throw invalid('An empty boolean value has no JSON form');
  return '""';
}

export function malformed(message: string): never {
  throw new MalformedValueError(message);
}

/** A validator that takes only these sizes. */
export function sized(sizes: readonly number[], message: string): (value: Buffer) => void {
  const [size, otherSize = size] = sizes;
  return ({ length }) => {
    if (length !== size && length !== otherSize) malformed(`${message} (${length})`);
  };
}

export const BYTE_ORDER: Ordering = { compare: compareBytes, writeKey: writeEscaped, readKey: readEscaped };

/** Big-endian integers of one size. Flipping the sign bit of a signed one puts it in unsigned order. */
export function integerOrder(size: 1 | 2 | 4 | 8, signedness: 'signed' | 'unsigned'): Ordering {
  const flip = signedness === 'signed' ? 0x80 : 0;
  return {
    compare: (a, b) => (a[0] ^ flip) - (b[0] ^ flip) || compareBytes(a, b),
    writeKey(key, value) {
      const start = key.length;
      key.raw(value).flipBits(start, flip);
      return true;
    },
    readKey(key, value) {
      const start = key.skip(size);
      if (size < 4) return value.copy(key.view, start, start + size).flipBits(value.length - size, flip);
      value.int(key.view.getInt32(start) ^ (flip << 24));
      if (size === 8) value.int(key.view.getInt32(start + 4));
    },
  };
}
