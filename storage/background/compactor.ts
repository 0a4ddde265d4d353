import { fullyExpired, mostlyDead } from '../compaction/expiry.ts';
import { forBulkLoad, isCompacted, strategyOf, type Choice } from '../compaction/strategies.ts';
import { StorageError } from '../errors.ts';
import type { KeyRange, TableId } from '../model/fragment.ts';
import { NEVER } from '../model/row.ts';
import type { Cancel } from '../scheduler.ts';
import type { StoredFile, TableData } from '../table-data.ts';
import { BulkLoads } from './bulk-loads.ts';
import { Compaction } from './compaction.ts';
import { nowSeconds, type BackgroundContext } from './context.ts';

/** How long until a table is looked at again, if its compaction failed or time alone may give it work. */
const RECHECK_MILLIS = 60_000;
/** A compaction may start beside others if it is at most this share of the smallest of them. */
const ALONGSIDE_SHARE = 1 / 2;
const MAX_RUNNING = 4;

interface Major {
  readonly table: TableData;
  readonly keep: readonly KeyRange[] | undefined;
  readonly done: (failure: Error | undefined) => void;
}

export interface CompactionStatus {
  readonly running: readonly { readonly table: TableId; readonly sstables: number; readonly bytes: number }[];
  /** Tables that wait for their turn. */
  readonly pending: number;
  readonly completed: number;
  readonly bytesCompacted: number;
}

/**
 * Decides what is compacted when. Small compactions may run beside a large one, or the SSTables flushed during it would
 * pile up and slow every read. Those of like size take turns, which bounds the extra disk space.
 */
export class Compactor {
  private readonly changed = new Set<TableData>();
  private readonly later = new Set<TableData>();
  private readonly majors: Major[] = [];
  private readonly loads: BulkLoads;
  private running: Compaction[] = [];
  private cancelRecheck: Cancel | undefined;
  private whenStopped: (() => void) | undefined;
  private completed = 0;
  private bytesCompacted = 0;

  constructor(private readonly context: BackgroundContext) {
    this.loads = new BulkLoads(context.scheduler, (tables) => this.consider(tables));
  }

  get status(): CompactionStatus {
    const { completed, bytesCompacted } = this;
    const running = this.running.map(({ table, inputs, bytes }) => ({
      table: table.id,
      sstables: inputs.length,
      bytes,
    }));
    return { running, pending: this.changed.size + this.majors.length, completed, bytesCompacted };
  }

  /** Says that these tables' SSTables or options have changed. */
  consider(tables: Iterable<TableData>): void {
    for (const table of tables) if (table.files.length > 0) this.changed.add(table);
    this.advance();
  }

  flushed(tables: readonly TableData[], wasFull: boolean): void {
    if (wasFull && !this.whenStopped) this.loads.noteFull(tables);
    this.consider(tables);
  }

  /** Merges all of a table's SSTables, once nothing else is running. */
  compactAll(major: Major): void {
    this.majors.push(major);
    for (const compaction of this.running) compaction.hurry();
    this.advance();
  }

  /** Abandons the running compactions: all of them, or those of one table. */
  cancel(table?: TableData): void {
    for (const compaction of this.running) if (!table || table === compaction.table) compaction.cancel();
  }

  stop(): Promise<void> {
    this.cancelRecheck?.();
    this.loads.stop();
    this.cancel();
    return new Promise((resolve) => {
      this.whenStopped = resolve;
      this.advance();
    });
  }

  private advance(): void {
    if (this.whenStopped) {
      for (const { done } of this.majors.splice(0)) done(new StorageError('The store is closed'));
      if (this.running.length === 0) this.whenStopped();
      return;
    }
    while (this.majors.length > 0 && this.running.length === 0) {
      const [major] = this.majors.splice(0, 1);
      this.attempt(major.table, major);
    }
    for (const table of this.changed) {
      if (this.majors.length > 0 || this.running.length === MAX_RUNNING) return;
      this.attempt(table, undefined);
    }
  }

  /** Leaves the table among the changed ones if it has work that must wait. */
  private attempt(table: TableData, major: Major | undefined): void {
    try {
      const choice = major ? everything(table) : this.choose(table);
      const compaction = choice && new Compaction(this.context, table, choice);
      if (compaction && this.running.some(({ bytes }) => compaction.bytes > bytes * ALONGSIDE_SHARE)) return;
      this.changed.delete(table);
      if (compaction) this.start(compaction, major);
      else major?.done(undefined);
    } catch (error) {
      this.fail(table, error as Error);
      major?.done(error as Error);
    }
  }

  private choose(table: TableData): Choice<StoredFile> | undefined {
    const { options } = table;
    if (!isCompacted(options.compaction)) return undefined;
    const now = nowSeconds(this.context);
    const isFree = (file: StoredFile): boolean => !this.running.some(({ inputs }) => inputs.includes(file));
    const expired = fullyExpired(table.files, options, now, table.oldestInMemoryMicros).filter(isFree);
    if (expired.length > 0) {
      const { catalog } = this.context;
      catalog.setFiles(
        table,
        table.files.filter((file) => !expired.includes(file)),
      );
      catalog.save();
    }
    if (table.files.some(({ sstable }) => sstable.footer.minExpirySeconds !== NEVER)) this.recheckLater(table);
    const usable = table.files.filter((file) => !file.isDamaged && isFree(file));
    const dead = mostlyDead(usable, options, now);
    const option = this.loads.has(table) ? forBulkLoad(options.compaction) : options.compaction;
    return strategyOf(option)(usable, option) ?? (dead && { inputs: [dead], level: dead.level });
  }

  private start(compaction: Compaction, major: Major | undefined): void {
    this.running.push(compaction);
    compaction.start(major, (failure) => {
      this.running = this.running.filter((each) => each !== compaction);
      if (failure) {
        this.fail(compaction.table, failure);
      } else if (!compaction.isCancelled) {
        this.completed++;
        this.bytesCompacted += compaction.bytes;
        this.changed.add(compaction.table);
      }
      major?.done(failure);
      this.advance();
    });
  }

  private fail(table: TableData, failure: Error): void {
    this.context.logger.error({ table: table.options.name, err: failure }, 'could not compact');
    this.changed.delete(table);
    this.recheckLater(table);
  }

  private recheckLater(table: TableData): void {
    if (this.whenStopped) return;
    this.later.add(table);
    this.cancelRecheck ??= this.context.scheduler.after(RECHECK_MILLIS, () => {
      const tables = [...this.later];
      this.later.clear();
      this.cancelRecheck = undefined;
      this.consider(tables);
    });
  }
}

function everything({ files }: TableData): Choice<StoredFile> | undefined {
  return files.length > 0 ? { inputs: files, level: Math.max(1, ...files.map(({ level }) => level)) } : undefined;
}
