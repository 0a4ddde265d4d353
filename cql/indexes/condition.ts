import type { Order } from '../../protocol/types/cql-type.ts';
import type { Column } from '../schema/table.ts';

export interface Limit {
  readonly value: Buffer;
  readonly inclusive: boolean;
}

export function isWithin(value: Buffer, lower: Limit | undefined, upper: Limit | undefined, type: Order): boolean {
  const isBefore = (a: Buffer, b: Buffer, orEqual: boolean): boolean =>
    orEqual ? type.compare(a, b) <= 0 : type.compare(a, b) < 0;
  return (
    (!lower || isBefore(lower.value, value, lower.inclusive)) &&
    (!upper || isBefore(value, upper.value, upper.inclusive))
  );
}

/** The part of a text that a LIKE pattern must equal. */
export type Match = 'whole' | 'prefix' | 'suffix' | 'infix';

/** A test on one column with its values bound: what a filter evaluates and an index looks up. */
export type Condition = { readonly column: Column } & (
  | { readonly operator: '='; readonly value: Buffer }
  | { readonly operator: 'CONTAINS' | 'CONTAINS KEY'; readonly value: Buffer }
  | { readonly operator: 'ENTRY'; readonly key: Buffer; readonly value: Buffer }
  | { readonly operator: 'IN'; readonly values: readonly Buffer[] }
  | { readonly operator: 'RANGE'; readonly lower: Limit | undefined; readonly upper: Limit | undefined }
  | { readonly operator: 'LIKE'; readonly value: Buffer; readonly match: Match }
);
