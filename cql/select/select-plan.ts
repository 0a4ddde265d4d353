import { Consistency } from '../../protocol/consistency.ts';
import { invalid } from '../../protocol/errors.ts';
import type { ColumnSpec, RowsResult } from '../../protocol/results.ts';
import { type Eventually, run } from '../execution/eventually.ts';
import type { Execution, Plan } from '../execution/plan.ts';
import type { Table } from '../schema/table.ts';
import { onlyNearestError } from '../where/access.ts';
import { NO_LIMIT, bindLimit } from './limits.ts';
import type { Query } from './query.ts';
import { PointRead } from './reading/point-read.ts';
import { checkNearestLimit, readNearest } from './reading/read-nearest.ts';
import { readPage } from './reading/read-page.ts';
import { type Workspaces, workspacesFor } from './reading/workspace.ts';

export class SelectPlan implements Plan {
  readonly columns: readonly ColumnSpec[];
  readonly tables: readonly Table[];
  readonly writes = false;
  private readonly workspaces: Workspaces;
  private readonly pointRead: PointRead | undefined;

  constructor(private readonly query: Query) {
    const { where, grouping, needsStatics } = query;
    this.columns = query.projection.columns;
    this.tables = [where.keys.table];
    this.workspaces = workspacesFor(where.keys, query.settings.row_short_cut_enabled);
    this.pointRead =
      where.namesOneRow && !grouping && !needsStatics ? new PointRead(query, this.workspaces) : undefined;
  }

  execute(execution: Execution): Eventually<RowsResult> {
    const { query, pointRead } = this;
    if (execution.consistency === Consistency.ANY) throw invalid('ANY ConsistencyLevel is only supported for writes');
    const limit = bindLimit(query.limit, execution);
    const perPartitionLimit = bindLimit(query.perPartitionLimit, execution);
    query.projection.check(execution);
    if (query.grouping?.flaw) throw invalid(query.grouping.flaw);
    if (query.where.looksUpVector && !query.nearness) {
      // Cassandra takes it for an ANN query.
      checkNearestLimit(query.grouping ? NO_LIMIT : limit);
      throw onlyNearestError();
    }
    // One row fills a page of one, which then needs a paging state.
    if (pointRead && execution.pageSize !== 1 && !execution.pagingState) return pointRead.execute(execution);
    const limits = { limit, perPartitionLimit };
    if (query.nearness) return run(readNearest(query, query.nearness, limits, this.workspaces, execution));
    return run(readPage(query, limits, this.workspaces, execution));
  }
}
