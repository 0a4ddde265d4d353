// One page of any SELECT: binds its clauses, then joins a route, a scan, a page and the result rows.
import { isSerial } from '../../../protocol/consistency.ts';
import { invalid } from '../../../protocol/errors.ts';
import type { RowsResult } from '../../../protocol/results.ts';
import type { Task } from '../../execution/eventually.ts';
import type { Execution } from '../../execution/plan.ts';
import { isKeyColumn } from '../../rows/column-values.ts';
import type { Where } from '../../where/where.ts';
import { groupBoundary, shareBoundary } from '../grouping.ts';
import { NO_LIMIT } from '../limits.ts';
import type { Query } from '../query.ts';
import { ResultRows } from '../result-rows.ts';
import { describeRead } from './describe-read.ts';
import { GroupCuts, mayBeCut } from './group-cuts.ts';
import { firstRows, Page, type PageLimits } from './page.ts';
import { type PagingState, decodePagingState, encodePagingState } from './paging-state.ts';
import { ReadMeter } from './read-meter.ts';
import { PartitionRoute, RangeRoute, type Route } from './route.ts';
import { Scan } from './scan.ts';
import { withSecondFilter } from './second-filter.ts';
import { WantedRows } from './wanted-rows.ts';
import type { Workspaces } from './workspace.ts';

const SORTED_AND_PAGED =
  'Cannot page queries with both ORDER BY and a IN restriction on the partition key; you must either remove the ' +
  'ORDER BY or the IN and sort client side, or disable paging for this query';

export interface BoundLimits {
  readonly limit: number;
  readonly perPartitionLimit: number;
}

export function* readPage(
  query: Query,
  bound: BoundLimits,
  workspaces: Workspaces,
  execution: Execution,
): Task<RowsResult> {
  const { where, grouping, projection, order } = query;
  const { table } = where.keys;
  const isSorted = order.sortColumns.length > 0;
  // A query whose LIMIT fits in one page is not paged at all, even if it comes with a paging state.
  const isPaged = execution.pageSize > 0 && (grouping !== undefined || isSorted || bound.limit > execution.pageSize);
  const sent = execution.pagingState && decodePagingState(execution.pagingState, query);
  const state = isPaged ? sent : undefined;
  const filter = where.bindFilter(execution);
  const route = bindRoute(query, isPaged, state, execution);
  if (grouping) warnOfAggregation(where, execution);
  if (isSorted && isPaged && (route || grouping)) throw invalid(SORTED_AND_PAGED);
  if (route && filter?.flaw) throw invalid(filter.flaw);

  const limits = pageLimits(query, bound, isPaged, state, execution);
  const workspace = workspaces.borrow(execution.nowSeconds);
  const result = new ResultRows(projection, order, execution, workspace.out);
  const groups = grouping && groupBoundary(grouping, execution);
  const shared = groups && mayBeCut(query, filter) ? shareBoundary(groups) : undefined;
  const page = new Page(limits, shared?.follower ?? groups, result, table.clustering.length > 0);
  const meter = new ReadMeter(where, query.settings, execution, (partition) => {
    const rows = Math.min(limits.pageSize, limits.remaining);
    return describeRead(query, { rows, perPartition: limits.perPartition }, partition, execution);
  });
  const sink =
    isPaged && filter?.cannotResume
      ? firstRows(page, state ? 0 : execution.pageSize)
      : withSecondFilter(page, query, filter, limits, execution);
  const cuts =
    route &&
    shared &&
    new GroupCuts(sink, execution, {
      where,
      fetchesStatics: fetchesStatics(query),
      wanted: route.wanted,
      filter,
      groups: shared.leader,
      mostGroups: Math.min(limits.pageSize, limits.remaining),
      mostPerPartition: bound.perPartitionLimit,
    });
  const scan = route && new Scan(where, route, filter, workspace.cursor, cuts ?? sink, meter, state);
  if (scan) yield* scan.run(execution);
  if (cuts) yield* cuts.check();
  meter.settle();
  if (grouping && !grouping.byKey) result.ensureOneGroup();
  const rows = result.finish(bound.limit);
  workspaces.giveBack(workspace);

  const { rowCount } = result;
  execution.recordRead({
    table,
    rowsExamined: meter.liveRows,
    rowsReturned: rowCount,
    tombstones: meter.tombstones,
    filtered: filter !== undefined || (where.isKeyRange && where.restrictsClustering),
    scanned: where.isKeyRange,
    indexed: where.usesIndex,
  });
  const next = route && page.state((partition) => route.endsWith(partition));
  const pagingState = next && encodePagingState(next);
  scan?.release();
  return { kind: 'rows', columns: projection.columns, rowCount, rows, pagingState, lender: workspace.out };
}

