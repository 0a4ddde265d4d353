import type { Writer } from '../../protocol/bytes/writer.ts';
import type { Value } from '../../protocol/types/cql-type.ts';
import type { Cell, Element, Row } from '../../storage/model/row.ts';
import { KeyReader } from '../keys/key-reader.ts';
import type { TableKeys } from '../keys/table-keys.ts';
import type { Column } from '../schema/table.ts';
import { isKeyColumn, liveCell, liveElements, liveValue } from './column-values.ts';

/** A row as CQL shows it: its key, its own live cells, and those of its partition's static row. */
export interface RowView {
  /** Any column's wire value, a collection whole, and null where there is none. */
  value(column: Column): Value;
  /** Appends `value(column)` as the protocol's [bytes]. */
  write(column: Column, out: Writer): void;
  /** Of a static or regular column that is stored as one cell. */
  cell(column: Column): Cell | undefined;
  /** Of an unfrozen collection or user type, or of a counter, in the order of their paths. */
  elements(column: Column): readonly Element[];
}

/** A row that a read has come to. */
export interface FoundRow extends RowView {
  readonly key: Buffer;
  readonly isStatic: boolean;
  /** The same row in a form that outlasts the read's next move. */
  keep(): LiveRow;
}

/** A decoded row that can be kept. For a static row, `stored` is undefined and clustering values are null. */
export class LiveRow implements FoundRow {
  private keyReader: KeyReader | undefined;

  constructor(
    private readonly keys: TableKeys,
    readonly key: Buffer,
    private readonly stored: Row | undefined,
    readonly statics: Row | undefined,
    private readonly nowSeconds: number,
  ) {}

  get isStatic(): boolean {
    return this.stored === undefined;
  }

  value(column: Column): Value {
    if (!isKeyColumn(column)) return liveValue(this.holderOf(column), column, this.nowSeconds);
    if (!this.keyReader) {
      this.keyReader = new KeyReader(this.keys);
      this.keyReader.moveToKey(this.key, this.stored?.exactClustering);
    }
    return this.keyReader.value(column);
  }

  write(column: Column, out: Writer): void {
    out.bytes(this.value(column));
  }

  cell(column: Column): Cell | undefined {
    return liveCell(this.holderOf(column), column, this.nowSeconds);
  }

  elements(column: Column): readonly Element[] {
    return liveElements(this.holderOf(column), column, this.nowSeconds);
  }

  keep(): this {
    return this;
  }

  private holderOf(column: Column): Row | undefined {
    return column.kind === 'static' ? this.statics : this.stored;
  }
}
