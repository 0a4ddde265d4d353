// One statement in the making. A bound value sits in the text as ⟦…⟧ until the end, so parts can be made in any order.
import type { Step } from '../../conformance/script.ts';
import type { Dice } from './dice.ts';
import { quote, type Value } from './native-values.ts';
import type { Column, Table } from './tables.ts';
import { contains, DECIMAL_KEY, NULL, NUMBERS, valueOf, type Type, type TypeMaker } from './types.ts';

/** Another type's bytes would be a second spelling of a key, or a decimal that Cassandra stores and cannot read. */
const takesOddBytes = (type: Type) => contains(type, 'varint', 'decimal', 'boolean');
/** Cassandra does not check such a constant, and fails on it once it is in a key. */
const takesAnyHex = (type: Type) => contains(type, 'tuple', 'tinyint');

export class Draft {
  private readonly isPrepared: boolean;
  readonly partedMaps = new Set<string>();

  constructor(
    readonly dice: Dice,
    readonly types: TypeMaker,
    readonly table: Table,
  ) {
    // Cassandra sorts a bound set or map for some clustering relations only, and compares the rest as they come.
    const clustered = table.columns.filter(({ role, clustersBase }) => role === 'clustering' || clustersBase);
    this.isPrepared = dice.chance(0.4) && !clustered.some(({ type }) => contains(type, 'set', 'map'));
  }

  /** The column, but for a slip. */
  name(column: Column): string {
    if (!this.dice.slips()) return column.name;
    const other = this.dice.pick(this.table.columns);
    const isUnsafe =
      (this.isPrepared && takesOddBytes(other.type)) || (contains(column.type, 'blob') && takesAnyHex(other.type));
    return this.dice.chance(0.8) && !isUnsafe ? other.name : 'nowhere';
  }

  valueFor({ type, role, favourites }: Column): Value {
    const isKey = role === 'partition' || role === 'clustering';
    return this.dice.chance(isKey ? 0.93 : 0.6) ? this.dice.pick(favourites) : valueOf(this.dice, type);
  }

  termFor(column: Column): string {
    return this.term(column.type, this.valueFor(column));
  }

  /** A term that gives the value, but for a slip. */
  term(type: Type, value = valueOf(this.dice, type)): string {
    const { dice } = this;
    if (dice.slips()) {
      const wrong = dice.chance(0.4) ? NULL : valueOf(dice, this.types.inner());
      if (takesAnyHex(type) && wrong.literal.includes('0x')) return NULL.literal;
      return takesOddBytes(type) ? wrong.literal : this.plain(wrong);
    }
    if (dice.chance(0.93)) return this.plain(value);
    const { kind, cql, parts } = type;
    return dice.weighted(
      [kind === 'counter' ? 0 : 2, () => `(${cql}) ${this.plain(value)}`],
      [1, () => `from_json(${quote(value.json)})`],
      [0.3, () => `(${value.literal})`],
      [parts.length > 0 ? 0 : 1, () => `blob_as_${kind}(${kind}_as_blob(${this.plain(value)}))`],
      [
        // A narrower result would be a second spelling of a key.
        NUMBERS.includes(kind) && type !== DECIMAL_KEY && kind !== 'varint' ? 2 : 0,
        () => this.arithmetic(value, valueOf(dice, type), kind === 'float' || kind === 'double'),
      ],
    );
  }

  /** It never makes a NaN, whose sign is the processor's and would change a key's token. */
  private arithmetic(left: Value, right: Value, isFloating: boolean): string {
    const [a, b] = [Number(left.literal), Number(right.literal)];
    const [operator, result] = this.dice.pick(
      Object.entries({ '+': a + b, '-': a - b, '*': a * b, '/': a / b, '%': a % b }),
    );
    return isFloating && Number.isNaN(result) ? left.literal : `${left.literal} ${operator} ${this.plain(right)}`;
  }

  /** A literal or a marker. */
  plain(value: Value): string {
    return (this.dice.chance(0.7) && this.marker(value)) || value.literal;
  }

  /** Nothing if the statement is not to be prepared. */
  marker({ bytes }: Value): string {
    if (!this.isPrepared) return '';
    return `⟦${this.dice.chance(0.02) ? 'unset' : bytes ? `0x${bytes.toString('hex')}` : 'null'}⟧`;
  }

  finish(text: string): Step {
    const values: string[] = [];
    const cql = text.replace(/⟦(\w+)⟧/g, (_, value) => {
      values.push(value);
      return this.dice.chance(0.1) ? `:m${values.length}` : '?';
    });
    return this.isPrepared ? { cql, bind: values.join(', ') } : { cql };
  }
}
