// Schema statements besides CREATE TABLE. Each keeps the generator's picture of the schema up to date.
import type { Dice } from './dice.ts';
import * as tables from './tables.ts';
import { cells, declaration, makeColumn, namesOf, primaryKey, type Column, type Table } from './tables.ts';
import { contains, isCollection, native, type TypeMaker } from './types.ts';

export function createType(dice: Dice, types: TypeMaker): string {
  const name = `u${types.userTypes.length}`;
  const parts = dice.times(dice.between(1, 3), () => types.inner());
  const fields = parts.map((_, index) => (dice.chance(0.1) ? `"F${index}"` : `f${index}`));
  types.userTypes.push({ kind: 'user', cql: name, parts, fields, multiCell: true });
  return `CREATE TYPE ${name} (${parts.map(({ cql }, index) => `${fields[index]} ${cql}`).join(', ')})`;
}

/** `isFixed` says that an index or a view may refuse the change, so the picture of the table should stay. */
export function alteration(dice: Dice, types: TypeMaker, table: Table, isFixed: boolean): string {
  const alter = `ALTER TABLE ${table.name}`;
  const suffix = dice.below(1000);
  const add = () => {
    const type = table.style === 'counters' ? native('counter') : types.column();
    const role = tables.clustering(table).length > 0 && dice.chance(0.3) ? 'static' : 'regular';
    table.columns.push(makeColumn(dice, `${dice.pick([...'awz'])}${suffix}`, type, role));
    return `${alter} ADD ${declaration(table.columns.at(-1)!)}`;
  };
  const drop = () => {
    const column = dice.pick(cells(table));
    if (!isFixed) table.columns = table.columns.filter((other) => other !== column);
    return `${alter} DROP ${column.name}`;
  };
  const rename = () => {
    const column = dice.pick(primaryKey(table));
    const text = `${alter} RENAME ${column.name} TO k${suffix}`;
    column.name = `k${suffix}`;
    return text;
  };
  const addField = () => {
    const { cql, parts, fields } = dice.pick(types.userTypes);
    parts.push(native(dice.pick(['int', 'text'])));
    fields!.push(`g${suffix}`);
    return `ALTER TYPE ${cql} ADD g${suffix} ${parts.at(-1)!.cql}`;
  };
  return dice.weighted(
    [3, add],
    [cells(table).length > 1 ? 2 : 0, drop],
    [isFixed ? 0 : 1, rename],
    [types.userTypes.length > 0 && !types.isUserTypeInKey ? 2 : 0, addField],
    [0.5, () => `TRUNCATE ${table.name}`],
  );
}

export function createIndex(
  dice: Dice,
  table: Table,
  column: Column,
  name: string,
  isAttached: boolean,
  isLate: boolean,
): string {
  const { type } = column;
  const isText = type.kind === 'text' || type.kind === 'ascii';
  const sai = () => {
    const options = dice.pick(["'case_sensitive': false", "'normalize': true", "'ascii': true"]);
    return ` USING 'sai'${dice.maybe(isText ? 0.4 : 0, () => ` WITH OPTIONS = {${options}}`)}`;
  };
  if (isText && dice.chance(0.25)) {
    column.indexed = 'like';
    // Once it is flushed, a CONTAINS index misses by prefix a word that also ends another.
    const mode = dice.pick(isLate ? ['PREFIX'] : ['PREFIX', 'CONTAINS']);
    const using = `'org.apache.cassandra.index.sasi.SASIIndex' WITH OPTIONS = {'mode': '${mode}'}`;
    return `CREATE CUSTOM INDEX ${name} ON ${table.name} (${column.name}) USING ${using}`;
  }
  const parts = type.kind === 'map' ? (['keys', 'values', 'entries'] as const) : (['values'] as const);
  column.indexed = type.multiCell ? dice.pick(parts) : 'full';
  // With SAI on the vectors in a collection, Cassandra fails on a row's second write.
  const holdsVectors = type.multiCell && type.parts.some(({ kind }) => kind === 'vector');
  const target = isCollection(type) ? `${column.indexed}(${column.name})` : column.name;
  return `CREATE INDEX ${name} ON ${table.name} (${target})${isAttached && !holdsVectors ? sai() : ''}`;
}

