// What exports and imports share: the table, retries, and telling the user how far they are.
import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { ErrorCode } from '../../protocol/errors.ts';
import { quoteName } from '../../protocol/names.ts';
import { expandHome } from '../options/rc-file.ts';
import type { ColumnKind, TableColumn } from '../connection/catalog.ts';
import { ConnectionError, isClientTimeout, isLostConnection, isServerError } from '../connection/error-lines.ts';
import type { Context, Progress } from '../session.ts';
import type { CopyOptions } from './copy-options.ts';

interface CopiedTable {
  readonly keyspace: string;
  readonly name: string;
  readonly columns: readonly TableColumn[];
}

const FIRST_RETRY_MILLIS = 100;
const LONGEST_RETRY_MILLIS = 5000;
const PASSING_CODES = [ErrorCode.Unavailable, ErrorCode.Overloaded, ErrorCode.ReadTimeout, ErrorCode.WriteTimeout];

export function isPassing(error: unknown): boolean {
  if (isServerError(error)) return PASSING_CODES.includes(error.code);
  return error instanceof ConnectionError || isLostConnection(error) || isClientTimeout(error);
}

export class CopyJob {
  private readonly startMillis = performance.now();
  private reportedMillis = this.startMillis;

  constructor(
    readonly context: Context,
    readonly table: CopiedTable,
    readonly options: CopyOptions,
  ) {}

  /** As a statement names it. */
  get tableName(): string {
    return `${quoteName(this.table.keyspace)}.${quoteName(this.table.name)}`;
  }

  get elapsedSeconds(): number {
    return (performance.now() - this.startMillis) / 1000;
  }

  get skippedNames(): string[] {
    return this.options.skipcols.split(',').flatMap((name) => name.trim() || []);
  }

  namesOf(...kinds: ColumnKind[]): string[] {
    return this.table.columns.filter(({ kind }) => kinds.length === 0 || kinds.includes(kind)).map(({ name }) => name);
  }

  announce(names: readonly string[]): Promise<void> {
    const { keyspace, name } = this.table;
    return this.context.remarks.line(`\nStarting copy of ${keyspace}.${name} with columns [${names.join(', ')}].`);
  }

  report(progress: Progress): void {
    const { reportfrequency, ratefile } = this.options;
    if (performance.now() - this.reportedMillis < reportfrequency * 1000) return;
    this.reportedMillis = performance.now();
    this.context.surface.showProgress(progress);
    if (ratefile) this.logRate(ratefile, progress.rows);
  }

  /** `what` is the verb and the files: `exported to 1 files`. */
  conclude(rows: number, what: string, remark = ''): Promise<void> {
    this.context.surface.showProgress(undefined);
    if (this.options.ratefile) this.logRate(this.options.ratefile, rows);
    return this.context.remarks.line(`\n${rows} rows ${what} in ${this.elapsedSeconds.toFixed(3)} seconds${remark}.`);
  }

  async withRetries<T>(
    request: (attempt: number) => Promise<T>,
    mayRetry: (error: unknown) => boolean = isPassing,
  ): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await request(attempt);
      } catch (error) {
        if (attempt >= this.options.maxattempts || this.context.signal.aborted || !mayRetry(error)) throw error;
      }
      await sleep(Math.min(FIRST_RETRY_MILLIS * 2 ** attempt, LONGEST_RETRY_MILLIS));
    }
  }

  private logRate(path: string, rows: number): void {
    appendFileSync(
      expandHome(path),
      `Processed: ${rows} rows; Avg. rate: ${Math.round(rows / this.elapsedSeconds)} rows/s\n`,
    );
  }
}
