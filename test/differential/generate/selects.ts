import type { Draft } from './draft.ts';
import { aggregateSelector, scalarSelector } from './selectors.ts';
import { clustering, namesOf, partitionKey, primaryKey, statics } from './tables.ts';
import { clusteringRelations, filter, fixed, tokenRelations, whereClause } from './where.ts';
import { intValue } from './writes.ts';

type Shape = 'rows' | 'distinct' | 'aggregate' | 'groups';

function selections(draft: Draft, shape: Shape, functions: ReadonlyMap<string, string>): string {
  const { dice, table } = draft;
  if (shape === 'distinct') {
    const columns = [...partitionKey(table), ...dice.some(statics(table), 0, 2)];
    return `DISTINCT ${columns.map((column) => draft.name(column)).join(', ')}${dice.maybe(0.1, () => ', count(*)')}`;
  }
  if (shape !== 'aggregate' && dice.chance(shape === 'rows' ? 0.5 : 0.15)) return '*';
  const selector = () => (shape === 'rows' ? scalarSelector(draft, functions) : aggregateSelector(draft, functions));
  return dice.times(dice.between(1, 3), (index) => selector() + dice.maybe(0.1, () => ` AS a${index}`)).join(', ');
}

function orderBy(draft: Draft): string {
  const { dice } = draft;
  const all = clustering(draft.table);
  const first = dice.chance(0.85) ? 0 : dice.below(all.length);
  const columns = all.slice(first, first + dice.pick([1, 1, 1, 2, 3]));
  const orderings = columns.map((column) => draft.name(column) + dice.pick(['', ' ASC', ' DESC', ' DESC']));
  return orderings.length > 0 ? ` ORDER BY ${orderings.join(', ')}` : '';
}

function groupBy(draft: Draft): string {
  const { dice, table } = draft;
  const key = primaryKey(table);
  const columns = key.slice(
    dice.chance(0.85) ? 0 : dice.below(key.length),
    dice.between(partitionKey(table).length, key.length),
  );
  return ` GROUP BY ${namesOf(columns.length === 0 || dice.slips() ? dice.some(table.columns, 1, 2) : columns)}`;
}

/** `functions` names a user function for each argument type that has one. */
export function select(draft: Draft, functions: ReadonlyMap<string, string>): string {
  const { dice, table } = draft;
  const shape = dice.weighted<Shape>(
    [7, () => 'rows'],
    [0.7, () => 'distinct'],
    [1, () => 'aggregate'],
    [1.3, () => 'groups'],
  );
  const indexed = table.columns.filter((column) => column.indexed);
  const byIndex = indexed.length > 0 && dice.chance(0.5);
  const byKey = dice.chance(byIndex ? 0.25 : 0.6);
  let relations = byKey ? fixed(draft, partitionKey(table), 0.3) : dice.chance(0.25) ? tokenRelations(draft) : [];
  const slices = dice.chance(shape === 'distinct' ? 0.05 : byKey ? 0.7 : 0.15) ? clusteringRelations(draft) : [];
  const free = table.columns.filter(({ role }) => role !== 'partition' || !byKey || dice.slips());
  const filtered = [...(byIndex ? dice.some(indexed, 1, 2) : []), ...(dice.chance(0.25) ? dice.some(free, 1, 2) : [])];
  // Beside a SASI lookup, Cassandra's flushes decide on a token bound's own key.
  if (!byKey && indexed.some((column) => column.indexed === 'like')) relations = [];
  const needsFiltering = filtered.length > (byIndex ? 1 : 0) || (!byKey && slices.length > 0);
  const limit = () =>
    draft.plain(intValue(dice.slips() ? dice.pick([0, -1]) : dice.pick([1, 1, 2, 2, 3, 4, 5, 8, 20])));
  return [
    `SELECT ${dice.maybe(0.1, () => 'JSON ')}${selections(draft, shape, functions)} FROM ${table.name}`,
    whereClause(draft, [...relations, ...slices, ...filtered.flatMap((column) => filter(draft, column))]),
    dice.maybe(shape === 'groups' ? 1 : shape === 'distinct' ? 0.1 : 0, () => groupBy(draft)),
    dice.maybe(byKey && !byIndex ? 0.35 : 0.01, () => orderBy(draft)),
    dice.maybe(shape === 'rows' || shape === 'groups' ? 0.2 : 0.02, () => ` PER PARTITION LIMIT ${limit()}`),
    dice.maybe(0.3, () => ` LIMIT ${limit()}`),
    dice.maybe(needsFiltering ? 0.9 : 0.1, () => ' ALLOW FILTERING'),
  ].join('');
}