export function createView(dice: Dice, base: Table, name: string): { cql: string; view: Table } {
  const candidates = cells(base).filter(
    ({ type }) => !type.multiCell && !contains(type, 'duration', 'decimal', 'user', 'tuple', 'set', 'map'),
  );
  const key = dice.shuffled([...primaryKey(base), ...dice.some(candidates, dice.chance(0.8) ? 1 : 0, 1)]);
  // Cassandra stores a view row with an empty partition key, and then cannot page past it.
  const mayBeEmpty =
    contains(key[0].type, 'text', 'ascii', 'blob') || key[0].favourites.some(({ bytes }) => !bytes?.length);
  const partitionSize = mayBeEmpty || (dice.chance(0.33) && key[1]) ? 2 : 1;
  const rest = cells(base).filter((column) => !key.includes(column));
  const isWhole = dice.chance(0.5);
  const keyColumns = key.map((column, index): Column => ({
    ...column,
    clustersBase: column.role === 'clustering',
    role: index < partitionSize ? 'partition' : 'clustering',
  }));
  const columns = [...keyColumns, ...(isWhole ? rest : dice.some(rest, 0, 2))].map((column) => ({
    ...column,
    indexed: undefined,
  }));
  const view: Table = { name, columns, style: 'view' };
  const restriction = ({ name, role, favourites }: Column) =>
    role === 'clustering' && dice.chance(0.15)
      ? `${name} ${dice.pick(['=', '>', '<='])} ${favourites[0].literal}`
      : `${name} IS NOT NULL`;
  const query = `SELECT ${isWhole ? '*' : namesOf(columns)} FROM ${base.name} WHERE ${key.map(restriction).join(' AND ')}`;
  return {
    cql: `CREATE MATERIALIZED VIEW ${name} AS ${query} ${tables.keyClause(view)}${tables.orderClause(dice, view)}`,
    view,
  };
}

/** By argument type: a return type and Java bodies over `x`. */
export const FUNCTION_BODIES = new Map([
  [
    'int',
    [
      ['int', 'return x * x - 7 / (x | 1);'],
      ['text', 'return Integer.toHexString(x) + (x >>> 3) + (x % 3);'],
    ],
  ],
  [
    'bigint',
    [
      ['double', 'return x / 3 + x / 3.0;'],
      ['int', 'return (int) (x * 31L) ^ Long.signum(x);'],
    ],
  ],
  [
    'double',
    [
      ['text', 'return "" + x + (float) (x / 3) + Math.round(x);'],
      ['bigint', 'return (long) Math.floor(x * 10);'],
    ],
  ],
  [
    'text',
    [
      ['int', 'return x.hashCode() + x.length();'],
      ['text', 'return x.isEmpty() ? null : x.substring(1).toUpperCase();'],
    ],
  ],
  ['boolean', [['int', 'int n = 0; for (int i = 0; i < 5; i++) { if (x) n += i; else n--; } return n;']]],
]);

export function createFunction(dice: Dice, name: string, argumentType: string): string {
  const [returned, body] = dice.pick(FUNCTION_BODIES.get(argumentType)!);
  return `CREATE FUNCTION ${name}(x ${argumentType}) RETURNS NULL ON NULL INPUT RETURNS ${returned} LANGUAGE java AS $$${body}$$`;
}

/** `NAME_all`, whose result depends on the order of its rows and on their nulls. */
export function createAggregate(dice: Dice, name: string, argumentType: string): string[] {
  const onNull = dice.pick(['CALLED', 'RETURNS NULL']);
  const step = `${name}_step(s bigint, x ${argumentType}) ${onNull} ON NULL INPUT RETURNS bigint`;
  return [
    `CREATE FUNCTION ${step} LANGUAGE java AS $$return s * 31L + ("" + x).hashCode();$$`,
    `CREATE AGGREGATE ${name}_all(${argumentType}) SFUNC ${name}_step STYPE bigint INITCOND ${dice.below(3)}`,
  ];
}
