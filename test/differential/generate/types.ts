// Random types, and random values of them.
import { bytes, int, join } from '../../support/wire-requests.ts';
import type { Dice } from './dice.ts';
import { decimalKey, NATIVE_VALUES, type Value } from './native-values.ts';

export interface Type {
  /** A native type's name, or `list`, `set`, `map`, `tuple`, `vector` or `user`. */
  readonly kind: string;
  readonly cql: string;
  readonly parts: Type[];
  /** Whether it has a cell for each element. */
  readonly multiCell?: boolean;
  /** Of a user type, one for each part. */
  readonly fields?: string[];
  readonly dimension?: number;
}

export const native = (kind: string): Type => ({ kind, cql: kind, parts: [] });
export const INT = native('int');
/** Cassandra keeps one of 1.0 and 1.00 as a key, and which depends on when it flushes. So each has one spelling here. */
export const DECIMAL_KEY = native('decimal');
export const NULL: Value = { literal: 'null', bytes: null, json: 'null' };

export const NUMBERS = ['tinyint', 'smallint', 'int', 'bigint', 'varint', 'float', 'double', 'decimal'];
export const NATIVES = Object.keys(NATIVE_VALUES).filter((kind) => kind !== 'counter');

export const isCollection = ({ kind }: Type) => ['list', 'set', 'map'].includes(kind);
export const contains = (type: Type, ...kinds: string[]): boolean =>
  kinds.includes(type.kind) || type.parts.some((part) => contains(part, ...kinds));

export function composite(kind: string, parts: Type[]): Type {
  return { kind, parts, cql: `${kind}<${parts.map(({ cql }) => cql).join(', ')}>`, multiCell: kind !== 'tuple' };
}

const frozen = (type: Type): Type =>
  type.multiCell ? { ...type, cql: `frozen<${type.cql}>`, multiCell: false } : type;

/** The `parts` of types that are in a key. Leaving out their last fields would give a key a second spelling. */
const partsOfKeys = new WeakSet<Type[]>();

function markAsKey({ parts }: Type): void {
  partsOfKeys.add(parts);
  parts.forEach(markAsKey);
}

export class TypeMaker {
  readonly userTypes: Type[] = [];
  /** If so, a new field would give a key two spellings, and which one Cassandra keeps depends on when it flushes. */
  isUserTypeInKey = false;

  constructor(private readonly dice: Dice) {}

  native(): Type {
    return native(this.dice.pick(this.dice.chance(0.35) ? ['int', 'int', 'text'] : NATIVES));
  }

  /** Fit to be inside another type. */
  inner(depth = 1): Type {
    return depth > 0 && this.dice.chance(0.2) ? frozen(this.composite(depth - 1)) : this.native();
  }

  /** Fit to be a key. */
  ordered(depth = 1): Type {
    const type = this.inner(depth);
    if (contains(type, 'duration') || type.parts.some((part) => contains(part, 'decimal'))) return this.ordered(depth);
    markAsKey(type);
    this.isUserTypeInKey ||= contains(type, 'user');
    return type.kind === 'decimal' ? DECIMAL_KEY : type;
  }

  column(): Type {
    return this.dice.weighted(
      [5, () => this.native()],
      [4, () => this.composite(1)],
      [1, () => frozen(this.composite(1))],
    );
  }

  private composite(depth: number): Type {
    const { dice, userTypes } = this;
    return dice.weighted(
      [3, () => composite('list', [this.inner(depth)])],
      [3, () => composite('set', [this.ordered(depth)])],
      [4, () => composite('map', [this.ordered(depth), this.inner(depth)])],
      [
        1.5,
        () =>
          composite(
            'tuple',
            dice.times(dice.between(1, 3), () => this.inner(depth)),
          ),
      ],
      [userTypes.length > 0 ? 2.5 : 0, () => dice.pick(userTypes)],
      [0.7, () => vector(native(dice.pick(['float', 'float', 'int', 'text'])), dice.between(1, 3))],
    );
  }
}

function vector(element: Type, dimension: number): Type {
  return { kind: 'vector', cql: `vector<${element.cql}, ${dimension}>`, parts: [element], dimension };
}

