// Which operation an item of SET or DELETE is, for the type of its column.
import { CqlError, ErrorCode, invalid } from '../../../protocol/errors.ts';
import { isCollection, setOf } from '../../../protocol/types/composites.ts';
import type { UserType } from '../../../protocol/types/cql-type.ts';
import { natives } from '../../../protocol/types/natives.ts';
import type { PlanContext } from '../../execution/plan.ts';
import { additionWithin } from '../../functions/native/operators.ts';
import { isKeyColumn } from '../../rows/column-values.ts';
import { columnNamed } from '../../schema/columns.ts';
import type { Column, Table } from '../../schema/table.ts';
import type { TermNode } from '../../syntax/tree/terms.ts';
import type { Assignment, Target } from '../../syntax/tree/writes.ts';
import { takesTuple } from '../../terms/assignability.ts';
import { prepareTerm } from '../../terms/prepare-term.ts';
import { columnReceiver, fieldReceiver, keyReceiver, valueReceiver, type Receiver } from '../../terms/receiver.ts';
import { hintText, termText } from '../../terms/term-text.ts';
import { NULL_TERM, type Term } from '../../terms/term.ts';
import { addToStored } from './add-to-stored.ts';
import { addElements, addToCounter, asColumnValue, deleteColumn, setColumn } from './columns.ts';
import { deleteListElement, deleteSetElement, prependToList, removeFromList, removeKeys } from './elements.ts';
import { setField, setListElement, setMapEntry } from './elements.ts';
import type { Operation } from './operation.ts';

/** The column being changed, and what every kind of assignment needs. */
interface Subject {
  readonly column: Column;
  readonly receiver: Receiver;
  prepare(node: TermNode, receiver?: Receiver): Term;
  /** `kind` is what the column is that the operation does not suit, such as "non counter". */
  refuse(kind: string, noun?: string): Error;
}

export function planAssignment(
  assignment: Assignment,
  table: Table,
  isConditional: boolean,
  context: PlanContext,
): Operation {
  const column = columnNamed(table, assignment.column);
  if (isKeyColumn(column)) throw invalid(`PRIMARY KEY part ${column.name} found in SET part`);
  const receiver = columnReceiver(table, column);
  const subject: Subject = {
    column,
    receiver,
    prepare: (node, into = receiver) => prepareTerm(node, into, context),
    refuse: (kind, noun = 'column') =>
      invalid(`Invalid operation (${assignmentText(assignment, table.keyspace)}) for ${kind} ${noun} ${column.name}`),
  };
  switch (assignment.kind) {
    case 'set':
      return planSet(subject, assignment.value);
    case 'add':
      return planAddition(subject, assignment.value, isConditional);
    case 'subtract':
      return planSubtraction(subject, assignment.value);
    case 'prepend':
      return planPrepend(subject, assignment.value);
    case 'setElement':
      return planSetElement(subject, assignment.key, assignment.value);
    case 'setField':
      return planSetField(subject, assignment.field, assignment.value);
  }
}

export function planDeletion(target: Target, table: Table, context: PlanContext): Operation {
  const column = columnNamed(table, target.column);
  const { name, type } = column;
  if (isKeyColumn(column)) throw invalid(`Invalid identifier ${name} for deletion (should not be a PRIMARY KEY part)`);
  if (target.kind === 'column') return deleteColumn(column);
  if (target.kind === 'field') {
    if (type.kind !== 'user') throw invalid(`Invalid field deletion operation for non-UDT column ${name}`);
    if (!type.multiCell) throw invalid(`Frozen UDT column ${name} does not support field deletions`);
    return setField(column, fieldIndex(column, type, target.field), NULL_TERM);
  }
  if (!isCollection(type)) throw invalid(`Invalid deletion operation for non collection column ${name}`);
  if (!type.multiCell) throw invalid(`Invalid deletion operation for frozen collection column ${name}`);
  const key = prepareTerm(target.key, keyReceiver(columnReceiver(table, column), type), context);
  if (type.kind === 'list') return deleteListElement(column, key);
  return type.kind === 'set'
    ? deleteSetElement(column, type.element, key)
    : setMapEntry(column, type.key, key, NULL_TERM);
}

function planSet({ column, prepare }: Subject, value: TermNode): Operation {
  const term = asColumnValue(column, value, prepare(value));
  if (column.type !== natives.counter) return setColumn(column, term);
  throw invalid(
    `Cannot set the value of counter column ${column.name} (counters can only be incremented/decremented, not set)`,
  );
}

