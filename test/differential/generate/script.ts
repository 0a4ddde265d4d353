// A whole random script: a schema, then writes and reads on it, some of them slightly wrong.
//
// Two servers must give it the same answers, so nothing in it may show the clock: writes carry their own timestamps,
// and TTLs are either long and all different, or so short that the script waits for them to pass.
import type { Step } from '../../conformance/script.ts';
import {
  alteration,
  createAggregate,
  createFunction,
  createIndex,
  createType,
  createView,
  FUNCTION_BODIES,
} from './definitions.ts';
import { Dice } from './dice.ts';
import { Draft } from './draft.ts';
import { groupedReads } from './groups.ts';
import { TTL_MARGIN } from './selectors.ts';
import { select } from './selects.ts';
import { createTable, makeTable, statics, type Table } from './tables.ts';
import { TypeMaker } from './types.ts';
import { vectorSearches } from './vectors.ts';
import { Writer } from './writes.ts';

export const FEATURES = ['indexes', 'views', 'functions', 'vectors', 'expiry'] as const;
export type Feature = (typeof FEATURES)[number];

/** Before every other timestamp. */
const EARLY = 500;

class ScriptMaker {
  readonly steps: Step[] = [];
  private readonly types: TypeMaker;
  private readonly tables: Table[] = [];
  private readonly views: Table[] = [];
  private readonly functions = new Map<string, string>();
  /** For when the tables have data. */
  private readonly lateDefinitions: (() => void)[] = [];
  private hasDependants = false;
  private clock = 1000;
  private ttls = 0;

  constructor(
    private readonly dice: Dice,
    private readonly features: readonly Feature[],
  ) {
    this.types = new TypeMaker(dice);
  }

  make(length: number): void {
    const { dice } = this;
    this.defineSchema();
    const expiryAt = this.wants('expiry', 0.15) ? dice.below(length) : -1;
    for (let count = 0; count < length; count++) {
      dice.slipRate = dice.chance(0.2) ? 0.06 : 0;
      const table = dice.pick(this.tables);
      if (count === Math.floor(length / 3)) for (const define of this.lateDefinitions) define();
      if (count === expiryAt) this.expire(table);
      dice.weighted(
        [count < 40 ? 400 : 45, () => this.write(table)],
        [55, () => this.read(dice.pick([table, ...this.views]))],
        [0.3, () => this.define(alteration(dice, this.types, table, this.hasDependants))],
      );
    }
    for (const table of this.tables) this.conclude(table);
    for (const { name } of this.views) this.steps.push({ cql: `SELECT * FROM ${name}` });
    if (this.wants('vectors', 0.15)) this.steps.push(...vectorSearches(dice));
    if (dice.chance(0.1)) this.steps.push(...groupedReads(dice, this.wants('indexes', 0.3)));
  }

  private wants(feature: Feature, chance: number): boolean {
    return this.dice.chance(chance) && this.features.includes(feature);
  }

  private define(cql: string): void {
    this.steps.push({ cql });
  }

  private defineSchema(): void {
    const { dice, types } = this;
    dice.times(dice.pick([0, 1, 1, 2]), () => this.define(createType(dice, types)));
    dice.times(dice.pick([1, 2, 2]), (index) => this.defineTable(makeTable(dice, types, `t${index}`)));
    if (this.wants('functions', 0.15)) {
      for (const type of dice.some([...FUNCTION_BODIES.keys()], 2, 3)) {
        this.functions.set(type, `of_${type}`);
        this.define(createFunction(dice, `of_${type}`, type));
        for (const cql of createAggregate(dice, `of_${type}`, type)) this.define(cql);
      }
    }
  }

  private defineTable(table: Table): void {
    const { dice } = this;
    this.tables.push(table);
    this.define(createTable(dice, table));
    if (table.style === 'counters') return;
    if (this.wants('indexes', 0.3)) {
      this.hasDependants = true;
      const columns = dice.some(table.columns, 1, 3);
      // Cassandra chooses between kinds of index by its statistics, and they differ on empty values.
      const isAttached = dice.chance(0.55);
      const isLate = dice.chance(0.3);
      const create = () => {
        // Until it compacts, Cassandra misnumbers the rows of a second SAI index that it builds over a dead static row.
        const count = isLate && isAttached && statics(table).length > 0 ? 1 : columns.length;
        for (const [index, column] of columns.slice(0, count).entries()) {
          this.define(createIndex(dice, table, column, `${table.name}_i${index}`, isAttached, isLate));
        }
      };
      if (isLate) this.lateDefinitions.push(create);
      else create();
    } else if (this.wants('views', 0.35) && statics(table).length === 0) {
      const { cql, view } = createView(dice, table, `${table.name}_view`);
      this.hasDependants = true;
      this.views.push(view);
      this.define(cql);
    }
  }

  /** Mostly later than those before it, but ties and late arrivals are common. */
  private timestamp(): bigint {
    this.clock += this.dice.pick([0, 1, 1, 1]);
    return BigInt(this.clock - (this.dice.chance(0.2) ? this.dice.below(30) : 0));
  }

  private write(
    table: Table,
    ttl = () => (this.dice.chance(0.15) ? (2 * ++this.ttls + 1) * TTL_MARGIN : undefined),
  ): void {
    const draft = new Draft(this.dice, this.types, table);
    const writer = new Writer(
      draft,
      { timestamp: () => this.timestamp(), ttl },
      table.style === 'conditions' ? 0.55 : 0,
    );
    const step = draft.finish(this.dice.chance(0.12) ? writer.batch() : writer.write());
    this.steps.push(table.style === 'plain' ? { ...step, timestamp: String(this.timestamp()) } : step);
  }

  private read(table: Table): void {
    const { dice } = this;
    const draft = new Draft(dice, this.types, table);
    const step = draft.finish(select(draft, this.functions));
    this.steps.push(dice.chance(0.55) ? { ...step, page: String(dice.pick([1, 1, 2, 2, 3, 4, 7, 100])) } : step);
  }

  /** Writes that read, as conditions and some list operations do, would race with the expiry. */
  private expire(table: Table): void {
    if (table.style !== 'plain') return;
    const start = this.steps.length;
    // Cassandra overlooks an unselected cell that is older than its row's expired marker, unless a flush parted them.
    // So INSERTs come with early timestamps only.
    const { clock } = this;
    this.clock = EARLY;
    this.dice.times(10, () => this.write(table, () => 1));
    this.clock = clock;
    const late = this.steps.length;
    this.dice.times(20, () => this.write(table, () => 1));
    this.steps.push(...this.steps.splice(late).filter(({ cql }) => !cql.includes('INSERT')));
    const hasList = table.columns.some(({ type }) => type.kind === 'list' && type.multiCell);
    const safe = this.steps.splice(start).filter(({ cql }) => !hasList || cql.startsWith('INSERT'));
    this.steps.push(...safe, { cql: `SELECT * FROM ${table.name}`, sleep: '2' });
  }

  private conclude(table: Table): void {
    if (table.style === 'counters') {
      const times = { timestamp: () => this.timestamp(), ttl: () => undefined };
      for (const draft of this.dice.times(5, () => new Draft(this.dice, this.types, table))) {
        this.steps.push(draft.finish(new Writer(draft, times, 0).delete()));
      }
    }
    this.steps.push({ cql: `SELECT * FROM ${table.name}` }, { cql: `DESCRIBE TABLE ${table.name}` });
  }
}

export function generateScript(seed: number, length: number, features: readonly Feature[]): Step[] {
  const maker = new ScriptMaker(new Dice(seed), features);
  maker.make(length);
  return maker.steps;
}
