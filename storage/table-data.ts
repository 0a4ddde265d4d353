import { Writer } from '../protocol/bytes/writer.ts';
import type { LogPosition } from './log/segment.ts';
import type { Memtable } from './memtable/memtable.ts';
import type { TableId } from './model/fragment.ts';
import { defaultTableOptions, type TableOptions } from './options.ts';
import type { Source } from './read/source.ts';
import type { SSTableFile } from './sstable/sstable-file.ts';
import { SSTable } from './sstable/sstable.ts';

/** An SSTable that a table or a snapshot holds. It is not opened until it is read, so damage stays with its table. */
export class StoredFile {
  /** How many tables and snapshots hold it. */
  holders = 0;
  /** Set once a compaction has failed on it, so that it is not chosen again. */
  isDamaged = false;
  private opened: SSTable | undefined;

  constructor(
    readonly file: SSTableFile,
    readonly level: number,
  ) {}

  get sstable(): SSTable {
    return (this.opened ??= new SSTable(this.file));
  }
}

/** Where one table's data is. */
export class TableData {
  options: TableOptions;
  /** Its part of the generation that takes writes, once it has been written to. */
  active: Memtable | undefined;
  replayFrom: LogPosition | undefined;
  isDropped = false;
  /** Reads of named partitions and mutations applied since the store opened. */
  reads = 0;
  writes = 0;
  writtenBytes = 0;
  private ownMemtables: readonly Memtable[] = [];
  private ownFiles: readonly StoredFile[] = [];
  private cachedSources: Source[] | undefined;
  private cachedLogId: Buffer | undefined;

  constructor(readonly id: TableId) {
    this.options = defaultTableOptions(id);
  }

  /** Newest first. */
  get memtables(): readonly Memtable[] {
    return this.ownMemtables;
  }

  set memtables(memtables: readonly Memtable[]) {
    this.ownMemtables = memtables;
    this.cachedSources = undefined;
  }

  get files(): readonly StoredFile[] {
    return this.ownFiles;
  }

  /** Only the catalog sets this, since it counts the holders. */
  set files(files: readonly StoredFile[]) {
    this.ownFiles = files;
    this.cachedSources = undefined;
  }

  /** Newest first. */
  get sources(): readonly Source[] {
    return (this.cachedSources ??= [
      ...this.ownMemtables,
      ...this.ownFiles.map(({ sstable }) => sstable).sort((a, b) => b.footer.maxMicros - a.footer.maxMicros),
    ]);
  }

  get logId(): Buffer {
    return (this.cachedLogId ??= new Writer(64).string(this.id).take());
  }

  get oldestInMemoryMicros(): number {
    return Math.min(...this.ownMemtables.map(({ minMicros }) => minMicros));
  }
}
