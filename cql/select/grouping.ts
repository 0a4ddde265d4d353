import { invalid } from '../../protocol/errors.ts';
import { quoteName } from '../../protocol/names.ts';
import type { Value } from '../../protocol/types/cql-type.ts';
import type { Execution, PlanContext } from '../execution/plan.ts';
import { fullName } from '../functions/function.ts';
import { isKeyColumn } from '../rows/column-values.ts';
import type { RowView } from '../rows/live-row.ts';
import type { Column } from '../schema/table.ts';
import type { SelectorNode } from '../syntax/tree/selectors.ts';
import type { Where } from '../where/where.ts';
import { selectColumn } from './selectors/parts.ts';
import { resolveSelector } from './selectors/resolve.ts';
import { type Selectable, newScope } from './selectors/selectable.ts';
import type { Selector } from './selectors/selector.ts';

const OUT_OF_ORDER =
  'Group by currently only support groups of columns following their declared order in the PRIMARY KEY';

/** Tells where one group ends and the next begins, in rows that come in key order. */
export interface GroupBoundary {
  startPartition(): void;
  startsGroup(row: RowView): boolean;
}

export interface Grouping {
  /** False for aggregates without GROUP BY, which make one group of everything. */
  readonly byKey: boolean;
  /** What the rows of a group share besides their partition: clustering columns, the last perhaps in a function. */
  readonly clustering: readonly Selector[];
  /** Why that function cannot group rows. Cassandra says so only when the query runs. */
  readonly flaw?: string | undefined;
}

export const ONE_GROUP: Grouping = { byKey: false, clustering: [] };

export function planGroupBy(nodes: readonly SelectorNode[], where: Where, context: PlanContext): Grouping {
  const { table } = where.keys;
  const keyColumns = [...table.partitionKey, ...table.clustering];
  const clustering: Selector[] = [];
  let next = 0;
  let flaw: string | undefined;
  nodes.forEach((node, position) => {
    const scope = newScope(table, context);
    const element = resolveSelector(node, scope);
    if (node.kind !== 'column') checkFunction(element);
    const selector = element.prepare(undefined);
    const column = node.kind === 'column' ? scope.columns[0] : argumentOfFunction(scope.columns);
    if (!isKeyColumn(column)) {
      throw invalid(`Group by is currently only supported on the columns of the PRIMARY KEY, got ${column.name}`);
    }
    if (node.kind === 'column' && position > 0 && nodes[position - 1].kind !== 'column') {
      throw invalid('Functions are only supported on the last element of the GROUP BY clause');
    }
    // Only a column that `=` fixes may be left out.
    for (; keyColumns[next] !== column; next++) {
      if (next === keyColumns.length || !where.restrictsByEquality(keyColumns[next])) throw invalid(OUT_OF_ORDER);
    }
    next++;
    if (column.kind !== 'clustering') return;
    // Of several functions in a row, Cassandra applies only the last.
    const isLast = position === nodes.length - 1;
    clustering.push(isLast ? selector : selectColumn(column, scope).prepare(undefined));
    if (isLast) flaw = flawOfOrder(element);
  });
  if (next < table.partitionKey.length) throw invalid('Group by is not supported on only a part of the partition key');
  return { byKey: true, clustering, flaw };
}

export function groupBoundary({ byKey, clustering }: Grouping, execution: Execution): GroupBoundary {
  let current: readonly Value[] | undefined;
  return {
    startPartition() {
      if (byKey) current = undefined;
    },
    startsGroup(row) {
      const previous = current;
      if (previous && clustering.length === 0) return false;
      current = clustering.map((selector) => selector.evaluate({ execution, row, totals: [] }));
      return !previous || current.some((value, at) => differ(clustering[at], value, previous[at]));
    },
  };
}

/** Two views of one boundary. The follower is asked about some of the leader's rows, and evaluates nothing again. */
export function shareBoundary(groups: GroupBoundary): { leader: GroupBoundary; follower: GroupBoundary } {
  let isCrossed = false;
  return {
    leader: {
      startPartition: () => groups.startPartition(),
      startsGroup(row) {
        const starts = groups.startsGroup(row);
        isCrossed ||= starts;
        return starts;
      },
    },
    follower: {
      startPartition() {},
      startsGroup() {
        const starts = isCrossed;
        isCrossed = false;
        return starts;
      },
    },
  };
}

function differ({ type }: Selector, a: Value, b: Value): boolean {
  return a && b ? type.compare(a, b) !== 0 : a !== b;
}

function checkFunction({ text, call }: Selectable): void {
  if (!call) throw invalid(`Only columns and functions are supported in the GROUP BY clause, got ${text}`);
  if (call.function.kind === 'aggregate') {
    throw invalid(`Aggregate functions are not supported within the GROUP BY clause, got: ${fullName(call.function)}`);
  }
}

function argumentOfFunction(columns: readonly Column[]): Column {
  if (columns.length === 0) throw invalid('GROUP BY functions must have one clustering column name as parameter');
  if (new Set(columns).size > 1) {
    const names = columns.map((column) => column.name).join(',');
    throw invalid(`GROUP BY functions accept only one clustering column as parameter, got: ${names}`);
  }
  const [column] = columns;
  if (column.kind === 'clustering') return column;
  throw invalid(`Group by functions are only supported on clustering columns, got ${column.name}`);
}

/** A function keeps the rows of a group together only if it keeps the order of its column. */
function flawOfOrder({ call, isConstant }: Selectable): string | undefined {
  if (!call || isConstant) return undefined;
  const { function: callee, arguments: operands } = call;
  if (callee.kind === 'scalar' && callee.monotonic && operands.slice(1).every((operand) => operand.isConstant)) {
    return flawOfOrder(operands[0]);
  }
  const parameters = callee.parameters.map(({ cql }, at) => (operands[at].isConstant ? `${cql}(constant)` : cql));
  const signature = `${callee.keyspace}.${quoteName(callee.name)} : (${parameters.join(', ')}) -> ${callee.returns.cql}`;
  return `Only monotonic functions are supported in the GROUP BY clause. Got: ${signature} `;
}
