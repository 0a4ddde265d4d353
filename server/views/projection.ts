// How a change to a base row becomes changes to a view. Every part of a view row carries the timestamp and expiry of
// something in the base row, so view updates merge in any order, as base writes do. There are two kinds of view:
//
// - Its key is the base's key, rearranged. The view row is a copy of the base row, and columns that are not selected
//   are kept without their values, since they too keep the row alive.
// - Its key includes a regular column. The row's marker is then that column's cell, and the row lives only as long as
//   the marker. When the cell changes, the old row gets a dead marker of the old timestamp. That hides no other cell,
//   so the row can return when the value does, whichever of its columns is newer.
import type { ViewFilter } from '../../cql/definitions/views/view-filter.ts';
import type { Sources } from '../../cql/execution/sources.ts';
import { KeyReader } from '../../cql/keys/key-reader.ts';
import { TableKeys, type RowKey } from '../../cql/keys/table-keys.ts';
import { isDropped } from '../../cql/rows/column-values.ts';
import { columnNamed } from '../../cql/schema/columns.ts';
import type { Schema } from '../../cql/schema/schema.ts';
import type { Column, Table } from '../../cql/schema/table.ts';
import type { View } from '../../cql/schema/views.ts';
import { EMPTY } from '../../protocol/bytes/buffers.ts';
import { Writer } from '../../protocol/bytes/writer.ts';
import { CqlError } from '../../protocol/errors.ts';
import { writeEntry } from '../../storage/model/entries.ts';
import type { Mutation } from '../../storage/model/fragment.ts';
import { mergeRows } from '../../storage/model/merge.ts';
import { isCollection, type Cell, type ColumnData, type Row } from '../../storage/model/row.ts';
import type { Logger } from '../../storage/logger.ts';
import type { RowChange } from './row-changes.ts';

export interface ProjectionServices {
  readonly sources: Sources;
  readonly logger: Logger;
}

type Content = Omit<Row, 'exactClustering'>;

const out = new Writer(65_536);

export class Projection {
  private readonly keys: TableKeys;
  private readonly baseKey: KeyReader;
  /** The base's columns for the view's partition key and clustering. */
  private readonly partitionKey: readonly Column[];
  private readonly clustering: readonly Column[];
  private readonly keyedBy: Column | undefined;
  /** The base's regular columns that the view stores, and whether with their values. */
  private readonly stored: readonly (readonly [column: Column, isSelected: boolean])[];

  constructor(
    readonly view: View,
    readonly base: Table,
    private readonly filter: ViewFilter,
    { partitioner }: Schema,
    private readonly services: ProjectionServices,
  ) {
    const definition = view.definition.view;
    this.keys = new TableKeys(view, partitioner);
    this.baseKey = new KeyReader(new TableKeys(base, partitioner));
    this.partitionKey = view.partitionKey.map(({ name }) => columnNamed(base, name));
    this.clustering = view.clustering.map(({ name }) => columnNamed(base, name));
    this.keyedBy = definition.keyedBy === undefined ? undefined : columnNamed(base, definition.keyedBy);
    this.stored = base.columns
      .filter((column) => column.kind === 'regular' && column !== this.keyedBy)
      .map((column) => [column, view.columnsByName.has(column.name)] as const)
      .filter(([, isSelected]) => isSelected || !this.keyedBy);
  }

  /** A view that is still being built may lack the row, and so gets it `whole` and not only what was written. */
  project(change: RowChange, whole: boolean, into: Mutation[]): void {
    const { key, partitionLength, before, after } = change;
    if (!before && !after) return;
    const { baseKey } = this;
    baseKey.moveToKey(key, (after ?? before)?.exactClustering);
    if (baseKey.isStatic || !this.filter(key, partitionLength, baseKey)) return;
    if (this.keyedBy) return this.projectKeyed(this.keyedBy, change, whole, into);
    const row = whole ? after : change.written;
    this.emit(
      this.keyOf(EMPTY),
      { liveness: row?.liveness, deletion: change.deletion, columns: this.columnsOf(row) },
      into,
    );
  }

  private projectKeyed(
    column: Column,
    { before, after, written, deletion }: RowChange,
    whole: boolean,
    into: Mutation[],
  ): void {
    const [oldCell, newCell] = [cellOf(before, column), cellOf(after, column)];
    const oldKey = oldCell?.value ? this.keyOf(oldCell.value) : undefined;
    const newKey = newCell?.value ? this.keyOf(newCell.value) : undefined;
    const stays = oldKey !== undefined && newKey !== undefined && oldKey.key.equals(newKey.key);
    if (oldCell && !stays) {
      const expirySeconds = Math.floor(this.services.sources.nowMillis() / 1000);
      const liveness = { timestamp: oldCell.timestamp, ttlSeconds: 0, expirySeconds };
      this.emit(oldKey, { liveness, deletion, columns: [] }, into);
    }
    this.emit(
      newKey,
      { liveness: newCell, deletion, columns: this.columnsOf(stays && !whole ? written : after) },
      into,
    );
  }

  /** Of the base row that `baseKey` is at. A row whose key would be too long cannot be in the view. */
  private keyOf(regularValue: Buffer): RowKey | undefined {
    const valueOf = (column: Column): Buffer =>
      column === this.keyedBy ? regularValue : (this.baseKey.value(column) ?? EMPTY);
    try {
      return this.keys.row(this.partitionKey.map(valueOf), this.clustering.map(valueOf));
    } catch (error) {
      if (!(error instanceof CqlError)) throw error;
      const view = `${this.view.keyspace}.${this.view.name}`;
      this.services.logger.warn({ view, cause: error.message }, 'A row was left out of a materialized view');
      return undefined;
    }
  }

  private columnsOf(row: Row | undefined): (ColumnData | undefined)[] {
    const columns: (ColumnData | undefined)[] = [];
    for (const [column, isSelected] of this.stored) {
      const data = row?.columns[column.id];
      if (data) columns[column.id] = isSelected && !column.droppedAt ? data : reduced(data, column, isSelected);
    }
    return columns;
  }

  private emit(rowKey: RowKey | undefined, content: Content, into: Mutation[]): void {
    if (!rowKey) return;
    const { key, partitionLength, exactClustering } = rowKey;
    // Merging a row with nothing takes out what its own deletion hides.
    const row = mergeRows([{ ...content, exactClustering }]);
    if (!row) return;
    writeEntry(out, key, partitionLength, row);
    into.push({ table: this.view.id, partition: key.subarray(0, partitionLength), rows: out.take(), tombstones: [] });
  }
}

/** Whether it has expired does not matter here: the view's marker expires with it. */
function cellOf(row: Row | undefined, column: Column): Cell | undefined {
  const data = row?.columns[column.id];
  return data && !isCollection(data) && !isDropped(data, column) ? data : undefined;
}

/** Without the cells that a drop of the column hid, and without values unless it is selected. */
function reduced(data: ColumnData, column: Column, isSelected: boolean): ColumnData | undefined {
  const reduce = <T extends Cell>(cell: T): T => (isSelected || cell.value === null ? cell : { ...cell, value: EMPTY });
  if (!isCollection(data)) return isDropped(data, column) ? undefined : reduce(data);
  return {
    deletion: data.deletion,
    elements: data.elements.filter((element) => !isDropped(element, column)).map(reduce),
  };
}
