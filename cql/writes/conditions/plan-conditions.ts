// The IF clause, with its names resolved and its types checked.
import { EMPTY } from '../../../protocol/bytes/buffers.ts';
import { invalid } from '../../../protocol/errors.ts';
import { containsType, isCollection } from '../../../protocol/types/composites.ts';
import { UNSET, type BoundValue, type CqlType, type Value } from '../../../protocol/types/cql-type.ts';
import { natives } from '../../../protocol/types/natives.ts';
import { unpackFields } from '../../../protocol/types/packing.ts';
import type { Execution, PlanContext } from '../../execution/plan.ts';
import { isKeyColumn } from '../../rows/column-values.ts';
import { columnNamed } from '../../schema/columns.ts';
import type { Column, Table } from '../../schema/table.ts';
import type { Comparison, Containment } from '../../syntax/tree/relations.ts';
import type { Marker, TermNode } from '../../syntax/tree/terms.ts';
import type { Condition, Target, Write as WriteNode } from '../../syntax/tree/writes.ts';
import { prepareListMarker } from '../../terms/markers.ts';
import { prepareTerm } from '../../terms/prepare-term.ts';
import { columnReceiver, fieldReceiver, keyReceiver, valueReceiver, type Receiver } from '../../terms/receiver.ts';
import type { Term } from '../../terms/term.ts';
import { compares, contains, elementAt, isSlice, orderOfMapValues, unsetInCondition } from './comparisons.ts';

/** Tests a stored value, which is null if the row or the cell is absent. */
export type Test = (stored: Value) => boolean;
type Binder<T> = (execution: Execution) => T;

export interface BoundCondition {
  readonly column: Column;
  /** The index or key in brackets, if there is one. */
  readonly element: Value;
  /** Of the column's whole value. */
  readonly test: Test;
}

export interface ColumnCondition {
  readonly column: Column;
  readonly bind: Binder<BoundCondition>;
}

export interface Conditions {
  readonly kind: 'exists' | 'notExists' | 'columns';
  readonly regular: readonly ColumnCondition[];
  readonly statics: readonly ColumnCondition[];
}

/** The column, or the part of it, that a condition is about. */
interface Part {
  readonly receiver: Receiver;
  prepareElement?(): Term;
  /** The type that compares its values, where that is not the receiver's. */
  readonly orderedAs?: CqlType;
  pick(stored: Value, element: BoundValue): Value;
}

const EXISTS: Conditions = { kind: 'exists', regular: [], statics: [] };
const NOT_EXISTS: Conditions = { kind: 'notExists', regular: [], statics: [] };

export function planConditions(node: WriteNode, table: Table, context: PlanContext): Conditions | undefined {
  if (node.kind === 'insert' || node.kind === 'insertJson') return node.ifNotExists ? NOT_EXISTS : undefined;
  if (node.ifExists) return EXISTS;
  if (node.conditions.length === 0) return undefined;
  if (node.using.timestamp) throw invalid('Cannot provide custom timestamp for conditional updates');
  const all = node.conditions.map((condition) => planCondition(condition, table, context));
  const ofKind = (kind: Column['kind']): ColumnCondition[] => all.filter(({ column }) => column.kind === kind);
  return { kind: 'columns', regular: ofKind('regular'), statics: ofKind('static') };
}

function planCondition(condition: Condition, table: Table, context: PlanContext): ColumnCondition {
  const column = columnNamed(table, condition.target.column);
  if (column.type === natives.counter) throw invalid('Conditions on counters are not supported');
  const part = planPart(condition.target, columnReceiver(table, column), context);
  if (isSlice(condition.operator)) checkOrdered(part.receiver.type, condition.operator);
  const key = part.prepareElement?.();
  const bindTest = planTest(condition, part, context);
  if (isKeyColumn(column)) throw invalid(`PRIMARY KEY column '${column.name}' cannot have IF conditions`);
  return {
    column,
    bind(execution) {
      const element = key?.bind(execution) ?? null;
      const test = bindTest(execution);
      return {
        column,
        element: element === UNSET ? EMPTY : element,
        test: (stored) => test(part.pick(stored, element)),
      };
    },
  };
}

