// The replica's own copy of an indexed table, as its indexes see it.
import type { Writer } from '../../protocol/bytes/writer.ts';
import { skipEscaped } from '../../cql/keys/layout.ts';
import { partitionEnd, staticKey } from '../../cql/keys/spans.ts';
import type { TableKeys } from '../../cql/keys/table-keys.ts';
import type { Index } from '../../cql/schema/table.ts';
import { Entries, writeEntry } from '../../storage/model/entries.ts';
import type { KeySpan, TableId } from '../../storage/model/fragment.ts';
import type { Row } from '../../storage/model/row.ts';
import type { Store } from '../../storage/store.ts';

export interface BaseKey {
  readonly key: Buffer;
  readonly partitionLength: number;
}

export interface BaseRow extends BaseKey {
  readonly row: Row;
}

/** Keys that may match, in order, from the start of a span up to `resume`, or to its end if that is undefined. */
export interface Candidates {
  readonly keys: readonly BaseKey[];
  readonly resume: Buffer | undefined;
}

const NO_CELLS: Row = { liveness: undefined, deletion: undefined, exactClustering: undefined, columns: [] };

export class BaseRows {
  constructor(
    private readonly store: Store,
    private readonly table: TableId,
  ) {}

  get({ key, partitionLength }: BaseKey): BaseRow | undefined {
    return this.read({ start: key, end: null, partitionLength }, 1).rows.at(0);
  }

  read(span: KeySpan, limit: number): { rows: BaseRow[]; resume: Buffer | undefined } {
    const batch = this.store.read({ table: this.table, spans: [span], reversed: false, limit });
    return { rows: rowsOf(batch.rows), resume: batch.resume?.key };
  }
}

export function rowsOf(encoded: Buffer): BaseRow[] {
  const rows: BaseRow[] = [];
  for (const entries = new Entries(encoded); entries.next();) {
    rows.push({ key: entries.key(), partitionLength: entries.partitionLength, row: entries.row() });
  }
  return rows;
}

export function writeCandidate(out: Writer, { key, partitionLength }: BaseKey): void {
  writeEntry(out, key, partitionLength, NO_CELLS);
}

/** The key of a row whose partition prefix is not measured yet. */
export function baseKeyOf(key: Buffer, { partitioner }: TableKeys): BaseKey {
  return { key, partitionLength: skipEscaped(key, partitioner.tokenBytes, key.length) };
}

/** The key by which an index names a row. A static value speaks for its whole partition, and is named by its end. */
export function candidateOf({ column }: Index, row: BaseKey): BaseKey {
  const { key, partitionLength } = row;
  return column.kind === 'static' ? { key: partitionEnd(key.subarray(0, partitionLength)), partitionLength } : row;
}

/** The reverse of `candidateOf`. */
export function rowKeyOf({ column }: Index, candidate: BaseKey): BaseKey {
  const { key, partitionLength } = candidate;
  return column.kind === 'static' ? { key: staticKey(key.subarray(0, partitionLength)), partitionLength } : candidate;
}
