import { EMPTY, viewOf } from '../../protocol/bytes/buffers.ts';
import { Writer } from '../../protocol/bytes/writer.ts';
import type { Entry } from '../model/entries.ts';
import type { RangeTombstone, ReadBatch, ReadCommand, ResumePoint } from '../model/fragment.ts';
import { keyAfter } from '../model/spans.ts';
import { appendTombstone } from '../model/tombstones.ts';
import { Scanner, type Sink } from './scanner.ts';
import type { Source } from './source.ts';

/** These bound how long one read holds the thread: about a millisecond when its blocks are in memory. */
const MAX_ENTRIES_EXAMINED = 2048;
const MAX_BATCH_BYTES = 512 * 1024;
const NO_VIEW = viewOf(EMPTY);

/** Answers read commands with batches that own their memory. */
export class BatchReader implements Sink {
  budget = 0;
  private rowsWanted = 0;
  private reversed = false;
  private tombstones: RangeTombstone[] = [];
  private readonly scanner = new Scanner();
  private readonly rows = new Writer(64 * 1024);
  /** Rows that lie side by side are copied together. This is the stretch that is yet to be. */
  private stretch = NO_VIEW;
  private stretchStart = 0;
  private stretchEnd = 0;

  read(sources: readonly Source[], command: ReadCommand): ReadBatch {
    this.budget = MAX_ENTRIES_EXAMINED;
    this.rowsWanted = command.limit;
    this.reversed = command.reversed;
    this.tombstones = [];
    this.stretchStart = this.stretchEnd = 0;
    this.rows.truncate();
    const resume = this.readSpans(sources, command);
    this.copyStretch();
    const rows = this.rows.length > 0 ? this.rows.take() : EMPTY;
    return { rows, tombstones: this.tombstones, resume, lender: this.rows };
  }

  row({ view, start, end }: Entry): void {
    if (view !== this.stretch || start !== this.stretchEnd) {
      this.copyStretch();
      this.stretch = view;
      this.stretchStart = start;
    }
    this.stretchEnd = end;
    if (--this.rowsWanted <= 0 || this.rows.length + end - this.stretchStart >= MAX_BATCH_BYTES) this.budget = 0;
  }

  tombstone(tombstone: RangeTombstone): void {
    appendTombstone(this.tombstones, tombstone, this.reversed);
  }

  private readSpans(sources: readonly Source[], { spans, reversed }: ReadCommand): ResumePoint | undefined {
    for (let span = 0; span < spans.length; span++) {
      const { start, end, partitionLength } = spans[span];
      if (this.budget <= 0) return { span, key: reversed ? (end ?? keyAfter(start)) : start };
      if (end === null) {
        this.scanner.readKey(sources, start, partitionLength, this);
        continue;
      }
      const key = this.scanner.readRange(sources, { start, end, partitionLength }, reversed, this);
      if (key) return { span, key };
    }
    return undefined;
  }

  private copyStretch(): void {
    if (this.stretchEnd > this.stretchStart) this.rows.copy(this.stretch, this.stretchStart, this.stretchEnd);
  }
}
