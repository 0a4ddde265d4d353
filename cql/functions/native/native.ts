// How a native function is declared.
import { invalid } from '../../../protocol/errors.ts';
import { MalformedValueError, type CqlType, type Value } from '../../../protocol/types/cql-type.ts';
import { natives } from '../../../protocol/types/natives.ts';
import type { Argument } from '../argument.ts';
import type { CallContext, CqlFunction, ScalarFunction } from '../function.ts';
import { instantiate, type CallSite, type GenericFunction, type Parameter } from '../generic.ts';
import { NATIVE_KEYSPACE } from '../names.ts';
import { ArithmeticError } from '../numbers/decimal-arithmetic.ts';

export interface NativeEntry {
  /** Its name, and then the one it had before Cassandra 5.0, if any. */
  readonly names: readonly string[];
  /** Whether each call gets a signature of its own. */
  readonly isGeneric?: boolean;
  candidates(name: string, args: readonly Argument[], site: CallSite): readonly CqlFunction[];
}

/** `to_date` and `todate`. */
export const withOldName = (name: string): string[] => [name, name.replaceAll('_', '')];

/** A function with fixed signatures, which are made when it is first called. */
export function overloaded(names: readonly string[], make: (name: string) => readonly CqlFunction[]): NativeEntry {
  const made: (readonly CqlFunction[] | undefined)[] = [];
  return { names, candidates: (name) => (made[names.indexOf(name)] ??= make(name)) };
}

export function generic(
  names: readonly string[],
  parameters: readonly Parameter[],
  make: GenericFunction['make'],
): NativeEntry {
  return {
    names,
    isGeneric: true,
    candidates: (name, args, site) => [instantiate(name, { parameters, make }, args, site)],
  };
}

/** Of a native type other than text or bytes, an empty value is a kind of null. */
export function isPresent(type: CqlType, value: Value): value is Buffer {
  return (
    value !== null && (value.length > 0 || type.kind !== 'native' || ['text', 'ascii', 'blob'].includes(type.name))
  );
}

/** Runs `compute`, and answers for a number that is out of range or undefined with an Invalid error. */
export function checked<T>(compute: () => T): T {
  try {
    return compute();
  } catch (error) {
    throw error instanceof MalformedValueError || error instanceof ArithmeticError ? invalid(error.message) : error;
  }
}

/** A pure function that sees nulls. */
export function nullable(
  name: string,
  parameters: readonly CqlType[],
  returns: CqlType,
  call: (values: readonly Value[], context: CallContext) => Value,
): ScalarFunction {
  return { kind: 'scalar', keyspace: NATIVE_KEYSPACE, name, parameters, returns, pure: true, call };
}

/** A pure function that gives null if any argument is null. */
export function scalar(
  name: string,
  parameters: readonly CqlType[],
  returns: CqlType,
  compute: (values: readonly Buffer[]) => Value,
): ScalarFunction {
  return nullable(name, parameters, returns, (values) => {
    if (values.every((value, at) => isPresent(parameters[at], value)))
      return checked(() => compute(values as Buffer[]));
    // An int can stand for a date, and Cassandra fails on an empty one.
    if (values.some((value, at) => value?.length === 0 && parameters[at] === natives.date)) {
      throw invalid(`An empty value is no date, in call to function ${name}`);
    }
    return null;
  });
}
