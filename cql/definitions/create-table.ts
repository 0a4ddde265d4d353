import { CqlError, ErrorCode, configurationError, invalid } from '../../protocol/errors.ts';
import { innerTypes } from '../../protocol/types/composites.ts';
import type { CqlType } from '../../protocol/types/cql-type.ts';
import { customTypeOf } from '../../protocol/types/custom.ts';
import { natives } from '../../protocol/types/natives.ts';
import { uuidText } from '../../protocol/types/values.ts';
import type { TableId } from '../../storage/model/fragment.ts';
import type { KeyColumnDefinition, MaskDefinition, TableDefinition } from '../schema/changes.ts';
import { isReversedClass, typeOfClassName } from '../schema/class-names.ts';
import { sortedByName } from '../schema/name-order.ts';
import { resolveType } from '../schema/resolve-type.ts';
import { referenceTo } from '../schema/type-references.ts';
import { quoteName } from '../../protocol/names.ts';
import type { CreateTable, PrimaryKeyNode, Properties, TableProperties } from '../syntax/tree/definitions.ts';
import { checkMaskingEnabled, maskOf } from './masks.ts';
import {
  checkColumnCount,
  checkTableName,
  hasUnfrozenFields,
  STATIC_NEEDS_CLUSTERING,
  TTL_WITH_COUNTERS,
} from './table-rules.ts';
import { existingKeyspace, type Definer, type DefinitionContext } from './definer.ts';
import { asText } from './options/properties.ts';
import { checkReadable, tableOptionsOf } from './options/table-options.ts';

interface DeclaredColumn {
  readonly name: string;
  readonly type: CqlType;
  readonly isStatic: boolean;
  readonly mask: MaskDefinition | undefined;
}

export const createTable: Definer<CreateTable> = (statement, context) => {
  const { keyspace } = context;
  const { name } = statement.table;
  checkReadable(statement.properties);
  if (existingKeyspace(context).tables.has(name)) {
    if (statement.ifNotExists) return undefined;
    const message = `Cannot add already existing table "${name}" to keyspace "${keyspace}"`;
    throw new CqlError({ code: ErrorCode.AlreadyExists, keyspace, table: name }, message);
  }
  if (statement.compactStorage) {
    throw invalid('COMPACT STORAGE is not supported by tscql: create the table without that option');
  }
  const options = tableOptionsOf(statement.properties);
  const id = tableIdOf(statement.properties, context);

  checkColumnCount(statement.columns.length);
  const unused = new Map(
    sortedByName(statement.columns).map((column) => [column.name, declare(column, name, context)]),
  );
  const { partition, clustering } = primaryKeyOf(statement);
  const keyColumns = takeKeyColumns([...partition, ...clustering], unused, name);
  checkClusteringOrder(statement, clustering);
  const others = [...unused.values()];
  checkOtherColumns(others, clustering.length > 0, options.default_time_to_live ?? 0);
  checkTableName(keyspace, name);

  const definition: TableDefinition = {
    kind: 'table',
    keyspace,
    name,
    id,
    partitionKey: keyColumns.slice(0, partition.length),
    clustering: keyColumns
      .slice(partition.length)
      .map((column) => (isDescending(statement, column.name) ? { ...column, descending: true } : column)),
    columns: others.map(({ name, type, isStatic, mask }, id) => ({
      id,
      name,
      type: referenceTo(type),
      ...(isStatic && { static: true }),
      ...(mask && { mask }),
    })),
    options,
  };
  return { put: [definition] };
};

/** Unlike every other rule, these are checked when the statement is prepared. */
export function checkPreparableTable(statement: CreateTable): void {
  for (const { type } of statement.columns) {
    if (type.kind === 'custom' && !customTypeOf(type.className)) typeOfClassName(type.className);
  }
  primaryKeyOf(statement);
}

function primaryKeyOf({ primaryKey, table }: CreateTable): PrimaryKeyNode {
  if (primaryKey) return primaryKey;
  const name = table.keyspace === undefined ? table.name : `${table.keyspace}.${table.name}`;
  throw invalid(`No PRIMARY KEY specifed for table '${name}' (exactly one required)`);
}

