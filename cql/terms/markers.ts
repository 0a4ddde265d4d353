// Bind markers: where a client's bytes are first checked.
import { Reader, TruncatedInputError } from '../../protocol/bytes/reader.ts';
import { invalid } from '../../protocol/errors.ts';
import { isCollection, listOf } from '../../protocol/types/composites.ts';
import { UNSET, type BoundValue, type CqlType, type ListType, type Value } from '../../protocol/types/cql-type.ts';
import {
  packFields,
  packList,
  packMap,
  sortCollection,
  unpackFields,
  unpackList,
  unpackMap,
} from '../../protocol/types/packing.ts';
import type { Execution, PlanContext } from '../execution/plan.ts';
import { isPresent } from '../functions/native/native.ts';
import type { Marker } from '../syntax/tree/terms.ts';
import { asInvalid } from './constants.ts';
import { derivedReceiver, type Receiver } from './receiver.ts';
import type { Term } from './term.ts';

const negativeCount = (kind: string): Error => invalid(`The data cannot be deserialized as a ${kind}`);

class MarkerTerm implements Term {
  readonly constant = undefined;

  constructor(
    private readonly index: number,
    private readonly type: CqlType,
    /** False for a DESC column, which Cassandra does not take for a collection. */
    private readonly isCounted: boolean,
  ) {}

  bind(execution: Execution): BoundValue {
    const value = execution.values[this.index];
    if (value === null || value === UNSET) return value;
    if (this.isCounted && value.length >= 4 && value.readInt32BE(0) < 0) throw negativeCount(this.type.kind);
    if (this.isCounted && this.type.kind === 'list') return checkedList(this.type, value);
    // Cassandra packs a user type anew, so any negative size becomes -1, which changes a key's token.
    return this.type.kind === 'user' ? packFields(unpackFields(checked(this.type, value))) : checked(this.type, value);
  }
}

export function prepareMarker(node: Marker, receiver: Receiver, { variables }: PlanContext): Term {
  variables.add(node.index, node.name, receiver);
  return new MarkerTerm(node.index, receiver.type, isCollection(receiver.type) && !receiver.isDescending);
}

/** The marker of `IN ?`. It is no term, because its list may hold nulls. `receiver` is that of one value. */
export function prepareListMarker(
  node: Marker,
  receiver: Receiver,
  { variables }: PlanContext,
): (execution: Execution) => Value[] | null | typeof UNSET {
  variables.add(node.index, node.name, derivedReceiver(receiver, `in(${receiver.name})`, listOf(receiver.type, false)));
  return ({ values }) => {
    const list = values[node.index];
    return list === null || list === UNSET
      ? list
      : readList(receiver.type, list).map((value) => (isPresent(receiver.type, value) ? value : null));
  };
}

/** Cassandra finds its other faults before a null. It even lets a null into a frozen one, and then fails to compare it. */
function checkedList(type: ListType, list: Buffer): Buffer {
  try {
    return checked(type, list);
  } catch (error) {
    readList(type.element, list);
    throw error;
  }
}

function readList(element: CqlType, list: Buffer): Value[] {
  const reader = new Reader(list);
  try {
    const count = reader.int();
    if (count < 0) throw negativeCount('list');
    const values = reader.times(count, () => {
      const value = reader.bytes();
      return value && checked(element, value);
    });
    if (reader.remaining > 0) throw invalid('Unexpected extraneous bytes after list value');
    return values;
  } catch (error) {
    throw error instanceof TruncatedInputError ? invalid('Not enough bytes to read a list') : error;
  }
}

function checked(type: CqlType, value: Buffer): Buffer {
  try {
    type.validate(value);
  } catch (error) {
    throw asInvalid(error);
  }
  return type.kind === 'native' ? value : sorted(type, value);
}

/** Sets and maps are sorted at any depth of collections. Cassandra does not look inside tuples, user types or vectors. */
function sorted(type: CqlType, value: Buffer): Buffer {
  if (!isCollection(type)) return value;
  if (type.kind !== 'map') {
    if (!isCollection(type.element)) return sortCollection(type, value);
    return sortCollection(type, packList(unpackList(value).map((element) => sorted(type.element, element))));
  }
  if (!isCollection(type.key) && !isCollection(type.value)) return sortCollection(type, value);
  return sortCollection(
    type,
    packMap(unpackMap(value).map(([key, item]) => [sorted(type.key, key), sorted(type.value, item)])),
  );
}
