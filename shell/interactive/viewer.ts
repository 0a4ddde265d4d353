// A result that does not fit the screen: a table that scrolls both ways, and a view of one row.
import { sliceCells } from '../output/cells.ts';
import type { Grid } from './grid.ts';
import type { Terminal } from './prompt.ts';
import type { Frame } from './frame.ts';

type Ending = 'leave' | 'print';

/** The header's two lines, and the status line. */
const FIXED_ROWS = 3;

const SYNONYMS = new Map(
  Object.entries({ j: 'down', k: 'up', h: 'left', l: 'right', ' ': 'pagedown', b: 'pageup', g: 'home', G: 'end' }),
);

const within = (number: number, last: number): number => Math.max(Math.min(number, last), 0);

export class Viewer {
  private current = 0;
  private top = 0;
  /** Cells that have scrolled off the table's left. */
  private left = 0;
  /** In the view of one row: its lines, and how many have scrolled off the top. */
  private detail: { lines: string[]; key: string } | undefined;
  private detailTop = 0;

  constructor(
    private readonly terminal: Terminal,
    private readonly grid: Grid,
    private isOnRow: boolean,
  ) {}

  async run(): Promise<Ending> {
    const { screen, keys } = this.terminal;
    screen.show(() => (this.isOnRow ? this.rowFrame() : this.tableFrame()));
    for (; ; screen.refresh()) {
      const key = await keys.next();
      const name = key.name === 'text' ? (SYNONYMS.get(key.text) ?? key.text) : key.name;
      if (name === 'p') return 'print';
      if (name === 'return' || (name === 'escape' && this.isOnRow)) this.isOnRow = !this.isOnRow;
      else if (['q', 'escape', 'ctrl-c', 'ctrl-d', 'closed'].includes(name)) return 'leave';
      else await this.move(name);
    }
  }

  private get pageRows(): number {
    return Math.max(this.terminal.screen.height - FIXED_ROWS, 1);
  }

  private async move(name: string): Promise<void> {
    const { pageRows } = this;
    const steps = new Map(
      Object.entries({ up: -1, down: 1, pageup: -pageRows, pagedown: pageRows, home: -Infinity, end: Infinity }),
    );
    const down = steps.get(name) ?? 0;
    const right = Number(name === 'right') - Number(name === 'left');
    if (this.isOnRow) this.detailTop = right === 0 ? this.detailTop + down : 0;
    else if (right !== 0) this.scrollSideways(right);
    const rows = this.isOnRow ? right : down;
    if (rows > 0) await this.grid.fetchUpTo(this.current + rows + pageRows, () => this.terminal.screen.refresh());
    this.current = within(this.current + rows, this.grid.rows.length - 1);
    if (!this.isOnRow && Math.abs(rows) > 1) this.top += rows;
  }

  /** To the next edge of a column, but never by more than half the screen. */
  private scrollSideways(direction: number): void {
    const edges = [0];
    for (const width of this.grid.widths) edges.push(edges[edges.length - 1] + width + 3);
    const edge = direction > 0 ? edges.find((at) => at > this.left) : edges.findLast((at) => at < this.left);
    const half = Math.floor(this.terminal.screen.width / 2);
    this.left += direction * Math.min(Math.abs((edge ?? this.left) - this.left), half);
  }

  private get position(): string {
    const { rows, hasMore } = this.grid;
    return `row ${Math.min(this.current + 1, rows.length)} of ${rows.length}${hasMore ? '+' : ''}`;
  }

  private tableFrame(): Frame {
    const { current, pageRows, grid } = this;
    const { screen, paint } = this.terminal;
    const width = screen.width - 1;
    const hidden = Math.max(grid.widths.reduce((total, each) => total + each + 3, -1) - width, 0);
    this.top = within(Math.min(Math.max(this.top, current - pageRows + 1), current), grid.rows.length - pageRows);
    this.left = within(this.left, hidden);
    const rows = grid.tableLines(this.top, this.top + pageRows).map((line, at) => {
      const mark = at - 2 === current - this.top ? paint('bold', '›') : ' ';
      return mark + sliceCells(line, this.left, width);
    });
    const sideways = `${this.left > 0 ? '←' : ''}${this.left < hidden ? '→' : ''}`;
    const status = [
      this.position,
      sideways && `more ${sideways}`,
      'arrows move',
      'Enter opens row',
      'p prints',
      'q quits',
    ];
    return { rows: this.filled(rows), status: status.filter(Boolean) };
  }

  private rowFrame(): Frame {
    const { width, height } = this.terminal.screen;
    const key = `${this.current} ${width}`;
    if (this.detail?.key !== key)
      this.detail = { key, lines: this.grid.rows.length > 0 ? this.grid.rowLines(this.current, width) : [] };
    const { lines } = this.detail;
    const hidden = Math.max(lines.length - (height - 1), 0);
    this.detailTop = within(this.detailTop, hidden);
    const status = [
      this.position,
      this.detailTop < hidden ? 'more ↓' : '',
      '←→ other rows',
      'Enter shows table',
      'q quits',
    ];
    return {
      rows: this.filled(lines.slice(this.detailTop, this.detailTop + height - 1)),
      status: status.filter(Boolean),
    };
  }

  /** Keeps the status line at the foot of the screen. */
  private filled(rows: readonly string[]): string[] {
    return Array.from({ length: this.terminal.screen.height - 1 }, (_, at) => rows[at] ?? '');
  }
}
