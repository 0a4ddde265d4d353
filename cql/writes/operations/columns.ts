// Operations on a column as a whole. With an unset value, they do nothing.
import { EMPTY } from '../../../protocol/bytes/buffers.ts';
import { invalid } from '../../../protocol/errors.ts';
import { UNSET, type CqlType, type ListType } from '../../../protocol/types/cql-type.ts';
import { natives } from '../../../protocol/types/natives.ts';
import { unpackFields, unpackList, unpackMap } from '../../../protocol/types/packing.ts';
import { bigintValue, readBigint } from '../../../protocol/types/values.ts';
import type { Element } from '../../../storage/model/row.ts';
import { MAX_TIMESTAMP, timestampBefore } from '../../../storage/model/timestamp.ts';
import { isPresent } from '../../functions/native/native.ts';
import { fieldPath, keyPath } from '../../rows/element-paths.ts';
import type { Column } from '../../schema/table.ts';
import type { TermNode } from '../../syntax/tree/terms.ts';
import type { Term } from '../../terms/term.ts';
import { deletionOf, elementOf, putElements, type Edit, type Operation } from './operation.ts';

const MIN_BIGINT = -(2n ** 63n);
const DELTA_PATH = { path: EMPTY, exactPath: undefined };

/** The commonest operation of all. A class keeps the call to it monomorphic. */
class SetCell implements Operation {
  readonly readsRow = false;

  constructor(
    readonly column: Column,
    private readonly term: Term,
  ) {}

  apply({ execution, out }: Edit): void {
    const value = this.term.bind(execution);
    if (value === null) out.tombstone(this.column.id, execution.nowSeconds);
    else if (value !== UNSET) out.value(this.column.id, value);
  }
}

/** Some terms suit a column, but Cassandra fails when it comes to write them: a tuple for a user type, for one. */
export function asColumnValue(column: Column, node: TermNode, term: Term): Term {
  const { type } = column;
  if (node.kind === 'hint') return asColumnValue(column, node.operand, term);
  const isWhole = node.kind === 'marker' || node.kind === 'call';
  if (type.kind === 'list' && type.multiCell && isWhole) return withoutEmptyElements(type, term);
  if (type.kind !== 'user' || node.kind !== 'tuple') return term;
  return {
    constant: undefined,
    bind() {
      throw invalid(`Column ${column.name} has a user type, so its value is written {field: value}, not as a tuple`);
    },
  };
}

/** In a list that comes as bytes, Cassandra reads an empty number, date or the like as null. */
function withoutEmptyElements({ element }: ListType, term: Term): Term {
  return {
    constant: undefined,
    bind(execution) {
      const list = term.bind(execution);
      if (list === null || list === UNSET || unpackList(list).every((value) => isPresent(element, value))) return list;
      throw invalid(`An empty ${element.cql} value cannot be an element of a list`);
    },
  };
}

export function setColumn(column: Column, term: Term): Operation {
  if (!column.type.multiCell) return new SetCell(column, term);
  return blindOperation(column, (edit) => {
    const value = term.bind(edit.execution);
    if (value === UNSET) return;
    // One microsecond earlier, so that it hides the old elements and not the new.
    const deletion = deletionOf(edit, timestampBefore(edit.stamp.timestamp));
    edit.out.collection(column.id, { deletion, elements: value ? elementsOf(edit, column.type, value) : [] });
  });
}

export function deleteColumn(column: Column): Operation {
  return blindOperation(column, (edit) => {
    const isCounter = column.type === natives.counter;
    if (!isCounter && !column.type.multiCell) return edit.out.tombstone(column.id, edit.execution.nowSeconds);
    // As in Cassandra, a deleted counter stays deleted until its tombstone is purged.
    edit.out.collection(column.id, { deletion: deletionOf(edit, isCounter ? MAX_TIMESTAMP : undefined), elements: [] });
  });
}

/** Appends to a list, or adds to a set or a map. */
export function addElements(column: Column, term: Term): Operation {
  return blindOperation(column, (edit) => {
    const value = term.bind(edit.execution);
    // Cassandra fails on this one.
    if (value === UNSET && column.type.kind === 'list')
      throw invalid(`Invalid unset value to append to list ${column.name}`);
    if (value !== null && value !== UNSET) putElements(edit, column, elementsOf(edit, column.type, value));
  });
}

export function addToCounter(column: Column, term: Term, sign: '+' | '-'): Operation {
  return blindOperation(column, (edit) => {
    const value = term.bind(edit.execution);
    if (value === UNSET) return;
    if (value === null || value.length === 0) {
      throw invalid('Invalid null value for counter increment');
    }
    putElements(edit, column, [elementOf(edit, DELTA_PATH, sign === '+' ? value : negated(value))]);
  });
}

/** An operation that does not need to see the stored row. */
export function blindOperation(column: Column, apply: (edit: Edit) => void): Operation {
  return { column, readsRow: false, apply };
}

function negated(value: Buffer): Buffer {
  const delta = readBigint(value);
  if (delta !== MIN_BIGINT) return bigintValue(-delta);
  throw invalid(`The negation of ${delta} overflows supported counter precision (signed 8 bytes integer)`);
}

function elementsOf(edit: Edit, type: CqlType, value: Buffer): Element[] {
  switch (type.kind) {
    case 'list':
      return unpackList(value).map((element) => elementOf(edit, edit.listPaths.append(), element));
    case 'set':
      return unpackList(value).map((element) => elementOf(edit, keyPath(type.element, element), EMPTY));
    case 'map':
      return unpackMap(value).map(([key, item]) => elementOf(edit, keyPath(type.key, key), item));
    default:
      return unpackFields(value).flatMap((field, index) => (field ? [elementOf(edit, fieldPath(index), field)] : []));
  }
}