/** Undefined when the WHERE clause can match nothing, so that no replica is asked. */
export function bindRoute(
  query: Query,
  isPaged: boolean,
  state: PagingState | undefined,
  execution: Execution,
): Route | undefined {
  const { where, needsStatics, order } = query;
  const { table } = where.keys;
  if (where.isKeyRange) {
    const wanted = new WantedRows(where, execution, needsStatics, false);
    // For the sake of statics, Cassandra asks its replicas even though no row can match.
    const wantsStatics = where.namesRows ? fetchesStatics(query) : query.selectsStatics;
    const range = wanted.isEmpty && !wantsStatics ? undefined : where.bindRange(execution);
    return range && new RangeRoute(table, wanted, range, state);
  }
  const named = where.bindPartitionValues(execution);
  if (named.length === 0) return undefined;
  const wanted = new WantedRows(where, execution, needsStatics, order.reversed);
  // With an empty IN on the clustering, Cassandra still reads the static row, and so makes the checks of a read.
  if (wanted.isEmpty && !(where.namesRows && fetchesStatics(query))) return undefined;
  const partitions = named.map((values) => where.keys.partition(values));
  const serial = isSerial(execution.consistency);
  if (serial && partitions.length > 1 && !isPaged && !query.grouping) {
    throw invalid('SERIAL/LOCAL_SERIAL consistency may only be requested for one partition at a time');
  }
  return new PartitionRoute(table, wanted, partitions, serial, state);
}

/** Cassandra fetches every column for a query that mentions none but keys. */
function fetchesStatics({ needsStatics, selectedColumns, where }: Query): boolean {
  const mentionsOnlyKeys = selectedColumns.every(isKeyColumn) && where.nonKeyColumns.length === 0;
  return needsStatics || (where.keys.table.hasStatics && mentionsOnlyKeys);
}

function pageLimits(
  { grouping, distinct, order, where, projection }: Query,
  { limit, perPartitionLimit }: BoundLimits,
  isPaged: boolean,
  state: PagingState | undefined,
  execution: Execution,
): PageLimits {
  const perPartition = distinct ? 1 : perPartitionLimit;
  if (grouping && !grouping.byKey) return { pageSize: Infinity, remaining: NO_LIMIT, perPartition, distinct };
  // Each partition is in order already, so no more than LIMIT of its rows can be among the first of a sorted result.
  if (order.sortColumns.length > 0) {
    // A selector that fails on one of the others fails the query all the same, and so does a cut among the groups.
    const most = projection.copier && !grouping ? Math.min(perPartition, limit) : perPartition;
    return { pageSize: Infinity, remaining: NO_LIMIT, perPartition: most, distinct };
  }
  // Cassandra answers DISTINCT with GROUP BY in one page. It also misses the end of a group that is a whole named
  // partition when that one row fills its own read, whose size is the page's.
  const missesGroups = execution.pageSize === 1 && !where.isKeyRange && where.keys.table.clustering.length === 0;
  const pageSize = isPaged && !(grouping && (distinct || missesGroups)) ? execution.pageSize : Infinity;
  return { pageSize, remaining: Math.min(state?.remaining ?? limit, limit), perPartition, distinct };
}

function warnOfAggregation(where: Where, execution: Execution): void {
  if (!where.restrictsPartitionKey) execution.warn('Aggregation query used without partition key');
  else if (where.partitionKeyHasIn)
    execution.warn('Aggregation query used on multiple partition keys (IN restriction)');
}
