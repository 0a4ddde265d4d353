// Joins conditions into a filter. Which rows pass depends on the kind of index that Cassandra reads them through, since
// each kind tests the other conditions too, in its own way.
import { EMPTY } from '../../protocol/bytes/buffers.ts';
import type { Value } from '../../protocol/types/cql-type.ts';
import { natives } from '../../protocol/types/natives.ts';
import { isCollection, isLiveCell } from '../../storage/model/row.ts';
import type { Execution } from '../execution/plan.ts';
import { analyzerOf } from '../indexes/analyzers.ts';
import type { Condition } from '../indexes/condition.ts';
import { indexFor } from '../indexes/operators.ts';
import { searchFor, servingIndexes } from '../indexes/plan-search.ts';
import { assemble, isDropped, isKeyColumn } from '../rows/column-values.ts';
import type { Column, Index, Table } from '../schema/table.ts';
import { elementsTest, isOnElements, type Reading, type ValueTest, valueTest } from './value-tests.ts';
import type { RowFilter, RowValues } from './where.ts';

interface ColumnTest {
  readonly column: Column;
  readonly valueIn: (row: RowValues) => Value;
  readonly test: ValueTest;
}

const PLAIN: Reading = { through: undefined, index: undefined, isOnlyLookup: false };

/** A null value meets no condition. */
export function filterOf(
  all: readonly Condition[],
  clause: { readonly table: Table; readonly indexes: readonly Index[] },
  execution: Execution,
): RowFilter | undefined {
  if (all.length === 0) return undefined;
  const { table } = clause;
  const indexes = servingIndexes(all, clause.indexes);
  const through = indexes.at(0)?.kind;
  const conditions = through === 'sasi' ? all.filter(({ column }) => column.kind !== 'partition_key') : all;
  // Of several secondary indexes, Cassandra picks one by its statistics, and tests the other conditions by value.
  const isOnlyLookup = conditions.filter((condition) => indexFor(condition, indexes)).length === 1;

  const groups = alike(conditions);
  const seesDead = ([first]: readonly Condition[]): boolean =>
    first.column.kind === 'static' &&
    first.column.type.multiCell &&
    (through === undefined || (through === 'secondary' && !indexFor(first, indexes)));
  const tests = groups.map((group): ColumnTest => {
    const test = columnTest(group, { through, index: indexFor(group[0], indexes), isOnlyLookup });
    return seesDead(group) ? { ...test, valueIn: (row) => withDeadElements(row, test.column, table, execution) } : test;
  });
  // These are refused, but only for a row that passes the rest.
  const isLast = ({ column }: ColumnTest): boolean => through === 'sasi' && column.type.multiCell;
  const isShared = (test: ColumnTest): boolean =>
    !isLast(test) && (test.column.kind === 'partition_key' || test.column.kind === 'static');
  const ofRow = [...tests.filter((test) => !isShared(test) && !isLast(test)), ...tests.filter(isLast)];
  const doubted = groups.filter(through === 'sai' ? doubtsOfAttached(conditions, indexes) : seesDead);
  return {
    acceptsPartition: tests.some(isShared) ? rowTest(tests.filter(isShared)) : undefined,
    // SASI never returns a lone static row.
    acceptsRow: ofRow.length > 0 || through === 'sasi' ? rowTest(ofRow) : undefined,
    confirms: doubted.length > 0 ? rowTest(doubted.map((group) => columnTest(group, PLAIN))) : undefined,
    flaw: through === 'sasi' ? flawOfSasiRange(conditions, indexes) : undefined,
    isOneLookup: through === 'secondary' && all.length === 1 && ofRow.length === 1,
    search: searchFor(conditions, indexes, table, execution),
  };
}

/** Cassandra fails on such a range, even in an empty table. */
function flawOfSasiRange(conditions: readonly Condition[], indexes: readonly Index[]): string | undefined {
  const inverted = conditions.find((condition) => {
    if (condition.operator !== 'RANGE' || !indexFor(condition, indexes)) return false;
    const { column, lower, upper } = condition;
    return lower && upper && column.type.compare(lower.value, upper.value) > 0;
  });
  return inverted && `A SASI index cannot look up a range on ${inverted.column.name} that ends before it starts`;
}

function columnTest(group: readonly Condition[], reading: Reading): ColumnTest {
  const [first] = group;
  const { column } = first;
  const test = isOnElements(first) ? elementsTest(group.filter(isOnElements), reading) : valueTest(first, reading);
  return { column, valueIn: (row) => row.value(column), test };
}

/** Which conditions SAI may pass and a plain test fail. There is no second test of keys alone, nor beside an analyzer. */
function doubtsOfAttached(
  conditions: readonly Condition[],
  indexes: readonly Index[],
): (group: readonly Condition[]) => boolean {
  const isTestedAgain =
    conditions.some(({ column }) => !isKeyColumn(column)) &&
    !indexes.some((index) => analyzerOf(index) && conditions.some((condition) => indexFor(condition, [index])));
  return ([{ column, operator }]) =>
    isTestedAgain && (column.type.kind !== 'native' || (column.type === natives.inet && operator === 'RANGE'));
}

/** By column and operator. Only tests on elements can share both. */
function alike(conditions: readonly Condition[]): Condition[][] {
  const groups = new Map<string, Condition[]>();
  for (const condition of conditions) {
    const key = `${condition.operator} ${condition.column.name}`;
    if (!groups.get(key)?.push(condition)) groups.set(key, [condition]);
  }
  return [...groups.values()];
}

function rowTest(tests: readonly ColumnTest[]): (row: RowValues) => boolean {
  return (row) => {
    for (const { valueIn, test } of tests) {
      const value = valueIn(row);
      if (value === null || !test(value)) return false;
    }
    return true;
  };
}

/** Until gc_grace, a Cassandra replica takes a dead element of a static collection for one whose value is empty. */
function withDeadElements({ statics }: RowValues, column: Column, table: Table, { nowSeconds }: Execution): Value {
  const data = statics?.columns[column.id];
  if (!data || !isCollection(data)) return null;
  const seen = data.elements.flatMap((element) => {
    if (isDropped(element, column)) return [];
    if (isLiveCell(element, nowSeconds)) return [element];
    const diedAt = element.expirySeconds - element.ttlSeconds;
    return diedAt >= nowSeconds - table.gcGraceSeconds ? [{ ...element, value: EMPTY }] : [];
  });
  return assemble(column.type, seen);
}
