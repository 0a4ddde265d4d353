// ORDER BY … ANN OF gives one page. Replicas suggest their nearest rows, which are then read, filtered and scored
// exactly. If a filter leaves few rows, all of those are scored instead; if it rejects the suggestions, more are asked for.
import { Consistency, isSerial } from '../../../protocol/consistency.ts';
import { invalid } from '../../../protocol/errors.ts';
import type { RowsResult } from '../../../protocol/results.ts';
import type { Task } from '../../execution/eventually.ts';
import type { Execution } from '../../execution/plan.ts';
import { type Closeness, closenessTo } from '../../indexes/closeness.ts';
import { isVectorIndex } from '../../indexes/operators.ts';
import { encodeSearch } from '../../indexes/search.ts';
import { checkVector } from '../../indexes/value-checks.ts';
import type { FoundRow, LiveRow } from '../../rows/live-row.ts';
import type { Column } from '../../schema/table.ts';
import { requireValue } from '../../where/conditions.ts';
import { onlyNearestError } from '../../where/access.ts';
import { NO_LIMIT } from '../limits.ts';
import type { Nearness } from '../nearness.ts';
import type { Query } from '../query.ts';
import { ResultRows } from '../result-rows.ts';
import { describeRead } from './describe-read.ts';
import type { RowSink, Verdict } from './page.ts';
import { ReadMeter } from './read-meter.ts';
import { type BoundLimits, bindRoute } from './read-page.ts';
import { Scan } from './scan.ts';
import type { Workspaces } from './workspace.ts';

const MAX_LIMIT = 1000;
/** A filter that leaves no more rows than this gets an exact answer. */
const EXACT_ROWS = 1024;
/** How many suggestions are asked for, in turn, for each row that a filtered query wants. */
const OVERSAMPLING = [4, 32, 256];
const MAX_SUGGESTIONS = 8192;

/** Keeps the best of the rows that it is offered. Of equals, the first stays ahead. */
class Ranking implements RowSink {
  readonly rowsWanted = Infinity;
  readonly best: { readonly row: LiveRow; readonly score: number }[] = [];
  offered = 0;

  constructor(
    private readonly column: Column,
    private readonly closeness: Closeness,
    private readonly limit: number,
    private readonly mostOffered: number,
  ) {}

  startPartition(): void {}

  offer(row: FoundRow): Verdict {
    if (++this.offered > this.mostOffered) return 'stop';
    const score = this.closeness(row.value(this.column));
    if (score === undefined) return 'go on';
    const place = this.best.findLastIndex((other) => other.score >= score) + 1;
    if (place < this.limit) this.best.splice(place, 0, { row: row.keep(), score });
    if (this.best.length > this.limit) this.best.pop();
    return 'go on';
  }
}

export function* readNearest(
  query: Query,
  { column, vector }: Nearness,
  bound: BoundLimits,
  workspaces: Workspaces,
  request: Execution,
): Task<RowsResult> {
  const { where, projection } = query;
  const { table } = where.keys;
  const { limit } = bound;
  const filter = where.bindFilter(request);
  const target = Buffer.from(requireValue(vector.bind(request), column));
  const execution = checkRequest(query, bound, request);
  if (where.looksUpVector) throw onlyNearestError();
  const index = table.indexes.find((candidate) => candidate.column === column && isVectorIndex(candidate));
  if (!index) throw invalid('ANN ordering by vector requires the column to be indexed');
  checkVector(index, target);

  const { nowSeconds } = execution;
  const workspace = workspaces.borrow(nowSeconds);
  const meter = new ReadMeter(where, query.settings, execution, (partition) =>
    describeRead(query, { rows: limit, perPartition: NO_LIMIT }, partition, execution),
  );
  const rank = function* (search: Buffer | undefined, mostOffered = Infinity): Task<Ranking> {
    const ranking = new Ranking(column, closenessTo(target, index), limit, mostOffered);
    const route = bindRoute(query, false, undefined, execution);
    const searching = { acceptsPartition: undefined, acceptsRow: undefined, ...filter, search };
    workspace.cursor.reset(nowSeconds);
    if (route) yield* new Scan(where, route, searching, workspace.cursor, ranking, meter, undefined).run(execution);
    return ranking;
  };
  const suggestions = (count: number): Buffer =>
    encodeSearch({ kind: 'nearest', index: index.id, vector: target, count, nowSeconds });

  const isNarrowed = filter !== undefined || where.restrictsPartitionKey;
  let ranking = isNarrowed ? yield* rank(filter?.search, EXACT_ROWS) : undefined;
  if (!ranking || ranking.offered > EXACT_ROWS) {
    for (const factor of isNarrowed ? OVERSAMPLING : [1]) {
      ranking = yield* rank(suggestions(Math.min(factor * limit, MAX_SUGGESTIONS)));
      if (ranking.best.length === limit) break;
    }
    if (ranking?.best.length !== limit) ranking = yield* rank(filter?.search);
  }
  meter.settle();

  const result = new ResultRows(projection, query.order, execution, workspace.out);
  for (const { row } of ranking.best) result.start(row);
  const rows = result.finish(limit);
  workspaces.giveBack(workspace);
  const { rowCount } = result;
  execution.recordRead({
    table,
    rowsExamined: meter.liveRows,
    rowsReturned: rowCount,
    tombstones: meter.tombstones,
    filtered: filter !== undefined,
    scanned: where.isKeyRange,
    indexed: true,
  });
  return { kind: 'rows', columns: projection.columns, rowCount, rows, pagingState: undefined };
}

export function checkNearestLimit(limit: number): void {
  if (limit > MAX_LIMIT) {
    throw invalid(
      `Use of ANN OF in an ORDER BY clause requires a LIMIT that is not greater than ${MAX_LIMIT}. LIMIT was ${limit}`,
    );
  }
}

/** Gives the execution to read with, whose consistency level is at most ONE. */
function checkRequest({ grouping }: Query, { limit, perPartitionLimit }: BoundLimits, request: Execution): Execution {
  const { consistency, pageSize } = request;
  const level = Consistency[consistency];
  if (grouping) throw invalid('Top-K queries can not be run with aggregation');
  if (isSerial(consistency)) {
    throw invalid(
      `Top-K queries can only be run with consistency level ONE/LOCAL_ONE. Consistency level ${level} was used.`,
    );
  }
  if (perPartitionLimit !== NO_LIMIT) throw invalid('Top-K queries do not support per-partition limits');
  if (limit === NO_LIMIT) {
    throw invalid('Top-K queries must have a limit specified and the limit must be less than the query page size');
  }
  checkNearestLimit(limit);
  const lowered = level.startsWith('LOCAL') ? Consistency.LOCAL_ONE : Consistency.ONE;
  if (lowered !== consistency) {
    request.warn(
      'Top-K queries can only be run with consistency level ONE / LOCAL_ONE / NODE_LOCAL. ' +
        `Consistency level ${level} was requested. Downgrading the consistency level to ${Consistency[lowered]}.`,
    );
  }
  if (pageSize > 0 && pageSize < limit) {
    request.warn(
      `Top-K queries do not support paging and the page size is set to ${pageSize}, which is less than LIMIT ${limit}. ` +
        `The page size has been set to ${limit} to match the LIMIT.`,
    );
  }
  return lowered === consistency ? request : (Object.create(request, { consistency: { value: lowered } }) as Execution);
}
