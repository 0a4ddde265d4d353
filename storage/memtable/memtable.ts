import { compareBytes, EMPTY } from '../../protocol/bytes/buffers.ts';
import { Writer } from '../../protocol/bytes/writer.ts';
import { Entries, Entry } from '../model/entries.ts';
import type { Fragment, RangeTombstone } from '../model/fragment.ts';
import { roughMicros, RowSummary } from '../model/row-summary.ts';
import { greaterKey, overlay } from '../model/tombstones.ts';
import { ClusteringBounds } from '../read/clustering-bounds.ts';
import type { Probe } from '../read/probe.ts';
import { keyEntry, writeTombstoneEntry, type Cursor, type Source } from '../read/source.ts';
import { firstTombstones } from '../read/tombstone-window.ts';
import { MAX_POOLED_BYTES, type Arena } from './arena.ts';
import { MemoryRun } from './memory-run.ts';
import type { TreeImage } from './tree.ts';

/** With its arena's memory, what another thread needs to read a memtable. */
export interface MemtableImage {
  readonly rows: TreeImage | undefined;
  readonly tombstones: TreeImage | undefined;
}

/** One table's recent writes, in an arena that it shares with the other tables. */
export class Memtable implements Source {
  rowCount = 0;
  dataBytes = 0;
  /** The oldest timestamp in it. A tombstone that is not older may be hiding that, and must not be purged. */
  minMicros = Infinity;
  private rows: MemoryRun | undefined;
  private tombstones: MemoryRun | undefined;
  /** Unknown to another thread, which only reads across partitions. */
  private readonly clustering = new ClusteringBounds();
  private readonly added = new Entry();
  private readonly summary = new RowSummary();

  constructor(
    private readonly arena: Arena,
    image?: MemtableImage,
  ) {
    this.rows = image?.rows && new MemoryRun(arena, image.rows);
    this.tombstones = image?.tombstones && new MemoryRun(arena, image.tombstones);
  }

  get image(): MemtableImage {
    return { rows: this.rows?.tree.image, tombstones: this.tombstones?.tree.image };
  }

  apply({ rows, tombstones }: Fragment): void {
    if (rows.length > MAX_POOLED_BYTES) {
      for (const each = new Entries(rows); each.next();) this.addRows(rows.subarray(each.start, each.end));
    } else if (rows.length > 0) {
      this.addRows(rows);
    }
    for (const tombstone of tombstones) this.addTombstone(tombstone);
  }

  lastKey(): Buffer {
    let last = EMPTY;
    for (const run of [this.rows, this.tombstones]) {
      run?.tree.findEnd();
      if (run?.previous()) last = greaterKey(last, run.entry.key());
    }
    return last;
  }

  rowAt(probe: Probe): Cursor | undefined {
    return this.clustering.meets(probe) && this.rows?.find(probe.start) ? this.rows : undefined;
  }

  rowsIn(probe: Probe): Cursor | undefined {
    return this.clustering.meets(probe) ? this.rows : undefined;
  }

  tombstonesIn(): Cursor | undefined {
    return this.tombstones;
  }

  firstBound(): undefined {
    return undefined;
  }

  private addRows(rows: Buffer): void {
    const { arena, added, summary } = this;
    const run = (this.rows ??= new MemoryRun(arena));
    const start = arena.append(rows);
    for (let address = start; address < start + rows.length; address += added.end - added.start) {
      summary.load(arena.point(added, address));
      if (summary.minMicros < this.minMicros) this.minMicros = summary.minMicros;
      this.clustering.add(added);
      if (run.addRow(added, address, summary)) this.rowCount++;
    }
    this.dataBytes += rows.length;
  }

  /** Keeps the run disjoint: the tombstones that the new one overlaps are replaced by the overlay of them all. */
  private addTombstone(tombstone: RangeTombstone): void {
    if (compareBytes(tombstone.start, tombstone.end) >= 0) return;
    const { arena } = this;
    const run = (this.tombstones ??= new MemoryRun(arena));
    const overlapped = firstTombstones(run, tombstone.start, tombstone.end, Infinity);
    for (const { end } of overlapped) if (run.tree.find(keyEntry(end))) run.tree.remove();
    const writer = new Writer();
    for (const piece of overlay(overlapped, [tombstone])) {
      writeTombstoneEntry(writer, piece);
      this.dataBytes += writer.length;
      const address = arena.append(writer.take());
      run.insert(arena.point(this.added, address), address);
    }
    this.minMicros = Math.min(this.minMicros, roughMicros(tombstone.deletion.timestamp));
  }
}
