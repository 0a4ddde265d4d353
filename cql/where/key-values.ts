// Binds `=` and IN on key columns into every combination of their values.
import { invalid } from '../../protocol/errors.ts';
import { type BoundValue, UNSET, type Value } from '../../protocol/types/cql-type.ts';
import { unpackFields } from '../../protocol/types/packing.ts';
import type { Execution } from '../execution/plan.ts';
import { namesOf } from '../schema/columns.ts';
import type { Column } from '../schema/table.ts';
import { type Equality, type Membership, type Subject } from './restriction.ts';

/** The most keys that the IN relations of one statement may name between them. */
const MAX_IN_PRODUCT = 100_000;

export function checkInProduct(count: number): void {
  if (count <= MAX_IN_PRODUCT) return;
  throw invalid(`The IN relations of this statement name more than ${MAX_IN_PRODUCT} keys; split it into several`);
}

export function requireKeyValue(value: BoundValue, column: Column): Buffer {
  if (value === null) throw invalid(`Invalid null value in condition for column ${column.name}`);
  if (value === UNSET) throw invalid(`Invalid unset value for column ${column.name}`);
  return value;
}

/** The fields of the tuple that a multi-column relation compares with. A bound one may have fewer than its columns. */
export function tupleFields(tuple: BoundValue, { columns }: Subject): Value[] {
  if (tuple !== null && tuple !== UNSET) return unpackFields(tuple);
  throw invalid(`Invalid ${tuple === null ? 'null' : 'unset'} value for tuple (${namesOf(columns, ',')})`);
}

export function bindMembers(membership: Membership, execution: Execution): BoundValue[] {
  const { columns, isTuple } = membership;
  const list = membership.bindValues(execution);
  if (list === null)
    throw invalid(`Invalid null value for ${isTuple ? 'IN restriction' : `column ${columns[0].name}`}`);
  if (list !== UNSET) return list;
  throw invalid(`Invalid unset value for ${isTuple ? `in(${namesOf(columns, ',')})` : `column ${columns[0].name}`}`);
}

/** For one-column equalities: the way of nearly every request. */
export function bindEqualities(equalities: readonly Equality[], execution: Execution): Buffer[] {
  const values = new Array<Buffer>(equalities.length);
  for (let at = 0; at < equalities.length; at++) {
    const { value, columns } = equalities[at];
    values[at] = requireKeyValue(value.bind(execution), columns[0]);
  }
  return values;
}

/** One array for each combination, in the order of the columns. They may repeat. */
export function bindCombinations(restrictions: readonly (Equality | Membership)[], execution: Execution): Buffer[][] {
  let combinations: Buffer[][] = [[]];
  // Cassandra takes an empty value in the tuples of an IN for an unset one, and blames the next single column.
  let seemsUnset = false;
  for (const restriction of restrictions) {
    const { kind, columns, isTuple } = restriction;
    const members: BoundValue[] =
      kind === 'in' ? bindMembers(restriction, execution) : [restriction.value.bind(execution)];
    const choices = members.map((member) => columnValues(member, restriction));
    if (seemsUnset && !isTuple) throw invalid(`Invalid unset value for column ${columns[0].name}`);
    if (kind === 'equal') {
      for (const combination of combinations) combination.push(...choices[0]);
      continue;
    }
    if (choices.length === 0) return [];
    seemsUnset ||= isTuple && choices.some((choice) => choice.some(({ length }) => length === 0));
    checkInProduct(combinations.length * choices.length);
    combinations = combinations.flatMap((combination) => choices.map((choice) => combination.concat(choice)));
  }
  return combinations;
}

/** A null or unset list is left for its own turn to be refused. */
export function countCombinations(restrictions: readonly (Equality | Membership)[], execution: Execution): number {
  const lists = restrictions.map((each) => each.kind === 'in' && each.bindValues(execution));
  return lists.reduce((count, list) => count * (Array.isArray(list) ? list.length : 1), 1);
}

/** In the order of the columns' types, keeping the first of those that compare as equal. */
export function sortedDistinct(combinations: Buffer[][], columns: readonly Column[]): Buffer[][] {
  const compare = (a: Buffer[], b: Buffer[]): number =>
    columns.reduce((order, { type, descending }, at) => order || type.compare(a[at], b[at]) * (descending ? -1 : 1), 0);
  return combinations.sort(compare).filter((values, at) => at === 0 || compare(values, combinations[at - 1]) !== 0);
}

function columnValues(value: BoundValue, restriction: Equality | Membership): Buffer[] {
  const { columns } = restriction;
  if (!restriction.isTuple) return [requireKeyValue(value, columns[0])];
  const fields = tupleFields(value, restriction);
  return columns.map(({ name }, at) => {
    const field = fields.at(at);
    if (field) return field;
    throw invalid(
      restriction.kind === 'equal'
        ? `Invalid null value for column ${name}`
        : `Invalid null value in condition for columns: [${namesOf(columns)}]`,
    );
  });
}
