// Calls into the library: choosing among overloads as Java does, and passing values as java-class.ts describes.
import { boxed, isPrimitive, isVariable, substitute, typeText, type JavaType } from '../java-type.ts';
import type { Member } from '../library/library.ts';
import type { Machine } from '../runtime/machine.ts';
import { instance, raise, type Instance, type JavaValue, type Reference } from '../runtime/values.ts';
import { compileError } from '../syntax/compile-error.ts';
import { nullPointer, pass } from './conversions.ts';
import type { Code, Frame, Scope } from './scope.ts';

export interface Call {
  /** The class, or the type of `target`. */
  readonly owner: JavaType;
  /** Undefined for a static member or a constructor. */
  readonly target: Code | undefined;
  readonly name: string;
  /** Undefined for a field. */
  readonly args: readonly Code[] | undefined;
  readonly line: number;
}

interface Match {
  readonly member: Member;
  readonly args: readonly Code[];
  readonly variables: ReadonlyMap<string, JavaType>;
}

/** Java tries to match with no boxing, then with it, and last with a variable number of arguments. */
const PHASES = ['strict', 'boxing', 'variadic'] as const;

/** The methods of String that cost the same however long it is. Any other pays for reading its strings. */
const CONSTANT_TIME = new Set(['length', 'isEmpty', 'charAt', 'codePointAt', 'substring', 'startsWith', 'endsWith']);
const CALL_STEPS = 4;

export function compileCall(call: Call, scope: Scope): Code {
  const { owner, target, name, args, line } = call;
  const shown = `${name === 'new' ? typeText(owner) : name}(${args?.map(({ type }) => typeText(type)).join(', ')})`;
  if (isPrimitive(owner) || owner.name === 'void')
    throw compileError(line, `Cannot invoke ${shown} on the primitive type ${owner.name}`);
  const declarers = name === 'new' ? [owner] : scope.library.ancestors(owner);
  const candidates = declarers.flatMap((declarer) =>
    scope.library
      .membersOf(declarer.name)
      .filter((member) => member.name === name && (member.isStatic || target) && !member.parameters === !args)
      .map((member) => ({ member, declarer })),
  );
  for (const phase of PHASES) {
    const matches = candidates.flatMap(
      ({ member, declarer }) => match(member, declarer, args ?? [], phase, scope) ?? [],
    );
    const best = matches.find((one) => matches.every((other) => isAsSpecific(one, other, scope))) ?? matches.at(0);
    if (best) return invocation(best, call, scope);
  }
  if (!args) throw compileError(line, `${name} cannot be resolved or is not a field`);
  if (name === 'new') throw compileError(line, `The constructor ${shown} is undefined`);
  throw compileError(line, `The method ${shown} is undefined for the type ${typeText(owner)}`);
}

function match(
  member: Member,
  declarer: JavaType,
  given: readonly Code[],
  phase: (typeof PHASES)[number],
  scope: Scope,
): Match | undefined {
  const declared = (member.parameters ?? []).map((type) => (type.name === 'Nullable' ? type.arguments[0] : type));
  const fixedCount = phase === 'variadic' ? declared.length - 1 : declared.length;
  if (phase === 'variadic' ? !member.isVariadic || given.length < fixedCount : given.length !== fixedCount)
    return undefined;
  const parameters = given.map((_, at) => (at < fixedCount ? declared[at] : declared[fixedCount].arguments[0]));
  const variables = scope.library.variablesOf(declarer);
  // Generic classes have no generic methods here except static ones, so a raw type's variables stay Object.
  if (member.isStatic ? member.name !== 'new' : !scope.library.classes.get(member.owner)?.variables) {
    for (const [at, parameter] of parameters.entries()) infer(parameter, given[at].type, variables, scope);
  }
  const args = given.map((argument, at) =>
    pass(argument, substitute(parameters[at], variables), phase !== 'strict', scope),
  );
  if (!args.every((argument) => argument !== undefined)) return undefined;
  if (phase !== 'variadic') return { member, args, variables };
  const rest = args.slice(fixedCount);
  const array: Code = {
    type: declared[fixedCount],
    run: (frame) =>
      instance(
        '[]',
        rest.map((code) => code.run(frame)),
      ),
  };
  return { member, args: [...args.slice(0, fixedCount), array], variables };
}

