// INSERT, UPDATE, DELETE and batches.
import { int, long } from '../../support/wire-requests.ts';
import type { Draft } from './draft.ts';
import { quote, type Value } from './native-values.ts';
import { cells, clustering, partitionKey, primaryKey, statics, type Column } from './tables.ts';
import { composite, contains, INT, isCollection, NULL, NUMBERS, valueOf, type Type } from './types.ts';
import { clusteringRelations, COMPARISONS, fixed, inList, whereClause } from './where.ts';

/** The times that a statement's USING clause may give. */
export interface Times {
  readonly timestamp: () => bigint;
  readonly ttl: () => number | undefined;
}

const ORDER_ANY_BYTES = 'text ascii blob inet date time timestamp smallint int bigint varint'.split(' ');

export const intValue = (value: number): Value => ({ literal: `${value}`, json: `${value}`, bytes: int(value) });

/** A column or a part of one, and the type of what is there. */
function partOf(draft: Draft, column: Column): { text: string; type: Type } {
  const { dice } = draft;
  const { kind, parts, fields } = column.type;
  const name = draft.name(column);
  if (kind === 'list')
    return { text: `${name}[${draft.term(INT, intValue(dice.pick([0, 0, 0, 1, 1, 2, -1])))}]`, type: parts[0] };
  if (isCollection(column.type)) return { text: `${name}[${draft.term(parts[0])}]`, type: parts.at(-1)! };
  const index = dice.below(parts.length);
  return fields ? { text: `${name}.${fields[index]}`, type: parts[index] } : { text: name, type: column.type };
}

export class Writer {
  constructor(
    private readonly draft: Draft,
    private readonly times: Times,
    private readonly conditionChance: number,
  ) {}

  /** A batch with conditions must keep to one partition. */
  private partition: string[] | undefined;

  write(): string {
    const counts = this.draft.table.style === 'counters';
    return this.draft.dice.weighted(
      [counts ? 0.1 : 4, () => this.insert()],
      [counts ? 0 : 0.7, () => this.insertJson()],
      [5, () => this.update()],
      // What a counter does after its deletion depends on Cassandra's caches.
      [counts ? 0 : 2, () => this.delete()],
    );
  }

  batch(): string {
    const { dice, table } = this.draft;
    const usual = table.style === 'counters' ? 'COUNTER ' : dice.pick(['', 'UNLOGGED ']);
    const type = dice.slips() ? dice.pick(['', 'UNLOGGED ', 'COUNTER ']) : usual;
    if (dice.chance(this.conditionChance > 0 ? 0.95 : 0.5)) {
      this.partition = partitionKey(table).map((column) => this.draft.valueFor(column).literal);
    }
    const statements = dice.times(dice.between(1, 4), () => this.write());
    const using = dice.maybe(table.style === 'plain' ? 0.1 : 0, () => ` USING TIMESTAMP ${this.times.timestamp()}`);
    return `BEGIN ${type}BATCH${using} ${statements.join('; ')}; APPLY BATCH`;
  }

  delete(): string {
    const { draft } = this;
    const { dice, table } = draft;
    const columns = dice.chance(0.5) ? dice.some(cells(table), 1, 2) : [];
    const targets = columns.map((column) =>
      this.byParts(column, 0.6) ? partOf(draft, column).text : draft.name(column),
    );
    const conditions = this.conditions();
    const isRange = columns.length === 0 && !conditions && dice.chance(0.6);
    const relations = isRange
      ? [...this.partitionRelations(0.1), ...clusteringRelations(draft)]
      : this.rows(columns, conditions);
    const head = ['DELETE', targets.join(', '), 'FROM'].filter(Boolean).join(' ');
    return `${head} ${table.name}${this.using(false)}${whereClause(draft, relations)}${conditions}`;
  }

  private insertedColumns(): Column[] {
    const { dice, table } = this.draft;
    const onlyStatics = statics(table).length > 0 && dice.chance(0.12);
    const columns = onlyStatics
      ? [...partitionKey(table), ...dice.some(statics(table), 1, 2)]
      : [...primaryKey(table), ...dice.some(cells(table), 0, 6)];
    if (dice.slips()) columns.splice(dice.below(columns.length), 1);
    return columns;
  }

  private insertTail(): string {
    return `${this.draft.dice.maybe(this.conditionChance, () => ' IF NOT EXISTS')}${this.using(true)}`;
  }

  private insert(): string {
    const { draft } = this;
    const columns = this.insertedColumns();
    const key = partitionKey(draft.table);
    const values = columns.map((column) => this.partition?.[key.indexOf(column)] ?? this.cellTerm(column));
    const names = columns.map((column) => draft.name(column));
    return `INSERT INTO ${draft.table.name} (${names.join(', ')}) VALUES (${values.join(', ')})${this.insertTail()}`;
  }

  private insertJson(): string {
    const { draft } = this;
    const { dice } = draft;
    const members = this.insertedColumns().map((column) => {
      const { json } = dice.slips() ? valueOf(dice, draft.types.inner()) : draft.valueFor(column);
      const name = draft.name(column);
      // Cassandra stores "" as an empty tinyint or smallint, and then fails to compare it, even in a flush.
      const isUnsafe = draft.table.columns.some(
        (one) => one.name === name && contains(one.type, 'tinyint', 'smallint'),
      );
      const isEmpty = json.includes('""');
      return `${JSON.stringify(name)}: ${isUnsafe && isEmpty ? 'null' : json}`;
    });
    const json = `{${members.join(', ')}}`;
    const text = draft.plain({ literal: quote(json), json, bytes: Buffer.from(json) });
    return `INSERT INTO ${draft.table.name} JSON ${text}${dice.pick(['', ' DEFAULT NULL', ' DEFAULT UNSET'])}${this.insertTail()}`;
  }

