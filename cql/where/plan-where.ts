// Plans a WHERE clause in three steps: clause.ts resolves and merges the relations, access.ts applies the rules on
// the whole, and the result binds values into keys, slices and a filter for each run.
import { compareBytes } from '../../protocol/bytes/buffers.ts';
import { invalid } from '../../protocol/errors.ts';
import type { Execution, PlanContext } from '../execution/plan.ts';
import type { Condition } from '../indexes/condition.ts';
import { indexFor, isVectorIndex } from '../indexes/operators.ts';
import { servingIndexes } from '../indexes/plan-search.ts';
import { ALL_ROWS, type KeyRange, type Slice, WHOLE_TABLE } from '../keys/spans.ts';
import { checkNotEmpty, type Clustering, type RowKey, TableKeys } from '../keys/table-keys.ts';
import type { Column, Table } from '../schema/table.ts';
import type { Relation } from '../syntax/tree/relations.ts';
import { type Access, filteringError, isRestricted, planReadAccess, planWriteAccess } from './access.ts';
import { Clause } from './clause.ts';
import { bindConditions } from './conditions.ts';
import { filterOf } from './filter.ts';
import { isIndexed } from './index-support.ts';
import { bindCombinations, bindEqualities, checkInProduct, countCombinations, sortedDistinct } from './key-values.ts';
import { type Equality, isEnumerated, type Membership, type Range, type Restriction } from './restriction.ts';
import { bindSlices } from './slices.ts';
import { bindTokenRange, bindTokenTest } from './token-range.ts';
import type { RowFilter, Where, WhereOptions } from './where.ts';

const WHOLE_PARTITION: readonly Slice[] = [ALL_ROWS];

export function planWhere(
  relations: readonly Relation[],
  table: Table,
  options: WhereOptions,
  context: PlanContext,
): Where {
  const clause = new Clause(table, options);
  if (clause.isWrite && relations.some(({ kind }) => kind === 'expression')) {
    throw invalid('Custom index expressions cannot be used in WHERE clauses for UPDATE or DELETE statements');
  }
  for (const relation of relations) clause.add(relation, context);
  if (options.nearestIn) clause.addRestriction({ kind: 'nearest', columns: [options.nearestIn], isTuple: false });
  const access = clause.isWrite ? planWriteAccess(clause) : planReadAccess(clause);
  return new PlannedWhere(clause, access, new TableKeys(table, context.schema.partitioner, !clause.isWrite));
}

const isIn = ({ kind }: Restriction): boolean => kind === 'in';
const isPlainEquality = (restriction: Restriction): restriction is Equality =>
  restriction.kind === 'equal' && !restriction.isTuple;

class PlannedWhere implements Where {
  readonly isKeyRange: boolean;
  readonly usesIndex: boolean;
  readonly looksUpVector: boolean;
  readonly partitionKeyHasIn: boolean;
  readonly clusteringHasIn: boolean;
  readonly restrictsPartitionKey: boolean;
  readonly restrictsClustering: boolean;
  readonly namesRows: boolean;
  readonly namesOneRow: boolean;
  readonly nonKeyColumns: readonly Column[];
  readonly filterColumns: readonly Column[];
  private readonly partitionValues: readonly (Equality | Membership)[];
  private readonly clusteringValues: readonly (Equality | Membership)[];
  private readonly clusteringRange: Range | undefined;
  /** The same as the two lists above, when `namesOneRow`. */
  private readonly partitionEqualities: readonly Equality[];
  private readonly clusteringEqualities: readonly Equality[];

