// The storage engine. A write goes to the commit log and a memtable; full memtables are flushed to SSTables, which
// compaction merges; a read merges them all. Everything here is synchronous but the waits for the disk.

import { Compactor } from './background/compactor.ts';
import { Flusher } from './background/flusher.ts';
import type { JobRunner } from './background/job.ts';
import { LocalRunner } from './background/local-runner.ts';
import { WorkerRunner } from './background/worker-runner.ts';
import { Catalog } from './catalog.ts';
import { lockDirectory, openDirectory } from './directory.ts';
import type { Disk } from './disk/disk.ts';
import { StorageError, storageError } from './errors.ts';
import { CommitLog } from './log/commit-log.ts';
import { replaySegment } from './log/replay.ts';
import { SyncPolicy } from './log/sync-policy.ts';
import type { Logger } from './logger.ts';
import type { KeyRange, Mutation, ReadBatch, ReadCommand, TableId } from './model/fragment.ts';
import { saveNamedSnapshot } from './named-snapshots.ts';
import type { StorageSettings, TableOptions } from './options.ts';
import { BatchReader } from './read/batch-reader.ts';
import type { Scheduler } from './scheduler.ts';
import { StoreSnapshot } from './snapshots.ts';
import { tableStats, type StoreStatus, type TableStats } from './stats.ts';
import { TableData } from './table-data.ts';

export type { StorageSettings, StoreSnapshot, TableOptions };

interface StoreOptions {
  readonly disk: Disk;
  readonly scheduler: Scheduler;
  readonly settings: StorageSettings;
  readonly logger: Logger;
}

export class Store {
  /** Whether the disk held no data before. */
  readonly isNew: boolean;
  readonly disk: Disk;
  private readonly logger: Logger;
  private readonly scheduler: Scheduler;
  private readonly catalog: Catalog;
  private readonly log: CommitLog;
  private readonly syncPolicy: SyncPolicy;
  private readonly runner: JobRunner;
  private readonly flusher: Flusher;
  private readonly compactor: Compactor;
  private readonly reader = new BatchReader();
  private hasUncommitted = false;
  private hasUnlogged = false;
  private closing: Promise<void> | undefined;

  static open(options: StoreOptions): Store {
    let unlock: (() => void) | undefined;
    try {
      unlock = lockDirectory(options.disk);
      return new Store(options, unlock);
    } catch (error) {
      unlock?.();
      throw storageError(`use the data directory ${options.disk.pathOf('')}`, error);
    }
  }

  private constructor(
    { disk, scheduler, settings, logger }: StoreOptions,
    private readonly unlock: () => void,
  ) {
    const { isNew, manifest, segments, lastJobNumber } = openDirectory(disk);
    this.isNew = isNew;
    this.disk = disk;
    this.logger = logger;
    this.scheduler = scheduler;
    this.catalog = new Catalog(disk, manifest, settings.file_cache_size, lastJobNumber);
    this.log = new CommitLog(disk, manifest.firstSegment + segments.length);
    this.syncPolicy = new SyncPolicy(this.log, settings, scheduler, (failure) => this.syncFailed(failure));
    this.runner = disk.directory === undefined ? new LocalRunner(disk, scheduler) : new WorkerRunner(disk.directory);
    const context = { catalog: this.catalog, runner: this.runner, scheduler, logger };
    this.compactor = new Compactor(context);
    this.flusher = new Flusher(context, this.log, settings.memtable_heap_space, (tables, wasFull) =>
      this.compactor.flushed(tables, wasFull),
    );
    this.replay(segments);
  }

  /** Optional: a table exists as soon as it is written to. */
  configureTable(id: TableId, options: TableOptions): void {
    const table = this.catalog.table(id);
    table.options = options;
    table.isDropped = false;
    this.compactor.consider([table]);
  }

  /** Gives a promise to wait for before `apply`, while the memtables are full. */
  admit(): Promise<void> | undefined {
    return this.flusher.admit();
  }

  /** Reads see the mutations at once. After the next `commit` they survive a crash, all of them or none. */
  apply(mutations: readonly Mutation[]): void {
    if (this.closing) throw new StorageError('The store is closed');
    // While the log cannot be written, refuse before anything changes.
    if (this.log.failure) this.log.write();
    for (const mutation of mutations) {
      if (mutation.rows.length === 0 && mutation.tombstones.length === 0) continue;
      const table = this.catalog.table(mutation.table);
      this.flusher.active.apply(table, mutation);
      table.writes++;
      if (table.options.durableWrites) this.log.append(table.logId, mutation);
      else this.hasUnlogged = true;
    }
    this.hasUncommitted = true;
  }

  /** Writes the turn's mutations to the log. Their replies may go once it has returned and its promise, if any, has. */
  commit(): Promise<void> | undefined {
    if (!this.hasUncommitted) return undefined;
    this.hasUncommitted = false;
    this.log.write();
    if (this.closing) return this.syncPolicy.sync();
    this.flusher.check();
    return this.syncPolicy.afterWrite();
  }

  /** Makes all that was applied survive a power cut, whatever `commitlog_sync` says. */
  async sync(): Promise<void> {
    this.log.write();
    await this.syncPolicy.sync();
  }

