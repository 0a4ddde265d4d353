// Relations on one column, and on the token: which operators each type allows, and what their terms must be.
import { invalid } from '../../protocol/errors.ts';
import type { CqlType } from '../../protocol/types/cql-type.ts';
import type { PlanContext } from '../execution/plan.ts';
import { elementTypeOf } from '../indexes/elements.ts';
import { columnNamed, namesOf } from '../schema/columns.ts';
import { holderOfDuration } from '../schema/durations.ts';
import type { Column, Table } from '../schema/table.ts';
import type { ColumnRelation, ElementRelation, InRelation, TokenRelation } from '../syntax/tree/relations.ts';
import type { TermNode } from '../syntax/tree/terms.ts';
import { isParenthesis } from '../terms/assignability.ts';
import { prepareListMarker } from '../terms/markers.ts';
import { prepareTerm } from '../terms/prepare-term.ts';
import { columnReceiver, derivedReceiver } from '../terms/receiver.ts';
import type { Term } from '../terms/term.ts';
import { comparisonOf, membershipOf, type Restriction, type Subject, type TokenRestriction } from './restriction.ts';

export function resolveColumnRelation(relation: ColumnRelation, table: Table, context: PlanContext): Restriction {
  const { operator } = relation;
  const column = columnNamed(table, relation.column);
  const subject: Subject = { columns: [column], isTuple: false };
  if (operator === 'CONTAINS' || operator === 'CONTAINS KEY') {
    const value = prepareElement(relation.value, operator === 'CONTAINS' ? 'value' : 'key', column, table, context);
    return { kind: 'contains', ...subject, tests: [{ operator, value }] };
  }
  if (operator !== '=' && operator !== 'LIKE') checkOrdered(column.type);
  checkComparedWhole(column, operator);
  const value = prepareTerm(relation.value, columnReceiver(table, column), context);
  if (operator === 'LIKE') return { kind: 'like', ...subject, pattern: value };
  const isTupleLiteral = relation.value.kind === 'tuple' && !isParenthesis(relation.value, column.type);
  return comparisonOf(subject, operator, value, isTupleLiteral);
}

export function resolveInRelation(
  { column: name, values }: InRelation,
  table: Table,
  context: PlanContext,
): Restriction {
  const column = columnNamed(table, name);
  const subject: Subject = { columns: [column], isTuple: false };
  const receiver = columnReceiver(table, column);
  checkComparedWhole(column, 'IN');
  if ('kind' in values) return { kind: 'in', ...subject, bindValues: prepareListMarker(values, receiver, context) };
  return membershipOf(
    subject,
    values.map((value) => prepareTerm(value, receiver, context)),
  );
}

export function resolveElementRelation(relation: ElementRelation, table: Table, context: PlanContext): Restriction {
  const column = columnNamed(table, relation.column);
  const { name, type } = column;
  if (relation.operator !== '=') checkOrdered(type);
  if (type.kind === 'list' && !column.descending) {
    throw invalid(`Indexes on list entries (${name}[index] = value) are not currently supported.`);
  }
  if (type.kind !== 'map' || column.descending) throw invalid(`Column ${name} cannot be used as a map`);
  if (!type.multiCell) throw invalid(`Map-entry equality predicates on frozen map column ${name} are not supported`);
  if (relation.operator !== '=') throw invalid('Only EQ relations are supported on map entries');
  const key = prepareElement(relation.key, 'key', column, table, context);
  const value = prepareElement(relation.value, 'value', column, table, context);
  return { kind: 'contains', columns: [column], isTuple: false, tests: [{ operator: 'ENTRY', key, value }] };
}

export function resolveTokenRelation(relation: TokenRelation, table: Table, context: PlanContext): TokenRestriction {
  const columns = relation.columns.map((name) => columnNamed(table, name));
  const { partitionKey } = table;
  if (!partitionKey.every((column) => columns.includes(column))) {
    throw invalid('The token() function must be applied to all partition key components or none of them');
  }
  if (new Set(columns).size < columns.length) {
    throw invalid('The token() function contains duplicate partition key components');
  }
  if (columns.length > partitionKey.length) {
    throw invalid('The token() function must contains only partition key components');
  }
  if (columns.some((column, position) => column !== partitionKey[position])) {
    throw invalid(`The token function arguments must be in the partition key order: ${namesOf(partitionKey)}`);
  }
  if (table.kind === 'virtual') throw invalid(`The virtual table ${table.keyspace}.${table.name} has no tokens`);
  const { tokenType } = context.schema.partitioner;
  const receiver = derivedReceiver(columnReceiver(table, columns[0]), 'partition key token', tokenType);
  return comparisonOf({ columns, isTuple: false }, relation.operator, prepareTerm(relation.value, receiver, context));
}

function prepareElement(
  node: TermNode,
  part: 'key' | 'value',
  column: Column,
  table: Table,
  context: PlanContext,
): Term {
  // To Cassandra, a DESC column has a type of its own, which is no collection.
  const type = column.descending ? undefined : elementTypeOf(column.type, part);
  if (!type) {
    const misuse = part === 'key' ? 'CONTAINS KEY on non-map' : 'CONTAINS on non-collection';
    throw invalid(`Cannot use ${misuse} column ${column.name}`);
  }
  return prepareTerm(node, derivedReceiver(columnReceiver(table, column), `${part}(${column.name})`, type), context);
}

function checkOrdered(type: CqlType): void {
  const holder = holderOfDuration(type);
  if (holder) throw invalid(`Slice restrictions are not supported on ${holder}`);
}

function checkComparedWhole({ name, type }: Column, operator: string): void {
  if (!type.multiCell) return;
  throw invalid(
    type.kind === 'user'
      ? `Non-frozen UDT column '${name}' (${type.cql}) cannot be restricted by any relation`
      : `Collection column '${name}' (${type.cql}) cannot be restricted by a '${operator}' relation`,
  );
}
