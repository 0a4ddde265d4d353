import type { Writer } from '../../protocol/bytes/writer.ts';
import type { Column } from '../schema/table.ts';
import type { RowCursor } from './row-cursor.ts';

/** A regular column, or neighbouring columns that come from the clustering, or are the same for a whole partition. */
interface Part {
  readonly source: 'cell' | 'clustering' | 'partition';
  readonly columns: Column[];
  /** Where it is in the first row of the run. */
  start: number;
  end: number;
}

/** Copies the same columns of many plain rows of one partition, which is most of what a slice does. */
export class RunCopier {
  private readonly parts: Part[] = [];

  constructor(columns: readonly Column[]) {
    for (const column of columns) {
      const source = column.kind === 'regular' ? 'cell' : column.kind === 'clustering' ? 'clustering' : 'partition';
      const last = this.parts.at(-1);
      if (source !== 'cell' && last?.source === source) last.columns.push(column);
      else this.parts.push({ source, columns: [column], start: 0, end: 0 });
    }
  }

  /** Appends the rows after the cursor's, while they are plain and in its partition. Gives how many there were. */
  copy(cursor: RowCursor, maxRows: number, maxBytes: number, out: Writer): number {
    const { parts } = this;
    let rows = 0;
    for (; rows < maxRows && out.length <= maxBytes && cursor.nextPlain(); rows++) {
      for (let at = 0; at < parts.length; at++) {
        const part = parts[at];
        const { source, columns } = part;
        if (source === 'cell') {
          cursor.writePlain(columns[0], out);
        } else if (source === 'partition' && rows > 0) {
          out.repeat(part.start, part.end);
        } else {
          part.start = out.length;
          for (let column = 0; column < columns.length; column++) cursor.write(columns[column], out);
          part.end = out.length;
        }
      }
    }
    return rows;
  }
}