function planAddition(
  { column, receiver, prepare, refuse }: Subject,
  value: TermNode,
  isConditional: boolean,
): Operation {
  const { type } = column;
  if (type === natives.counter) return addToCounter(column, prepare(value), '+');
  if (takesTuple(type)) throw refuse('tuple');
  if (!isCollection(type)) {
    if (!isConditional) throw refuse('non counter');
    const addition = additionWithin(type);
    if (!addition) throw refuse('non-numeric and non-text', 'type');
    return addToStored(column, prepare(value), addition);
  }
  if (!type.multiCell) throw refuse('frozen collection');
  if (type.kind !== 'map') return addElements(column, asColumnValue(column, value, prepare(value)));
  return addElements(
    column,
    orRefuse(() => prepare(value), 'addition has to be a map', value, receiver.keyspace),
  );
}

function planSubtraction({ column, receiver, prepare, refuse }: Subject, value: TermNode): Operation {
  const { type } = column;
  if (type === natives.counter) return addToCounter(column, prepare(value), '-');
  if (!isCollection(type)) throw refuse('non counter');
  if (!type.multiCell) throw refuse('frozen collection');
  if (type.kind === 'list') return removeFromList(column, prepare(value));
  if (type.kind === 'set') return removeKeys(column, type.element, prepare(value));
  const keys = { ...receiver, type: setOf(type.key, false) };
  return removeKeys(
    column,
    type.key,
    orRefuse(() => prepare(value, keys), 'substraction has to be a set', value, receiver.keyspace),
  );
}

function planPrepend({ column, prepare, refuse }: Subject, value: TermNode): Operation {
  const term = prepare(value);
  if (column.type.kind !== 'list') throw refuse('non list');
  if (!column.type.multiCell) throw refuse('frozen list');
  return prependToList(column, asColumnValue(column, value, term));
}

function planSetElement({ column, receiver, prepare, refuse }: Subject, key: TermNode, value: TermNode): Operation {
  const { type } = column;
  if (!isCollection(type)) throw refuse('non collection');
  if (!type.multiCell) throw refuse('frozen collection');
  if (type.kind === 'set') throw refuse('set');
  const keyTerm = prepare(key, keyReceiver(receiver, type));
  const term = prepare(value, valueReceiver(receiver, type));
  return type.kind === 'list' ? setListElement(column, keyTerm, term) : setMapEntry(column, type.key, keyTerm, term);
}

function planSetField({ column, receiver, prepare, refuse }: Subject, field: string, value: TermNode): Operation {
  const { type } = column;
  if (type.kind !== 'user') throw refuse('non-UDT');
  if (!type.multiCell) throw refuse('frozen UDT');
  const index = fieldIndex(column, type, field);
  return setField(column, index, prepare(value, fieldReceiver(receiver, type, index)));
}

function fieldIndex(column: Column, type: UserType, field: string): number {
  const index = type.fieldNames.indexOf(field);
  if (index < 0) throw invalid(`UDT column ${column.name} does not have a field named ${field}`);
  return index;
}

/** Whatever is wrong with the operand of a map's `+` or `-`, Cassandra says the same. */
function orRefuse(prepare: () => Term, rule: string, value: TermNode, keyspace: string): Term {
  try {
    return prepare();
  } catch (error) {
    if (!(error instanceof CqlError) || error.code !== ErrorCode.Invalid) throw error;
    throw invalid(`Value for a map ${rule}, but was: '${preparedText(value, keyspace)}'`);
  }
}

/** Once Cassandra has prepared a hint, a user type in it shows its keyspace. */
function preparedText(node: TermNode, keyspace: string): string {
  return node.kind === 'hint' ? `(${hintText(node.type, keyspace)})${termText(node.operand)}` : termText(node);
}

function assignmentText(assignment: Assignment, keyspace: string): string {
  const { column } = assignment;
  const value = termText(assignment.value);
  switch (assignment.kind) {
    case 'set':
      return `${column} = ${value}`;
    case 'add':
      return `${column} = ${column} + ${value}`;
    case 'subtract':
      return `${column} = ${column} - ${value}`;
    case 'prepend':
      // The minus is Cassandra's.
      return `${column} = ${preparedText(assignment.value, keyspace)} - ${column}`;
    case 'setElement':
      return `${column}[${termText(assignment.key)}] = ${value}`;
    case 'setField':
      return `${column}.${assignment.field} = ${value}`;
  }
}
