import { CqlError, ErrorCode } from '../../protocol/errors.ts';
import type { CqlType, Value } from '../../protocol/types/cql-type.ts';
import { natives } from '../../protocol/types/natives.ts';
import { CLASS_PACKAGE } from '../../protocol/types/type-option.ts';
import type { Sources } from '../execution/sources.ts';

export interface CallContext {
  readonly sources: Sources;
  warn(text: string): void;
}

export interface Signature {
  /** `system` for a native function. */
  readonly keyspace: string;
  readonly name: string;
  readonly parameters: readonly CqlType[];
  readonly returns: CqlType;
  /** Which parameters stand for DESC columns, as those of `token` can in a view. */
  readonly descending?: readonly boolean[];
}

export interface ScalarFunction extends Signature {
  readonly kind: 'scalar';
  /** Whether the same arguments always give the same result. */
  readonly pure: boolean;
  /** Whether it keeps the order of its first argument while the others stay fixed, as GROUP BY requires. */
  readonly monotonic?: boolean;
  /** Takes valid values of its parameters' types. Throws only `CqlError`. */
  call(values: readonly Value[], context: CallContext): Value;
  /** The name of its result column, where that is not `keyspace.name(arguments)`. */
  label?(argumentLabels: readonly string[]): string;
}

export interface AggregateFunction extends Signature {
  readonly kind: 'aggregate';
  /** A new accumulator, for one group. */
  start(context: CallContext): Accumulator;
  label?(argumentLabels: readonly string[]): string;
}

export interface Accumulator {
  /** The values may be borrowed: an accumulator copies what it keeps. */
  add(values: readonly Value[]): void;
  result(): Value;
}

export type CqlFunction = ScalarFunction | AggregateFunction;

const LEGACY_TIMEUUID: CqlType = { ...natives.timeuuid, className: `${CLASS_PACKAGE}.LegacyTimeUUIDType` };

/** Cassandra gives a timeuuid another class in a signature that is not built in, and drivers then see plain bytes. */
export const inferredType = (type: CqlType): CqlType => (type === natives.timeuuid ? LEGACY_TIMEUUID : type);

export const fullName = ({ keyspace, name }: Pick<Signature, 'keyspace' | 'name'>): string => `${keyspace}.${name}`;

/** The name of a call's result column. */
export function callLabel(callee: CqlFunction, argumentLabels: readonly string[]): string {
  return callee.label?.(argumentLabels) ?? `${fullName(callee)}(${argumentLabels.join(', ')})`;
}

export function functionFailure({ keyspace, name, parameters }: Signature, message: string): CqlError {
  const argumentTypes = parameters.map((type) => type.cql);
  return new CqlError({ code: ErrorCode.FunctionFailure, keyspace, name, argumentTypes }, message);
}

export function executionFailure(callee: Signature, cause: string): CqlError {
  const types = callee.parameters.map((type) => type.cql).join(', ');
  return functionFailure(callee, `execution of '${fullName(callee)}[${types}]' failed: ${cause}`);
}
