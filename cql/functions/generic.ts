// Functions whose signature depends on their arguments, such as `max` and `to_json`. Each call gets a function made
// for the types that its parameters infer.
import { invalid } from '../../protocol/errors.ts';
import type { CqlType } from '../../protocol/types/cql-type.ts';
import type { Schema } from '../schema/schema.ts';
import { Fit, typeFit, type Argument } from './argument.ts';
import { inferredType, type CqlFunction } from './function.ts';
import { NATIVE_KEYSPACE } from './names.ts';

/** Where a call stands. */
export interface CallSite {
  readonly schema: Schema;
  /** Of the statement's table. User functions are looked for in this keyspace, and `token` takes this table's key. */
  readonly keyspace: string;
  readonly table: string;
  /** The type that the result must suit, if there is one. */
  readonly expected: CqlType | undefined;
  /** Whether the result goes to a DESC column, which to Cassandra has a type of its own. */
  readonly isDescending?: boolean;
}

export interface Parameter {
  /** As the function's usage shows it. */
  readonly usage: string;
  readonly optional?: boolean;
  /** Whether it has the first argument's type, with its direction. */
  readonly isLikeFirst?: boolean;
  /** `inferred` has what is known so far of every argument. By default, an argument's type is its own. */
  infer?(argument: Argument, inferred: readonly (CqlType | undefined)[], site: CallSite): CqlType | undefined;
  /** What it takes, if that is not any type, in words that follow "requires". */
  readonly requires?: { readonly text: string; test(type: CqlType): boolean };
}

export interface GenericFunction {
  readonly parameters: readonly Parameter[];
  make(name: string, types: readonly CqlType[], site: CallSite): CqlFunction;
}

export const ANY: Parameter = { usage: 'any' };

/** One of some types. The first is that of a null or a marker. */
export function oneOf(types: readonly CqlType[], usage = types[0].cql): Parameter {
  return {
    usage,
    infer: (argument) => argument.inferType() ?? types[0],
    requires: {
      text: `an argument of type ${usage}`,
      test: (type) => types.some((allowed) => typeFit(type, allowed) !== Fit.None),
    },
  };
}

export const optional = (parameter: Parameter): Parameter => ({ ...parameter, optional: true });

export function instantiate(
  name: string,
  generic: GenericFunction,
  args: readonly Argument[],
  site: CallSite,
): CqlFunction {
  const { parameters } = generic;
  const usages = parameters.map(({ usage, optional }) => (optional ? `[${usage}]` : usage));
  const usage = `${NATIVE_KEYSPACE}.${name}(${usages.join(', ')})`;
  if (args.length > parameters.length || args.length < parameters.filter(({ optional }) => !optional).length) {
    throw invalid(`Invalid number of arguments for function ${usage}`);
  }
  const inferred: (CqlType | undefined)[] = [];
  const infer = (index: number): CqlType | undefined => {
    const parameter = parameters[index];
    return parameter.infer ? parameter.infer(args[index], inferred, site) : args[index].inferType();
  };
  // Twice, since a parameter may take its type from a later one.
  for (const index of args.keys()) inferred.push(infer(index));
  const types = args.map((argument, index) => {
    const type = (inferred[index] = infer(index));
    if (!type) {
      const call = `${argument.text()} in call to function ${usage}`;
      throw invalid(`Cannot infer type of argument ${call}: use type casts to disambiguate`);
    }
    const { requires } = parameters[index];
    if (!requires || (requires.test(type) && (type.kind === 'native' || !argument.isDescending))) return type;
    const found = `found argument ${argument.text()} of type ${type.cql}`;
    throw invalid(`Function ${NATIVE_KEYSPACE}.${name} requires ${requires.text}, but ${found}`);
  });
  const takesDescending = (index: number): boolean =>
    args[parameters[index].isLikeFirst ? 0 : index].isDescending ?? false;
  const made = types.map((type, index) => (takesDescending(index) ? type : inferredType(type)));
  const descending = parameters.map(({ isLikeFirst }, index) => isLikeFirst === true && takesDescending(index));
  return { ...generic.make(name, made, site), descending };
}
