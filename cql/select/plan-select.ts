// Plans a SELECT. The steps come in the order of Cassandra's checks, so that a statement with two faults gets the
// same complaint.
import { invalid } from '../../protocol/errors.ts';
import type { Plan, PlanContext } from '../execution/plan.ts';
import type { Column, Table } from '../schema/table.ts';
import type { Select } from '../syntax/tree/select.ts';
import { planWhere } from '../where/plan-where.ts';
import type { Where } from '../where/where.ts';
import { type Grouping, ONE_GROUP, planGroupBy } from './grouping.ts';
import { prepareLimit } from './limits.ts';
import { planNearness } from './nearness.ts';
import { planOrder, resolveOrderBy, sortColumnsOf } from './ordering.ts';
import { Projection } from './projection.ts';
import { SelectPlan } from './select-plan.ts';
import { belongsToPartition, isStatic, SelectList } from './selectors/select-list.ts';
import { newScope } from './selectors/selectable.ts';

export function planSelect(statement: Select, context: PlanContext): Plan {
  const { selections, distinct, allowFiltering } = statement;
  const table = context.schema.table(statement.table, context.keyspace);
  const scope = newScope(table, context);
  const list = new SelectList(selections, scope);
  const onlyStatics = list.selectsOnlyStatics();
  const orderBy = resolveOrderBy(statement.orderBy, table);
  const nearness = planNearness(orderBy, table, context);
  const options = { statement: 'SELECT', onlyStatics, allowFiltering, nearestIn: nearness?.column } as const;
  const where = planWhere(statement.where, table, options, context);

  const projection = new Projection(list.prepare(), statement.json, scope);
  const columns = selections.length === 0 ? table.columns : scope.columns;
  if (distinct) checkDistinct(statement, table, [...columns, ...sortColumnsOf(orderBy, where)], where);
  const grouping = planGrouping(statement, projection, where, context);
  const order = planOrder(orderBy, where);
  where.checkFiltering();
  // Cassandra fails on this, unless another marker or call makes it wait for the values before it chooses what to read.
  if (scope.boundParts.timed > 0 && scope.boundParts.timed === scope.boundParts.all) {
    throw invalid('Only literals can select the elements whose write time or TTL is asked for');
  }

  const selectsStatics = columns.some(isStatic);
  return new SelectPlan({
    projection,
    selectedColumns: scope.columns,
    selectsStatics,
    distinct,
    where,
    grouping,
    order,
    nearness,
    limit: prepareLimit(statement.limit, '[limit]', table, context),
    perPartitionLimit: prepareLimit(statement.perPartitionLimit, '[per_partition_limit]', table, context),
    // Unless clustering columns are restricted, a static row can be a result row even if none of it is selected.
    needsStatics:
      table.hasStatics && (!where.restrictsClustering || selectsStatics || where.filterColumns.some(isStatic)),
    settings: context.settings,
    relations: statement.where,
    variables: context.variables,
  });
}

function checkDistinct(statement: Select, table: Table, columns: readonly Column[], where: Where): void {
  if (statement.perPartitionLimit) throw invalid('PER PARTITION LIMIT is not allowed with SELECT DISTINCT queries');
  if (where.restrictsClustering || !where.nonKeyColumns.every(isStatic)) {
    throw invalid(
      'SELECT DISTINCT with WHERE clause only supports restriction by partition key and/or static columns.',
    );
  }
  const stray = columns.find((column) => !belongsToPartition(column));
  if (stray) {
    throw invalid(
      `SELECT DISTINCT queries must only request partition key columns and/or static columns (not ${stray.name})`,
    );
  }
  const missing = where.isKeyRange && table.partitionKey.find((column) => !columns.includes(column));
  if (missing)
    throw invalid(`SELECT DISTINCT queries must request all the partition key columns (missing ${missing.name})`);
}

function planGrouping(
  statement: Select,
  projection: Projection,
  where: Where,
  context: PlanContext,
): Grouping | undefined {
  if (statement.groupBy.length === 0) {
    if (projection.aggregates.length === 0) return undefined;
    if (statement.perPartitionLimit) throw invalid('PER PARTITION LIMIT is not allowed with aggregate queries.');
    return ONE_GROUP;
  }
  const grouping = planGroupBy(statement.groupBy, where, context);
  if (statement.distinct && grouping.clustering.length > 0) {
    throw invalid('Grouping on clustering columns is not allowed for SELECT DISTINCT queries');
  }
  return grouping;
}
