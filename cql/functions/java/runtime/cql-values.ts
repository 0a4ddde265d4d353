// CQL values as Java objects, and back.
import { innerTypes, unfreeze } from '../../../../protocol/types/composites.ts';
import type { CqlType, NativeName, TupleType, UserType, Value } from '../../../../protocol/types/cql-type.ts';
import { decimalValue, readDecimal } from '../../../../protocol/types/decimal.ts';
import {
  packFields,
  packList,
  packMap,
  packVector,
  sortElements,
  sortEntries,
} from '../../../../protocol/types/packing.ts';
import { unpackFields, unpackList, unpackMap, unpackVector } from '../../../../protocol/types/packing.ts';
import {
  bigintValue,
  booleanValue,
  dateValue,
  doubleValue,
  floatValue,
  intValue,
} from '../../../../protocol/types/values.ts';
import {
  readBigint,
  readBoolean,
  readDate,
  readInt,
  readVarint,
  smallintValue,
} from '../../../../protocol/types/values.ts';
import { textValue, tinyintValue, varintValue } from '../../../../protocol/types/values.ts';
import { named, type JavaType } from '../java-type.ts';
import { HashTable, elementsOf, setOf, type Collection } from './hash-table.ts';
import type { Machine } from './machine.ts';
import { classNameOf, instance, raise, type Reference } from './values.ts';

/** What a TupleValue or a UDTValue holds. */
export interface Fields {
  readonly type: TupleType | UserType;
  readonly values: Value[];
}

/** What a ByteBuffer holds. */
export interface Bytes {
  /** A wrapped Java array is shared with its owner. */
  readonly content: Int8Array | number[];
  position: number;
  limit: number;
}

/** What a Date holds. */
export interface Moment {
  millis: bigint;
}

type Codec = readonly [className: string, read: (value: Buffer) => unknown, write: (value: never) => Buffer];

export const bytesOf = (content: Bytes['content']): Bytes => ({ content, position: 0, limit: content.length });
export const remainingBytes = ({ content, position, limit }: Bytes): Buffer =>
  Buffer.from(content.slice(position, limit));

const copy = (value: Buffer): Buffer => Buffer.from(value);
const LONG: Codec = ['Long', readBigint, bigintValue];
const STRING: Codec = ['String', String, textValue];

const CODECS: Record<NativeName, Codec> = {
  ascii: STRING,
  bigint: LONG,
  blob: ['ByteBuffer', (value) => bytesOf(new Int8Array(value)), remainingBytes],
  boolean: ['Boolean', readBoolean, booleanValue],
  counter: LONG,
  date: ['LocalDate', readDate, dateValue],
  decimal: ['BigDecimal', readDecimal, decimalValue],
  double: ['Double', (value) => value.readDoubleBE(), doubleValue],
  duration: ['Duration', copy, copy],
  float: ['Float', (value) => value.readFloatBE(), floatValue],
  inet: ['InetAddress', copy, copy],
  int: ['Integer', readInt, intValue],
  smallint: ['Short', (value) => value.readInt16BE(), smallintValue],
  text: STRING,
  time: LONG,
  timestamp: ['Date', (value): Moment => ({ millis: readBigint(value) }), ({ millis }: Moment) => bigintValue(millis)],
  timeuuid: ['UUID', copy, copy],
  tinyint: ['Byte', (value) => value.readInt8(), tinyintValue],
  uuid: ['UUID', copy, copy],
  varint: ['BigInteger', readVarint, varintValue],
};

const COMPOSITE_CLASSES = {
  list: 'List',
  vector: 'List',
  set: 'Set',
  map: 'Map',
  tuple: 'TupleValue',
  user: 'UDTValue',
};

export function javaTypeOf(type: CqlType): JavaType {
  if (type.kind === 'native') return named(CODECS[type.name][0]);
  const typeArguments = type.kind === 'tuple' || type.kind === 'user' ? [] : innerTypes(type).map(javaTypeOf);
  return named(COMPOSITE_CLASSES[type.kind], ...typeArguments);
}

export function toJava(type: CqlType, value: Value, machine: Machine): Reference {
  if (value === null) return null;
  machine.allocate(value.length);
  machine.allocateElements(1);
  const all = (element: CqlType, values: Buffer[]): Reference[] => values.map((item) => toJava(element, item, machine));
  switch (type.kind) {
    case 'native': {
      const [className, read] = CODECS[type.name];
      if (className === 'String') return value.toString();
      return value.length === 0 && type.name !== 'blob' ? null : instance(className, read(value));
    }
    case 'list':
      return instance('ArrayList', all(type.element, unpackList(value)));
    case 'vector':
      return instance('ArrayList', Object.freeze(all(type.element, unpackVector(type, value))));
    case 'set':
      return instance('LinkedHashSet', setOf('insertion', all(type.element, unpackList(value)), machine));
    case 'map': {
      const slots = unpackMap(value).map(([key, item]) => ({
        key: toJava(type.key, key, machine),
        value: toJava(type.value, item, machine),
      }));
      return instance('LinkedHashMap', new HashTable('insertion', slots, machine));
    }
    default: {
      const present = unpackFields(copy(value));
      return instance<Fields>(COMPOSITE_CLASSES[type.kind], {
        type,
        values: type.fields.map((_, at) => present[at] ?? null),
      });
    }
  }
}

export function fromJava(type: CqlType, reference: Reference, machine: Machine): Value {
  if (reference === null) return null;
  const held = machine.cast(reference, javaTypeOf(type).name);
  const value = encode(type, typeof held === 'string' ? held : held?.value, machine);
  machine.allocate(value.length);
  return value;
}

function encode(type: CqlType, held: unknown, machine: Machine): Buffer {
  const element = (elementType: CqlType, item: Reference): Buffer => {
    const expected = javaTypeOf(elementType).name;
    if (item !== null && !machine.isSubclass(classNameOf(item), expected)) {
      const classes = `expecting ${machine.qualified(expected)} but got class ${machine.qualified(classNameOf(item))}`;
      raise('InvalidTypeException', `Invalid type for ${unfreeze(type).cql} element, ${classes}`);
    }
    return fromJava(elementType, item, machine) ?? raise('NullPointerException', 'Collection elements cannot be null');
  };
  if (type.kind === 'native') {
    if (type.name === 'ascii' && /\P{ASCII}/u.test(held as string))
      raise('InvalidTypeException', `${held as string} is not a valid ASCII String`);
    return CODECS[type.name][2](held as never);
  }
  if (type.kind === 'tuple' || type.kind === 'user') return packFields((held as Fields).values);
  if (type.kind === 'map') {
    const slots = (held as HashTable).list(machine);
    return packMap(
      sortEntries(
        type.key,
        slots.map(({ key, value }) => [element(type.key, key), element(type.value, value)]),
      ),
    );
  }
  const elements = elementsOf(held as Collection, machine).map((item) => element(type.element, item));
  if (type.kind !== 'vector') return packList(type.kind === 'set' ? sortElements(type.element, elements) : elements);
  return elements.length < type.dimension
    ? raise('NoSuchElementException')
    : packVector(type, elements.slice(0, type.dimension));
}
