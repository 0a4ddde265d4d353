import { removeQuietly, type Disk } from '../disk/disk.ts';
import { DamageError, storageError } from '../errors.ts';
import type { Scheduler } from '../scheduler.ts';
import { ReadMemory } from '../sstable/read-memory.ts';
import { jobSteps } from './job-steps.ts';
import type { Job, JobRunner, Outcome, Output } from './job.ts';

/** Only so that blocks are decompressed into the same memory again and again. */
const CACHE_BYTES = 2 * 1024 * 1024;

/** Runs jobs on this thread, each one step a turn, so that a long compaction holds up neither a flush nor a query. */
export class LocalRunner implements JobRunner {
  /** By job, how long it waits after each step. */
  private readonly running = new Map<number, number>();
  private readonly memory = new ReadMemory(CACHE_BYTES);

  constructor(
    private readonly disk: Disk,
    private readonly scheduler: Scheduler,
  ) {}

  run(job: Job, finished: (outcome: Outcome) => void): void {
    const outputs: Output[] = [];
    const steps = jobSteps(this.disk, this.memory, job, outputs);
    const advance = (): Outcome | undefined => {
      try {
        if (this.running.has(job.number)) return steps.next().done ? { kind: 'done', outputs } : undefined;
        steps.return();
        return { kind: 'cancelled' };
      } catch (error) {
        const { message } = storageError(`write an SSTable in ${this.disk.pathOf('')}`, error);
        return { kind: 'failed', message, damagedPath: error instanceof DamageError ? error.path : undefined };
      }
    };
    const step = (): void => {
      const outcome = advance();
      const pauseMillis = this.running.get(job.number);
      if (!outcome) return pauseMillis ? void this.scheduler.after(pauseMillis, step) : this.scheduler.soon(step);
      this.running.delete(job.number);
      if (outcome.kind !== 'done')
        removeQuietly(
          this.disk,
          outputs.map(({ file }) => file),
        );
      finished(outcome);
    };
    this.running.set(job.number, 0);
    this.scheduler.soon(step);
  }

  pace(jobNumber: number, pauseMillis: number): void {
    if (this.running.has(jobNumber)) this.running.set(jobNumber, pauseMillis);
  }

  cancel(jobNumber: number): void {
    this.running.delete(jobNumber);
  }

  close(): Promise<void> {
    return Promise.resolve();
  }
}
