// Sends rows in small unlogged batches, several at once.
import { setTimeout as sleep } from 'node:timers/promises';
import { ErrorCode } from '../../protocol/errors.ts';
import { quoteName } from '../../protocol/names.ts';
import type { Value } from '../../protocol/types/cql-type.ts';
import { bigintValue } from '../../protocol/types/values.ts';
import type { BatchEntry } from '../connection/batch-request.ts';
import { typeOf } from '../connection/column-types.ts';
import type { Metadata } from '../connection/driver.ts';
import { isServerError } from '../connection/error-lines.ts';
import type { Column } from '../connection/server.ts';
import { unlessCancelled } from '../session.ts';
import { ShellError } from '../shell-error.ts';
import type { CsvRecord } from './csv-reader.ts';
import { isPassing, type CopyJob } from './job.ts';
import { BadRowError } from './row-reader.ts';

/** Well under the 50 KiB at which Cassandra refuses a batch. */
const BATCH_CHARACTERS = 8192;
const CHARACTERS_IN_FLIGHT = 16 * 2 ** 20;

interface Prepared {
  readonly queryId: Buffer;
  readonly meta: Metadata;
}

interface Entry extends BatchEntry {
  readonly record: CsvRecord;
}

interface Outcomes {
  loaded(count: number): void;
  refused(record: CsvRecord, error: unknown): void;
}

async function prepare(job: CopyJob, text: string): Promise<Prepared> {
  const { id, meta } = await (await job.context.session.server.link()).prepare(text);
  return { queryId: id as Buffer, meta: meta as Metadata };
}

function statementFor(job: CopyJob, names: readonly string[], isCounter: boolean): string {
  const quoted = names.map(quoteName);
  if (!isCounter) {
    const ttl = Number.isFinite(job.options.ttl) ? ` AND TTL ${job.options.ttl}` : '';
    return `INSERT INTO ${job.tableName} (${quoted.join(', ')}) VALUES (${names.map(() => '?').join(', ')}) USING TIMESTAMP ?${ttl}`;
  }
  const key = job.namesOf('partition_key', 'clustering').map(quoteName);
  const additions = quoted.filter((name) => !key.includes(name)).map((name) => `${name} = ${name} + ?`);
  const relations = quoted.filter((name) => key.includes(name)).map((name) => `${name} = ?`);
  return `UPDATE ${job.tableName} SET ${additions.join(', ')} WHERE ${relations.join(' AND ')}`;
}

/** The same row, with its timestamp, which is its last parameter, so much later. */
function postponed({ queryId, params }: BatchEntry, micros: number): BatchEntry {
  return { queryId, params: params.with(-1, bigintValue((params.at(-1) as Buffer).readBigInt64BE() + BigInt(micros))) };
}

export class RowSender {
  /** In the order in which `add` takes their values: the key last, since that is the order of an UPDATE. */
  columns: readonly Column[] = [];
  private readonly isCounter: boolean;
  /** A list that is written twice with one timestamp has its elements twice, so there each attempt takes its own. */
  private readonly timestampsPerRow: number;
  private readonly key: readonly string[];
  private keyStart = 0;
  /** By their text. */
  private readonly statements = new Map<string, Prepared>();
  private whole!: Prepared;
  private batch: Entry[] = [];
  private batchCharacters = 0;
  private readonly inFlight = new Set<Promise<void>>();
  private charactersInFlight = 0;
  private onSettled = (): void => {};
  private sent = 0;

  constructor(
    private readonly job: CopyJob,
    private readonly outcomes: Outcomes,
  ) {
    this.isCounter = job.table.columns.some(({ type }) => type === 'counter');
    this.timestampsPerRow = job.table.columns.some(({ type }) => type.startsWith('list<'))
      ? job.options.maxattempts
      : 1;
    this.key = job.namesOf('partition_key', 'clustering');
  }

  /** The rows that follow have these columns. */
  async begin(names: readonly string[]): Promise<void> {
    const missing = this.key.find((name) => !names.includes(name));
    if (missing !== undefined) throw new ShellError(`Primary key column '${missing}' missing or skipped`);
    const ordered = [...names.filter((name) => !this.key.includes(name)), ...this.key];
    this.whole = await this.statementSetting(ordered);
    this.keyStart = ordered.length - this.key.length;
    this.columns = ordered.map((name, at) => ({ name, type: typeOf(this.whole.meta.columns[at].type) }));
  }

  /** Gives a promise when the caller must wait. Throws, or rejects with, `BadRowError`. */
  add(record: CsvRecord, values: Value[]): Promise<void> | undefined {
    if (values.includes(null, this.isCounter ? 0 : this.keyStart)) return this.addPart(record, values);
    return this.enqueue(record, this.whole, values);
  }

