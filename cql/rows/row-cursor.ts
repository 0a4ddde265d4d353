import { EMPTY } from '../../protocol/bytes/buffers.ts';
import type { Writer } from '../../protocol/bytes/writer.ts';
import type { Value } from '../../protocol/types/cql-type.ts';
import { Entries } from '../../storage/model/entries.ts';
import type { Fragment } from '../../storage/model/fragment.ts';
import { LiveCells } from '../../storage/model/live-cells.ts';
import type { Cell, Element, Row } from '../../storage/model/row.ts';
import { KeyReader } from '../keys/key-reader.ts';
import type { TableKeys } from '../keys/table-keys.ts';
import type { Column } from '../schema/table.ts';
import {
  countTombstones,
  isKeyColumn,
  isLeftover,
  isLiveRow,
  liveCell,
  liveElements,
  liveValue,
} from './column-values.ts';
import { LiveRow, type FoundRow } from './live-row.ts';

const NO_ENTRIES = new Entries(EMPTY);

/**
 * Walks the entries of a read, batch after batch, and shows each as a CQL row. A partition's static row must come
 * before its other rows. A plain row, in which nothing is dead or stored as elements, is never decoded: its cells are
 * copied from where they lie.
 */
export class RowCursor implements FoundRow {
  entry = NO_ENTRIES;
  startsPartition = false;
  isStatic = false;
  /** How many the current entry holds, as the tombstone thresholds count them. */
  tombstones = 0;
  statics: Row | undefined;
  private nowSeconds = 0;
  private isOnePartition = false;
  private isPlain = false;
  private decoded: Row | undefined;
  private readonly keyReader: KeyReader;
  private readonly plainCells: LiveCells | undefined;

  constructor(
    private readonly keys: TableKeys,
    shortCut: boolean,
  ) {
    this.keyReader = new KeyReader(keys);
    // Only timestamps tell the cells of a column that was added again from those that it had before it was dropped.
    this.plainCells = shortCut && !keys.table.columns.some(({ droppedAt }) => droppedAt) ? new LiveCells() : undefined;
  }

  get key(): Buffer {
    return this.entry.key();
  }

  /** Begins another read. */
  reset(nowSeconds: number): void {
    this.nowSeconds = nowSeconds;
    this.keyReader.reset();
  }

  /** Goes on with the next batch, which may begin inside the partition that the last one ended in. */
  open(rows: Buffer, isOnePartition = false): void {
    this.isOnePartition = isOnePartition;
    this.entry = new Entries(rows);
  }

  /** Moves to the next entry, dead or alive. `load` must follow unless the entry is skipped. */
  next(): boolean {
    const { entry, keyReader } = this;
    if (!entry.next()) return false;
    this.startsPartition = keyReader.moveTo(entry);
    if (this.startsPartition) this.statics = undefined;
    this.isStatic = keyReader.isStatic;
    return true;
  }

  /** Moves to the next entry and loads it, if it is a plain row of the same partition. If not, only `next` may follow. */
  nextPlain(): boolean {
    const { entry } = this;
    const { start } = entry;
    if (!entry.next()) return false;
    this.decoded = undefined;
    this.isPlain = (this.isOnePartition || this.keyReader.sharesPartition(entry)) && this.loadPlain();
    if (this.isPlain) this.keyReader.moveWithin(entry);
    else entry.moveTo(start);
    return this.isPlain;
  }

  /** Looks inside the entry, and gives whether it is a live row. */
  load(): boolean {
    const { entry, nowSeconds } = this;
    this.isPlain = !this.isStatic && this.loadPlain();
    if (this.isPlain) {
      this.decoded = undefined;
      this.tombstones = 0;
      return true;
    }
    const row = (this.decoded = entry.row());
    if (this.isStatic) this.statics = row;
    if (row.exactClustering) this.keyReader.moveTo(entry, row.exactClustering);
    this.tombstones = countTombstones(row, this.keys.table, nowSeconds);
    return isLiveRow(row, this.keys.table, nowSeconds);
  }

  isLeftover(): boolean {
    return isLeftover(this.stored(), this.keys.table);
  }

  value(column: Column): Value {
    if (isKeyColumn(column)) return this.keyReader.value(column);
    if (this.isPlain && this.plainCells && column.kind === 'regular') return this.plainCells.value(column.id);
    return liveValue(this.holderOf(column), column, this.nowSeconds);
  }

  write(column: Column, out: Writer): void {
    if (this.isPlain && column.kind === 'regular') this.writePlain(column, out);
    else if (isKeyColumn(column)) this.keyReader.write(column, out);
    else out.bytes(this.value(column));
  }

  /** Of a regular column, in a plain row. */
  writePlain(column: Column, out: Writer): void {
    this.plainCells?.copyTo(out, column.id);
  }

  cell(column: Column): Cell | undefined {
    return liveCell(this.holderOf(column), column, this.nowSeconds);
  }

  elements(column: Column): readonly Element[] {
    return liveElements(this.holderOf(column), column, this.nowSeconds);
  }

  keep(): LiveRow {
    const stored = this.isStatic ? undefined : this.stored();
    return new LiveRow(this.keys, this.key, stored, this.statics, this.nowSeconds);
  }

  private loadPlain(): boolean {
    const { plainCells } = this;
    if (!plainCells?.load(this.entry, this.nowSeconds)) return false;
    const { definition, columns } = this.keys.table;
    if (!definition.dropped?.length) return true;
    // The cells that a dropped column left behind do not keep a row alive.
    return columns.some(({ kind, id }) => kind === 'regular' && plainCells.value(id) !== null);
  }

  private holderOf(column: Column): Row | undefined {
    return column.kind === 'static' ? this.statics : this.stored();
  }

  private stored(): Row {
    return (this.decoded ??= this.entry.row());
  }
}

/** The live rows of a small read, live static rows among them. */
export function liveRows(keys: TableKeys, { rows }: Fragment, nowSeconds: number): LiveRow[] {
  const cursor = new RowCursor(keys, false);
  const live: LiveRow[] = [];
  cursor.reset(nowSeconds);
  for (cursor.open(rows); cursor.next();) if (cursor.load()) live.push(cursor.keep());
  return live;
}
