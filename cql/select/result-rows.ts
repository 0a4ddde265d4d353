import { viewOf } from '../../protocol/bytes/buffers.ts';
import type { Writer } from '../../protocol/bytes/writer.ts';
import { invalid } from '../../protocol/errors.ts';
import type { Value } from '../../protocol/types/cql-type.ts';
import type { Execution } from '../execution/plan.ts';
import type { Accumulator } from '../functions/function.ts';
import type { FoundRow, RowView } from '../rows/live-row.ts';
import type { RowCursor } from '../rows/row-cursor.ts';
import { type RowOrder, compareSortValues } from './ordering.ts';
import type { Projection } from './projection.ts';
import { type Evaluation, NULL_ROW } from './selectors/selector.ts';

/** The most that the protocol lets a frame hold. */
const MAX_RESULT_BYTES = 256 * 2 ** 20;

interface SortedRow {
  readonly values: readonly Value[];
  readonly start: number;
  readonly end: number;
}

/** Turns the rows that a page accepts into the bytes of a result: one for one, or one for each group. */
export class ResultRows {
  rowCount = 0;
  private readonly evaluation: Evaluation;
  /** The first row of the group that is being added up. */
  private first: RowView | undefined;
  private accumulators: readonly Accumulator[] = [];
  private readonly sorted: SortedRow[] = [];

  constructor(
    private readonly projection: Projection,
    private readonly order: RowOrder,
    execution: Execution,
    private readonly out: Writer,
  ) {
    this.evaluation = { execution, row: NULL_ROW, totals: [] };
  }

  /** Takes the first row of a group, or a row that stands alone. */
  start(row: FoundRow): void {
    if (this.projection.aggregates.length === 0) {
      this.write(row);
      return;
    }
    this.startGroup(row.keep());
    this.extend(row);
  }

  /** Takes plain rows that follow the cursor's, up to `most`, if they need only copying. Gives how many. */
  copyRun(cursor: RowCursor, most: number): number {
    const { copier } = this.projection;
    if (!copier || this.order.sortColumns.length > 0) return 0;
    const count = copier.copy(cursor, most, MAX_RESULT_BYTES, this.out);
    this.rowCount += count;
    this.checkSize();
    return count;
  }

  extend(row: RowView): void {
    const { evaluation, accumulators } = this;
    evaluation.row = row;
    for (let at = 0; at < accumulators.length; at++) {
      accumulators[at].add(this.projection.aggregates[at].arguments.map((argument) => argument.evaluate(evaluation)));
    }
  }

  /** An aggregate without GROUP BY has a row even when nothing matched. */
  ensureOneGroup(): void {
    if (!this.first) this.startGroup(NULL_ROW);
  }

  /** `limit` applies to a sorted result, which could not be cut short while it was read. */
  finish(limit: number): Buffer {
    this.endGroup();
    const rows = this.out.take();
    if (this.sorted.length === 0) return rows;
    const kept = this.sorted.sort((a, b) => compareSortValues(this.order, a.values, b.values)).slice(0, limit);
    const view = viewOf(rows);
    for (const { start, end } of kept) this.out.copy(view, start, end);
    this.rowCount = kept.length;
    return this.out.take();
  }

  private startGroup(first: RowView): void {
    this.endGroup();
    this.first = first;
    this.accumulators = this.projection.aggregates.map((call) => call.function.start(this.evaluation.execution));
  }

  private endGroup(): void {
    if (!this.first) return;
    this.evaluation.totals = this.accumulators.map((accumulator) => accumulator.result());
    this.write(this.first);
  }

  private write(row: RowView): void {
    const { out } = this;
    const { sortColumns } = this.order;
    const start = out.length;
    this.evaluation.row = row;
    this.projection.write(this.evaluation, out);
    this.rowCount++;
    if (sortColumns.length > 0) {
      this.sorted.push({ values: sortColumns.map((column) => row.value(column)), start, end: out.length });
    }
    this.checkSize();
  }

  private checkSize(): void {
    if (this.out.length > MAX_RESULT_BYTES) {
      throw invalid('The result is larger than 256 MiB: fetch it in smaller pages, or add a LIMIT');
    }
  }
}