  async finish(): Promise<void> {
    if (!this.job.context.signal.aborted) this.dispatch();
    await unlessCancelled(Promise.all(this.inFlight), this.job.context.signal);
  }

  /** A row with only static values has no clustering, and a counter that is null is not added to. */
  private async addPart(record: CsvRecord, values: Value[]): Promise<void> {
    const names = this.columns.filter((_column, at) => values[at] !== null).map(({ name }) => name);
    const perPartition = this.job.namesOf('partition_key', 'static');
    const isStatic =
      names.every((name) => perPartition.includes(name)) && names.some((name) => !this.key.includes(name));
    const missing = (isStatic ? this.job.namesOf('partition_key') : this.key).find((name) => !names.includes(name));
    if (missing !== undefined) throw new BadRowError(`column ${missing} is part of the primary key, and has no value`);
    if (names.every((name) => this.key.includes(name))) throw new BadRowError('no counter has a value');
    const present = values.filter((value) => value !== null);
    await this.enqueue(record, await this.statementSetting(names), present);
  }

  private async statementSetting(names: readonly string[]): Promise<Prepared> {
    const text = statementFor(this.job, names, this.isCounter);
    const statement = this.statements.get(text) ?? (await this.job.withRetries(() => prepare(this.job, text)));
    this.statements.set(text, statement);
    return statement;
  }

  private enqueue(record: CsvRecord, { queryId }: Prepared, params: Value[]): Promise<void> | undefined {
    // A timestamp for each row, so that of two with one key the later wins, in whatever order they arrive.
    const { server } = this.job.context.session;
    if (!this.isCounter) params.push(bigintValue(server.nextTimestampMicros(this.timestampsPerRow)));
    this.batch.push({ record, queryId, params });
    this.batchCharacters += record.raw.length;
    if (this.batch.length < this.job.options.maxbatchsize && this.batchCharacters < BATCH_CHARACTERS) return undefined;
    this.dispatch();
    return this.awaitRoom();
  }

  private dispatch(): void {
    const { batch, batchCharacters } = this;
    if (batch.length === 0) return;
    [this.batch, this.batchCharacters] = [[], 0];
    this.sent += batch.length;
    this.charactersInFlight += batchCharacters;
    const sending = this.send(batch).finally(() => {
      this.inFlight.delete(sending);
      this.charactersInFlight -= batchCharacters;
      this.onSettled();
    });
    this.inFlight.add(sending);
  }

  private async awaitRoom(): Promise<void> {
    const { options, context } = this.job;
    while (this.inFlight.size >= options.maxinflightmessages || this.charactersInFlight > CHARACTERS_IN_FLIGHT) {
      await unlessCancelled(new Promise<void>((resolve) => (this.onSettled = resolve)), context.signal);
    }
    // Any faster, and timestamps would run ahead of the clock.
    const rate = Math.min(options.ingestrate, 1e6 / this.timestampsPerRow);
    const earlySeconds = this.sent / rate - this.job.elapsedSeconds;
    if (earlySeconds > 0) await sleep(earlySeconds * 1000, undefined, { signal: context.signal });
  }

  private async send(batch: readonly Entry[]): Promise<void> {
    // An addition that timed out may have been made.
    const mayRetry = (error: unknown): boolean =>
      this.isCounter ? isServerError(error, ErrorCode.Unavailable) : isPassing(error);
    const request = (attempt: number): Promise<unknown> =>
      this.request(attempt > 1 && this.timestampsPerRow > 1 ? batch.map((row) => postponed(row, attempt - 1)) : batch);
    try {
      await this.job.withRetries(request, mayRetry);
      this.outcomes.loaded(batch.length);
    } catch (error) {
      // A batch is refused whole, so its rows go again one by one, to find those at fault.
      if (batch.length > 1 && isServerError(error, ErrorCode.Invalid))
        for (const entry of batch) await this.send([entry]);
      else for (const { record } of batch) this.outcomes.refused(record, error);
    }
  }

  private async request(batch: readonly BatchEntry[]): Promise<unknown> {
    const { server, settings } = this.job.context.session;
    const options = { consistency: settings.consistency, timeoutMillis: this.job.options.requesttimeout * 1000 };
    const link = await server.link();
    const send = (): Promise<unknown> => link.batch(batch, this.isCounter ? 'counter' : 'unlogged', options);
    return send().catch(async (error: unknown) => {
      if (!isServerError(error, ErrorCode.Unprepared)) throw error;
      for (const text of this.statements.keys()) await prepare(this.job, text);
      return send();
    });
  }
}
