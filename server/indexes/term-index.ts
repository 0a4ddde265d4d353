// The hidden table of a secondary, SAI or SASI index on one replica; cql/indexes/terms.ts has the form of its keys.
//
// Entries are stamped by a counter of their own, not with the base cells' timestamps: each write to the base table is
// merged with the stored row first, so what is written here last is right, in whatever order the writes came.
// Only a range or partition delete leaves entries behind, for the next search that meets them to remove.
import { EMPTY } from '../../protocol/bytes/buffers.ts';
import { Writer } from '../../protocol/bytes/writer.ts';
import { indexedValuesOf, type IndexedValue } from '../../cql/indexes/elements.ts';
import { type TermRange, Terms } from '../../cql/indexes/terms.ts';
import { keyValue } from '../../cql/keys/key-reader.ts';
import { joinKey, TABLE_END } from '../../cql/keys/spans.ts';
import type { TableKeys } from '../../cql/keys/table-keys.ts';
import type { Index } from '../../cql/schema/table.ts';
import { Entries, writeEntry } from '../../storage/model/entries.ts';
import type { KeySpan, Mutation } from '../../storage/model/fragment.ts';
import { type Cell, isCollection, NEVER, type Row } from '../../storage/model/row.ts';
import { type Timestamp, timestampOfMicros, timestampToBigInt } from '../../storage/model/timestamp.ts';
import { nowSeconds, type Surroundings } from '../cluster/surroundings.ts';
import { type BaseKey, type BaseRow, type BaseRows, baseKeyOf, candidateOf, rowsOf } from './base-rows.ts';

/**
 * Before all entries. Its one cell holds a byte for `mayBeStale` and then the base key at which the build goes on,
 * and its stamp bounds all others.
 */
const STATE_KEY = Buffer.of(0x00);
/** No stamp is further than this past that of the stored state, so a restart knows where to count from. */
const STAMPS_PER_STATE = 2 ** 20;
const BUILD_STEP_ROWS = 256;

/** The expiry of each term of a row, by the term as a latin1 string. */
type RowTerms = ReadonlyMap<string, number>;

export interface IndexEntry {
  readonly term: Buffer;
  readonly candidate: BaseKey;
}

const NO_TERMS: RowTerms = new Map();
const out = new Writer(8192);

export class TermIndex {
  /** Whether its table has had a range or partition delete, so that an entry is no proof of a row. */
  mayBeStale: boolean;
  private readonly terms: Terms;
  /** `TABLE_END` once every row has its entries. */
  private buildFrom: Buffer;
  private stateStamp: number;
  private stamp: number;

  /** Without `isBaseDurable`, a crash may have taken rows back to values whose entries are gone: it builds anew. */
  constructor(
    readonly index: Index,
    private readonly keys: TableKeys,
    private readonly base: BaseRows,
    private readonly around: Surroundings,
    isBaseDurable: boolean,
  ) {
    this.terms = new Terms(index);
    const state = this.storedState();
    this.buildFrom = state?.value && isBaseDurable ? Buffer.from(state.value.subarray(1)) : EMPTY;
    this.mayBeStale = state?.value?.[0] === 1;
    this.stateStamp = state ? Number(timestampToBigInt(state.timestamp)) : 0;
    this.stamp = this.stateStamp + STAMPS_PER_STATE;
  }

  get isBuilt(): boolean {
    return this.buildFrom.equals(TABLE_END);
  }

  /** Indexes some more of the rows that were there before the index. */
  buildStep(): void {
    const { rows, resume } = this.base.read(
      { start: this.buildFrom, end: TABLE_END, partitionLength: 0 },
      BUILD_STEP_ROWS,
    );
    const changes: Mutation[] = [];
    for (const row of rows) this.update(undefined, row, changes);
    this.buildFrom = Buffer.from(resume ?? TABLE_END);
    changes.push(this.nextState());
    this.around.store.apply(changes);
  }

  /** Adds to `changes` what takes the entries of a row from one version of it to the next. */
  update(before: BaseRow | undefined, after: BaseRow, changes: Mutation[]): void {
    const old = before ? this.termsOf(before) : NO_TERMS;
    const current = this.termsOf(after);
    const candidate = candidateOf(this.index, after);
    for (const term of old.keys()) {
      if (!current.has(term)) this.remove({ term: Buffer.from(term, 'latin1'), candidate }, changes);
    }
    for (const [term, expirySeconds] of current) {
      if (old.get(term) === expirySeconds) continue;
      // The engine takes an expiry without a TTL for a tombstone.
      const liveness = {
        timestamp: this.nextStamp(changes),
        ttlSeconds: expirySeconds === NEVER ? 0 : 1,
        expirySeconds,
      };
      changes.push(this.entryMutation({ term: Buffer.from(term, 'latin1'), candidate }, { liveness }));
    }
  }