function infer(parameter: JavaType, argument: JavaType, variables: Map<string, JavaType>, scope: Scope): void {
  if (argument.name === 'null') return;
  const { library } = scope;
  if (isVariable(parameter)) {
    const common = library
      .ancestors(variables.get(parameter.name) ?? boxed(argument))
      .find((type) => library.isSubtype(boxed(argument), type));
    if (common) variables.set(parameter.name, common);
    return;
  }
  const actual = library.ancestors(argument).find(({ name }) => name === parameter.name);
  for (const [at, part] of parameter.arguments.entries())
    if (actual?.arguments[at]) infer(part, actual.arguments[at], variables, scope);
}

function isAsSpecific(one: Match, other: Match, scope: Scope): boolean {
  return one.args.every((argument, at) => other.args[at] && pass(argument, other.args[at].type, false, scope));
}

/** Whether values of this declared type reach the library as they are. */
const isPlain = (type: JavaType): boolean =>
  isPrimitive(type) || isVariable(type) || ['Object', 'Comparable', 'Nullable'].includes(type.name);

function invocation({ member, args, variables }: Match, { owner, target, name }: Call, scope: Scope): Code {
  const readsText = !CONSTANT_TIME.has(name);
  const unwrap = (value: JavaValue, machine: Machine): unknown =>
    typeof value === 'string'
      ? readsText
        ? machine.scan(value)
        : value
      : ((value as Instance | null) ?? raise('NullPointerException')).value;
  const inputs = args.map(({ run }, at): ((frame: Frame) => unknown) =>
    isPlain(member.parameters?.[at] ?? owner) ? run : (frame) => unwrap(run(frame), frame.machine),
  );
  if (target && !member.isStatic) {
    const action = `invoke "${signatureText(member, owner, scope)}"`;
    const self = (frame: Frame): JavaValue => target.run(frame) ?? nullPointer(action, target);
    inputs.unshift(
      isPlain({ name: member.owner, arguments: [] }) ? self : (frame) => unwrap(self(frame), frame.machine),
    );
  }
  const type = name === 'new' ? owner : substitute(member.returns, variables);
  const wrap = resultWrapper(member, type, scope);
  const implementation = member.implementation as (...values: unknown[]) => unknown;
  scope.nodeCount += CALL_STEPS;
  return {
    type,
    run: (frame) => wrap(implementation(...inputs.map((input) => input(frame)), frame.machine), frame.machine),
  };
}

function resultWrapper(
  { returns }: Member,
  type: JavaType,
  { library }: Scope,
): (result: unknown, machine: Machine) => JavaValue {
  // A raw type can put anything into a container, so what comes out of one is checked.
  if (isVariable(returns)) return (result, machine) => machine.cast(result as Reference, type.name);
  if (isPlain(returns) || returns.name === 'void') return (result) => result as JavaValue;
  if (returns.name === 'String') {
    return (result, machine) => {
      machine.allocate((result as string | null)?.length ?? 0);
      return result as Reference;
    };
  }
  const className = library.classes.get(returns.name)?.defaultClass ?? returns.name;
  return (result) => (result === null ? null : instance(className, result));
}

/** As a NullPointerException shows it. */
function signatureText({ name, parameters = [] }: Member, owner: JavaType, { library }: Scope): string {
  const shown = (type: JavaType): string => {
    const inPackage = library.classes.get(type.name)?.package;
    if (isVariable(type)) return 'Object';
    return inPackage && type.name !== 'String' && type.name !== 'Object' ? `${inPackage}.${type.name}` : typeText(type);
  };
  return `${shown(owner)}.${name}(${parameters.map(shown).join(', ')})`;
}
