// What `planWhere(relations, table, options, context)` in plan-where.ts takes and gives.
import type { Value } from '../../protocol/types/cql-type.ts';
import type { Row } from '../../storage/model/row.ts';
import type { Execution } from '../execution/plan.ts';
import type { KeyRange, Slice } from '../keys/spans.ts';
import type { Clustering, RowKey, TableKeys } from '../keys/table-keys.ts';
import type { Column } from '../schema/table.ts';

export interface WhereOptions {
  /** INSERT has no WHERE clause: it makes its key with `TableKeys`. */
  readonly statement: 'SELECT' | 'UPDATE' | 'DELETE' | 'VIEW';
  /** A SELECT that picks static columns and no regular or clustering ones, or a write that touches only statics. */
  readonly onlyStatics: boolean;
  readonly allowFiltering: boolean;
  /** The column of ORDER BY … ANN OF. */
  readonly nearestIn?: Column;
}

/** A live row as a filter sees it: any column's wire value, a collection whole, and null where there is none. */
export interface RowValues {
  value(column: Column): Value;
  /** The partition's static row as it is stored, with its dead cells. */
  readonly statics?: Row | undefined;
}

/** The restrictions that the keys read do not already meet. */
export interface RowFilter {
  /** Tests partition key and static columns, so once for a partition is enough. Undefined if none is filtered on. */
  readonly acceptsPartition: ((row: RowValues) => boolean) | undefined;
  /** Tests clustering and regular columns. Undefined if none is filtered on: then a lone static row may be returned. */
  readonly acceptsRow: ((row: RowValues) => boolean) | undefined;
  /** What a row of a scan must pass too, once it has been counted. Undefined if all that are accepted would. */
  readonly confirms?: ((row: RowValues) => boolean) | undefined;
  /** Whether a read that goes on after some row finds nothing, so that one page's worth of rows is all there is. */
  readonly cannotResume?: boolean;
  /** Why a replica cannot apply it. A query that reaches no replica is not refused. */
  readonly flaw?: string | undefined;
  /** Whether it is one lookup of rows in a secondary index, and nothing else. */
  readonly isOneLookup?: boolean;
  /** How indexes can find the rows that are worth testing, if they can: a read command's `search`. */
  readonly search: Buffer | undefined;
}

/** A WHERE clause with its rules checked. The `bind` methods throw Cassandra's errors for null and unset values. */
export interface Where {
  readonly keys: TableKeys;
  /** Whether it reads a range of partitions (`bindRange`) rather than named ones (`bindPartitions`). */
  readonly isKeyRange: boolean;
  /** Whether it is answered through an index. */
  readonly usesIndex: boolean;
  /** Whether `=` goes to a vector index, which cannot answer it. */
  readonly looksUpVector: boolean;
  readonly partitionKeyHasIn: boolean;
  readonly clusteringHasIn: boolean;
  /** By relations on its columns or on its token. */
  readonly restrictsPartitionKey: boolean;
  readonly restrictsClustering: boolean;
  /** Whether `=` or IN fixes every clustering column (`bindRows`). It does in a table that has none. */
  readonly namesRows: boolean;
  /** Whether the clause is exactly one `=` on each primary key column, so that `bindRow` says it all. */
  readonly namesOneRow: boolean;
  /** The restricted static and regular columns. */
  readonly nonKeyColumns: readonly Column[];
  /** Every column that `bindFilter` may ask a row for. */
  readonly filterColumns: readonly Column[];
  /** IS NOT NULL counts too. */
  restricts(column: Column): boolean;
  restrictsByEquality(column: Column): boolean;
  /** A SELECT's last check: throws if the query needs ALLOW FILTERING and does not say so. */
  checkFiltering(): void;

  bindRow(execution: Execution): RowKey;
  /** Partition prefixes, without repeats, in the order of their values, as Cassandra reads them. */
  bindPartitions(execution: Execution): Buffer[];
  /** The same partitions by their values, which may yet be refused as a key. */
  bindPartitionValues(execution: Execution): Buffer[][];
  /** Undefined if no partition can match. */
  bindRange(execution: Execution): KeyRange | undefined;
  /** Without repeats, in stored order. */
  bindRows(execution: Execution): Clustering[];
  /** Disjoint, not empty, in stored order; `[ALL_ROWS]` if nothing narrows them. It works when `namesRows` too. */
  bindSlices(execution: Execution): readonly Slice[];
  bindFilter(execution: Execution): RowFilter | undefined;
}
