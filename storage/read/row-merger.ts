import type { Entry } from '../model/entries.ts';
import { compareClustering } from './clustering-bounds.ts';
import type { Probe } from './probe.ts';
import type { Cursor, Source } from './source.ts';

/**
 * Walks the rows of several sources as one run. Cursors are kept sorted, so a stretch of rows from one source costs
 * one comparison a row. A source is not even sought until the walk could reach its rows.
 */
export class RowMerger {
  /** Sorted in the order of the walk. The first `tied` of them are at the current key. */
  readonly cursors: Cursor[] = [];
  tied = 0;
  /** The sources that are yet to be sought, the next one last. */
  private readonly waiting: { readonly source: Source; readonly first: Entry }[] = [];
  private readonly direction: number;
  /** Where the walk begins and ends. */
  private readonly from: Entry;
  private readonly to: Entry;

  constructor(
    sources: readonly Source[],
    private readonly probe: Probe,
    end: Entry,
    private readonly reversed: boolean,
  ) {
    this.direction = reversed ? -1 : 1;
    this.from = reversed ? end : probe.start;
    this.to = reversed ? probe.start : end;
    for (const source of sources) {
      const first = source.firstBound(probe, reversed);
      if (first) this.postpone(source, first);
      else this.open(source);
    }
  }

  /** Moves to the next key, and gives whether there is one. */
  next(): boolean {
    const { cursors } = this;
    let isAlone = false;
    for (let index = this.tied - 1; index >= 0; index--) {
      const cursor = cursors[index];
      if (this.isInSpan(cursor, this.reversed ? cursor.previous() : cursor.next())) isAlone = this.sink(index);
      else cursors.splice(index, 1);
    }
    if (this.tied !== 1) isAlone = false;
    if (this.waiting.length > 0 && this.wake()) isAlone = false;
    let tied = Math.min(1, cursors.length);
    while (!isAlone && tied < cursors.length && cursors[tied].entry.compareKey(cursors[0].entry) === 0) tied++;
    this.tied = tied;
    return tied > 0;
  }

  private postpone(source: Source, first: Entry): void {
    const { waiting } = this;
    let at = waiting.length;
    for (; at > 0 && waiting[at - 1].first.compareKey(first) * this.direction < 0; at--) waiting[at] = waiting[at - 1];
    waiting[at] = { source, first };
  }

  /** Opens each source that the walk has reached, and gives whether there was any. */
  private wake(): boolean {
    const { waiting, cursors } = this;
    const before = waiting.length;
    for (; waiting.length > 0; waiting.pop()) {
      const { source, first } = waiting[waiting.length - 1];
      if (cursors.length > 0 && this.isBefore(cursors[0].entry, first)) break;
      this.open(source);
    }
    return waiting.length < before;
  }

  private isBefore(entry: Entry, bound: Entry): boolean {
    const { partitionLength } = this.probe;
    const order = partitionLength > 0 ? compareClustering(entry, partitionLength, bound) : entry.compareKey(bound);
    return order * this.direction < 0;
  }

  private open(source: Source): void {
    const cursor = source.rowsIn(this.probe);
    if (!cursor || !this.isInSpan(cursor, this.reversed ? cursor.seekBefore(this.from) : cursor.seek(this.from)))
      return;
    this.cursors.unshift(cursor);
    this.sink(0);
  }

  private isInSpan(cursor: Cursor, exists: boolean): boolean {
    return exists && cursor.entry.compareKey(this.to) < 0 !== this.reversed;
  }

  /** Moves a cursor back to its place, and gives whether it was already before all that follow it. */
  private sink(index: number): boolean {
    const { cursors } = this;
    const cursor = cursors[index];
    let at = index;
    let order = -1;
    while (at + 1 < cursors.length && (order = cursor.entry.compareKey(cursors[at + 1].entry) * this.direction) > 0) {
      cursors[at] = cursors[at + 1];
      at++;
    }
    cursors[at] = cursor;
    return at === index && order < 0;
  }
}
