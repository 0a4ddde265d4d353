// Random tables, and what the generator remembers of them.
import type { Dice } from './dice.ts';
import type { Value } from './native-values.ts';
import { emptyValue, native, valueOf, type Type, type TypeMaker } from './types.ts';

export interface Column {
  name: string;
  readonly type: Type;
  readonly role: 'partition' | 'clustering' | 'static' | 'regular';
  /** The values that statements mostly use, so that they meet each other's rows. */
  readonly favourites: readonly Value[];
  /** Of a view's column, whether it is a clustering column of the base table, whose DESC it keeps in any role. */
  readonly clustersBase?: boolean;
  /** What an index on it can look for. */
  indexed?: 'values' | 'keys' | 'entries' | 'full' | 'like';
}

export interface Table {
  readonly name: string;
  columns: Column[];
  /** With `conditions`, the server times the writes, so no statement may show a write time. */
  readonly style: 'plain' | 'conditions' | 'counters' | 'view';
}

const withRole = (table: Table, ...roles: Column['role'][]) => table.columns.filter(({ role }) => roles.includes(role));
export const partitionKey = (table: Table) => withRole(table, 'partition');
export const clustering = (table: Table) => withRole(table, 'clustering');
export const primaryKey = (table: Table) => withRole(table, 'partition', 'clustering');
export const statics = (table: Table) => withRole(table, 'static');
export const cells = (table: Table) => withRole(table, 'static', 'regular');
export const namesOf = (columns: readonly Column[]) => columns.map(({ name }) => name).join(', ');

const NEVER_EMPTY = ['counter', 'tinyint', 'smallint', 'date', 'time', 'duration'];

export function makeColumn(dice: Dice, name: string, type: Type, role: Column['role']): Column {
  const mayBeEmpty = type.parts.length === 0 && !NEVER_EMPTY.includes(type.kind);
  const favourite = () => (mayBeEmpty && dice.chance(0.02) ? emptyValue(type) : valueOf(dice, type));
  return { name, type, role, favourites: dice.times(dice.between(2, role === 'partition' ? 3 : 5), favourite) };
}

export function makeTable(dice: Dice, types: TypeMaker, name: string): Table {
  const style = dice.pick([
    'plain',
    'plain',
    'plain',
    'plain',
    'plain',
    'conditions',
    'conditions',
    'counters',
  ] as const);
  const cellType = () => (style === 'counters' ? native('counter') : types.column());
  const group = (count: number, prefix: string, type: () => Type, role: Column['role']) =>
    dice.times(count, (index) => {
      const name = dice.chance(0.06) ? `"${prefix.toUpperCase()} ${index}"` : `${prefix}${index}`;
      return makeColumn(dice, name, type(), role);
    });
  const clusteringCount = dice.pick([0, 1, 1, 1, 2, 2, 2, 3]);
  const columns = [
    ...group(dice.pick([1, 1, 2]), 'p', () => types.ordered(), 'partition'),
    ...group(clusteringCount, 'c', () => types.ordered(), 'clustering'),
    ...group(clusteringCount > 0 ? dice.pick([0, 0, 1, 2]) : 0, 's', cellType, 'static'),
    ...group(dice.between(1, 6), 'v', cellType, 'regular'),
  ];
  return { name, columns, style };
}

export const declaration = ({ name, type, role }: Column) => `${name} ${type.cql}${role === 'static' ? ' STATIC' : ''}`;

export function keyClause(table: Table): string {
  return `PRIMARY KEY (${[`(${namesOf(partitionKey(table))})`, ...clustering(table).map(({ name }) => name)].join(', ')})`;
}

export function orderClause(dice: Dice, table: Table): string {
  const orders = clustering(table).map(({ name }) => `${name} ${dice.pick(['ASC', 'DESC'])}`);
  return dice.maybe(orders.length > 0 ? 0.6 : 0, () => ` WITH CLUSTERING ORDER BY (${orders.join(', ')})`);
}

export function createTable(dice: Dice, table: Table): string {
  const columns = dice.shuffled(table.columns).map(declaration).join(', ');
  return `CREATE TABLE ${table.name} (${columns}, ${keyClause(table)})${orderClause(dice, table)}`;
}
