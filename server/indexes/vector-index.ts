// A vector index stores nothing. A small table is searched exactly, by a scan. A large one gets a graph in memory,
// which is built in the background after each start, and until it has caught up the scan still answers.
import { EMPTY, compareBytes } from '../../protocol/bytes/buffers.ts';
import { closenessTo } from '../../cql/indexes/closeness.ts';
import { similarityNameOf } from '../../cql/indexes/options.ts';
import type { NearestSearch } from '../../cql/indexes/search.ts';
import { flawOfVector } from '../../cql/indexes/value-checks.ts';
import { keyValue } from '../../cql/keys/key-reader.ts';
import { TABLE_END } from '../../cql/keys/spans.ts';
import type { TableKeys } from '../../cql/keys/table-keys.ts';
import { liveValue } from '../../cql/rows/column-values.ts';
import type { Index } from '../../cql/schema/table.ts';
import type { KeySpan } from '../../storage/model/fragment.ts';
import { keyAfter, spanContains } from '../../storage/model/spans.ts';
import { nowSeconds, type Surroundings } from '../cluster/surroundings.ts';
import { type BaseKey, type BaseRow, type BaseRows, type Candidates, baseKeyOf, candidateOf } from './base-rows.ts';
import { VectorGraph } from './vector-graph.ts';

/** A table of up to this many rows is always searched exactly. It is also the most that one scan reads. */
const EXACT_ROWS = 4096;
const SCAN_BATCH_ROWS = 256;
/** Rows that are not in the graph yet are scored one by one; with more than this, a search scans instead. */
const MAX_WAITING_ROWS = 1024;
const BUILD_STEP_ROWS = 8;
/** Besides twice the count asked for, so that exact scores can mend the graph's order. */
const EXTRA_NEIGHBOURS = 4;

export class VectorIndex {
  private graph: VectorGraph | undefined;
  private isUnavailable = false;
  private buildFrom: Buffer | undefined = EMPTY;
  /** The keys, as latin1 strings, of rows that have changed since the graph last saw them. */
  private readonly waiting = new Set<string>();
  private writes = 0;
  private isLarge = false;

  constructor(
    readonly index: Index,
    private readonly keys: TableKeys,
    private readonly base: BaseRows,
    private readonly around: Surroundings,
    /** Has `buildStep` called until `isBuilt`. */
    private readonly startBuild: () => void,
  ) {}

  get isBuilt(): boolean {
    return !this.graph || (!this.buildFrom && this.waiting.size === 0);
  }

  buildStep(): void {
    if (this.buildFrom) {
      const { rows, resume } = this.base.read(
        { start: this.buildFrom, end: TABLE_END, partitionLength: 0 },
        BUILD_STEP_ROWS,
      );
      for (const row of rows) this.refresh(row.key.toString('latin1'), row);
      this.buildFrom = resume && Buffer.from(resume);
      return;
    }
    let left = BUILD_STEP_ROWS;
    for (const name of this.waiting) {
      this.refresh(name, this.rowNamed(name));
      if (--left === 0) return;
    }
  }

  /** Notes a write that is about to be applied. */
  touch(key: Buffer): void {
    if (this.graph) this.enqueue(key.toString('latin1'));
    else if (++this.writes > EXACT_ROWS) this.createGraph();
  }

  /** The nearest rows of the part of the span that it covered. */
  find(span: KeySpan, search: NearestSearch): Candidates {
    const { graph } = this;
    const isCurrent = graph && !this.buildFrom && this.waiting.size <= MAX_WAITING_ROWS;
    if (!isCurrent || span.partitionLength > 0 || !(this.isLarge || graph.size > EXACT_ROWS))
      return this.scan(span, search);
    const rows: BaseRow[] = [];
    for (const name of new Set([
      ...graph.nearest(search.vector, 2 * search.count + EXTRA_NEIGHBOURS),
      ...this.waiting,
    ])) {
      if (!spanContains(span, Buffer.from(name, 'latin1'))) continue;
      const row = this.rowNamed(name);
      if (row) rows.push(row);
      // Expiry and range deletes do not tell the graph.
      if (!row || !this.vectorOf(row, search.nowSeconds)) this.enqueue(name);
    }
    return { keys: this.best(rows, search), resume: undefined };
  }

  private scan(span: KeySpan, search: NearestSearch): Candidates {
    const rows: BaseRow[] = [];
    let resume: Buffer | undefined = span.start;
    for (let scanned = 0; resume && scanned < EXACT_ROWS; scanned += SCAN_BATCH_ROWS) {
      const batch = this.base.read({ ...span, start: resume }, SCAN_BATCH_ROWS);
      rows.push(...batch.rows);
      resume = batch.resume;
    }
    if (rows.length >= EXACT_ROWS && resume && span.partitionLength === 0) {
      this.isLarge = true;
      this.createGraph();
    }
    const keys = this.best(rows, search);
    const last = keys.at(-1)?.key;
    return { keys, resume: resume && last && compareBytes(resume, last) <= 0 ? keyAfter(last) : resume };
  }

  private best(rows: readonly BaseRow[], search: NearestSearch): BaseKey[] {
    const closeness = closenessTo(search.vector, this.index);
    const scored = rows.flatMap((row) => {
      const score = closeness(this.vectorOf(row, search.nowSeconds));
      return score === undefined ? [] : [{ row, score }];
    });
    return scored
      .sort((a, b) => b.score - a.score || compareBytes(a.row.key, b.row.key))
      .slice(0, search.count)
      .map(({ row }) => candidateOf(this.index, row))
      .sort((a, b) => compareBytes(a.key, b.key));
  }

  private createGraph(): void {
    const { type } = this.index.column;
    if (this.graph || this.isUnavailable || type.kind !== 'vector') return;
    try {
      this.graph = new VectorGraph(type.dimension, similarityNameOf(this.index));
    } catch (err) {
      this.isUnavailable = true;
      this.around.logger.warn({ err, index: this.index.name }, 'Could not load usearch; vector searches will scan');
    }
    this.startBuild();
  }

  private enqueue(name: string): void {
    this.waiting.add(name);
    this.startBuild();
  }

  private refresh(name: string, row: BaseRow | undefined): void {
    this.waiting.delete(name);
    const vector = row && this.vectorOf(row, nowSeconds(this.around.scheduler));
    // A vector that the index would refuse may have been written before it.
    this.graph?.set(name, vector && !flawOfVector(this.index, vector) ? vector : null);
  }

  private rowNamed(name: string): BaseRow | undefined {
    return this.base.get(baseKeyOf(Buffer.from(name, 'latin1'), this.keys));
  }

  private vectorOf({ key, row }: BaseRow, atSeconds: number): Buffer | null {
    const { column } = this.index;
    return column.position < 0 ? liveValue(row, column, atSeconds) : keyValue(this.keys, key, column);
  }
}
