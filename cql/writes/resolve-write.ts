// From a statement's syntax to a `Write`. The order of the checks is Cassandra's.
import { invalid } from '../../protocol/errors.ts';
import type { PlanContext } from '../execution/plan.ts';
import { TableKeys } from '../keys/table-keys.ts';
import { isKeyColumn } from '../rows/column-values.ts';
import { columnNamed } from '../schema/columns.ts';
import { isGeneratedKeyspace } from '../schema/system-keyspaces.ts';
import type { Column, Table } from '../schema/table.ts';
import type { TermNode } from '../syntax/tree/terms.ts';
import type { Delete, Insert, InsertJson, Update, Write as WriteNode } from '../syntax/tree/writes.ts';
import { prepareTerm } from '../terms/prepare-term.ts';
import { columnReceiver } from '../terms/receiver.ts';
import type { Term } from '../terms/term.ts';
import { planWhere } from '../where/plan-where.ts';
import { planConditions, type Conditions } from './conditions/plan-conditions.ts';
import { InsertKey } from './insert-key.ts';
import { jsonTerms } from './json-row.ts';
import { asColumnValue, setColumn } from './operations/columns.ts';
import { inPasses, type Operation } from './operations/operation.ts';
import { planAssignment, planDeletion } from './operations/plan-operations.ts';
import { WriteTime } from './write-time.ts';
import type { Write } from './write.ts';

/** The part of a write that depends on its verb. */
interface Body extends Pick<Write, 'verb' | 'addressing' | 'onlyStatics'> {
  readonly operations: readonly Operation[];
}

export function resolveWrite(node: WriteNode, context: PlanContext): Write {
  const table = context.schema.table(node.table, context.keyspace);
  const time = new WriteTime(node.using, table, context);
  const conditions = planConditions(node, table, context);
  const { verb, addressing, onlyStatics, operations } =
    node.kind === 'update' || node.kind === 'delete'
      ? resolveChange(node, table, conditions, context)
      : resolveInsert(node, table, context);
  const write: Write = {
    verb,
    table,
    addressing,
    onlyStatics,
    regular: inPasses(operations, 'regular'),
    statics: inPasses(operations, 'static'),
    deletesRows: verb === 'DELETE' && operations.length === 0,
    readsRows: operations.some((operation) => operation.readsRow),
    time,
    conditions,
  };
  if (conditions && table.isCounter) throw invalid('Conditional updates are not supported on counter tables');
  if (conditions && time.timestamp) throw invalid('Cannot provide custom timestamp for conditional updates');
  if (verb === 'DELETE' && conditions && !addressing.namesRows) checkConditionalRange(write, conditions);
  return write;
}

function resolveInsert(node: Insert | InsertJson, table: Table, context: PlanContext): Body {
  if (table.isCounter) throw invalid('INSERT statements are not allowed on counter tables, use UPDATE instead');
  const terms = node.kind === 'insert' ? valueTerms(node, table, context) : jsonTerms(node, table, context);
  const operations: Operation[] = [];
  for (const [column, term] of terms) if (!isKeyColumn(column)) operations.push(setColumn(column, term));
  const onlyStatics = touchesOnlyStatics(operations) && !table.clustering.some((column) => terms.has(column));
  const addressing = new InsertKey(new TableKeys(table, context.schema.partitioner), terms, onlyStatics);
  return { verb: 'INSERT', addressing, onlyStatics, operations };
}

function valueTerms({ columns, values }: Insert, table: Table, context: PlanContext): Map<Column, Term> {
  if (columns.length !== values.length) throw invalid('Unmatched column names/values');
  if (new Set(columns).size < columns.length) throw invalid('The column names contains duplicates');
  const terms = new Map<Column, Term>();
  const keyValues: [Column, TermNode][] = [];
  const prepare = (column: Column, value: TermNode): void => {
    const term = prepareTerm(value, columnReceiver(table, column), context);
    terms.set(column, isKeyColumn(column) ? term : asColumnValue(column, value, term));
  };
  columns.forEach((name, at) => {
    const column = columnNamed(table, name);
    if (isKeyColumn(column)) keyValues.push([column, values[at]]);
    else prepare(column, values[at]);
  });
  for (const [column, value] of keyValues) prepare(column, value);
  return terms;
}

function resolveChange(
  node: Update | Delete,
  table: Table,
  conditions: Conditions | undefined,
  context: PlanContext,
): Body {
  const verb = node.kind === 'update' ? 'UPDATE' : 'DELETE';
  const operations =
    node.kind === 'update'
      ? node.assignments.map((assignment) => planAssignment(assignment, table, conditions !== undefined, context))
      : node.targets.map((target) => planDeletion(target, table, context));
  const onlyStatics = touchesOnlyStatics(operations) && !conditions?.regular.length;
  const addressing = planWhere(node.where, table, { statement: verb, onlyStatics, allowFiltering: false }, context);
  return { verb, addressing, onlyStatics, operations };
}

function touchesOnlyStatics(operations: readonly Operation[]): boolean {
  return operations.length > 0 && operations.every(({ column }) => column.kind === 'static');
}

function checkConditionalRange({ regular, deletesRows }: Write, conditions: Conditions): void {
  const rule = 'DELETE statements must restrict all PRIMARY KEY columns with equality relations in order to';
  if (deletesRows || regular.length > 0) throw invalid(`${rule} delete non static columns`);
  if (conditions.regular.length > 0) throw invalid(`${rule} use IF condition on non static columns`);
}

/** Cassandra's last checks, which in a batch come after those on the batch as a whole. */
export function checkTarget({ table, time, conditions }: Write): void {
  if (table.isCounter) {
    if (time.timestamp) throw invalid('Cannot provide custom timestamp for counter updates');
    if (time.ttl) throw invalid('Cannot provide custom TTL for counter updates');
  }
  if (table.kind === 'view') throw invalid('Cannot directly modify a materialized view');
  if (table.kind === 'virtual') {
    if (time.timestamp) throw invalid('Custom timestamp is not supported by virtual tables');
    if (time.ttl) throw invalid('Expiring columns are not supported by virtual tables');
    if (conditions) throw invalid('Conditional updates are not supported by virtual tables');
  } else if (isGeneratedKeyspace(table.keyspace)) {
    throw invalid(`Modification is not supported by table ${table.keyspace}.${table.name}`);
  }
}
