// The one way in which stored data is read: a bounded walk over a span of several sources, into a sink. A query's
// sink builds a batch, and a flush's or a compaction's writes SSTables.

import { compareBytes } from '../../protocol/bytes/buffers.ts';
import type { Entry } from '../model/entries.ts';
import type { KeyRange, RangeTombstone } from '../model/fragment.ts';
import { RowSummary } from '../model/row-summary.ts';
import { keyAfter } from '../model/spans.ts';
import { deletionAt } from '../model/tombstones.ts';
import { Probe } from './probe.ts';
import { Resolver } from './resolver.ts';
import { RowMerger } from './row-merger.ts';
import { keyEntry, type Cursor, type Source } from './source.ts';
import { clip, tombstoneAt, tombstoneWindow } from './tombstone-window.ts';

const NO_TOMBSTONES: readonly RangeTombstone[] = [];
/** Windows double from here, so a short read pays for few tombstones and a long one for few seeks. */
const FIRST_WINDOW_TOMBSTONES = 4;

export interface Sink {
  /** How many more rows and tombstones the walk may look at. The walk counts it down, and the sink may zero it. */
  budget: number;
  row(entry: Entry): void;
  /** Disjoint and in the order of the walk, but not interleaved with the rows. */
  tombstone(tombstone: RangeTombstone): void;
}

export class Scanner {
  readonly resolver = new Resolver();
  private readonly found: Cursor[] = [];
  private readonly summary = new RowSummary();

  /** `sources` should come newest first: an older one is skipped if it cannot add to what was found. */
  readKey(sources: readonly Source[], key: Buffer, partitionLength: number, sink: Sink): void {
    const probe = new Probe(keyEntry(key), undefined, partitionLength);
    const { found } = this;
    let count = 0;
    let summary: RowSummary | undefined;
    for (const source of sources) {
      if (count === 1) summary ??= this.summary.load(found[0].entry);
      const cursor = source.rowAt(probe, summary);
      if (cursor) found[count++] = cursor;
    }
    const runs = tombstoneRuns(sources, probe);
    const tombstone = runs && tombstoneAt(runs, probe.start);
    if (tombstone) sink.tombstone(tombstone);
    const entry = count > 0 ? this.resolver.resolve(found, count, tombstone?.deletion) : undefined;
    sink.budget--;
    if (entry) sink.row(entry);
  }

  /** Gives the key at which what is left of the span starts, or ends if reversed; undefined if nothing is left. */
  readRange(
    sources: readonly Source[],
    span: KeyRange & { readonly partitionLength: number },
    reversed: boolean,
    sink: Sink,
  ): Buffer | undefined {
    let { start, end } = span;
    const { partitionLength } = span;
    const whole = new Probe(keyEntry(start), keyEntry(end), partitionLength);
    const runs = tombstoneRuns(sources, whole);
    if (!runs) return this.readRows(sources, whole, reversed, NO_TOMBSTONES, sink);
    for (let count = FIRST_WINDOW_TOMBSTONES; compareBytes(start, end) < 0; count *= 2) {
      if (sink.budget <= 0) return reversed ? end : start;
      const window = tombstoneWindow(runs, start, end, reversed, count);
      const probe = new Probe(keyEntry(window.start), keyEntry(window.end), partitionLength);
      const stop = this.readRows(sources, probe, reversed, window.tombstones, sink);
      if (reversed)
        clip(window.tombstones, stop ?? start, end)
          .reverse()
          .forEach((each) => sink.tombstone(each));
      else clip(window.tombstones, start, stop ?? end).forEach((each) => sink.tombstone(each));
      sink.budget -= window.tombstones.length;
      if (reversed) end = stop ?? window.start;
      else start = stop ?? window.end;
    }
    return undefined;
  }

  private readRows(
    sources: readonly Source[],
    probe: Probe,
    reversed: boolean,
    tombstones: readonly RangeTombstone[],
    sink: Sink,
  ): Buffer | undefined {
    const merger = new RowMerger(sources, probe, probe.end ?? probe.start, reversed);
    const { cursors } = merger;
    while (merger.next()) {
      const first = cursors[0].entry;
      const covering = tombstones.length > 0 ? deletionAt(tombstones, first.key()) : undefined;
      const entry = this.resolver.resolve(cursors, merger.tied, covering);
      sink.budget--;
      if (entry) sink.row(entry);
      if (sink.budget <= 0) return reversed ? Buffer.from(first.key()) : keyAfter(first.key());
    }
    return undefined;
  }
}

function tombstoneRuns(sources: readonly Source[], probe: Probe): Cursor[] | undefined {
  let runs: Cursor[] | undefined;
  for (const source of sources) {
    const run = source.tombstonesIn(probe);
    if (run) (runs ??= []).push(run);
  }
  return runs;
}
