// Values that an index refuses. They are checked before a write goes to any replica.
import { invalid } from '../../protocol/errors.ts';
import { Entries } from '../../storage/model/entries.ts';
import { type Cell, isCollection, type Row } from '../../storage/model/row.ts';
import { keyValue } from '../keys/key-reader.ts';
import type { TableKeys } from '../keys/table-keys.ts';
import type { Index, Table } from '../schema/table.ts';
import { floatsOf } from './closeness.ts';
import { indexedValuesOf } from './elements.ts';
import { isVectorIndex } from './operators.ts';
import { similarityNameOf } from './options.ts';

export const MAX_SECONDARY_VALUE_BYTES = 0xffff;
/** Cassandra fails on a greater one. Those that are stored already are still found. */
const MAX_VECTOR_ELEMENT = Math.fround(1e17);

/** `rows` are the encoded entries of a write. */
export function checkIndexedValues(keys: TableKeys, rows: Buffer): void {
  const { table } = keys;
  if (table.indexes.length === 0) return;
  const checked = table.indexes.filter(
    (index) => isVectorIndex(index) || (index.column.position < 0 && mayHoldTooMuch(index, rows)),
  );
  if (checked.length === 0) return;
  for (const entries = new Entries(rows); entries.next();) {
    const row = entries.row();
    for (const index of checked) {
      if (index.column.position >= 0) checkKeyVector(keys, index, entries.key(), row);
      else
        for (const { value } of indexedValuesOf(index, row)) {
          if (index.kind === 'secondary') checkSize(table, index, value);
          else if (value.length > 0) checkVector(index, value);
        }
    }
  }
}

/** Only a write that leaves something live in the row is indexed. */
function checkKeyVector(keys: TableKeys, index: Index, key: Buffer, { liveness, columns }: Row): void {
  const cells = columns.flatMap((data): readonly Cell[] => (data ? (isCollection(data) ? data.elements : [data]) : []));
  if (!liveness && cells.every(({ value }) => value === null)) return;
  const vector = keyValue(keys, key, index.column);
  if (vector?.length) checkVector(index, vector);
}

export function checkVector(index: Index, vector: Buffer): void {
  const isTooLarge = (element: number): boolean => Math.abs(element) > MAX_VECTOR_ELEMENT;
  const flaw = flawOfVector(index, vector) ?? (floatsOf(vector).some(isTooLarge) && 'that holds a number beyond ±1e17');
  if (flaw) throw invalid(`Index ${index.name} cannot compare a vector ${flaw} (column ${index.column.name})`);
}

/** Why a vector has no similarity to any other, if so. */
export function flawOfVector(index: Index, vector: Buffer): string | undefined {
  if (vector.length === 0) return 'that is empty';
  let isAllZero = true;
  for (const element of floatsOf(vector)) {
    if (!Number.isFinite(element)) return `that holds ${element}`;
    if (element !== 0) isAllZero = false;
  }
  return isAllZero && similarityNameOf(index) === 'cosine' ? 'of zeros by its cosine' : undefined;
}

function mayHoldTooMuch({ kind }: Index, rows: Buffer): boolean {
  return kind === 'secondary' && rows.length >= MAX_SECONDARY_VALUE_BYTES;
}

function checkSize({ keyspace, name }: Table, index: Index, { length }: Buffer): void {
  if (length < MAX_SECONDARY_VALUE_BYTES) return;
  throw invalid(
    `Cannot index value of size ${length} for index ${index.name} on ${keyspace}.${name}(${index.column.name}) ` +
      `(maximum allowed size=${MAX_SECONDARY_VALUE_BYTES})`,
  );
}
