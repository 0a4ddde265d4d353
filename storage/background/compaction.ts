import type { Choice } from '../compaction/strategies.ts';
import { removeQuietly } from '../disk/disk.ts';
import { StorageError } from '../errors.ts';
import type { KeyRange } from '../model/fragment.ts';
import type { Cancel } from '../scheduler.ts';
import type { StoredFile, TableData } from '../table-data.ts';
import { nowSeconds, type BackgroundContext } from './context.ts';
import type { CompactionJob, Outcome } from './job.ts';
import { paceCompaction } from './pacing.ts';

/** One merge of SSTables, from its start to the manifest that replaces them. */
export class Compaction {
  readonly inputs: readonly StoredFile[];
  readonly bytes: number;
  isCancelled = false;
  private readonly level: number;
  /** Purging consults these, so they are held even if another compaction replaces them meanwhile. */
  private readonly outside: readonly StoredFile[];
  private readonly jobNumber: number;
  private endPacing: Cancel | undefined;

  constructor(
    private readonly context: BackgroundContext,
    readonly table: TableData,
    { inputs, level }: Choice<StoredFile>,
  ) {
    this.inputs = inputs;
    this.level = level;
    this.bytes = inputs.reduce((sum, { sstable }) => sum + sstable.bytes, 0);
    this.outside = table.files.filter(
      (other) => !inputs.includes(other) && inputs.some(({ sstable }) => sstable.overlaps(other.sstable)),
    );
    this.jobNumber = context.catalog.nextJobNumber();
  }

  /** One that somebody has `asked` for runs at full speed, and keeps only the ranges given. */
  start(asked: { readonly keep?: readonly KeyRange[] } | undefined, done: (failure: Error | undefined) => void): void {
    const { context, table } = this;
    const job: CompactionJob = {
      kind: 'compaction',
      number: this.jobNumber,
      nowSeconds: nowSeconds(context),
      table: table.id,
      options: table.options,
      inputs: this.inputs.map(({ file }) => file.name),
      outside: this.outside.map(({ file }) => file.name),
      oldestInMemoryMicros: table.oldestInMemoryMicros,
      keep: asked?.keep,
    };
    context.catalog.hold(this.outside);
    if (!asked) this.endPacing = paceCompaction(context, job.number);
    context.runner.run(job, (outcome) => {
      this.endPacing?.();
      let failure: Error | undefined;
      try {
        this.finish(outcome);
      } catch (error) {
        failure = error as Error;
      }
      done(failure);
    });
  }

  /** Runs the rest at full speed. */
  hurry(): void {
    this.endPacing?.();
    this.context.runner.pace(this.jobNumber, 0);
  }

  cancel(): void {
    this.isCancelled = true;
    this.context.runner.cancel(this.jobNumber);
  }

  private finish(outcome: Outcome): void {
    const { catalog } = this.context;
    const names = outcome.kind === 'done' ? outcome.outputs.map(({ file }) => file) : [];
    catalog.release(this.outside);
    if (this.isCancelled) {
      removeQuietly(catalog.disk, names);
    } else if (outcome.kind === 'failed') {
      for (const input of this.inputs) input.isDamaged ||= input.file.path === outcome.damagedPath;
      throw new StorageError(outcome.message);
    } else {
      const kept = this.table.files.filter((file) => !this.inputs.includes(file));
      catalog.setFiles(this.table, [...kept, ...names.map((name) => catalog.storedFile(name, this.level))]);
    }
    catalog.save();
  }
}
