// The rows of a result that have been fetched, as cells.
import { columnWidths, headerLines, rowLine, type Cells } from '../output/layout.ts';
import type { CellMaker, Result } from '../output/result.ts';
import { alignLeft, widest } from '../output/width.ts';
import { clip, wrapCells } from '../output/cells.ts';

const MAX_ROWS = 100_000;
/** In the table. A row's own view shows the whole value. */
const MAX_COLUMN_CELLS = 60;

export class Grid {
  readonly rows: Cells[] = [];
  /** With nothing clipped. */
  private fullWidths: number[];

  constructor(
    private readonly result: Result,
    readonly maker: CellMaker,
  ) {
    this.fullWidths = columnWidths(maker.names, []);
  }

  get hasMore(): boolean {
    return this.result.hasMore;
  }

  get widths(): number[] {
    return this.fullWidths.map((width) => Math.min(width, MAX_COLUMN_CELLS));
  }

  async fetchUpTo(count: number, onPage?: () => void): Promise<void> {
    while (this.rows.length < Math.min(count, MAX_ROWS) && this.hasMore) {
      const page = await this.nextPage();
      for (const row of page) this.rows.push(row);
      this.fullWidths = columnWidths(this.maker.names, page).map((width, at) => Math.max(width, this.fullWidths[at]));
      onPage?.();
    }
  }

  /** A page that the grid does not keep. */
  async nextPage(): Promise<Cells[]> {
    return (await this.result.next()).map(this.maker.cellsOf);
  }

  /** The two lines of the header, then the rows. */
  tableLines(start: number, end: number): string[] {
    const { widths } = this;
    const clipped = (cells: Cells): Cells =>
      cells.map((cell, at) => (this.fullWidths[at] > widths[at] ? clip(cell, widths[at]) : cell));
    const body = this.rows.slice(start, end).map((row) => rowLine(clipped(row), widths));
    return [...headerLines(clipped(this.maker.names), widths), ...body];
  }

  /** One row in full, a column to a line, with long values wrapped. */
  rowLines(index: number, width: number): string[] {
    const names = this.maker.names.map((name) => clip(name, Math.floor(width / 3)));
    const nameWidth = widest(names);
    return this.rows[index].flatMap((cell, at) =>
      [...wrapCells(cell, width - nameWidth - 4)].map(
        (piece, line) => ` ${alignLeft(line === 0 ? names[at] : '', nameWidth)} | ${piece}`,
      ),
    );
  }
}