  read(command: ReadCommand): ReadBatch {
    this.catalog.memory.beginRead();
    const table = this.catalog.tables.get(command.table);
    if (table && command.spans[0]?.partitionLength) table.reads++;
    return this.reader.read(table?.sources ?? [], command);
  }

  /** Durable when it returns. */
  truncate(id: TableId): void {
    const table = this.catalog.tables.get(id);
    if (table) this.empty(table);
    this.catalog.save();
  }

  /** Durable when it returns, so the schema change that calls for it should be synced first. */
  dropTable(id: TableId): void {
    this.drop([id]);
  }

  retainOnly(ids: ReadonlySet<TableId>): void {
    this.drop([...this.catalog.tables.keys()].filter((id) => !ids.has(id)));
  }

  /** Moves every table's memtable to an SSTable. */
  flush(): Promise<void> {
    return this.afterFlush(() => undefined);
  }

  /** Flushes, and merges all the table's SSTables. If sorted ranges to `keep` are given, all else is dropped. */
  async compact(id: TableId, keep?: readonly KeyRange[]): Promise<void> {
    await this.flush();
    const table = this.catalog.tables.get(id);
    if (!table) return;
    await new Promise<void>((resolve, reject) => {
      this.compactor.compactAll({ table, keep, done: (failure) => (failure ? reject(failure) : resolve()) });
    });
  }

  /** Holds what had been applied at the time of the call. */
  snapshot(): Promise<StoreSnapshot> {
    return this.afterFlush(() => new StoreSnapshot(this.catalog));
  }

  /** Its cost depends on the number of tables, not on what they hold. Durable when it returns. */
  restore({ tables }: StoreSnapshot): void {
    const { catalog } = this;
    this.compactor.cancel();
    this.flusher.discard();
    for (const table of catalog.tables.values()) catalog.setFiles(table, []);
    catalog.tables.clear();
    for (const { id, options, files } of tables) {
      const table = catalog.table(id);
      table.options = options;
      catalog.setFiles(table, files);
    }
    catalog.save();
    this.log.forgetRetired();
  }

  /** Keeps a snapshot under a name, as hard links that outlive the process. By default it holds every table. */
  async saveSnapshot(name: string, only?: ReadonlySet<TableId>): Promise<void> {
    const snapshot = await this.snapshot();
    try {
      saveNamedSnapshot(this.disk, name, snapshot, only, this.scheduler.nowMillis());
    } finally {
      snapshot.release();
    }
  }

  stats(id: TableId): TableStats {
    return tableStats(this.catalog.tables.get(id) ?? new TableData(id));
  }

  status(): StoreStatus {
    const { capacityBytes, usedBytes, hits, misses } = this.catalog.memory.blocks;
    return {
      memtableBytes: this.flusher.bytes,
      flushes: this.flusher.flushCount,
      compactions: this.compactor.status,
      cache: { capacityBytes, usedBytes, hits, misses },
    };
  }

  close(): Promise<void> {
    return (this.closing ??= this.shutDown());
  }

  private replay(segments: readonly number[]): void {
    for (const segment of segments) {
      replaySegment(this.disk, segment, this.logger, (id, fragment, offset) => {
        const table = this.catalog.table(id);
        const from = table.replayFrom;
        if (!from || (segment - from.segment || offset - from.offset) >= 0) this.flusher.active.apply(table, fragment);
      });
    }
    // A truncation may lie in a segment that a power cut lost. New writes must not be taken for ones before it.
    const { segment } = this.log.position;
    for (const table of this.catalog.tables.values()) {
      if (!table.replayFrom || table.replayFrom.segment < segment) continue;
      table.replayFrom = { segment, offset: 0 };
      this.catalog.isUnsaved = true;
    }
    this.catalog.save();
  }

  private afterFlush<T>(result: () => T): Promise<T> {
    return new Promise((resolve, reject) => {
      this.flusher.flush((failure) => (failure ? reject(failure) : resolve(result())));
    });
  }

  private empty(table: TableData): void {
    if (table.memtables.length === 0 && table.files.length === 0) return;
    this.compactor.cancel(table);
    this.flusher.detach(table);
    table.replayFrom = this.log.position;
    this.catalog.setFiles(table, []);
  }

  private drop(ids: readonly TableId[]): void {
    for (const id of ids) {
      const table = this.catalog.tables.get(id);
      if (!table) continue;
      this.empty(table);
      table.isDropped = true;
      if (!table.replayFrom) this.catalog.tables.delete(id);
    }
    this.catalog.save();
  }

  /** After a failed sync the operating system may have dropped what it could not write, but the memtables have it. */
  private syncFailed(failure: Error): void {
    this.logger.error({ err: failure }, 'could not sync the commit log; flushing instead');
    if (!this.closing) this.flush().catch(() => {});
  }

  private async shutDown(): Promise<void> {
    const report = (error: unknown): void => this.logger.error({ err: error }, 'could not save everything on closing');
    await this.compactor.stop();
    this.syncPolicy.endWait();
    await this.sync().catch(report);
    // Flushing makes the next start quick. Memory has no next start, as a rule.
    if (this.disk.directory !== undefined || this.hasUnlogged) await this.flush().catch(report);
    await this.flusher.stop();
    await this.runner.close();
    this.log.rotate();
    this.log.forgetRetired();
    this.catalog.files.closeAll();
    this.unlock();
  }
}
