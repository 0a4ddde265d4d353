// What each kind of index can answer. All kinds are stored alike here; these are Cassandra's limits, kept so that
// a query that it refuses is refused.
import type { IndexTarget } from '../schema/index-definition.ts';
import type { Column, Index } from '../schema/table.ts';
import type { Condition, Match } from './condition.ts';
import { indexedTypeOf } from './elements.ts';
import { isLiteral, isText, isTokenizing, sasiModeOf } from './options.ts';

export type IndexOperator = Condition['operator'] | 'ANN';

const OPERATOR_OF_TARGET: Record<IndexTarget, IndexOperator> = {
  simple: '=',
  full: '=',
  values: 'CONTAINS',
  keys: 'CONTAINS KEY',
  entries: 'ENTRY',
};

export function supports(index: Index, operator: IndexOperator): boolean {
  const { kind, column, target } = index;
  // Cassandra plans `=` through a vector index, and fails only when the query runs.
  if (isVectorIndex(index)) return operator === 'ANN' || operator === '=';
  if (kind === 'sasi') {
    if (operator === '=') return !isTokenizing(index);
    if (isLiteral(index, column)) return operator === 'LIKE' && isText(column.type);
    return operator === 'RANGE' && sasiModeOf(index) !== 'CONTAINS';
  }
  return operator === OPERATOR_OF_TARGET[target] || (operator === 'RANGE' && kind === 'sai' && hasRanges(column));
}

/** The index to look a condition up in, whose analyzer then also decides what matches. */
export function indexFor(condition: Condition, indexes: readonly Index[]): Index | undefined {
  return indexes.find(
    (index) =>
      index.column === condition.column &&
      supports(index, condition.operator) &&
      (condition.operator !== 'LIKE' || supportsMatch(index, condition.match)),
  );
}

/** Cassandra's SAI leaves a longer value out, with no word to the client. */
const MAX_ATTACHED_VALUE_BYTES = 8192;

/** The least and the greatest size of a value that can meet a condition which this index answers. */
export function heldSizes(index: Index): [least: number, most: number] {
  const { kind, column } = index;
  if (kind !== 'sai') return [kind === 'secondary' ? 0 : 1, Infinity];
  const holdsEmpty = isIndexedAsString(index) && !(column.descending && column.type.kind === 'native');
  return [holdsEmpty ? 0 : 1, MAX_ATTACHED_VALUE_BYTES];
}

/** Cassandra's SAI holds a value either as a string of bytes or as a number. */
export function isIndexedAsString(index: Index): boolean {
  const type = indexedTypeOf(index);
  return type.kind !== 'native' || isText(type) || type.name === 'boolean';
}

export function isVectorIndex({ kind, column }: Index): boolean {
  return kind === 'sai' && column.type.kind === 'vector';
}

function supportsMatch(index: Index, match: Match): boolean {
  if (sasiModeOf(index) !== 'CONTAINS') return match === 'whole' || match === 'prefix';
  return match !== 'prefix' || !isTokenizing(index);
}

/** To Cassandra, a DESC column has a type of its own, which is no uuid. */
function hasRanges({ type, descending }: Column): boolean {
  return type.kind === 'native' && !isText(type) && type.name !== 'boolean' && (type.name !== 'uuid' || descending);
}
