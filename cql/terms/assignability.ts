// How well a term suits a type, which is asked before a term is prepared: to choose among overloads, and to word errors.
import { CqlError, invalid } from '../../protocol/errors.ts';
import { isOrderCompatible, isValueCompatible, sameType } from '../../protocol/types/compatibility.ts';
import { freeze, mapOf, setOf, tupleOf } from '../../protocol/types/composites.ts';
import type { CqlType, TupleType, UserType } from '../../protocol/types/cql-type.ts';
import { natives } from '../../protocol/types/natives.ts';
import type { PlanContext } from '../execution/plan.ts';
import { Fit, type Argument } from '../functions/argument.ts';
import type { CqlFunction } from '../functions/function.ts';
import { NATIVE_KEYSPACE } from '../functions/names.ts';
import { isGeneric } from '../functions/registry.ts';
import { resolveFunction } from '../functions/resolve.ts';
import { resolveType } from '../schema/resolve-type.ts';
import type { ListLiteral, TermNode, TupleLiteral, UserLiteral } from '../syntax/tree/terms.ts';
import { constantFit, preferredType } from './constants.ts';
import { componentReceiver, fieldReceiver, keyReceiver, valueReceiver, type Receiver } from './receiver.ts';
import { asCall, qualifiedTermText, type CallLike } from './term-text.ts';

/** Where a term stands: the table that its statement is about. */
type Site = Pick<Receiver, 'keyspace' | 'table' | 'isDescending'>;

/** What a call resolves to, by the type that is expected of it. */
type Resolutions = Map<CqlType | undefined, CqlFunction | CqlError | undefined>;

/** Each overload asks how its arguments fit, so without this a call would cost time exponential in its depth. */
const resolved = new WeakMap<PlanContext, Map<CallLike, Resolutions>>();

export function termArgument(node: TermNode, site: Site, context: PlanContext): Argument {
  return {
    text: () => qualifiedTermText(node, site.keyspace),
    fit: (receiver) => termFit(node, receiver, context),
    inferType: () => inferType(node, site, context),
    isMarker: node.kind === 'marker',
  };
}

export function resolveCall(
  node: CallLike,
  site: Site,
  expected: CqlType | undefined,
  context: PlanContext,
): CqlFunction | undefined {
  const byNode = resolved.get(context) ?? new Map<CallLike, Resolutions>();
  const known: Resolutions = byNode.get(node) ?? new Map();
  if (!known.has(expected)) {
    resolved.set(context, byNode.set(node, known));
    const { name, arguments: operands } = asCall(node);
    const args = operands.map((operand) => termArgument(operand, site, context));
    const { keyspace, table, isDescending } = site;
    const callSite = { schema: context.schema, keyspace, table, expected, isDescending };
    known.set(
      expected,
      orRefusal(() => resolveFunction(name, args, callSite)),
    );
  }
  const outcome = known.get(expected);
  if (outcome instanceof CqlError) throw outcome;
  return outcome;
}

/** A result freezes to suit its receiver, but never thaws. */
export function resultFit({ returns }: CqlFunction, receiver: CqlType): Fit {
  return exactTypeFit(receiver.multiCell ? returns : freeze(returns), receiver);
}

/** Of a type hint. Unlike a selected column, it must be frozen exactly as the receiver is. */
export function exactTypeFit(type: CqlType, receiver: CqlType): Fit {
  if (sameType(type, receiver)) return Fit.Exact;
  const isReadable =
    isValueCompatible(receiver, type) && (!receiver.multiCell || isOrderCompatible(freeze(receiver), freeze(type)));
  return isReadable ? Fit.Weak : Fit.None;
}

export function termFit(node: TermNode, receiver: Receiver, context: PlanContext): Fit {
  const { type } = receiver;
  // To Cassandra, a DESC column has a type of its own, which a list, set or user literal does not look through.
  if (receiver.isDescending && (node.kind === 'set' || node.kind === 'user')) return Fit.None;
  switch (node.kind) {
    case 'constant':
      return constantFit(node, type);
    case 'null':
      return type === natives.counter ? Fit.None : Fit.Weak;
    case 'marker':
      return Fit.Weak;
    case 'list':
      return listFit(node, receiver, context);
    case 'set':
      if (node.elements.length === 0) return type.kind === 'set' || type.kind === 'map' ? Fit.Weak : Fit.None;
      return type.kind === 'set' ? leastFit(node.elements, valueReceiver(receiver, type), context) : Fit.None;
    case 'map':
      if (type.kind !== 'map') return Fit.None;
      return Math.min(
        leastFit(
          node.entries.map(([key]) => key),
          keyReceiver(receiver, type),
          context,
        ),
        leastFit(
          node.entries.map(([, value]) => value),
          valueReceiver(receiver, type),
          context,
        ),
      );
    case 'tuple':
      if (isParenthesis(node, type)) return termFit(node.elements[0], receiver, context);
      return ifRefused(Fit.None, () => tupleFit(node, receiver, context));
    case 'user':
      return ifRefused(Fit.None, () => userFit(node, receiver, context));
    case 'hint':
      return exactTypeFit(resolveType(node.type, context.schema, receiver.keyspace), type);
    default:
      return callFit(node, receiver, context);
  }
}

