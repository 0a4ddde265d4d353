// The server as the shell sees it: one host, a current keyspace, and a link that is opened again when it was lost.
import { quoteName } from '../../protocol/names.ts';
import type { CqlType, Value } from '../../protocol/types/cql-type.ts';
import { textValue } from '../../protocol/types/values.ts';
import { ShellError } from '../shell-error.ts';
import { typeOf } from './column-types.ts';
import { Link, type Credentials, type Endpoint, type RequestOptions, type Response } from './driver.ts';
import { connectionFailure, isServerError } from './error-lines.ts';

export interface Column {
  readonly name: string;
  readonly type: CqlType;
}

export type Row = readonly Value[];

export interface Page {
  /** Undefined for an answer that is not rows. */
  readonly columns: readonly Column[] | undefined;
  readonly rows: readonly Row[];
  readonly keyspace: string | undefined;
  readonly table: string | undefined;
  /** Present while more rows may follow. */
  readonly pagingState: Buffer | undefined;
  readonly warnings: readonly string[];
  readonly traceId: string | undefined;
  readonly changedSchema: boolean;
}

const LOOKUP_PAGE_ROWS = 5000;

export class Server {
  keyspace: string | undefined;
  credentials: Credentials | undefined;
  onLost: () => void = () => {};
  private current: Link | undefined;
  private opening: Promise<Link> | undefined;
  private lastMicros = 0;

  constructor(readonly endpoint: Endpoint) {}

  get address(): string {
    return `${this.endpoint.host}:${this.endpoint.port}`;
  }

  get isConnected(): boolean {
    return this.current?.isOpen === true;
  }

  /** Replaces the link, but only once the new one works. */
  async connect(credentials: Credentials | undefined, keyspace: string | undefined): Promise<Link> {
    const link = await Link.open(this.endpoint, credentials, () => this.onLost()).catch((error: Error) => {
      throw connectionFailure(this.endpoint, error);
    });
    const used = keyspace && (await link.query(`USE ${quoteName(keyspace)}`, [], {}).catch(unlessRefused(link)));
    this.close();
    this.current = link;
    this.credentials = credentials;
    this.keyspace = used ? keyspace : undefined;
    return link;
  }

  async link(): Promise<Link> {
    if (this.current?.isOpen) return this.current;
    return (this.opening ??= this.connect(this.credentials, this.keyspace).finally(() => (this.opening = undefined)));
  }

  /** Rises with each call, so that of two writes in one millisecond the later wins. Gives the first of `count`. */
  nextTimestampMicros(count = 1): number {
    const first = Math.max(Date.now() * 1000, this.lastMicros + 1);
    this.lastMicros = first + count - 1;
    return first;
  }

  async query(text: string, options: RequestOptions = {}, values: readonly Value[] = []): Promise<Page> {
    const link = await this.link();
    const response = await link.query(text, values, { ...options, timestampMicros: this.nextTimestampMicros() });
    this.keyspace = response.keyspaceSet ?? this.keyspace;
    return pageOf(response);
  }

  /** Every row of a query of the shell's own, with each value as its type prints it. Strings are bound as text. */
  async lookUp(text: string, ...values: (string | Buffer)[]): Promise<Record<string, string | undefined>[]> {
    const bound = values.map((value) => (typeof value === 'string' ? textValue(value) : value));
    const records: Record<string, string | undefined>[] = [];
    let pagingState: Buffer | undefined;
    do {
      const page = await this.query(text, { pageSize: LOOKUP_PAGE_ROWS, pagingState }, bound);
      for (const row of page.rows) records.push(recordOf(page.columns ?? [], row));
      pagingState = page.pagingState;
    } while (pagingState);
    return records;
  }

  currentKeyspace(): string {
    if (this.keyspace === undefined) throw new ShellError('No keyspace specified and no current keyspace');
    return this.keyspace;
  }

  close(): void {
    this.current?.close();
  }
}

/** A restarted server may have lost the keyspace, which is no reason to stay away from it. */
function unlessRefused(link: Link): (error: unknown) => undefined {
  return (error) => {
    if (isServerError(error)) return undefined;
    link.close();
    throw error;
  };
}

function pageOf({ rows, meta, flags, schemaChange }: Response): Page {
  return {
    columns: meta?.columns.map(({ name, type }) => ({ name, type: typeOf(type) })),
    rows: rows ?? [],
    keyspace: meta?.keyspace,
    table: meta?.table,
    pagingState: meta?.pageState,
    warnings: flags?.warnings ?? [],
    traceId: flags?.traceId?.toString(),
    changedSchema: schemaChange !== undefined,
  };
}

export function recordOf(columns: readonly Column[], row: Row): Record<string, string | undefined> {
  const text = (type: CqlType, value: Buffer): string =>
    type.kind === 'native' ? type.toText(value) : type.toJson(value);
  return Object.fromEntries(columns.map(({ name, type }, at) => [name, row[at] ? text(type, row[at]) : undefined]));
}
