import { configurationError, invalid } from '../../protocol/errors.ts';
import { quoteQualified } from '../../protocol/names.ts';
import { isValueCompatible } from '../../protocol/types/compatibility.ts';
import { isCollection } from '../../protocol/types/composites.ts';
import type { CqlType } from '../../protocol/types/cql-type.ts';
import { natives } from '../../protocol/types/natives.ts';
import { timestampOfBigInt } from '../../storage/model/timestamp.ts';
import type { ColumnDefinition, KeyColumnDefinition, TableDefinition } from '../schema/changes.ts';
import { columnNamed } from '../schema/columns.ts';
import { columnsInHashOrder } from '../schema/hash-order.ts';
import { resolveType } from '../schema/resolve-type.ts';
import type { Table } from '../schema/table.ts';
import { referenceTo, resolveReference, withoutUserTypes } from '../schema/type-references.ts';
import { viewsOf } from '../schema/views.ts';
import type { AlterTable, Properties, TableAlteration } from '../syntax/tree/definitions.ts';
import { existingKeyspace, nothingToDo, type Definer, type DefinitionContext } from './definer.ts';
import { checkNotIndexed } from './indexes/drop-index.ts';
import { warnOfVectorIndexes } from './indexes/sai.ts';
import { maskOf, setMask } from './masks.ts';
import { checkReadable, tableOptionsOf } from './options/table-options.ts';
import { checkColumnCount, hasUnfrozenFields, STATIC_NEEDS_CLUSTERING, TTL_WITH_COUNTERS } from './table-rules.ts';
import { followingViews } from './views/base-table.ts';

type Alteration<Kind> = Extract<TableAlteration, { kind: Kind }>;

export const alterTable: Definer<AlterTable> = ({ table: { name }, ifExists, alteration }, context) => {
  if (alteration.kind === 'with') checkReadable(alteration.properties);
  const table = context.schema.findTable(context.keyspace, name);
  if (!table) return nothingToDo(ifExists, `Table '${context.keyspace}.${name}' doesn't exist`);
  if (table.kind === 'view') {
    throw invalid('Cannot use ALTER TABLE on a materialized view; use ALTER MATERIALIZED VIEW instead');
  }
  const definition = altered(table, alteration, context);
  if (alteration.kind === 'add' || alteration.kind === 'mask') warnOfVectorIndexes(table.indexes, context.execution);
  return {
    put: [definition, ...followingViews(viewsOf(table, existingKeyspace(context)), table.definition, definition)],
  };
};

function altered(table: Table, alteration: TableAlteration, context: DefinitionContext): TableDefinition {
  switch (alteration.kind) {
    case 'add':
      return addColumns(table, alteration, context);
    case 'drop':
      return dropColumns(table, alteration, context);
    case 'rename':
      return renameColumns(table, alteration);
    case 'with':
      return setOptions(table, alteration.properties);
    case 'mask':
      return setMask(table, alteration, context);
    case 'alterType':
      throw invalid('Altering column types is no longer supported');
    case 'dropCompactStorage':
      throw invalid('DROP COMPACT STORAGE is disabled. Enable in cassandra.yaml to use.');
  }
}

function addColumns(table: Table, alteration: Alteration<'add'>, context: DefinitionContext): TableDefinition {
  const { definition } = table;
  const dropped = definition.dropped ?? [];
  const columns = [...definition.columns];
  const names = new Set(table.columnsByName.keys());
  let nextId = [...columns, ...dropped].reduce((next, { id }) => Math.max(next, id + 1), 0);
  for (const { name, isStatic, mask: maskNode, type: typeNode } of alteration.columns) {
    const type = resolveType(typeNode, context.schema, context.keyspace);
    const mask = maskNode && maskOf(maskNode, { table: table.name, name, type }, context);
    if (names.has(name)) {
      nothingToDo(alteration.ifNotExists, `Column with name '${name}' already exists`);
      continue;
    }
    if (isStatic && table.clustering.length === 0) throw invalid(STATIC_NEEDS_CLUSTERING);
    if (hasUnfrozenFields(type)) {
      throw invalid(`Non-frozen UDTs with nested non-frozen collections are not supported for column ${name}`);
    }
    const former = dropped.find((column) => column.name === name);
    if (former) checkReturn(former, type, isStatic);
    checkCounterRule(table, name, type);
    names.add(name);
    columns.push({
      id: former?.id ?? nextId++,
      name,
      type: referenceTo(type),
      ...(isStatic && { static: true }),
      ...(mask && { mask }),
    });
    checkColumnCount(nextId + table.partitionKey.length + table.clustering.length);
  }
  return { ...definition, columns };
}