/** A user type takes a tuple of its fields too. */
export const takesTuple = (type: CqlType): type is TupleType | UserType =>
  type.kind === 'tuple' || type.kind === 'user';

export function isParenthesis({ elements }: TupleLiteral, type: CqlType): boolean {
  return elements.length === 1 && !takesTuple(type);
}

export function notAListReceiver({ cql }: CqlType): Error {
  return invalid(`Unexpected receiver type '${cql}'; only list and vector are expected`);
}

function leastFit(nodes: readonly TermNode[], receiver: Receiver, context: PlanContext): Fit {
  let fit = Fit.Exact;
  for (let at = 0; at < nodes.length && fit !== Fit.None; at++)
    fit = Math.min(fit, termFit(nodes[at], receiver, context));
  return fit;
}

function listFit({ elements }: ListLiteral, receiver: Receiver, context: PlanContext): Fit {
  const { type } = receiver;
  if (type.kind !== 'list' && type.kind !== 'vector') throw notAListReceiver(type);
  if (receiver.isDescending || (type.kind === 'vector' && type.dimension !== elements.length)) return Fit.None;
  return elements.length === 0 ? Fit.Weak : leastFit(elements, valueReceiver(receiver, type), context);
}

function tupleFit({ elements }: TupleLiteral, receiver: Receiver, context: PlanContext): Fit {
  const { type } = receiver;
  if (!takesTuple(type) || elements.length > type.fields.length) return Fit.None;
  const fits = elements.every(
    (node, at) => termFit(node, componentReceiver(receiver, type.fields[at], at), context) !== Fit.None,
  );
  return fits ? Fit.Weak : Fit.None;
}

function userFit({ fields }: UserLiteral, receiver: Receiver, context: PlanContext): Fit {
  const { type } = receiver;
  if (type.kind !== 'user') return Fit.None;
  const fits = type.fieldNames.every((name, at) => {
    const node = fields.get(name);
    return !node || termFit(node, fieldReceiver(receiver, type, at), context) !== Fit.None;
  });
  return fits ? Fit.Weak : Fit.None;
}

/** A generic call fits weakly, and so does one that does not resolve. Preparing it gives the error that names its fault. */
function callFit(node: CallLike, receiver: Receiver, context: PlanContext): Fit {
  const callee = ifRefused(undefined, () => resolveCall(node, receiver, receiver.type, context));
  return callee && !isGeneric(callee) ? resultFit(callee, receiver.type) : Fit.Weak;
}

function ifRefused<T>(fallback: T, find: () => T): T {
  const outcome = orRefusal(find);
  return outcome instanceof CqlError ? fallback : outcome;
}

function orRefusal<T>(find: () => T): T | CqlError {
  try {
    return find();
  } catch (error) {
    if (error instanceof CqlError) return error;
    throw error;
  }
}

/** `[a, b]` has no type of its own, since it may be a list or a vector. */
function inferType(node: TermNode, site: Site, context: PlanContext, inTuple = false): CqlType | undefined {
  const shared = (nodes: readonly TermNode[]): CqlType | undefined => {
    const [first, ...rest] = nodes.flatMap((element) => inferType(element, site, context, inTuple) ?? []);
    return inTuple || rest.every((type) => sameType(type, first)) ? first : undefined;
  };
  switch (node.kind) {
    case 'constant':
      // Inside a tuple, Cassandra takes only exact types.
      return inTuple ? undefined : preferredType(node);
    case 'tuple': {
      const fields: CqlType[] = [];
      for (const element of node.elements) {
        const type = inferType(element, site, context, true);
        if (!type) return undefined;
        fields.push(type);
      }
      return tupleOf(fields);
    }
    case 'hint':
      // Cassandra looks for a user type in the function's keyspace, and so finds none.
      return resolveType(node.type, context.schema, NATIVE_KEYSPACE);
    case 'set': {
      const element = shared(node.elements);
      return element && setOf(element, false);
    }
    case 'map': {
      const key = shared(node.entries.map((entry) => entry[0]));
      const value = shared(node.entries.map((entry) => entry[1]));
      return key && value && mapOf(key, value, false);
    }
    case 'call':
    case 'arithmetic':
    case 'negation':
    case 'cast':
      return ifRefused(undefined, () => resolveCall(node, site, undefined, context)?.returns);
    default:
      return undefined;
  }
}