  noteRangeDelete(changes: Mutation[]): void {
    if (this.mayBeStale) return;
    this.mayBeStale = true;
    changes.push(this.nextState());
  }

  remove(entry: IndexEntry, changes: Mutation[]): void {
    const deletion = { timestamp: this.nextStamp(changes), deletedAtSeconds: nowSeconds(this.around.scheduler) };
    changes.push(this.entryMutation(entry, { deletion }));
  }

  termsOf(row: BaseRow): RowTerms {
    const terms = new Map<string, number>();
    for (const { value, expirySeconds } of this.valuesOf(row)) {
      for (const term of this.terms.of(value)) {
        const name = term.toString('latin1');
        terms.set(name, Math.max(expirySeconds, terms.get(name) ?? 0));
      }
    }
    return terms;
  }

  /** The entries of one term whose base keys are in `span`, and the base key at which to go on. */
  readTerm(term: Buffer, span: KeySpan, limit: number): { entries: IndexEntry[]; resume: Buffer | undefined } {
    const [start, end] = [joinKey(term, span.start), joinKey(term, span.end ?? TABLE_END)];
    const { entries, resume } = this.read({ start, end, partitionLength: term.length }, limit);
    return { entries, resume: resume?.subarray(term.length) };
  }

  /** Undefined if the range has more than about `limit` entries. */
  readRange({ start, end }: TermRange, limit: number): IndexEntry[] | undefined {
    const entries: IndexEntry[] = [];
    for (let from: Buffer | undefined = start, left = limit; from; left -= BUILD_STEP_ROWS) {
      if (left <= 0) return undefined;
      const part = this.read({ start: from, end, partitionLength: 0 }, BUILD_STEP_ROWS);
      entries.push(...part.entries);
      from = part.resume;
    }
    return entries;
  }

  private read(span: KeySpan, limit: number): { entries: IndexEntry[]; resume: Buffer | undefined } {
    const batch = this.around.store.read({ table: this.index.id, spans: [span], reversed: false, limit });
    const entries: IndexEntry[] = [];
    for (const stored = new Entries(batch.rows); stored.next();) {
      if (!stored.row().liveness) continue;
      const candidate = baseKeyOf(stored.key().subarray(stored.partitionLength), this.keys);
      entries.push({ term: stored.partition(), candidate });
    }
    return { entries, resume: batch.resume?.key };
  }

  /** A key column has a value for as long as anything keeps its row alive. */
  private valuesOf({ key, row }: BaseRow): IndexedValue[] {
    const { column } = this.index;
    if (column.position < 0) return indexedValuesOf(this.index, row);
    let expirySeconds = row.liveness?.expirySeconds ?? 0;
    for (const data of row.columns) {
      for (const cell of !data ? [] : isCollection(data) ? data.elements : [data]) {
        if (cell.value !== null) expirySeconds = Math.max(expirySeconds, cell.expirySeconds);
      }
    }
    const value = expirySeconds > 0 ? keyValue(this.keys, key, column) : null;
    return value ? [{ value, expirySeconds }] : [];
  }

  private nextStamp(changes: Mutation[]): Timestamp {
    if (this.stamp - this.stateStamp >= STAMPS_PER_STATE) changes.push(this.nextState());
    return timestampOfMicros(++this.stamp);
  }

  private nextState(): Mutation {
    this.stateStamp = ++this.stamp;
    const cell = {
      timestamp: timestampOfMicros(this.stamp),
      ttlSeconds: 0,
      expirySeconds: NEVER,
      value: joinKey(Buffer.of(Number(this.mayBeStale)), this.buildFrom),
    };
    return this.mutation(STATE_KEY, STATE_KEY, { columns: [cell] });
  }

  private storedState(): Cell | undefined {
    const spans = [{ start: STATE_KEY, end: null, partitionLength: STATE_KEY.length }];
    const { rows } = this.around.store.read({ table: this.index.id, spans, reversed: false, limit: 1 });
    const data = rowsOf(rows).at(0)?.row.columns[0];
    return data && !isCollection(data) ? data : undefined;
  }

  private entryMutation({ term, candidate }: IndexEntry, row: Partial<Row>): Mutation {
    return this.mutation(term, joinKey(term, candidate.key), row);
  }

  private mutation(partition: Buffer, key: Buffer, { liveness, deletion, columns = [] }: Partial<Row>): Mutation {
    writeEntry(out, key, partition.length, { liveness, deletion, exactClustering: undefined, columns });
    return { table: this.index.id, partition, rows: out.take(), tombstones: [] };
  }
}
