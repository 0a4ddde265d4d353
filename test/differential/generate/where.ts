// WHERE clauses, as lists of relations.
import { long } from '../../support/wire-requests.ts';
import type { Draft } from './draft.ts';
import { quote, type Value } from './native-values.ts';
import { clustering, namesOf, partitionKey, type Column } from './tables.ts';
import { distinct, isCollection, listValue, native, tupleValue, valueOf } from './types.ts';

export const COMPARISONS = ['=', '<', '<=', '>', '>='];

/** What follows IN. */
export function inList(
  draft: Draft,
  value: () => Value,
  { show = (one: Value) => draft.plain(one), mayRepeat = true } = {},
): string {
  const drawn = draft.dice.times(draft.dice.pick([0, 1, 2, 2, 2, 3, 3, 4]), value);
  const values = mayRepeat ? drawn : distinct(drawn);
  return (draft.dice.chance(0.4) && draft.marker(listValue(values))) || `(${values.map(show).join(', ')})`;
}

function compared(draft: Draft, column: Column, operator: string): string {
  const used = draft.dice.slips()
    ? draft.dice.pick([...COMPARISONS, '!=', 'CONTAINS', 'CONTAINS KEY', 'LIKE'])
    : operator;
  return `${draft.name(column)} ${used} ${draft.termFor(column)}`;
}

const among = (draft: Draft, column: Column, mayRepeat = true) =>
  `${draft.name(column)} IN ${inList(draft, () => draft.valueFor(column), { mayRepeat })}`;

export function fixed(draft: Draft, columns: readonly Column[], inChance: number, mayRepeat = true): string[] {
  return columns.map((column) =>
    draft.dice.chance(inChance) ? among(draft, column, mayRepeat) : compared(draft, column, '='),
  );
}

/** A lower bound, an upper bound or both. */
function bounds(draft: Draft, relation: (operator: string) => string): string[] {
  const { dice } = draft;
  return dice.some([dice.pick(['>', '>=']), dice.pick(['<', '<='])], 1, 2).map(relation);
}

function tupleRelations(draft: Draft, columns: readonly Column[]): string[] {
  const { dice } = draft;
  const prefix = () => columns.slice(0, dice.between(1, columns.length));
  const tuple = (used: Column[]) => tupleValue(used.map((column) => draft.valueFor(column)));
  const names = (used: Column[]) => `(${used.map((column) => draft.name(column)).join(', ')})`;
  const relation = (operator: string) => {
    const used = prefix();
    const value = dice.chance(0.5)
      ? draft.plain(tuple(used))
      : `(${used.map((column) => draft.termFor(column)).join(', ')})`;
    return `${names(used)} ${operator} ${value}`;
  };
  const amongTuples = (used: Column[]) => {
    const asMarkers = dice.chance(0.5);
    const show = (value: Value) => (asMarkers && draft.marker(value)) || value.literal;
    return `${names(used)} IN ${inList(draft, () => tuple(used), { show })}`;
  };
  return dice.weighted(
    [4, () => bounds(draft, relation)],
    [1, () => [relation('=')]],
    [1.5, () => [amongTuples(prefix())]],
  );
}

/** A prefix of the clustering columns, and perhaps a slice after it. */
export function clusteringRelations(draft: Draft): string[] {
  const columns = clustering(draft.table);
  const count = draft.dice.pick([0, draft.dice.between(0, columns.length)]);
  const rest = columns.slice(count);
  const prefix = (mayRepeat: boolean) => fixed(draft, columns.slice(0, count), 0.25, mayRepeat);
  if (rest.length === 0) return prefix(true);
  return draft.dice.weighted(
    [3, () => prefix(true)],
    [4, () => [...prefix(true), ...bounds(draft, (operator) => compared(draft, rest[0], operator))]],
    // After a repeated value, Cassandra pairs the wrong bounds if those of a range differ in length.
    [3, () => [...prefix(rest.length === 1), ...tupleRelations(draft, rest)]],
  );
}

export function tokenRelations(draft: Draft): string[] {
  const { dice } = draft;
  const key = partitionKey(draft.table);
  const number = () => {
    const token = dice.pick([0n, -(2n ** 63n), 2n ** 63n - 1n, 2n ** 62n, -(2n ** 62n)]);
    return draft.term(native('bigint'), { literal: `${token}`, json: `${token}`, bytes: long(token) });
  };
  const relation = (operator: string) => {
    const token = dice.chance(0.6) ? `token(${key.map((column) => draft.termFor(column)).join(', ')})` : number();
    return `token(${namesOf(dice.slips() ? dice.some(draft.table.columns, 1, 2) : key)}) ${operator} ${token}`;
  };
  return dice.chance(0.15) ? [relation('=')] : bounds(draft, relation);
}

/** Relations that need ALLOW FILTERING or an index. */
export function filter(draft: Draft, column: Column): string[] {
  const { dice } = draft;
  const { type, indexed } = column;
  const name = draft.name(column);
  const [first, last] = [type.parts[0], type.parts.at(-1)!];
  const isMap = type.kind === 'map';
  const whole = type.multiCell ? 0.1 : 1;
  const pattern = () => quote(dice.pick(['a%', '%b', '%b%', 'ab', 'A%', '%']));
  const favoured = (part: Column['indexed']) => (indexed === part ? 12 : 3);
  return dice.weighted(
    [4 * whole, () => [compared(draft, column, '=')]],
    [3 * whole, () => bounds(draft, (operator) => compared(draft, column, operator))],
    [whole, () => [among(draft, column)]],
    [isCollection(type) ? favoured('values') : 0, () => [`${name} CONTAINS ${draft.term(last)}`]],
    [isMap ? favoured('keys') : 0, () => [`${name} CONTAINS KEY ${draft.term(first)}`]],
    [isMap ? favoured('entries') : 0, () => [`${name}[${draft.plain(valueOf(dice, first))}] = ${draft.term(last)}`]],
    [indexed === 'like' ? 8 : 0, () => [`${name} LIKE ${pattern()}`]],
  );
}

/** The clause, with its relations in any order, and with a slip one more or one fewer. */
export function whereClause(draft: Draft, relations: readonly string[]): string {
  const { dice } = draft;
  const all = dice.chance(0.2) ? dice.shuffled(relations) : [...relations];
  if (dice.slips()) all.splice(dice.below(all.length), 1);
  if (dice.slips()) all.push(...filter(draft, dice.pick(draft.table.columns)));
  if (dice.slips()) all.push(...(dice.chance(0.5) ? tokenRelations(draft) : clusteringRelations(draft)));
  return all.length > 0 ? ` WHERE ${all.join(' AND ')}` : '';
}
