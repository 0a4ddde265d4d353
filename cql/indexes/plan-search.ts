import { Consistency } from '../../protocol/consistency.ts';
import { invalid } from '../../protocol/errors.ts';
import type { Execution } from '../execution/plan.ts';
import type { Index, Table } from '../schema/table.ts';
import type { Condition } from './condition.ts';
import { indexFor } from './operators.ts';
import { encodeSearch, type Lookup } from './search.ts';
import { Terms } from './terms.ts';
import { MAX_SECONDARY_VALUE_BYTES } from './value-checks.ts';

/** Any further conditions are left to the filter. */
const MAX_LOOKUPS = 8;

/** Cassandra reads through one kind of index: the first of these that answers some condition. */
const PREFERENCE = ['sasi', 'secondary', 'sai'] as const;

export function servingIndexes(conditions: readonly Condition[], indexes: readonly Index[]): readonly Index[] {
  if (indexes.length === 0) return indexes;
  const kinds = PREFERENCE.map((kind) => indexes.filter((index) => index.kind === kind));
  return kinds.find((ofKind) => conditions.some((condition) => indexFor(condition, ofKind))) ?? [];
}

/** The search that finds candidates for the conditions, or undefined if no index helps. */
export function searchFor(
  conditions: readonly Condition[],
  indexes: readonly Index[],
  table: Table,
  execution: Execution,
): Buffer | undefined {
  if (indexes.length === 0) return undefined;
  const all = conditions.flatMap((condition) => lookupsOf(condition, indexFor(condition, indexes)));
  // A static column's entries stand for partitions and the others for rows, so a search has one sort only.
  const ofRows = all.filter(({ isStatic }) => !isStatic);
  const lookups = (ofRows.length > 0 ? ofRows : all).sort((a, b) => Number(b.isOneTerm) - Number(a.isOneTerm));
  if (lookups.length === 0) return undefined;
  // A row can match once replicas are merged and yet match whole on none of them. Only one condition is safe then:
  // the replica that holds the winning cell has an entry for it.
  return encodeSearch({
    kind: 'terms',
    lookups: lookups.slice(0, readsOneReplica(table, execution) ? MAX_LOOKUPS : 1),
  });
}

function lookupsOf(condition: Condition, index: Index | undefined): (Lookup & { isStatic: boolean })[] {
  if (!index) return [];
  if (index.kind === 'secondary' && 'value' in condition && condition.value.length > MAX_SECONDARY_VALUE_BYTES) {
    throw invalid('Index expression values may not be larger than 64K');
  }
  const isStatic = index.column.kind === 'static';
  return new Terms(index).rangesOf(condition).map((range) => ({ ...range, index: index.id, isStatic }));
}

export function readsOneReplica({ keyspace }: Table, { consistency, coordinator }: Execution): boolean {
  if (consistency === Consistency.ONE || consistency === Consistency.LOCAL_ONE) return true;
  const replication = coordinator.schema.keyspaces.get(keyspace)?.definition.replication ?? [];
  const factors = replication.filter(([option]) => option !== 'class');
  return factors.length === 1 && factors[0][1] === '1';
}