const enclosed = (values: readonly Value[], brackets: string, encoded: Buffer): Value => ({
  literal: `${brackets[0]}${values.map(({ literal }) => literal).join(', ')}${brackets[1]}`,
  json: `[${values.map(({ json }) => json).join(', ')}]`,
  bytes: encoded,
});

const packed = (values: readonly Value[]) => join(values.map((value) => bytes(value.bytes)));

export const listValue = (values: readonly Value[], brackets = '[]') =>
  enclosed(values, brackets, join(int(values.length), packed(values)));

export const tupleValue = (values: readonly Value[]) => enclosed(values, '()', packed(values));

export const distinct = (values: readonly Value[]) => [
  ...new Map(values.map((value) => [value.bytes?.toString('hex'), value])).values(),
];

/** Which of two equal keys wins in a literal differs from run to run in Cassandra, so they must not be told apart. */
function keysOf(dice: Dice, type: Type, mayRepeat: boolean): Value[] {
  const hasTwins = contains(type, 'tuple', 'user') || !mayRepeat;
  const drawn = dice.times(dice.between(0, hasTwins && type.parts.length > 0 ? 1 : 4), () => valueOf(dice, type));
  return hasTwins ? distinct(drawn) : drawn;
}

function mapValue(dice: Dice, [keyType, valueType]: Type[]): Value {
  const keys = keysOf(dice, keyType, false);
  const entries = keys.map((key) => [key, valueOf(dice, valueType)]);
  const jsonKey = ({ json }: Value) => (json.startsWith('"') ? json : JSON.stringify(json));
  return {
    literal: `{${entries.map(([key, value]) => `${key.literal}: ${value.literal}`).join(', ')}}`,
    json: `{${entries.map(([key, value]) => `${jsonKey(key)}: ${value.json}`).join(', ')}}`,
    bytes: join(int(entries.length), packed(entries.flat())),
  };
}

function fieldValues(dice: Dice, { parts }: Type): Value[] {
  const given = dice.chance(0.85) || partsOfKeys.has(parts) ? parts : parts.slice(0, dice.between(1, parts.length));
  return given.map((part) => (dice.chance(0.12) ? NULL : valueOf(dice, part)));
}

function userValue(dice: Dice, type: Type): Value {
  const values = fieldValues(dice, type);
  const name = (index: number) => type.fields![index];
  return {
    literal: `{${values.map(({ literal }, index) => `${name(index)}: ${literal}`).join(', ')}}`,
    json: `{${values.map(({ json }, index) => `${JSON.stringify(name(index))}: ${json}`).join(', ')}}`,
    bytes: packed(values),
  };
}

function vectorValue(dice: Dice, { parts: [element], dimension }: Type): Value {
  const values = dice.times(dimension!, () => valueOf(dice, element));
  const vint = (size: number) => (size < 128 ? Buffer.of(size) : Buffer.of(0x80 | (size >> 8), size));
  const encoded = values.flatMap(({ bytes }) => (element.kind === 'text' ? [vint(bytes!.length), bytes!] : [bytes!]));
  return enclosed(values, '[]', join(encoded));
}

export function valueOf(dice: Dice, type: Type): Value {
  if (type.kind === 'list') return listValue(dice.times(dice.between(0, 4), () => valueOf(dice, type.parts[0])));
  if (type.kind === 'set') return listValue(keysOf(dice, type.parts[0], true), '{}');
  if (type.kind === 'map') return mapValue(dice, type.parts);
  if (type.kind === 'tuple') return tupleValue(fieldValues(dice, type));
  if (type.kind === 'user') return userValue(dice, type);
  if (type.kind === 'vector') return vectorValue(dice, type);
  return type === DECIMAL_KEY ? decimalKey(dice) : NATIVE_VALUES[type.kind](dice);
}

/** The zero-length value that the types of Thrift's days allow. */
export const emptyValue = ({ kind }: Type): Value => ({
  literal: `blob_as_${kind}(0x)`,
  bytes: Buffer.alloc(0),
  json: '""',
});
