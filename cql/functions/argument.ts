import type { ColumnSpec } from '../../protocol/results.ts';
import { isValueCompatible, sameType } from '../../protocol/types/compatibility.ts';
import { freeze } from '../../protocol/types/composites.ts';
import type { CqlType } from '../../protocol/types/cql-type.ts';

/** How well a value suits a type. The fit of several values is the least of theirs. */
export enum Fit {
  None,
  Weak,
  Exact,
}

export interface ArgumentReceiver extends ColumnSpec {
  /** Whether it has a DESC column's type. */
  readonly isDescending?: boolean;
}

/** What overload resolution needs to know of a term or a selector. */
export interface Argument {
  /** As errors show it. */
  text(): string;
  fit(receiver: ArgumentReceiver): Fit;
  /** Its type, or the one that a constant prefers. Functions that take any type, such as `max`, go by it. */
  inferType(): CqlType | undefined;
  readonly isMarker?: boolean;
  /** Whether it is a DESC column, inside whose type Cassandra does not look. */
  readonly isDescending?: boolean;
  /** The length of a selected `[a, b]`, which a function may take as a vector. */
  readonly listLength?: number;
}

/** The fit of a value whose type is known. */
export function typeFit(type: CqlType, receiver: CqlType): Fit {
  const wanted = type.multiCell ? receiver : freeze(receiver);
  if (sameType(type, wanted)) return Fit.Exact;
  return isValueCompatible(wanted, type) ? Fit.Weak : Fit.None;
}
