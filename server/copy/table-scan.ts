import { partitionerNamed } from '../../protocol/tokens/partitioners.ts';
import type { Value } from '../../protocol/types/cql-type.ts';
import { PAGE_ROWS, type Paging, type RawClient } from './raw-client.ts';
import { patiently } from './retries.ts';
import type { CopiedTable } from './schema.ts';
import { type StoredRow, equalities, readRow, selectOf } from './stored-row.ts';

export const RANGES_PER_TABLE = 128;
const PARALLEL_RANGES = 4;
const ROWS_IN_FLIGHT = 64;
/** Small, since the size of the rows is not yet known. */
const FIRST_PAGE_ROWS = 16;
const PAGE_BYTES = 2 * 1024 * 1024;

/** Runs `work` on each item, with at most `lanes` at once. After a failure it starts no more. */
async function inParallel<T>(items: readonly T[], lanes: number, work: (item: T) => Promise<unknown>): Promise<void> {
  let next = 0;
  const lane = async (): Promise<void> => {
    while (next < items.length) await work(items[next++]);
  };
  await Promise.all(Array.from({ length: lanes }, lane)).finally(() => (next = items.length));
}

export const eachRange = (work: (range: number) => Promise<void>): Promise<void> =>
  inParallel([...Array(RANGES_PER_TABLE).keys()], PARALLEL_RANGES, work);

export const eachRow = (page: readonly StoredRow[], work: (row: StoredRow) => Promise<unknown>): Promise<void> =>
  inParallel(page, ROWS_IN_FLIGHT, work);

/** Reads one table of one server. */
export class TableScan {
  private readonly select: string;
  private bounds: Promise<Buffer[]> | undefined;

  constructor(
    private readonly client: RawClient,
    readonly table: CopiedTable,
  ) {
    this.select = selectOf(table);
  }

  async isEmpty(): Promise<boolean> {
    return (await patiently(() => this.client.all(`${this.select} LIMIT 1`))).length === 0;
  }

  /** The row with the same key; or with `wholePartition`, any row of the same partition. */
  async find({ partitionKey, clustering }: StoredRow, wholePartition = !clustering): Promise<StoredRow | undefined> {
    const { table } = this;
    const where = equalities(wholePartition ? table.partitionKey : [...table.partitionKey, ...table.clustering]);
    const key = wholePartition ? partitionKey : [...partitionKey, ...(clustering ?? [])];
    const [row] = (await patiently(() => this.client.execute(`${this.select} WHERE ${where} LIMIT 1`, key))).rows;
    return row && readRow(table, row);
  }

  /** The rows of one of the table's token ranges, in pages of about the same size in bytes. */
  async *pagesOf(range: number): AsyncGenerator<StoredRow[], undefined> {
    const bounds = (await (this.bounds ??= this.tokenBounds())).slice(range, range + 2);
    const token = `token(${this.table.partitionKey.join(', ')})`;
    const text = `${this.select} WHERE ${token} > ? AND ${token} <= ?`;
    let next: Paging = { rows: FIRST_PAGE_ROWS };
    let last: Value[] | undefined;
    do {
      const { rows, pagingState } = await patiently(() => this.client.execute(text, bounds, next));
      yield rows.map((values, at) => readRow(this.table, values, rows[at - 1] ?? last));
      last = rows.at(-1) ?? last;
      const bytes = rows.flat().reduce((sum, value) => sum + (value?.length ?? 0), 1);
      next = { rows: Math.min(Math.ceil((PAGE_BYTES * rows.length) / bytes) || 1, PAGE_ROWS), state: pagingState };
    } while (next.state);
  }

  private async tokenBounds(): Promise<Buffer[]> {
    const [[name]] = await this.client.all('SELECT partitioner FROM system.local');
    const partitioner = partitionerNamed(String(name));
    if (!partitioner) throw new Error(`${this.client.name} uses ${name}, whose tokens cannot be split into ranges`);
    const least = BigInt(partitioner.toText(partitioner.minimum));
    const most = least === -1n ? 2n ** 127n : 2n ** 63n - 1n;
    const bound = (at: number): bigint => least + ((most - least) * BigInt(at)) / BigInt(RANGES_PER_TABLE);
    return Array.from({ length: RANGES_PER_TABLE + 1 }, (_, at) => partitioner.tokenType.parse(String(bound(at))));
  }
}
