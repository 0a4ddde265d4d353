import type { Entry } from '../model/entries.ts';
import type { RowSummary } from '../model/row-summary.ts';
import { ClusteringBounds } from '../read/clustering-bounds.ts';
import type { Probe } from '../read/probe.ts';
import { keyEntry, type Cursor, type Source } from '../read/source.ts';
import { DiskRun } from './disk-run.ts';
import type { Footer } from './footer.ts';
import type { SSTableFile } from './sstable-file.ts';

/** An immutable, sorted file of one table's data. */
export class SSTable implements Source {
  readonly footer: Footer;
  readonly bytes: number;
  readonly firstKey: Entry;
  readonly lastKey: Entry;
  private readonly clustering: ClusteringBounds;
  private rowRun: DiskRun | undefined;
  private tombstoneRun: DiskRun | undefined;

  constructor(readonly file: SSTableFile) {
    const footer = (this.footer = file.footer);
    const key = (hex: string): Entry => keyEntry(Buffer.from(hex, 'hex'));
    this.bytes = file.size();
    this.firstKey = key(footer.firstKey);
    this.lastKey = key(footer.lastKey);
    this.clustering = new ClusteringBounds(key(footer.minClustering), key(footer.maxClustering));
  }

  rowAt(probe: Probe, found: RowSummary | undefined): Cursor | undefined {
    if (found?.supersedes(this.footer) || !this.clustering.meets(probe) || !this.crosses(probe)) return undefined;
    const run = this.rows();
    return run?.find(probe) ? run : undefined;
  }

  rowsIn(probe: Probe): Cursor | undefined {
    return this.clustering.meets(probe) && this.crosses(probe) ? ifInPartition(this.rows(), probe) : undefined;
  }

  tombstonesIn(probe: Probe): Cursor | undefined {
    const { tombstoneIndex } = this.footer;
    if (!tombstoneIndex || !this.crosses(probe)) return undefined;
    return ifInPartition((this.tombstoneRun ??= new DiskRun(this.file, tombstoneIndex)), probe);
  }

  firstBound({ partitionLength }: Probe, reversed: boolean): Entry {
    if (partitionLength === 0) return reversed ? this.lastKey : this.firstKey;
    return reversed ? this.clustering.max : this.clustering.min;
  }

  /** Whether it may have any row of the key's partition, which has this hash. */
  mayHoldPartition(key: Entry, partitionHash: number): boolean {
    return this.rows()?.mayHold(key, partitionHash) ?? false;
  }

  overlaps(other: SSTable): boolean {
    return this.firstKey.compareKey(other.lastKey) <= 0 && other.firstKey.compareKey(this.lastKey) <= 0;
  }

  private rows(): DiskRun | undefined {
    const { rowIndex } = this.footer;
    return rowIndex && (this.rowRun ??= new DiskRun(this.file, rowIndex));
  }

  private crosses({ start, end }: Probe): boolean {
    return start.compareKey(this.lastKey) <= 0 && (end ?? start).compareKey(this.firstKey) >= 0;
  }
}

function ifInPartition(run: DiskRun | undefined, probe: Probe): Cursor | undefined {
  return probe.partitionLength === 0 || run?.mayHold(probe.start, probe.partitionHash) ? run : undefined;
}
