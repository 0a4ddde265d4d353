// The rules of storage-attached indexes.
import { configurationError, invalid } from '../../../protocol/errors.ts';
import { quoteString } from '../../../protocol/names.ts';
import type { CqlType } from '../../../protocol/types/cql-type.ts';
import { natives } from '../../../protocol/types/natives.ts';
import { typeClassName } from '../../../protocol/types/type-option.ts';
import type { Execution } from '../../execution/plan.ts';
import { indexedTypeOf } from '../../indexes/elements.ts';
import { isText, SIMILARITY_NAMES } from '../../indexes/options.ts';
import { namesOf } from '../../schema/columns.ts';
import type { Index, Table } from '../../schema/table.ts';
import type { SubOptions } from '../options/properties.ts';
import type { Target } from './targets.ts';

const TEXT_OPTIONS = ['case_sensitive', 'normalize', 'ascii'];
const GRAPH_OPTIONS = new Map([
  ['maximum_node_connections', 'Maximum node connections'],
  ['construction_beam_width', 'Construction beam width'],
]);
const VECTOR_OPTIONS = ['similarity_function', 'optimize_for', ...GRAPH_OPTIONS.keys()];

export function checkAttachedIndex(targets: readonly Target[], options: SubOptions, table: Table): void {
  const unknown = [...options.keys()].filter((name) => ![...TEXT_OPTIONS, ...VECTOR_OPTIONS].includes(name));
  if (unknown.length > 0) {
    throw configurationError(`Properties specified [${unknown.join(', ')}] are not understood by StorageAttachedIndex`);
  }
  if (targets.length === 0) throw invalid('Failed to retrieve target column for: ');
  if (targets.length > 1) {
    const names = namesOf(targets.map(({ column }) => column));
    throw invalid(`A storage-attached index cannot be created over multiple columns: ${names}`);
  }
  const [{ column, target }] = targets;
  if (table.indexes.some((index) => index.kind === 'sai' && index.column === column && index.target === target)) {
    throw invalid(`Cannot create more than one storage-attached index on the same column: ${column.name}`);
  }
  const type = indexedTypeOf(targets[0]);
  const typeText = target === 'entries' && type.kind === 'tuple' ? compositeText(type.fields) : type.cql;
  checkTextOptions(options, column.position >= 0, isText(type), typeText);
  if (type.kind === 'vector') checkVectorOptions(options, type.element, type.dimension);
  else if (VECTOR_OPTIONS.some((name) => options.has(name)))
    throw invalid(`CQL type ${typeText} cannot have vector options`);
  // Cassandra fails halfway, and leaves a table that takes no writes.
  if (column.descending && type.kind === 'vector') {
    throw invalid(`A storage-attached index cannot be created on the vector column ${column.name}, which is DESC`);
  }
  const parts = target === 'entries' && type.kind === 'tuple' ? type.fields : [type];
  if (parts.includes(natives.blob)) throw invalid('Unsupported type: blob');
}

function compositeText(fields: readonly CqlType[]): string {
  return quoteString(
    `org.apache.cassandra.db.marshal.CompositeType(${fields.map((field) => typeClassName(field)).join(',')})`,
  );
}

function checkTextOptions(options: SubOptions, isKeyColumn: boolean, holdsText: boolean, typeText: string): void {
  const given = [...options].filter(([name]) => TEXT_OPTIONS.includes(name));
  if (given.length === 0) return;
  if (isKeyColumn) {
    const shown = given.map((pair) => pair.map(quoteString).join(': ')).join(', ');
    throw invalid(`Analysis options are not supported on primary key columns, but found {${shown}}`);
  }
  if (!holdsText) throw invalid(`CQL type ${typeText} cannot be analyzed.`);
  for (const [name, value] of given) {
    if (value === '') throw invalid(`Empty value for boolean option '${name}'`);
    if (!/^(true|false)$/i.test(value)) throw invalid(`Illegal value for boolean option '${name}': ${value}`);
  }
}

function checkVectorOptions(options: SubOptions, element: CqlType, dimension: number): void {
  for (const [name, label] of GRAPH_OPTIONS) {
    if (options.has(name)) throw invalid(`${label} cannot be set without enabling SAI_VECTOR_ALLOW_CUSTOM_PARAMETERS`);
  }
  const similarity = options.get('similarity_function')?.toUpperCase() ?? 'COSINE';
  checkChoice(`Similarity function ${similarity}`, similarity, SIMILARITY_NAMES);
  const goal = options.get('optimize_for')?.toUpperCase() ?? 'LATENCY';
  checkChoice(`optimize_for '${goal}'`, goal, ['latency', 'recall']);
  if (element !== natives.float)
    throw invalid('SAI ANN indexes are only allowed on vector columns with float elements');
  if (dimension === 1 && similarity === 'COSINE') {
    throw invalid('Cosine similarity is not supported for single-dimension vectors');
  }
}

function checkChoice(label: string, value: string, choices: readonly string[]): void {
  if (choices.includes(value.toLowerCase())) return;
  throw invalid(`${label} was not recognized for index null. Valid values are: ${choices.join(', ').toUpperCase()}`);
}

const VECTOR_WARNING = [
  'SAI ANN indexes on vector columns are experimental and are not recommended for production use.',
  "They don't yet support SELECT queries with:",
  ' * Consistency level higher than ONE/LOCAL_ONE.',
  ' * Paging.',
  ' * No LIMIT clauses.',
  ' * PER PARTITION LIMIT clauses.',
  ' * GROUP BY clauses.',
  ' * Aggregation functions.',
  ' * Filters on columns without a SAI index.',
].join('\n');

/** Cassandra warns of each one whenever it checks the table: for a new index, column or mask. */
export function warnOfVectorIndexes(indexes: readonly Index[], execution: Execution): void {
  for (const index of indexes) {
    if (index.kind === 'sai' && indexedTypeOf(index).kind === 'vector') execution.warn(VECTOR_WARNING);
  }
}