/** A dropped column's cells may still be stored, and those written after the drop's timestamp come back. */
/** Whether Cassandra could read the cells that it wrote for `former` as those of `type`. */
function isStoredAlike(type: CqlType, former: CqlType): boolean {
  if (!isValueCompatible(type, former) || (type === natives.blob && isCollection(former))) return false;
  if (type.kind === 'list' && former.kind === 'list') return isStoredAlike(type.element, former.element);
  if (type.kind === 'map' && former.kind === 'map') return isStoredAlike(type.value, former.value);
  return type.multiCell === former.multiCell && type.fixedBytes === former.fixedBytes;
}

function checkReturn(former: ColumnDefinition, type: CqlType, isStatic: boolean): void {
  const { name } = former;
  const formerType = resolveReference(former.type, new Map());
  if (!isStoredAlike(type, formerType)) {
    throw invalid(
      `Cannot add a column '${name}' of type ${type.cql}, incompatible with previously dropped column '${name}' of type ${formerType.cql}`,
    );
  }
  if (isStatic !== (former.static ?? false)) {
    const [kind, formerKind] = isStatic ? ['STATIC', 'REGULAR'] : ['REGULAR', 'STATIC'];
    throw invalid(
      `Cannot re-add previously dropped column '${name}' of kind ${kind}, incompatible with previous kind ${formerKind}`,
    );
  }
  if (formerType === natives.counter) throw invalid(`Cannot re-add previously dropped counter column ${name}`);
}

function checkCounterRule(table: Table, name: string, type: CqlType): void {
  if ((type === natives.counter) === table.isCounter) return;
  const [columnKind, tableKind] = table.isCounter ? ['non counter', 'counter'] : ['counter', 'non counter'];
  throw configurationError(
    `${table.keyspace}.${table.name}: Cannot have a ${columnKind} column ("${name}") in a ${tableKind} table`,
  );
}

function dropColumns(table: Table, alteration: Alteration<'drop'>, { execution }: DefinitionContext): TableDefinition {
  const { definition } = table;
  const names = new Set(alteration.columns);
  for (const name of columnsInHashOrder(names)) checkDroppable(table, name, alteration.ifExists);

  const droppedAt =
    alteration.timestamp === undefined ? execution.timestamp : timestampOfBigInt(BigInt(alteration.timestamp));
  const leaving = table.columns
    .filter(({ name }) => names.has(name))
    .map(({ id, name, type, kind }) => ({
      id,
      name,
      type: withoutUserTypes(type),
      ...(kind === 'static' && { static: true }),
      droppedAt,
    }));
  if (leaving.length === 0) return definition;
  return {
    ...definition,
    columns: definition.columns.filter(({ name }) => !names.has(name)),
    dropped: [
      ...(definition.dropped ?? []).filter(({ id }) => !leaving.some((column) => column.id === id)),
      ...leaving,
    ],
  };
}

function checkDroppable(table: Table, name: string, ifExists: boolean): void {
  const column = table.columnsByName.get(name);
  if (!column) return nothingToDo(ifExists, `Column ${name} was not found in table '${quoteQualified(table)}'`);
  if (column.position >= 0) throw invalid(`Cannot drop PRIMARY KEY column ${name}`);
  if (column.type.kind === 'user' && column.type.multiCell) {
    throw invalid(`Cannot drop non-frozen column ${name} of user type ${column.type.cql}`);
  }
  checkNotIndexed(table, column, 'Cannot drop');
}

function renameColumns(table: Table, { renamings }: Alteration<'rename'>): TableDefinition {
  const newNames = new Map(renamings);
  const taken = new Set(table.columnsByName.keys());
  for (const from of columnsInHashOrder(newNames.keys())) {
    const to = newNames.get(from) ?? from;
    // Cassandra refuses an unknown column even after IF EXISTS.
    const column = columnNamed(table, from);
    if (column.position < 0) throw invalid(`Cannot rename non PRIMARY KEY column ${from}`);
    if (taken.has(to)) {
      throw invalid(
        `Cannot rename column ${from} to ${to} in table '${quoteQualified(table)}'; another column with that name already exists`,
      );
    }
    checkNotIndexed(table, column, "Can't rename");
    taken.add(to);
  }
  const rename = (column: KeyColumnDefinition): KeyColumnDefinition => ({
    ...column,
    name: newNames.get(column.name) ?? column.name,
  });
  const { definition } = table;
  return {
    ...definition,
    partitionKey: definition.partitionKey.map(rename),
    clustering: definition.clustering.map(rename),
  };
}

function setOptions({ definition, isCounter }: Table, properties: Properties): TableDefinition {
  const options = tableOptionsOf(properties, definition.options);
  if (properties.has('id')) throw configurationError('Cannot alter table id.');
  if (isCounter && options.default_time_to_live) throw invalid(TTL_WITH_COUNTERS);
  return { ...definition, options };
}
