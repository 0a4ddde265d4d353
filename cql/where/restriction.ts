// A restriction is a relation with its columns resolved and its terms typed, or several merged on the same columns.
import type { BoundValue, UNSET } from '../../protocol/types/cql-type.ts';
import type { Execution } from '../execution/plan.ts';
import type { Column } from '../schema/table.ts';
import type { Term } from '../terms/term.ts';

/** The left side of a relation. With `isTuple`, as in `(a) = (1)`, each value is a tuple of the columns' values. */
export interface Subject {
  readonly columns: readonly Column[];
  readonly isTuple: boolean;
}

export interface Equality extends Subject {
  readonly kind: 'equal';
  readonly value: Term;
}

export interface Membership extends Subject {
  readonly kind: 'in';
  /** The list itself is null or unset only when one marker stands for all of it. */
  bindValues(execution: Execution): BoundValue[] | null | typeof UNSET;
}

export interface Bound extends Subject {
  readonly value: Term;
  readonly inclusive: boolean;
  /** Whether one column is compared with a tuple that is written out, as in `c > (1, 2)`. */
  readonly isTupleLiteral: boolean;
}

/** Its bounds begin at the same column but may differ in length. `columns` are those of the longer one. */
export interface Range extends Subject {
  readonly kind: 'range';
  readonly lower: Bound | undefined;
  readonly upper: Bound | undefined;
}

export type ElementTest =
  | { readonly operator: 'CONTAINS' | 'CONTAINS KEY'; readonly value: Term }
  | { readonly operator: 'ENTRY'; readonly key: Term; readonly value: Term };

export interface Containment extends Subject {
  readonly kind: 'contains';
  readonly tests: ElementTest[];
}

interface Likeness extends Subject {
  readonly kind: 'like';
  readonly pattern: Term;
}

/** ORDER BY … ANN OF, which takes part in the rules on indexes and filtering as a relation does. */
export interface Nearness extends Subject {
  readonly kind: 'nearest';
}

export type Restriction = Equality | Membership | Range | Containment | Likeness | Nearness;

/** On `token(…)`. Its columns are the partition key, and its values are tokens. */
export type TokenRestriction = Equality | Range;

export function isEnumerated(restriction: Restriction): restriction is Equality | Membership {
  return restriction.kind === 'equal' || restriction.kind === 'in';
}

/** For `=`, `<`, `<=`, `>` or `>=`. */
export function comparisonOf(
  { columns, isTuple }: Subject,
  operator: string,
  value: Term,
  isTupleLiteral = false,
): Equality | Range {
  if (operator === '=') return { kind: 'equal', columns, isTuple, value };
  const bound: Bound = { columns, isTuple, value, inclusive: operator.endsWith('='), isTupleLiteral };
  const isLower = operator.startsWith('>');
  return { kind: 'range', columns, isTuple, lower: isLower ? bound : undefined, upper: isLower ? undefined : bound };
}

/** IN with one value is `=`, in every rule. */
export function membershipOf(subject: Subject, values: readonly Term[]): Equality | Range | Membership {
  if (values.length === 1) return comparisonOf(subject, '=', values[0]);
  return { kind: 'in', ...subject, bindValues: (execution) => values.map((value) => value.bind(execution)) };
}
