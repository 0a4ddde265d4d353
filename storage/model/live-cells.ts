import type { Writer } from '../../protocol/bytes/writer.ts';
import type { Entry } from './entries.ts';
import {
  COLLECTION,
  columnsStart,
  EXPIRING,
  FORM_BITS,
  FORM_MASK,
  HAS_DELETION,
  HAS_EXACT_CLUSTERING,
  HAS_EXPIRY,
  HAS_MARKER,
  SHARED,
  stampBytes,
  TIMESTAMP_BYTES,
  varintAt,
  varintBytes,
} from './row-format.ts';

/** Finds the values of a plain row where they lie, so that they can be used without decoding it. Reuse one. */
export class LiveCells {
  /** By column id, where the value's length prefix is; 0 for none. */
  private offsets = new Int32Array(16);
  private used = 0;
  private entry!: Entry;

  /**
   * Looks at the entry's row, and gives whether it is plain: it is alive, nothing in it is deleted or expired, and it
   * has no collection or exact clustering. If not, decode it. The other methods hold until the entry moves.
   */
  load(entry: Entry, nowSeconds: number): boolean {
    const { view, rowStart, end } = entry;
    const flags = view.getUint8(rowStart);
    if (flags & (HAS_DELETION | HAS_EXACT_CLUSTERING)) return false;
    if (flags & HAS_EXPIRY && view.getUint32(rowStart + 1 + TIMESTAMP_BYTES + 4) <= nowSeconds) return false;
    if (entry !== this.entry) this.entry = entry;
    for (let id = 0; id < this.used; id++) this.offsets[id] = 0;
    this.used = 0;
    for (let at = columnsStart(view, rowStart); at < end;) {
      const tag = varintAt(view, at);
      const form = tag & FORM_MASK;
      at += varintBytes(tag);
      if (form !== SHARED) {
        at += stampBytes(form);
        if (form === COLLECTION || (form === EXPIRING && view.getUint32(at - 4) <= nowSeconds)) return false;
      }
      const length = view.getInt32(at);
      if (length < 0) return false;
      this.place(tag >>> FORM_BITS, at);
      at += 4 + length;
    }
    return this.used > 0 || (flags & HAS_MARKER) !== 0;
  }

  /** Appends the column's value as the protocol's [bytes], null if the row has none. */
  copyTo(writer: Writer, columnId: number): void {
    const at = columnId < this.used ? this.offsets[columnId] : 0;
    const { view } = this.entry;
    if (at === 0) writer.int(-1);
    else writer.copy(view, at, at + 4 + view.getInt32(at));
  }

  value(columnId: number): Buffer | null {
    const at = columnId < this.used ? this.offsets[columnId] : 0;
    return at === 0 ? null : this.entry.buffer.subarray(at + 4, at + 4 + this.entry.view.getInt32(at));
  }

  private place(columnId: number, offset: number): void {
    if (columnId >= this.offsets.length) {
      const larger = new Int32Array(2 * columnId);
      larger.set(this.offsets);
      this.offsets = larger;
    }
    this.offsets[columnId] = offset;
    if (columnId >= this.used) this.used = columnId + 1;
  }
}