export function tableIdOf(properties: Properties, { schema, execution }: DefinitionContext): TableId {
  const given = properties.get('id');
  if (given === undefined) return uuidText(execution.sources.timeUuid());
  const id = asText(given, 'id').toLowerCase();
  if (!/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(id)) throw configurationError('Invalid table id');
  for (const { tables } of schema.keyspaces.values()) {
    for (const table of tables.values()) {
      if (table.id !== id && !table.indexes.some((index) => index.id === id)) continue;
      throw invalid(`The id ${id} is already used by table ${table.keyspace}.${table.name}`);
    }
  }
  return id;
}

function declare(column: CreateTable['columns'][number], table: string, context: DefinitionContext): DeclaredColumn {
  const type = resolveType(column.type, context.schema, context.keyspace);
  if (hasUnfrozenFields(type)) throw invalid('Non-frozen UDTs with nested non-frozen collections are not supported');
  const { name, isStatic, mask } = column;
  if (mask) checkMaskingEnabled(context);
  return { name, type, isStatic, mask: mask && maskOf(mask, { table, name, type }, context) };
}

function takeKeyColumns(
  names: readonly string[],
  unused: Map<string, DeclaredColumn>,
  table: string,
): KeyColumnDefinition[] {
  return names.map((name, at) => {
    const column = unused.get(name);
    if (!column) {
      throw invalid(
        names.indexOf(name) < at
          ? `Duplicate column '${name}' in PRIMARY KEY clause for table '${table}'`
          : `Unknown column '${name}' referenced in PRIMARY KEY for table '${table}'`,
      );
    }
    checkKeyColumn(column);
    unused.delete(name);
    return { name, type: referenceTo(column.type), ...(column.mask && { mask: column.mask }) };
  });
}

function checkKeyColumn({ name, type, isStatic }: DeclaredColumn): void {
  const place = `for PRIMARY KEY column '${name}'`;
  if (type.multiCell && type.kind === 'user') {
    throw invalid(`Invalid non-frozen user-defined type ${quoteName(`${type.keyspace}.${type.name}`)} ${place}`);
  }
  if (type.multiCell) throw invalid(`Invalid non-frozen collection type ${type.cql} ${place}`);
  if (type === natives.counter) throw invalid(`counter type is not supported ${place}`);
  if (holdsDuration(type)) throw invalid(`duration type is not supported ${place}`);
  if (isStatic) throw invalid(`Static column '${name}' cannot be part of the PRIMARY KEY`);
}

/** Cassandra does not look inside a vector. */
export function holdsDuration(type: CqlType): boolean {
  return type === natives.duration || (type.kind !== 'vector' && innerTypes(type).some(holdsDuration));
}

function isDescending({ columns, clusteringOrder }: CreateTable, name: string): boolean {
  return (
    clusteringOrder.get(name) === 'desc' ||
    columns.some((column) => column.name === name && isReversedClass(column.type))
  );
}

function checkClusteringOrder({ clusteringOrder }: TableProperties, clustering: readonly string[]): void {
  const ordered = [...clusteringOrder.keys()];
  const strays = ordered.filter((name) => !clustering.includes(name));
  if (strays.length > 0) {
    throw invalid(
      `Only clustering key columns can be defined in CLUSTERING ORDER directive: [${strays.join(', ')}] are not clustering columns`,
    );
  }
  const at = ordered.findIndex((name, position) => name !== clustering[position]);
  if (at < 0) return;
  if (!clusteringOrder.has(clustering[at])) throw invalid(`Missing CLUSTERING ORDER for column ${clustering[at]}`);
  throw invalid(
    'The order of columns in the CLUSTERING ORDER directive must match that of the clustering columns ' +
      `(${clustering[at]} must appear before ${ordered[at]})`,
  );
}

function checkOtherColumns(columns: readonly DeclaredColumn[], hasClustering: boolean, defaultTtl: number): void {
  if (!hasClustering && columns.some((column) => column.isStatic)) throw invalid(STATIC_NEEDS_CLUSTERING);
  const counters = columns.filter((column) => column.type === natives.counter);
  if (counters.length === 0) return;
  if (counters.length < columns.length) throw invalid('Cannot mix counter and non counter columns in the same table');
  if (defaultTtl > 0) throw invalid(TTL_WITH_COUNTERS);
}