  private update(): string {
    const { draft } = this;
    const columns = draft.dice.some(cells(draft.table), 1, 3);
    if (columns[0].type.multiCell ? draft.dice.chance(0.12) : draft.dice.slips()) columns.push(columns[0]);
    const changes = columns.map((column) => this.assignment(column)).join(', ');
    const conditions = this.conditions();
    const where = whereClause(draft, this.rows(columns, conditions));
    return `UPDATE ${draft.table.name}${this.using(true)} SET ${changes}${where}${conditions}`;
  }

  private cellTerm(column: Column): string {
    const isNull = cells(this.draft.table).includes(column) && this.draft.dice.chance(0.08);
    return isNull ? this.draft.plain(NULL) : this.draft.termFor(column);
  }

  private byParts({ type }: Column, chance: number): boolean {
    return type.multiCell ? this.draft.dice.chance(chance) : this.draft.dice.slips();
  }

  private assignment(column: Column): string {
    const { draft } = this;
    const { dice } = draft;
    const { type } = column;
    const name = draft.name(column);
    if (this.conditionChance > 0 && [...NUMBERS, 'text', 'ascii'].includes(type.kind) && dice.chance(0.15)) {
      return `${name} += ${this.cellTerm(column)}`;
    }
    if (type.kind !== 'counter' && !this.byParts(column, 0.75)) return `${name} = ${this.cellTerm(column)}`;
    const change = (sign: string, term: string) =>
      dice.chance(0.8) ? `${name} = ${name} ${sign} ${term}` : `${name} ${sign}= ${term}`;
    const removed = () => (type.kind === 'map' ? draft.term(composite('set', [type.parts[0]])) : this.cellTerm(column));
    const setPart = () => {
      const part = partOf(draft, column);
      return `${part.text} = ${dice.chance(0.15) ? draft.plain(NULL) : draft.term(part.type)}`;
    };
    const adds = type.kind === 'user' ? 0.05 : 1;
    return dice.weighted(
      [4 * adds, () => change('+', this.cellTerm(column))],
      [2 * adds, () => change('-', removed())],
      [type.kind === 'list' ? 2 : 0.05, () => `${name} = ${this.cellTerm(column)} + ${name}`],
      [['list', 'map', 'user'].includes(type.kind) ? 3 : 0.05, setPart],
    );
  }

  private partitionRelations(inChance: number): string[] {
    const key = partitionKey(this.draft.table);
    return this.partition?.map((value, index) => `${key[index].name} = ${value}`) ?? fixed(this.draft, key, inChance);
  }

  /** The relations that name whole rows, or only partitions if nothing but static columns changes. */
  private rows(changed: readonly Column[], conditions: string): string[] {
    const { draft } = this;
    const inChance = conditions ? 0.01 : 0.12;
    const onlyStatics = changed.length > 0 && changed.every(({ role }) => role === 'static') && draft.dice.chance(0.9);
    return [
      ...this.partitionRelations(inChance),
      ...(onlyStatics ? [] : fixed(draft, clustering(draft.table), inChance)),
    ];
  }

  private using(takesTtl: boolean): string {
    const { draft } = this;
    const { dice } = draft;
    const items = [];
    if (draft.table.style === 'plain' ? dice.chance(0.15) : dice.slips()) {
      const time = this.times.timestamp();
      items.push(`TIMESTAMP ${draft.plain({ literal: `${time}`, json: `${time}`, bytes: long(time) })}`);
    }
    const ttl = takesTtl && (draft.table.style !== 'counters' || dice.slips()) ? this.times.ttl() : undefined;
    if (ttl !== undefined) items.push(`TTL ${draft.plain(intValue(dice.slips() ? dice.pick([-1, 7e8]) : ttl))}`);
    return items.length > 0 ? ` USING ${dice.shuffled(items).join(' AND ')}` : '';
  }

  private conditions(): string {
    const { dice, table } = this.draft;
    if (!dice.chance(this.conditionChance)) return '';
    if (dice.chance(0.25)) return ' IF EXISTS';
    const conditions = dice.times(dice.pick([1, 1, 1, 2, 3]), () => this.condition(dice.pick(cells(table))));
    return ` IF ${conditions.join(' AND ')}`;
  }

  private condition(column: Column): string {
    const { draft } = this;
    const { dice } = draft;
    const { parts, kind } = column.type;
    // Cassandra compares a map's value by the type of its keys, and some of those give no order to other bytes.
    const isSafe = kind !== 'map' || parts[0].cql === parts[1].cql || ORDER_ANY_BYTES.includes(parts[0].kind);
    const byParts =
      isSafe && (isCollection(column.type) || kind === 'user') && dice.chance(kind === 'set' ? 0.03 : 0.4);
    const { text, type } = byParts ? partOf(draft, column) : { text: draft.name(column), type: column.type };
    const value = () => (dice.chance(0.2) ? NULL : byParts ? valueOf(dice, type) : draft.valueFor(column));
    return dice.weighted(
      [6, () => `${text} ${dice.pick(['=', '!=', '!=', ...COMPARISONS])} ${draft.term(type, value())}`],
      [1.5, () => `${text} IN ${inList(draft, value)}`],
      [!byParts && isCollection(type) ? 2 : 0, () => `${text} CONTAINS ${draft.term(parts.at(-1)!)}`],
      [!byParts && kind === 'map' ? 2 : 0, () => `${text} CONTAINS KEY ${draft.term(parts[0])}`],
    );
  }
}
