// INSERT JSON is an INSERT of every column, whose values all come from one JSON object.
import { invalid } from '../../protocol/errors.ts';
import { MalformedValueError, UNSET, type BoundValue, type Value } from '../../protocol/types/cql-type.ts';
import { natives } from '../../protocol/types/natives.ts';
import { nameFromJson, valueFromJson } from '../../protocol/types/json/from-json.ts';
import type { Json } from '../../protocol/types/json/json.ts';
import { parseJsonObject } from '../../protocol/types/json/parse-json.ts';
import type { Execution, PlanContext } from '../execution/plan.ts';
import { columnNamed } from '../schema/columns.ts';
import { columnsInHashOrder } from '../schema/hash-order.ts';
import type { Column, Table } from '../schema/table.ts';
import type { InsertJson } from '../syntax/tree/writes.ts';
import { asInvalid } from '../terms/constants.ts';
import { prepareTerm } from '../terms/prepare-term.ts';
import type { Term } from '../terms/term.ts';

type RowValues = ReadonlyMap<Column, Value>;

export function jsonTerms({ json, defaultUnset }: InsertJson, table: Table, context: PlanContext): Map<Column, Term> {
  // Of several bad values, Cassandra names the first in this order.
  const asAdded = table.columns.toSorted((a, b) => (a.position < 0 && b.position < 0 ? a.id - b.id : 0));
  const columns = columnsInHashOrder(asAdded.map(({ name }) => name)).map((name) => columnNamed(table, name));
  const parse = (text: string): RowValues => parseRow(text, columns);
  const bindRow = json.kind === 'marker' ? planMarker(json, table, parse, context) : always(parse(json.text));
  const absent: BoundValue = defaultUnset ? UNSET : null;
  const termOf = (column: Column): Term => ({
    constant: undefined,
    bind(execution) {
      const value = bindRow(execution).get(column);
      if (value?.length === 0 && column.position >= 0) checkEmptyKey(column, value);
      return value === undefined ? absent : value;
    },
  });
  return new Map(table.columns.map((column) => [column, termOf(column)]));
}

/** `""` gives an empty value even of a type that has none, such as tinyint. */
function checkEmptyKey({ type }: Column, value: Buffer): void {
  try {
    type.validate(value);
  } catch (error) {
    throw asInvalid(error);
  }
}

const always = (row: RowValues) => (): RowValues => row;

function planMarker(
  json: InsertJson['json'],
  table: Table,
  parse: (text: string) => RowValues,
  context: PlanContext,
): (execution: Execution) => RowValues {
  const term = prepareTerm(
    json,
    { keyspace: table.keyspace, table: table.name, name: '[json]', type: natives.text },
    context,
  );
  // Every column asks for the same request's object.
  const parsed = new WeakMap<readonly BoundValue[], RowValues>();
  return (execution) => {
    const known = parsed.get(execution.values);
    if (known) return known;
    const text = term.bind(execution);
    const row = parse(text === UNSET ? '' : (text?.toString() ?? 'null'));
    parsed.set(execution.values, row);
    return row;
  };
}

function parseRow(text: string, columns: readonly Column[]): RowValues {
  const members = withFinalNames(parseObject(text));
  const row = new Map<Column, Value>();
  for (const column of columns) {
    const json = members.get(column.name);
    if (json === undefined) continue;
    members.delete(column.name);
    try {
      row.set(column, valueFromJson(column.type, json));
    } catch (error) {
      if (!(error instanceof MalformedValueError)) throw error;
      throw invalid(`Error decoding JSON value for ${column.name}: ${error.message}`);
    }
  }
  for (const name of members.keys()) throw invalid(`JSON values map contains unrecognized column: ${name}`);
  return row;
}

function parseObject(text: string): ReadonlyMap<string, Json> {
  try {
    const object = parseJsonObject(text);
    if (object) return object;
    throw invalid('Got null for INSERT JSON values');
  } catch (error) {
    if (!(error instanceof MalformedValueError)) throw error;
    throw invalid(`Could not decode JSON string as a map: ${error.message}. (String was: ${text})`);
  }
}

/** Where "V" and "v" are both given, the one that had to be renamed wins. */
function withFinalNames(object: ReadonlyMap<string, Json>): Map<string, Json> {
  const members = new Map([...object].filter(([key]) => nameFromJson(key) === key));
  for (const [key, json] of object) if (nameFromJson(key) !== key) members.set(nameFromJson(key), json);
  return members;
}
