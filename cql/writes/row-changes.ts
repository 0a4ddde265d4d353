// From a write and its values to stored entries and tombstones.
import { Writer } from '../../protocol/bytes/writer.ts';
import { invalid } from '../../protocol/errors.ts';
import { Entries, RowWriter } from '../../storage/model/entries.ts';
import { mergeRows } from '../../storage/model/merge.ts';
import { type Deletion, isCollection, type Liveness, type Row } from '../../storage/model/row.ts';
import type { Execution } from '../execution/plan.ts';
import { joinKey, partitionSpan, sliceSpan, staticKey, type Slice } from '../keys/spans.ts';
import type { Clustering, RowKey } from '../keys/table-keys.ts';
import type { Mutations } from './mutations.ts';
import type { ListPaths } from './operations/list-paths.ts';
import { deletionOf, type Edit, type Passes } from './operations/operation.ts';
import { checkViewKeys } from './view-keys.ts';
import type { Write } from './write.ts';

/** Stored rows by `keyText` of their keys. */
export type StoredRows = ReadonlyMap<string, Row>;

/** What a write changes within each of its partitions. */
export type Reach =
  | { readonly kind: 'statics' | 'partition' }
  | { readonly kind: 'rows'; readonly rows: readonly Clustering[] }
  | { readonly kind: 'slices'; readonly slices: readonly Slice[] };

export const keyText = (key: Buffer): string => key.toString('latin1');

const NO_OPERATIONS: Passes = [[]];
const out = new RowWriter(new Writer(65_536));

export function beginEdit(execution: Execution, stamp: Liveness, listPaths: ListPaths): Edit {
  // An edit that failed may have left half an entry.
  out.writer.truncate();
  return { execution, stamp, out, listPaths, listElementsRead: 0 };
}

/** Undefined if an empty IN or an empty slice leaves nothing to change. */
export function bindReach(write: Write, execution: Execution): Reach | undefined {
  const { addressing } = write;
  if (write.onlyStatics) return { kind: 'statics' };
  if (write.deletesRows && !addressing.restrictsClustering) return { kind: 'partition' };
  if (addressing.namesRows) {
    const rows = addressing.bindRows(execution);
    return rows.length > 0 ? { kind: 'rows', rows } : undefined;
  }
  const slices = addressing.bindSlices(execution);
  return slices.length > 0 ? { kind: 'slices', slices } : undefined;
}

/** The entries that change one row, and its partition's static row if the write sets any of that. */
export function changeRow(write: Write, edit: Edit, row: RowKey, stored?: StoredRows): Buffer {
  if (write.deletesRows) {
    out.begin(row.key, row.partitionLength, edit.stamp, false, row.exactClustering, deletionOf(edit));
    out.end();
  } else if (write.verb === 'INSERT') {
    writeEntries(write.regular.length > 0 ? write.regular : NO_OPERATIONS, edit, row, true, stored);
  } else {
    writeEntries(write.regular, edit, row, false, stored);
  }
  if (write.statics.length > 0) writeStatics(write, edit, row.key.subarray(0, row.partitionLength), stored);
  const entries = out.writer.take();
  checkViewKeys(write.table, entries, edit.execution);
  return entries;
}

interface PartitionChange {
  readonly partition: Buffer;
  readonly reach: Reach;
  readonly stored: StoredRows | undefined;
  /** For the tombstone of a partition or of a slice. */
  readonly deletion: Deletion;
}

export function changePartition(write: Write, edit: Edit, change: PartitionChange, into: Mutations): void {
  const { partition, reach, stored, deletion } = change;
  const { keys } = write.addressing;
  switch (reach.kind) {
    case 'partition':
      return into.addTombstone(keys, partition, { ...partitionSpan(partition), deletion });
    case 'slices':
      if (!write.deletesRows) throw invalid('Range deletions are not supported for specific columns');
      for (const slice of reach.slices)
        into.addTombstone(keys, partition, { ...sliceSpan(partition, slice), deletion });
      return;
    case 'statics':
      writeStatics(write, edit, partition, stored);
      return into.addRows(keys, partition, out.writer.take());
    case 'rows':
      for (const { suffix, exactClustering } of reach.rows) {
        const row = { key: joinKey(partition, suffix), partitionLength: partition.length, exactClustering };
        into.addRows(keys, partition, changeRow(write, edit, row, stored));
      }
  }
}

function writeStatics(write: Write, edit: Edit, partition: Buffer, stored: StoredRows | undefined): void {
  const row = { key: staticKey(partition), partitionLength: partition.length, exactClustering: undefined };
  writeEntries(write.statics, edit, row, false, stored);
}

function writeEntries(passes: Passes, edit: Edit, row: RowKey, hasMarker: boolean, stored?: StoredRows): void {
  const { writer } = out;
  let current = stored?.get(keyText(row.key));
  const lastReadingPass = stored ? passes.findLastIndex((pass) => pass.some(({ readsRow }) => readsRow)) : 0;
  for (let pass = 0; pass < passes.length; pass++) {
    const start = writer.length;
    out.begin(row.key, row.partitionLength, edit.stamp, hasMarker, row.exactClustering);
    const cellsStart = writer.length;
    const operations = passes[pass];
    for (let at = 0; at < operations.length; at++) operations[at].apply(edit, current);
    out.end();
    if (writer.length === cellsStart && !hasMarker) writer.truncate(start);
    else if (pass < lastReadingPass)
      current = withEntry(pass === 0 && current ? withoutDeletions(current) : current, writer.peek().subarray(start));
  }
}

/** Cassandra reads only what is live, so no stored deletion hides what the statement itself has added to a list. */
function withoutDeletions(row: Row): Row {
  const columns = row.columns.map((data) => (data && isCollection(data) ? { ...data, deletion: undefined } : data));
  return { ...row, deletion: undefined, columns };
}

function withEntry(row: Row | undefined, entry: Buffer): Row | undefined {
  const entries = new Entries(entry);
  entries.next();
  return mergeRows(row ? [row, entries.row()] : [entries.row()]);
}
