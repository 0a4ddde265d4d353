import type { CqlType } from '../../../protocol/types/cql-type.ts';
import type { Execution, PlanContext } from '../../execution/plan.ts';
import { type Argument, Fit, typeFit } from '../../functions/argument.ts';
import type { AggregateFunction, CqlFunction } from '../../functions/function.ts';
import type { Column, Table } from '../../schema/table.ts';
import type { Receiver } from '../../terms/receiver.ts';
import type { Selector } from './selector.ts';

/** An expression whose columns and functions are found, but whose type may still depend on where it stands. */
export interface Selectable extends Omit<Argument, 'text'> {
  /** As errors show it. */
  readonly text: string;
  /** As errors show it once it is prepared, if that differs: the user type of a key's hint then has its keyspace. */
  readonly lateText?: string;
  /** Undefined for a constant, a marker, and whatever else has no type until it is given one. */
  readonly type: CqlType | undefined;
  /** Whether it is the same for every row. */
  readonly isConstant?: boolean;
  /** Of `(x)`, which is a tuple only where one is expected, the `x`. */
  readonly parenthesised?: Selectable;
  readonly call?: { readonly function: CqlFunction; readonly arguments: readonly Selectable[] };
  prepare(expected: CqlType | undefined): Selector;
}

export interface AggregateCall {
  readonly function: AggregateFunction;
  readonly arguments: readonly Selector[];
}

/** Gathers what the expressions of one select list need. */
export interface Scope {
  readonly table: Table;
  readonly context: PlanContext;
  /** In the order met, with repeats. */
  readonly columns: Column[];
  readonly aggregates: AggregateCall[];
  /** How many elements or slices of unfrozen columns are chosen by markers or calls, and how many of those for their times. */
  readonly boundParts: { all: number; timed: number };
  /** Each binds something that does not depend on a row, and throws if it is invalid. */
  readonly checks: ((execution: Execution) => unknown)[];
}

export function newScope(table: Table, context: PlanContext): Scope {
  return { table, context, columns: [], aggregates: [], boundParts: { all: 0, timed: 0 }, checks: [] };
}

export function receiverIn({ table }: Scope, name: string, type: CqlType): Receiver {
  return { keyspace: table.keyspace, table: table.name, name, type };
}

/** An expression that has its own type. It has none, and suits nothing, if `prepare` is going to refuse it. */
export function selectable(text: string, type: CqlType | undefined, prepare: Selectable['prepare']): Selectable {
  return {
    text,
    type,
    prepare,
    inferType: () => type,
    fit: (receiver) => (type ? typeFit(type, receiver.type) : Fit.None),
  };
}

export const lateTextOf = ({ lateText, text }: Selectable): string => lateText ?? text;

export function asArgument(operand: Selectable): Argument {
  return { ...operand, text: () => operand.text };
}
