// What the operators of IF mean. Unlike those of WHERE, they can ask for null.
import { EMPTY } from '../../../protocol/bytes/buffers.ts';
import { invalid } from '../../../protocol/errors.ts';
import { isCollection } from '../../../protocol/types/composites.ts';
import {
  UNSET,
  type BoundValue,
  type CollectionType,
  type CqlType,
  type MapType,
  type Value,
} from '../../../protocol/types/cql-type.ts';
import { searchSorted, sortElements } from '../../../protocol/types/packing.ts';
import { elementsOf } from '../../indexes/elements.ts';
import type { Comparison, Containment } from '../../syntax/tree/relations.ts';
import { cannotBeEmpty } from '../../where/value-tests.ts';

const ORDERS: Readonly<Record<Comparison, (order: number) => boolean>> = {
  '=': (order) => order === 0,
  '!=': (order) => order !== 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

interface Parts {
  /** Of a map, which are in order. */
  readonly keys: readonly Buffer[];
  readonly values: readonly Buffer[];
  sortedValues?: readonly Buffer[];
}

/** Many conditions may look into one collection. */
const unpacked = new WeakMap<Buffer, Parts>();

export const isSlice = (operator: string): boolean => operator.startsWith('<') || operator.startsWith('>');

export const unsetInCondition = (): Error => invalid("Invalid 'unset' value in condition");

export function compares(type: CqlType, stored: Value, operator: Comparison, given: BoundValue): boolean {
  if (given === UNSET) throw unsetInCondition();
  // An unfrozen collection with no elements is stored as nothing, so to ask for an empty one is to ask for null.
  const isEmpty = given !== null && type.multiCell && isCollection(type) && given.readInt32BE(0) === 0;
  if (given === null || isEmpty) {
    if (isSlice(operator)) throw nullOperand(operator, isEmpty ? `an empty ${type.kind}` : 'null');
    return (stored === null) === (operator === '=');
  }
  return stored === null ? operator === '!=' : ORDERS[operator](type.compare(stored, given));
}

export function contains(type: CollectionType, stored: Value, operator: Containment, given: BoundValue): boolean {
  if (given === null) throw nullOperand(operator, 'null');
  if (given === UNSET && !type.multiCell) throw unsetInCondition();
  if (stored === null) return false;
  if (operator === 'CONTAINS KEY') return elementAt(type, stored, given) !== null;
  const valueType = type.kind === 'map' ? type.value : type.element;
  const parts = partsOf(type, stored);
  parts.sortedValues ??= sortElements(valueType, parts.values);
  return searchSorted(valueType, parts.sortedValues, sought(valueType, given)) >= 0;
}

/** The types whose order is defined for any bytes. */
const ORDER_ANY_BYTES = [
  'text',
  'ascii',
  'blob',
  'inet',
  'date',
  'time',
  'timestamp',
  'smallint',
  'int',
  'bigint',
  'varint',
];

/**
 * In `IF m[k] > v`, Cassandra compares the two values as if they were of the type of the map's keys. That is followed
 * where it gives an order at all.
 */
export const orderOfMapValues = ({ key, value }: MapType): CqlType => (ORDER_ANY_BYTES.includes(key.cql) ? key : value);

/** The element of a list at an index, or the value of a map at a key. */
export function elementAt(type: CollectionType, stored: Value, key: BoundValue): Value {
  if (type.kind === 'map') {
    if (key === null) throw invalid('Invalid null value for map element access');
    if (stored === null) return null;
    const { keys, values } = partsOf(type, stored);
    const found = searchSorted(type.key, keys, sought(type.key, key));
    return found < 0 ? null : values[found];
  }
  if (key !== null && stored === null && !type.multiCell) return null;
  if (key === UNSET) throw unsetInCondition();
  if (key === null || key.length === 0) throw invalid('Invalid null value for list element access');
  const index = key.readInt32BE(0);
  if (index < 0) throw invalid(`Invalid negative list index ${index}`);
  return (stored && partsOf(type, stored).values.at(index)) ?? null;
}

/** Cassandra looks for an unset key or element as an empty value. */
function sought(type: CqlType, given: NonNullable<BoundValue>): Buffer {
  if (given !== UNSET) return given;
  if (cannotBeEmpty(type)) throw unsetInCondition();
  return EMPTY;
}

function partsOf(type: CollectionType, collection: Buffer): Parts {
  const parts = unpacked.get(collection) ?? {
    keys: type.kind === 'map' ? elementsOf(type, 'key', collection) : [],
    values: elementsOf(type, 'value', collection),
  };
  unpacked.set(collection, parts);
  return parts;
}

function nullOperand(operator: string, what: string): Error {
  return invalid(`Invalid comparison with ${what} for operator "${operator}"`);
}
