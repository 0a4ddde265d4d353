import type { View } from '../output/formats.ts';
import { asText, expandedLines, tableLines, type Cells } from '../output/layout.ts';
import type { Output } from '../output/output.ts';
import { cellMaker, countLine, type Result } from '../output/result.ts';
import { widest } from '../output/width.ts';
import { clip } from '../output/cells.ts';
import { Grid } from './grid.ts';
import type { Terminal } from './prompt.ts';
import { Viewer } from './viewer.ts';

/** Of the rows that the viewer fetched, so many stay in the scrollback. */
const KEPT_ROWS = 1000;

/** Prints a result that fits the screen, and opens the viewer on one that does not. */
export async function showRows(terminal: Terminal, result: Result, out: Output, view: View): Promise<void> {
  const { screen, paint } = terminal;
  const grid = new Grid(result, cellMaker(result, view.preferences, out));
  const { names } = grid.maker;
  const linesOf = (rows: readonly Cells[], rowsBefore: number): string[] =>
    view.isExpanded && rows.length > 0 ? expandedLines(names, rows, rowsBefore) : tableLines(names, rows);
  await grid.fetchUpTo(screen.height);
  const isShort = !grid.hasMore && grid.rows.length < screen.height;
  const lines = isShort ? linesOf(grid.rows, 0) : [];
  const fits = grid.rows.length === 0 || (isShort && lines.length <= screen.height && widest(lines) <= screen.width);
  const ending = fits ? 'print' : await screen.onOtherScreen(() => new Viewer(terminal, grid, view.isExpanded).run());

  let count = grid.rows.length;
  if (ending === 'print') {
    await out.writeStyled(asText(['', ...linesOf(grid.rows, 0)]));
    while (grid.hasMore) {
      const rows = await grid.nextPage();
      if (rows.length > 0) await out.writeStyled(asText(['', ...linesOf(rows, count)]));
      count += rows.length;
    }
    return out.write(result.isCounted ? countLine(count) : '');
  }
  const kept = view.isExpanded ? linesOf(grid.rows.slice(0, KEPT_ROWS), 0) : grid.tableLines(0, KEPT_ROWS);
  await out.writeStyled(asText(['', ...kept.map((line) => clip(line, screen.width))]));
  if (count > KEPT_ROWS) await out.writeStyled(`${paint('dim', ` and ${count - KEPT_ROWS} more`)}\n`);
  await out.write(grid.hasMore ? `\n(${count} rows fetched, and there may be more)\n` : countLine(count));
}