function planPart(target: Target, receiver: Receiver, context: PlanContext): Part {
  const { name, type } = receiver;
  if (target.kind === 'column') return { receiver, pick: (stored) => stored };
  if (target.kind === 'field') {
    if (type.kind !== 'user') throw invalid(`Invalid field access syntax for non-UDT column ${name}`);
    const index = type.fieldNames.indexOf(target.field);
    if (index < 0) throw invalid(`Unknown field ${target.field} for column ${name}`);
    const pick = (stored: Value): Value => {
      const field = stored && unpackFields(stored).at(index);
      if (field !== undefined) return field;
      // Cassandra fails on it too.
      throw invalid(`The value of ${name} was written without field ${target.field}, so no condition can test that`);
    };
    return { receiver: fieldReceiver(receiver, type, index), pick };
  }
  if (!isCollection(type) || receiver.isDescending)
    throw invalid(`Invalid element access syntax for non-collection column ${name}`);
  if (type.kind === 'set') throw invalid(`Invalid element access syntax for set column ${name}`);
  return {
    receiver: valueReceiver(receiver, type),
    prepareElement: () => prepareTerm(target.key, keyReceiver(receiver, type), context),
    orderedAs: type.kind === 'map' ? orderOfMapValues(type) : undefined,
    pick: (stored, element) => elementAt(type, stored, element),
  };
}

function planTest(condition: Condition, part: Part, context: PlanContext): Binder<Test> {
  if (condition.operator === 'IN') return planIn(condition.values, part, context);
  const { operator, value } = condition;
  return operator === 'CONTAINS' || operator === 'CONTAINS KEY'
    ? planContainment(operator, value, part.receiver, context)
    : planComparison(operator, value, part, context);
}

function planComparison(operator: Comparison, value: TermNode, part: Part, context: PlanContext): Binder<Test> {
  const { receiver, orderedAs = receiver.type } = part;
  const term = prepareTerm(value, receiver, context);
  return (execution) => {
    const given = term.bind(execution);
    return (stored) => compares(orderedAs, stored, operator, given);
  };
}

function planContainment(
  operator: Containment,
  value: TermNode,
  receiver: Receiver,
  context: PlanContext,
): Binder<Test> {
  const { name, type } = receiver;
  const byKey = operator === 'CONTAINS KEY';
  // To Cassandra, a DESC column has a type of its own, which is no collection.
  if (byKey && (type.kind !== 'map' || receiver.isDescending))
    throw invalid(`Cannot use CONTAINS KEY on non-map column ${name}`);
  if (!isCollection(type) || receiver.isDescending)
    throw invalid(`Cannot use CONTAINS on non-collection column ${name}`);
  const term = prepareTerm(value, (byKey ? keyReceiver : valueReceiver)(receiver, type), context);
  return (execution) => {
    const given = term.bind(execution);
    return (stored) => contains(type, stored, operator, given);
  };
}

function planIn(values: readonly TermNode[] | Marker, part: Part, context: PlanContext): Binder<Test> {
  const { receiver, orderedAs = receiver.type } = part;
  const bindValues = planInValues(values, receiver, context);
  return (execution) => {
    const choices = bindValues(execution);
    return (stored) => choices.some((given) => given !== UNSET && compares(orderedAs, stored, '=', given));
  };
}

function planInValues(
  values: readonly TermNode[] | Marker,
  receiver: Receiver,
  context: PlanContext,
): Binder<BoundValue[]> {
  if (!('kind' in values)) {
    const terms = values.map((value) => prepareTerm(value, receiver, context));
    return (execution) => terms.map((term) => term.bind(execution));
  }
  const bindList = prepareListMarker(values, receiver, context);
  return (execution) => {
    const list = bindList(execution);
    if (list === null) throw invalid('Invalid null list in IN condition');
    if (list === UNSET) throw unsetInCondition();
    return list;
  };
}

function checkOrdered(type: CqlType, operator: string): void {
  if (type === natives.duration) throw invalid(`Slice conditions ( ${operator} ) are not supported on durations`);
  if (type.kind === 'vector' || !containsType(type, (inner) => inner === natives.duration)) return;
  const kind = isCollection(type) ? 'collections' : type.kind === 'tuple' ? 'tuples' : 'UDTs';
  throw invalid(`Slice conditions are not supported on ${kind} containing durations`);
}
