import type { Entry } from '../model/entries.ts';
import type { RangeTombstone } from '../model/fragment.ts';
import { roughMicros, type RowSummary } from '../model/row-summary.ts';
import { NEVER } from '../model/row.ts';
import { ClusteringBounds } from '../read/clustering-bounds.ts';
import type { Footer } from './footer.ts';

type Figures = Omit<
  Footer,
  | 'table'
  | 'createdAtSeconds'
  | 'rowIndex'
  | 'tombstoneIndex'
  | 'dictionary'
  | 'filterBytes'
  | 'indexBytes'
  | 'firstKey'
  | 'lastKey'
>;

/** Gathers the figures of a footer while an SSTable is written. */
export class Statistics {
  private rows = 0;
  private partitions = 0;
  private rangeTombstones = 0;
  private mortalRows = 0;
  private uncompressedBytes = 0;
  private partitionBytes = 0;
  private maxPartitionBytes = 0;
  private minMicros = Number.MAX_VALUE;
  private maxMicros = -Number.MAX_VALUE;
  private minExpirySeconds = NEVER;
  private maxExpirySeconds = 0;
  private hasImmortal = false;
  private holds = 0;
  private readonly clustering = new ClusteringBounds();

  addRow(entry: Entry, summary: RowSummary, startsPartition: boolean): void {
    this.rows++;
    this.clustering.add(entry);
    if (startsPartition) {
      this.partitions++;
      this.partitionBytes = 0;
    }
    this.uncompressedBytes += entry.end - entry.start;
    this.partitionBytes += entry.end - entry.start;
    this.maxPartitionBytes = Math.max(this.maxPartitionBytes, this.partitionBytes);
    this.holds |= summary.holds;
    this.addMicros(summary.minMicros, summary.maxMicros);
    if (summary.maxExpirySeconds === NEVER) this.hasImmortal = true;
    else this.addExpiry(summary.maxExpirySeconds);
    if (summary.minExpirySeconds !== NEVER) {
      this.mortalRows++;
      this.addExpiry(summary.minExpirySeconds);
    }
  }

  addTombstone({ start, end, deletion }: RangeTombstone): void {
    const micros = roughMicros(deletion.timestamp);
    this.rangeTombstones++;
    this.uncompressedBytes += start.length + end.length;
    this.addMicros(micros, micros);
    this.addExpiry(deletion.deletedAtSeconds);
  }

  figures(): Figures {
    const hex = ({ buffer, keyLength }: Entry): string => buffer.toString('hex', 0, keyLength);
    return {
      rows: this.rows,
      partitions: this.partitions,
      rangeTombstones: this.rangeTombstones,
      mortalRows: this.mortalRows,
      uncompressedBytes: this.uncompressedBytes,
      maxPartitionBytes: this.maxPartitionBytes,
      minMicros: this.minMicros,
      maxMicros: this.maxMicros,
      minExpirySeconds: this.minExpirySeconds,
      maxExpirySeconds: this.maxExpirySeconds,
      hasImmortal: this.hasImmortal,
      holds: this.holds,
      minClustering: hex(this.clustering.min),
      maxClustering: hex(this.clustering.max),
    };
  }

  private addMicros(min: number, max: number): void {
    if (min < this.minMicros) this.minMicros = min;
    if (max > this.maxMicros) this.maxMicros = max;
  }

  private addExpiry(seconds: number): void {
    if (seconds < this.minExpirySeconds) this.minExpirySeconds = seconds;
    if (seconds > this.maxExpirySeconds) this.maxExpirySeconds = seconds;
  }
}