  constructor(
    private readonly clause: Clause,
    private readonly access: Access,
    readonly keys: TableKeys,
  ) {
    const { table, partitionKey, clustering, nonKey, token } = clause;
    this.partitionValues = partitionKey.filter(isEnumerated);
    this.clusteringValues = access.clusteringPrefix.filter(isEnumerated);
    this.clusteringRange = access.clusteringPrefix.find((restriction) => restriction.kind === 'range');
    this.partitionEqualities = partitionKey.filter(isPlainEquality);
    this.clusteringEqualities = clustering.filter(isPlainEquality);
    this.isKeyRange = access.isKeyRange;
    this.usesIndex = access.usesIndex;
    const vectorIndexes = clause.indexes.filter(isVectorIndex);
    this.looksUpVector = access.filtered.some((test) => test.kind === 'equal' && isIndexed(test, vectorIndexes));
    this.partitionKeyHasIn = partitionKey.some(isIn) && !(token && access.isKeyRange);
    this.clusteringHasIn = clustering.some(isIn);
    this.restrictsPartitionKey = partitionKey.length > 0 || token !== undefined;
    this.restrictsClustering = clustering.length > 0;
    this.namesRows = table.clustering.every((column) => isRestricted(column, this.clusteringValues));
    this.namesOneRow =
      this.partitionEqualities.length === table.partitionKey.length &&
      this.clusteringEqualities.length === table.clustering.length &&
      nonKey.length === 0 &&
      token === undefined;
    this.nonKeyColumns = nonKey.map(({ columns }) => columns[0]);
    this.filterColumns = access.filtered.flatMap(({ columns }) => columns);
  }

  restricts(column: Column): boolean {
    return this.clause.notNull.includes(column) || isRestricted(column, this.clause.restrictions);
  }

  restrictsByEquality(column: Column): boolean {
    return this.clause.restrictions.some(({ kind, columns }) => kind === 'equal' && columns.includes(column));
  }

  checkFiltering(): void {
    if (this.access.lacksAllowFiltering) throw filteringError();
  }

  bindRow(execution: Execution): RowKey {
    const partition = bindEqualities(this.partitionEqualities, execution);
    if (this.clause.isWrite) checkNotEmpty(partition);
    return this.keys.row(partition, bindEqualities(this.clusteringEqualities, execution));
  }

  bindPartitions(execution: Execution): Buffer[] {
    return this.bindPartitionValues(execution).map((values) => this.keys.partition(values));
  }

  bindPartitionValues(execution: Execution): Buffer[][] {
    const { keys, clause } = this;
    if (!clause.token && !this.partitionKeyHasIn) {
      return [bindEqualities(this.partitionEqualities, execution)];
    }
    const named = sortedDistinct(bindCombinations(this.partitionValues, execution), clause.table.partitionKey);
    if (named.length > 1) checkInProduct(named.length * countCombinations(this.clusteringValues, execution));
    return clause.token ? named.filter(bindTokenTest(clause.token, keys, execution)) : named;
  }

  bindRange(execution: Execution): KeyRange | undefined {
    return this.clause.token ? bindTokenRange(this.clause.token, this.keys, execution) : WHOLE_TABLE;
  }

  bindRows(execution: Execution): Clustering[] {
    const rows = bindCombinations(this.clusteringValues, execution).map((values) => this.keys.clustering(values));
    if (rows.length < 2) return rows;
    rows.sort((a, b) => compareBytes(a.suffix, b.suffix));
    return rows.filter(({ suffix }, at) => at === 0 || !suffix.equals(rows[at - 1].suffix));
  }

  bindSlices(execution: Execution): readonly Slice[] {
    if (this.access.clusteringPrefix.length === 0) return WHOLE_PARTITION;
    return bindSlices(bindCombinations(this.clusteringValues, execution), this.clusteringRange, this.keys, execution);
  }

  bindFilter(execution: Execution): RowFilter | undefined {
    const { filtered } = this.access;
    if (filtered.length === 0) return undefined;
    const conditions = filtered.flatMap((restriction) => bindConditions(restriction, execution));
    const filter = filterOf(conditions, this.clause, execution);
    if (!filter || !this.seeksStaticEntries(conditions)) return filter;
    // In a named partition Cassandra reads a secondary index from the first row wanted on, and statics lie before all.
    return this.bindSlices(execution).some(({ start }) => start.equals(ALL_ROWS.start))
      ? { ...filter, cannotResume: true }
      : { ...filter, acceptsPartition: () => false };
  }

  private seeksStaticEntries(conditions: readonly Condition[]): boolean {
    if (this.isKeyRange || !this.usesIndex) return false;
    const serving = servingIndexes(conditions, this.clause.indexes);
    const indexes = conditions.flatMap((condition) => indexFor(condition, serving) ?? []);
    return indexes.length > 0 && indexes.every(({ kind, column }) => kind === 'secondary' && column.kind === 'static');
  }
}
