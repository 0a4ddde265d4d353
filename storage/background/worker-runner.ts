import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type { Job, JobRunner, Order, Outcome } from './job.ts';

/** Jobs make short-lived garbage only, so a small young generation keeps the thread's memory low at no cost. */
const YOUNG_GENERATION_MEBIBYTES = 3;

/** Runs jobs in a worker thread, which starts with the first job and again after any crash. */
export class WorkerRunner implements JobRunner {
  private worker: Worker | undefined;
  private readonly running = new Map<number, (outcome: Outcome) => void>();

  constructor(private readonly directory: string) {}

  run(job: Job, finished: (outcome: Outcome) => void): void {
    this.running.set(job.number, finished);
    (this.worker ??= this.start()).postMessage(job);
  }

  pace(number: number, pauseMillis: number): void {
    this.worker?.postMessage({ kind: 'pace', number, pauseMillis } satisfies Order);
  }

  cancel(number: number): void {
    this.worker?.postMessage({ kind: 'cancel', number } satisfies Order);
  }

  async close(): Promise<void> {
    await this.worker?.terminate();
  }

  private start(): Worker {
    const worker = new Worker(createRequire(import.meta.url).resolve('#storage-worker'), {
      workerData: this.directory,
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MEBIBYTES },
    });
    worker.on('message', ({ number, outcome }: { number: number; outcome: Outcome }) => this.finish(number, outcome));
    worker.on('error', ({ message }) => {
      this.worker = undefined;
      for (const number of [...this.running.keys()]) {
        this.finish(number, {
          kind: 'failed',
          message: `The storage thread failed: ${message}`,
          damagedPath: undefined,
        });
      }
    });
    return worker;
  }

  private finish(jobNumber: number, outcome: Outcome): void {
    const finished = this.running.get(jobNumber);
    this.running.delete(jobNumber);
    finished?.(outcome);
  }
}
