import { invalid } from '../../protocol/errors.ts';
import { sameType } from '../../protocol/types/compatibility.ts';
import { UNSET, type CqlType } from '../../protocol/types/cql-type.ts';
import { typedArgument } from '../access/masking.ts';
import type { PlanContext } from '../execution/plan.ts';
import { Fit, typeFit } from '../functions/argument.ts';
import type { CqlFunction } from '../functions/function.ts';
import { NATIVE_KEYSPACE, writtenName } from '../functions/names.ts';
import { argumentReceiver, resolveFunction } from '../functions/resolve.ts';
import type { KeyColumnDefinition, MaskDefinition, TableDefinition } from '../schema/changes.ts';
import type { Keyspace } from '../schema/keyspace.ts';
import type { Routine } from '../schema/routines.ts';
import type { Column, Table } from '../schema/table.ts';
import { referenceTo } from '../schema/type-references.ts';
import type { MaskNode, TableAlteration } from '../syntax/tree/definitions.ts';
import { termArgument } from '../terms/assignability.ts';
import { prepareTerm } from '../terms/prepare-term.ts';
import { qualifiedTermText } from '../terms/term-text.ts';
import { Variables } from '../terms/variables.ts';
import { nothingToDo, type DefinitionContext } from './definer.ts';

interface MaskedColumn {
  readonly table: string;
  readonly name: string;
  readonly type: CqlType;
  readonly descending?: boolean;
}

/** The column's value is the function's first argument. The others are worked out once, here. */
export function maskOf(node: MaskNode, column: MaskedColumn, context: DefinitionContext): MaskDefinition {
  const { schema, keyspace, settings, execution } = context;
  const plan: PlanContext = { schema, keyspace, settings, variables: new Variables(0) };
  const site = { schema, keyspace, table: column.table, expected: undefined };
  const given = node.arguments.map((term) => termArgument(term, site, plan));
  const masked = { ...typedArgument(column.type), isDescending: column.descending };
  const call = `${writtenName(node.name)}(${node.arguments.map((term) => qualifiedTermText(term, keyspace)).join(', ')})`;
  const callee = checkFunction(resolveFunction(node.name, [masked, ...given], site), call, column);

  const terms = node.arguments.map((term, at) => prepareTerm(term, argumentReceiver(site, callee, at + 1), plan));
  if (plan.variables.specs.length > 0) throw invalid('The arguments of a masking function cannot be bind markers');
  const stored = terms.map((term, at) => {
    const value = term.bind(execution);
    return {
      type: referenceTo(callee.parameters[at + 1]),
      hex: value === null || value === UNSET ? null : value.toString('hex'),
    };
  });
  return { keyspace: callee.keyspace, name: callee.name, arguments: stored };
}

export function setMask(
  { definition, columnsByName }: Table,
  { column: name, mask: node, ifExists }: Extract<TableAlteration, { kind: 'mask' }>,
  context: DefinitionContext,
): TableDefinition {
  if (node) checkMaskingEnabled(context);
  const target = columnsByName.get(name);
  if (!target)
    return (
      nothingToDo(ifExists, `Column with name '${name}' doesn't exist on table '${definition.name}'`) ?? definition
    );
  const { type, descending } = target;
  const mask = node && maskOf(node, { table: definition.name, name, type, descending }, context);
  const remask = <T extends KeyColumnDefinition>(column: T): T => {
    if (column.name !== name) return column;
    const { mask: before, ...clear } = column;
    return mask ? { ...column, mask } : before ? (clear as T) : column;
  };
  const { partitionKey, clustering, columns } = definition;
  return {
    ...definition,
    partitionKey: partitionKey.map(remask),
    clustering: clustering.map(remask),
    columns: columns.map(remask),
  };
}

export function checkMasksNothing({ name, parameters }: Routine, shownName: string, keyspace: Keyspace): void {
  const isMaskedByIt = ({ type, mask }: Column): boolean =>
    mask?.keyspace === keyspace.name &&
    mask.name === name &&
    parameters.length === mask.arguments.length + 1 &&
    typeFit(type, parameters[0]) !== Fit.None &&
    mask.arguments.every((argument, at) => sameType(argument.type, parameters[at + 1]));
  const tables = [...keyspace.tables.values()].filter(
    (table) => table.kind === 'table' && table.columns.some(isMaskedByIt),
  );
  if (tables.length === 0) return;
  throw invalid(
    `Function '${shownName}' is still referenced by column masks in tables ${tables.map((table) => table.name).join(', ')}`,
  );
}

/** As in Cassandra, ALTER TABLE ADD does not ask. */
export function checkMaskingEnabled({ settings }: DefinitionContext): void {
  if (settings.dynamic_data_masking_enabled) return;
  throw invalid(
    'Cannot mask columns because dynamic data masking is not enabled. ' +
      'You can enable it with the dynamic_data_masking_enabled property on cassandra.yaml',
  );
}

function checkFunction(callee: CqlFunction | undefined, call: string, { name, type }: MaskedColumn): CqlFunction {
  if (!callee)
    throw invalid(`Unable to find masking function for ${name}, no declared function matches the signature ${call}`);
  if (callee.kind === 'aggregate') throw invalid(`Aggregate function ${call} cannot be used for masking table columns`);
  if (callee.keyspace === NATIVE_KEYSPACE && !callee.name.startsWith('mask_')) {
    throw invalid(`Not-masking function ${call} cannot be used for masking table columns`);
  }
  if (sameType(callee.returns, type)) return callee;
  throw invalid(
    `Masking function ${call} return type is ${callee.returns.cql}. This is different to the type of the masked column ${name} ` +
      `of type ${type.cql}. Masking functions can only be attached to table columns if they return the same data type as the masked column.`,
  );
}
