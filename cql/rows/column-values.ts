// What a stored row means at a given time. Storage has already removed whatever a deletion hides, so what is left to
// leave out is cell tombstones, expired cells, and the cells of dropped columns.
import { Writer } from '../../protocol/bytes/writer.ts';
import type { CqlType, Value } from '../../protocol/types/cql-type.ts';
import { type Cell, type Element, type Row, isCollection, isLiveCell } from '../../storage/model/row.ts';
import { compareTimestamps } from '../../storage/model/timestamp.ts';
import type { Column, Table } from '../schema/table.ts';
import { isView } from '../schema/views.ts';
import { fieldOfPath, keyOfPath } from './element-paths.ts';

const NO_ELEMENTS: readonly Element[] = [];
const out = new Writer(8192);

function isCounter(type: CqlType): boolean {
  return type.kind === 'native' && type.name === 'counter';
}

export function isKeyColumn({ kind }: Column): boolean {
  return kind === 'partition_key' || kind === 'clustering';
}

export function isDropped(cell: Cell, { droppedAt }: Column): boolean {
  return droppedAt !== undefined && compareTimestamps(cell.timestamp, droppedAt) <= 0;
}

function isVisible(cell: Cell, column: Column, nowSeconds: number): boolean {
  return isLiveCell(cell, nowSeconds) && !isDropped(cell, column);
}

/** Of a column that is stored as one cell. */
export function liveCell(row: Row | undefined, column: Column, nowSeconds: number): Cell | undefined {
  const data = row?.columns[column.id];
  return data && !isCollection(data) && isVisible(data, column, nowSeconds) ? data : undefined;
}

/** Of an unfrozen collection or user type, or of a counter. */
export function liveElements(row: Row | undefined, column: Column, nowSeconds: number): readonly Element[] {
  const data = row?.columns[column.id];
  if (!data || !isCollection(data)) return NO_ELEMENTS;
  return data.elements.filter((element) => isVisible(element, column, nowSeconds));
}

/** The wire value of a static or regular column. One that is stored as elements is null when none is live. */
export function liveValue(row: Row | undefined, column: Column, nowSeconds: number): Value {
  const { type } = column;
  if (!type.multiCell && !isCounter(type)) return liveCell(row, column, nowSeconds)?.value ?? null;
  const elements = liveElements(row, column, nowSeconds);
  return elements.length === 0 ? null : assemble(type, elements);
}

/** A row exists while the marker that INSERT wrote, or any of its cells, is live. In some views, only the marker counts. */
export function isLiveRow(row: Row, table: Table, nowSeconds: number): boolean {
  if (row.liveness && nowSeconds < row.liveness.expirySeconds) return true;
  if (isView(table)) return table.definition.view.keyedBy === undefined && hasLiveCell(row, nowSeconds);
  return table.columns.some((column) => {
    const data = isKeyColumn(column) ? undefined : row.columns[column.id];
    if (!data) return false;
    return isCollection(data)
      ? data.elements.some((element) => isVisible(element, column, nowSeconds))
      : isVisible(data, column, nowSeconds);
  });
}

/** Of any column: a view also stores those that it does not select, and has none that was dropped. */
function hasLiveCell({ columns }: Row, nowSeconds: number): boolean {
  return columns.some(
    (data) => data && (isCollection(data) ? data.elements : [data]).some((cell) => isLiveCell(cell, nowSeconds)),
  );
}

/** The dead cells of a row, or one for a deleted row that has none. Those past gc_grace are as good as gone. */
export function countTombstones(row: Row, table: Table, nowSeconds: number): number {
  const purgeBefore = nowSeconds - table.gcGraceSeconds;
  let count = 0;
  for (const column of table.columns) {
    const data = isKeyColumn(column) ? undefined : row.columns[column.id];
    if (!data) continue;
    for (const cell of isCollection(data) ? data.elements : [data]) {
      if (isLiveCell(cell, nowSeconds) || isDropped(cell, column)) continue;
      if (cell.expirySeconds - cell.ttlSeconds >= purgeBefore) count++;
    }
  }
  if (count > 0 || !row.deletion || row.deletion.deletedAtSeconds < purgeBefore) return count;
  return isLiveRow(row, table, nowSeconds) ? 0 : 1;
}

/** Whether it holds nothing, dead or alive, but what dropped columns left behind. */
export function isLeftover(row: Row, table: Table): boolean {
  if (row.liveness || row.deletion) return false;
  return table.columns.every((column) => {
    const data = isKeyColumn(column) ? undefined : row.columns[column.id];
    if (!data) return true;
    if (!isCollection(data)) return isDropped(data, column);
    return !data.deletion && data.elements.every((element) => isDropped(element, column));
  });
}

/** One place for each field of a user type, empty where the field has no element. */
export function elementsByField(fieldCount: number, elements: readonly Element[]): (Element | undefined)[] {
  const fields = new Array<Element | undefined>(fieldCount).fill(undefined);
  for (const element of elements) {
    const index = fieldOfPath(element);
    if (index < fieldCount) fields[index] = element;
  }
  return fields;
}

export function assemble(type: CqlType, elements: readonly Element[]): Buffer {
  out.truncate();
  if (type.kind === 'user') {
    for (const field of elementsByField(type.fields.length, elements)) out.bytes(field?.value ?? null);
  } else if (type.kind === 'native') {
    out.long(elements.reduce((total, shard) => total + (shard.value?.readBigInt64BE(0) ?? 0n), 0n));
  } else {
    out.int(elements.length);
    for (const element of elements) {
      if (type.kind === 'set') out.bytes(keyOfPath(type.element, element));
      else if (type.kind === 'map') out.bytes(keyOfPath(type.key, element)).bytes(element.value);
      else out.bytes(element.value);
    }
  }
  return out.take();
}
