// The statements that make a row on the target. Cells keep their write times, so writing one twice changes nothing.
// Counters and lists are the exceptions: for those, what the target lacks is added, and what it has twice is removed.
import { Writer } from '../../protocol/bytes/writer.ts';
import { type BoundValue, UNSET, type Value } from '../../protocol/types/cql-type.ts';
import { bigintValue, intValue } from '../../protocol/types/values.ts';
import type { CopiedColumn } from './schema.ts';
import { type Cell, type StoredColumn, equalities, sameValues } from './stored-row.ts';

interface Write {
  readonly text: string;
  readonly values: readonly BoundValue[];
}

/** The static or the regular columns of a row, and the key that they are written under. */
export interface RowPart {
  readonly table: string;
  readonly keyColumns: readonly string[];
  readonly key: readonly Value[];
  readonly columns: readonly StoredColumn[];
  /** The same columns as the target has them, if it does. */
  readonly present: readonly StoredColumn[] | undefined;
}

const USING = 'USING TIMESTAMP ? AND TTL ?';
const stampOf = (cell: Cell): Buffer[] => [bigintValue(cell.timestamp), intValue(cell.ttlSeconds)];
const sameStamp = (a: Cell, b: Cell): boolean => a.timestamp === b.timestamp && a.ttlSeconds === b.ttlSeconds;

export const canDouble = ({ form }: CopiedColumn): boolean => form === 'counter' || form === 'list';

/** Whether the target has too much or too little in a counter or a list. */
export function needsMending(part: RowPart): boolean {
  if (part.columns[0]?.column.form === 'counter') return counterWrites(part).length > 0;
  return part.columns.some(
    (stored, at) => canDouble(stored.column) && elementWrites(part, stored, part.present?.[at].cells ?? []).length > 0,
  );
}

/** To be run in order. */
export function writesOf(part: RowPart): Write[] {
  if (part.columns[0]?.column.form === 'counter') return counterWrites(part);
  const inserts: { stamp: Cell; values: BoundValue[] }[] = [];
  const updates: Write[] = [];
  for (const [at, stored] of part.columns.entries()) {
    const [first] = stored.cells;
    const present = part.present?.[at].cells ?? [];
    if (!first) continue;
    if (
      stored.column.form === 'cell' ||
      (present.length === 0 && stored.cells.every((cell) => sameStamp(cell, first)))
    ) {
      let insert = inserts.find(({ stamp }) => sameStamp(stamp, first));
      if (!insert) inserts.push((insert = { stamp: first, values: part.columns.map(() => UNSET) }));
      insert.values[at] = stored.value;
    } else updates.push(...elementWrites(part, stored, present));
  }
  const names = [...part.keyColumns, ...part.columns.map(({ column }) => column.name)];
  const text = `INSERT INTO ${part.table} (${names.join(', ')}) VALUES (${names.map(() => '?').join(', ')}) ${USING}`;
  // CQL shows no write time or TTL for a row with no cells, so it gets the present time and the table's default TTL.
  if (part.columns.every(({ cells }) => cells.length === 0)) {
    return [{ text, values: [...part.key, ...part.columns.map((): BoundValue => UNSET), UNSET, UNSET] }];
  }
  return [
    ...inserts.map(({ stamp, values }) => ({ text, values: [...part.key, ...values, ...stampOf(stamp)] })),
    ...updates,
  ];
}

function elementWrites(part: RowPart, { column, cells }: StoredColumn, present: readonly Cell[]): Write[] {
  const update = (assignment: string, stamp: Cell, value: Buffer): Write => ({
    text: `UPDATE ${part.table} ${USING} SET ${assignment} WHERE ${equalities(part.keyColumns)}`,
    values: [...stampOf(stamp), value, ...part.key],
  });
  const { name, form, fields } = column;
  if (form === 'user') return cells.map((cell) => update(`${name}.${fields[cell.index]} = ?`, cell, cell.values[0]));

  const { surplus, lacking } = form === 'list' ? listDifference(cells, present) : { surplus: [], lacking: cells };
  const removals = surplus.toReversed().map(({ index, timestamp }) => ({
    text: `DELETE ${name}[?] FROM ${part.table} USING TIMESTAMP ? WHERE ${equalities(part.keyColumns)}`,
    values: [intValue(index), bigintValue(timestamp), ...part.key],
  }));
  const runs: Cell[][] = [];
  for (const cell of lacking) {
    const run = runs.at(-1);
    if (run && sameStamp(run[0], cell)) run.push(cell);
    else runs.push([cell]);
  }
  const additions = runs.map((run) => {
    const packed = new Writer().int(run.length);
    for (const value of run.flatMap(({ values }) => values)) packed.bytes(value);
    return update(`${name} = ${name} + ?`, run[0], packed.take());
  });
  return [...removals, ...additions];
}

/** A list that holds anything but the source's own elements is not ours to change. */
function listDifference(cells: readonly Cell[], present: readonly Cell[]): Record<'surplus' | 'lacking', Cell[]> {
  const surplus: Cell[] = [];
  let matched = 0;
  for (const cell of present) {
    if (matched < cells.length && sameValues(cell.values, cells[matched].values)) matched++;
    else surplus.push(cell);
  }
  const isOurs = ({ values, timestamp }: Cell): boolean =>
    cells.some((cell) => cell.timestamp === timestamp && sameValues(cell.values, values));
  return surplus.every(isOurs) ? { surplus, lacking: cells.slice(matched) } : { surplus: [], lacking: [] };
}

function counterWrites({ table, keyColumns, key, columns, present }: RowPart): Write[] {
  const deltas = columns.map(({ value }, at): BoundValue => {
    const had = present?.[at].value;
    if (!value || had?.equals(value)) return UNSET;
    return bigintValue(BigInt.asIntN(64, value.readBigInt64BE() - (had?.readBigInt64BE() ?? 0n)));
  });
  const assignments = columns.map(({ column: { name } }) => `${name} = ${name} + ?`).join(', ');
  const text = `UPDATE ${table} SET ${assignments} WHERE ${equalities(keyColumns)}`;
  return deltas.some((delta) => delta !== UNSET) ? [{ text, values: [...deltas, ...key] }] : [];
}
