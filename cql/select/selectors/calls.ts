// Functions, aggregates, operators and casts.
import { invalid } from '../../../protocol/errors.ts';
import { nativeNamed } from '../../../protocol/types/natives.ts';
import { type AggregateFunction, type CqlFunction, type ScalarFunction, callLabel } from '../../functions/function.ts';
import { castName, writtenName } from '../../functions/names.ts';
import { resolveFunction } from '../../functions/resolve.ts';
import type { QualifiedName } from '../../syntax/tree/names.ts';
import type { NativeTypeName } from '../../syntax/tree/types.ts';
import { type Scope, type Selectable, asArgument, lateTextOf, selectable } from './selectable.ts';
import { NULL_ROW, type Selector } from './selector.ts';

export function selectCall(name: QualifiedName, operands: readonly Selectable[], scope: Scope): Selectable {
  const callee = findFunction(name, operands, scope);
  if (!callee) throw invalid(`Unknown function '${writtenName(name)}'`);
  scope.context.called?.add(callee);
  const isConstant = callee.kind === 'scalar' && callee.pure && operands.every((operand) => operand.isConstant);
  const text = callLabel(
    callee,
    operands.map((operand) => operand.text),
  );
  const call = selectable(text, callee.returns, () => {
    const aggregatesBefore = scope.aggregates.length;
    const selectors = operands.map((operand, at) => operand.prepare(callee.parameters[at]));
    refuseUnset(callee, selectors, scope);
    if (callee.kind === 'aggregate') {
      if (scope.aggregates.length === aggregatesBefore) return aggregateSelector(callee, selectors, scope);
      throw invalid('aggregate functions cannot be used as arguments of aggregate functions');
    }
    const selector = scalarSelector(callee, selectors);
    if (isConstant) scope.checks.push((execution) => selector.evaluate({ execution, row: NULL_ROW, totals: [] }));
    return selector;
  });
  const lateText = callLabel(callee, operands.map(lateTextOf));
  return { ...call, lateText, isConstant, call: { function: callee, arguments: operands } };
}

export function selectCast(operand: Selectable, typeName: NativeTypeName, scope: Scope): Selectable {
  const label = (inner: string): string => `cast(${inner} as ${typeName})`;
  const type = nativeNamed(typeName);
  const cast = selectable(label(operand.text), type, () => {
    const selector = operand.prepare(undefined);
    // A cast that changes nothing leaves even the name alone, though to Cassandra a DESC column has a type of its own.
    if (selector.type === type && !selector.column?.descending) return selector;
    // Casts to text do not go by its other name.
    const callee = typeName === 'varchar' ? undefined : findFunction(castName(typeName), [operand], scope);
    // Cassandra blames the first column of the whole select list.
    if (callee?.kind !== 'scalar')
      throw invalid(`${scope.columns.at(0)?.name ?? selector.name} cannot be cast to ${typeName}`);
    return { ...scalarSelector(callee, [selector]), name: label(selector.name) };
  });
  return { ...cast, isConstant: operand.isConstant };
}

function findFunction(
  name: QualifiedName,
  operands: readonly Selectable[],
  { table, context }: Scope,
): CqlFunction | undefined {
  const site = { schema: context.schema, keyspace: table.keyspace, table: table.name, expected: undefined };
  return resolveFunction(name, operands.map(asArgument), site);
}

function refuseUnset(callee: CqlFunction, selectors: readonly Selector[], scope: Scope): void {
  for (const { isUnset } of selectors) {
    if (!isUnset) continue;
    scope.checks.push((execution) => {
      if (isUnset(execution)) throw invalid(`Invalid unset value for argument in call to function ${callee.name}`);
    });
  }
}

function scalarSelector(callee: ScalarFunction, selectors: readonly Selector[]): Selector {
  return {
    name: callLabel(
      callee,
      selectors.map(({ name }) => name),
    ),
    type: callee.returns,
    evaluate: (at) =>
      callee.call(
        selectors.map((selector) => selector.evaluate(at)),
        at.execution,
      ),
  };
}

function aggregateSelector(callee: AggregateFunction, selectors: readonly Selector[], scope: Scope): Selector {
  const index = scope.aggregates.push({ function: callee, arguments: selectors }) - 1;
  return {
    name: callLabel(
      callee,
      selectors.map(({ name }) => name),
    ),
    type: callee.returns,
    evaluate: ({ totals }) => totals[index],
  };
}
