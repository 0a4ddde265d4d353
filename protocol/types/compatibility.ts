// When the values of one type may stand where another type is expected.
import { innerTypes } from './composites.ts';
import type { CqlType, NativeName } from './cql-type.ts';

type Widenings = Partial<Record<string, readonly NativeName[]>>;

/** For each type, the others whose values it reads and orders alike. */
const SAME_ORDER: Widenings = { text: ['ascii'], blob: ['ascii', 'text'] };

/** For each type, the others whose values it reads. A blob reads them all. */
const SAME_VALUES: Widenings = {
  text: ['ascii'],
  varint: ['int', 'bigint', 'timestamp'],
  bigint: ['timestamp'],
  timestamp: ['bigint'],
  date: ['int'],
  time: ['bigint'],
  uuid: ['timeuuid'],
};

function isAlike(a: CqlType, b: CqlType): boolean {
  if (a.kind === 'user' && b.kind === 'user') return a.keyspace === b.keyspace && a.name === b.name;
  if (a.kind === 'vector' && b.kind === 'vector') return a.dimension === b.dimension;
  return a.kind === b.kind && a.kind !== 'native';
}

export function sameType(a: CqlType, b: CqlType): boolean {
  if (a === b || (a.kind === 'native' && b.kind === 'native' && a.cql === b.cql)) return true;
  if (!isAlike(a, b) || a.multiCell !== b.multiCell) return false;
  const [left, right] = [innerTypes(a), innerTypes(b)];
  return left.length === right.length && left.every((type, at) => sameType(type, right[at]));
}

/** Whether `type` reads every value of `other`, in the same order. */
export function isOrderCompatible(type: CqlType, other: CqlType): boolean {
  if (type.kind === 'native' && other.kind === 'native') {
    return sameType(type, other) || (SAME_ORDER[type.cql]?.includes(other.name) ?? false);
  }
  return partsAgree(type, other, (at) =>
    type.multiCell && !isKeyPart(type, at) ? isValueCompatible : isOrderCompatible,
  );
}

/** Whether `type` reads every value of `other`. */
export function isValueCompatible(type: CqlType, other: CqlType): boolean {
  if (type.kind === 'native') {
    if (sameType(type, other) || type.cql === 'blob') return true;
    return other.kind === 'native' && !other.className && (SAME_VALUES[type.name]?.includes(other.name) ?? false);
  }
  return partsAgree(type, other, (at) => (isKeyPart(type, at) ? isOrderCompatible : isValueCompatible));
}

const isKeyPart = (type: CqlType, at: number): boolean => type.kind === 'set' || (type.kind === 'map' && at === 0);

/** A tuple or a user type may have more fields than the one whose values it reads. */
function partsAgree(type: CqlType, other: CqlType, testAt: (at: number) => typeof sameType): boolean {
  if (type.kind === 'vector') return sameType(type, other);
  const readsAsTuple = type.kind === 'tuple' && other.kind === 'user';
  if (!readsAsTuple && (!isAlike(type, other) || type.multiCell !== other.multiCell)) return false;
  const [parts, otherParts] = [innerTypes(type), innerTypes(other)];
  return parts.length >= otherParts.length && otherParts.every((part, at) => testAt(at)(parts[at], part));
}
