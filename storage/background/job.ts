import type { MemtableImage } from '../memtable/memtable.ts';
import type { KeyRange, TableId } from '../model/fragment.ts';
import type { TableOptions } from '../options.ts';

// Jobs are plain data, so that either thread can run them. They only ever add files: the main thread alone decides,
// in the manifest, whether those count.

interface Target {
  readonly table: TableId;
  readonly options: TableOptions;
}

export interface FlushJob {
  readonly kind: 'flush';
  readonly number: number;
  readonly nowSeconds: number;
  readonly memory: readonly ArrayBufferLike[];
  readonly memtables: readonly (Target & { readonly image: MemtableImage })[];
}

export interface CompactionJob extends Target {
  readonly kind: 'compaction';
  readonly number: number;
  readonly nowSeconds: number;
  readonly inputs: readonly string[];
  /** The table's other SSTables whose keys overlap the inputs'. */
  readonly outside: readonly string[];
  readonly oldestInMemoryMicros: number;
  /** If given, whatever lies outside these sorted ranges is dropped. */
  readonly keep: readonly Record<keyof KeyRange, Uint8Array>[] | undefined;
}

export type Job = FlushJob | CompactionJob;

export interface Output {
  readonly table: TableId;
  readonly file: string;
}

export type Outcome =
  | { readonly kind: 'done'; readonly outputs: readonly Output[] }
  | { readonly kind: 'cancelled' }
  | { readonly kind: 'failed'; readonly message: string; readonly damagedPath: string | undefined };

/** What a WorkerRunner asks of its thread. */
export type Order =
  | Job
  | { readonly kind: 'pace'; readonly number: number; readonly pauseMillis: number }
  | { readonly kind: 'cancel'; readonly number: number };

export interface JobRunner {
  /** `finished` is called once, in a later turn, when the job has let go of its memory and files. */
  run(job: Job, finished: (outcome: Outcome) => void): void;
  /** Has a running job wait this long after each step. */
  pace(jobNumber: number, pauseMillis: number): void;
  cancel(jobNumber: number): void;
  /** Only when no job is running. */
  close(): Promise<void>;
}
