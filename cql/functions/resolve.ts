// Finds the function that a call means. With one candidate the arguments are only checked. With several, an exact
// fit wins, or else the only weak one.
import { invalid } from '../../protocol/errors.ts';
import { quoteName } from '../../protocol/names.ts';
import type { ColumnSpec } from '../../protocol/results.ts';
import { sameType } from '../../protocol/types/compatibility.ts';
import type { CqlType } from '../../protocol/types/cql-type.ts';
import type { QualifiedName } from '../syntax/tree/names.ts';
import { Fit, typeFit, type Argument, type ArgumentReceiver } from './argument.ts';
import { fullName, type CqlFunction } from './function.ts';
import type { CallSite } from './generic.ts';
import { NATIVE_KEYSPACE, NEGATION, OPERATOR_NAMES, writtenName } from './names.ts';
import { nativeCandidates } from './registry.ts';
import { userCandidates } from './user-functions.ts';

/** Gives undefined if nothing has that name, since terms and selectors word that error differently. */
export function resolveFunction(
  name: QualifiedName,
  args: readonly Argument[],
  site: CallSite,
): CqlFunction | undefined {
  const isNative = name.keyspace === undefined || name.keyspace === NATIVE_KEYSPACE;
  // A user function comes first, so it hides a native one that fits as well.
  const candidates = [
    ...userCandidates(site.schema, name.keyspace ?? site.keyspace, name.name),
    ...(isNative ? nativeCandidates(name.name, args, site) : []),
  ];
  if (candidates.length > 1) return chooseOverload(name, candidates, args, site);
  if (candidates.length === 1) checkArguments(candidates[0], args, site);
  return candidates.at(0);
}

/** Where an argument goes, which names the marker that stands there. */
export function argumentReceiver(
  site: Pick<CallSite, 'keyspace' | 'table'>,
  callee: CqlFunction,
  index: number,
): ArgumentReceiver {
  const name = `arg${index}(${fullName(callee).toLowerCase()})`;
  const spec = { keyspace: site.keyspace, table: site.table, name, type: callee.parameters[index] };
  return callee.descending?.[index] ? { ...spec, isDescending: true } : spec;
}

function checkArguments(callee: CqlFunction, args: readonly Argument[], site: CallSite): void {
  const name = fullName(callee);
  if (args.length !== callee.parameters.length) {
    const counts = `${callee.parameters.length} required but ${args.length} provided`;
    throw invalid(`Invalid number of arguments in call to function ${name}: ${counts}`);
  }
  for (const [index, argument] of args.entries()) {
    if (argument.fit(argumentReceiver(site, callee, index)) !== Fit.None) continue;
    const place = `argument ${index} of function ${name} of type ${callee.parameters[index].cql}`;
    throw invalid(`Type error: ${argument.text()} cannot be passed as ${place}`);
  }
}

function chooseOverload(
  name: QualifiedName,
  candidates: readonly CqlFunction[],
  args: readonly Argument[],
  site: CallSite,
): CqlFunction {
  const { expected } = site;
  // An operator has some seventy overloads over a few types. Asking once per type keeps nested ones cheap.
  const known = args.map(() => new Map<ColumnSpec['type'], Fit>());
  const argumentFit = (callee: CqlFunction, index: number): Fit => {
    const type = callee.parameters[index];
    const fit = known[index].get(type) ?? args[index].fit(argumentReceiver(site, callee, index));
    known[index].set(type, fit);
    return fit;
  };
  const exact: CqlFunction[] = [];
  const weak: CqlFunction[] = [];
  for (const candidate of candidates) {
    if (candidate.parameters.length !== args.length) continue;
    if (expected && typeFit(candidate.returns, expected) === Fit.None) continue;
    let fit = Fit.Exact;
    for (let index = 0; index < args.length && fit !== Fit.None; index++)
      fit = Math.min(fit, argumentFit(candidate, index));
    if (fit === Fit.Exact) exact.push(candidate);
    if (fit === Fit.Weak) weak.push(candidate);
  }
  // Nested operators can fit several exactly. A narrower one than the receiver's would overflow for no reason.
  if (exact.length > 0) return (expected && exact.find((callee) => takesOnly(callee, expected))) ?? exact[0];
  if (weak.length === 1) return weak[0];
  const operator = [...OPERATOR_NAMES].find(([, operatorName]) => operatorName === name.name)?.[0];
  if (operator !== undefined && args.length === 2) return chooseOperation(operator, weak, args, site);
  throw invalid(noOverload(name, candidates, weak));
}

const takesOnly = ({ parameters }: CqlFunction, type: CqlType): boolean =>
  parameters.every((one) => sameType(one, type));

/** Constants that suit many overloads take the type of their receiver. */
function chooseOperation(
  operator: string,
  weak: CqlFunction[],
  args: readonly Argument[],
  { expected, isDescending }: CallSite,
): CqlFunction {
  if (expected && !isDescending && !args.some((argument) => argument.isMarker)) {
    const uniform = weak.find((callee) => takesOnly(callee, expected));
    if (uniform) return uniform;
  }
  const operands = args.map((argument) => argument.text()).join(' and ');
  if (weak.length === 0) throw invalid(`the '${operator}' operation is not supported between ${operands}`);
  throw invalid(
    `Ambiguous '${operator}' operation with args ${operands}: use type hint to disambiguate, example '(int) ?'`,
  );
}

function noOverload(name: QualifiedName, candidates: readonly CqlFunction[], weak: readonly CqlFunction[]): string {
  const list = (callees: readonly CqlFunction[]): string => callees.map(signatureText).join(', ');
  const written = writtenName(name);
  if (weak.length === 0) {
    return `Invalid call to function ${written}, none of its type signatures match (known type signatures: ${list(candidates)})`;
  }
  if (name.name === NEGATION.name) return 'Ambiguous negation: use type casts to disambiguate';
  return `Ambiguous call to function ${written} (can be matched by following signatures: ${list(weak)}): use type casts to disambiguate`;
}

export function signatureText(callee: CqlFunction): string {
  return `${quoteName(callee.keyspace)}.${quoteName(callee.name)} : (${callee.parameters.map((type) => type.cql).join(', ')}) -> ${callee.returns.cql}`;
}
