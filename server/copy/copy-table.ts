import type { Checkpoint } from './checkpoint.ts';
import { inStep } from './in-step.ts';
import type { RawClient } from './raw-client.ts';
import { patiently } from './retries.ts';
import { type RowPart, canDouble, needsMending, writesOf } from './row-writes.ts';
import type { CopiedTable } from './schema.ts';
import type { StoredRow } from './stored-row.ts';
import { TableScan, eachRange, eachRow } from './table-scan.ts';

const MENDING_PASSES = 5;

type Side = 'statics' | 'regulars';

/** Counts for one table, which rise while it is worked on. */
export interface Progress {
  rows: number;
  ranges: number;
}

export async function copyTable(
  from: RawClient,
  to: RawClient,
  table: CopiedTable,
  checkpoint: Checkpoint,
  progress: Progress,
): Promise<void> {
  const [source, target] = [from, to].map((side) => new TableScan(side, table));
  const mayDouble = [...table.statics, ...table.regulars].some(canDouble);
  const wasEmpty = await target.isEmpty();
  if (wasEmpty) checkpoint.forget(table.name);
  // A write that timed out, or that a killed copy sent, may be applied even after the read that found it missing.
  let isInDoubt = !wasEmpty;

  const copySide = (row: StoredRow, side: Side, readsFirst: boolean): Promise<void> =>
    patiently(async (isRetry) => {
      isInDoubt ||= isRetry;
      const copy = mayDouble && (isRetry || readsFirst) ? await target.find(row, side === 'statics') : undefined;
      for (const { text, values } of writesOf(partOf(table, row, side, copy))) await to.execute(text, values);
    });

  await eachRange(async (range) => {
    if (!checkpoint.has(table.name, range)) {
      for await (const page of source.pagesOf(range)) {
        await eachRow(page, async (row) => {
          for (const side of sidesOf(row)) await copySide(row, side, !wasEmpty);
          progress.rows++;
        });
      }
      checkpoint.add(table.name, range);
    }
    progress.ranges++;
  });

  for (let pass = 0; mayDouble && isInDoubt; pass++) {
    if (pass === MENDING_PASSES) {
      throw new Error(`the counters or lists of ${table.name} keep changing. Stop all writes to it, and copy again`);
    }
    isInDoubt = false;
    await inStep(source, target, async (row, copy) => {
      for (const side of sidesOf(row).filter((side) => needsMending(partOf(table, row, side, copy)))) {
        isInDoubt = true;
        await copySide(row, side, true);
      }
    });
  }
}

function sidesOf({ isFirstOfPartition, statics, clustering }: StoredRow): Side[] {
  const sides: Side[] = isFirstOfPartition && statics.some(({ value }) => value) ? ['statics'] : [];
  return clustering ? [...sides, 'regulars'] : sides;
}

function partOf(table: CopiedTable, row: StoredRow, side: Side, copy: StoredRow | undefined): RowPart {
  const isStatic = side === 'statics';
  return {
    table: table.name,
    keyColumns: isStatic ? table.partitionKey : [...table.partitionKey, ...table.clustering],
    key: isStatic ? row.partitionKey : [...row.partitionKey, ...(row.clustering ?? [])],
    columns: row[side],
    present: copy?.[side],
  };
}
