// Whether a column's value meets a condition, for each way in which Cassandra may come to the row.
import { compareBytes } from '../../protocol/bytes/buffers.ts';
import { invalid } from '../../protocol/errors.ts';
import type { CqlType, Order } from '../../protocol/types/cql-type.ts';
import { asIpv6 } from '../../protocol/types/native/inet.ts';
import { natives } from '../../protocol/types/natives.ts';
import { packFields, searchSorted, sortElements, unpackMap } from '../../protocol/types/packing.ts';
import { type Analyzer, analyzerOf } from '../indexes/analyzers.ts';
import { type Condition, isWithin, type Match } from '../indexes/condition.ts';
import { elementsOf, indexedTypeOf } from '../indexes/elements.ts';
import { heldSizes } from '../indexes/operators.ts';
import { isText } from '../indexes/options.ts';
import type { Column, Index } from '../schema/table.ts';

export type ValueTest = (value: Buffer) => boolean;
type OnElements = Extract<Condition, { operator: 'CONTAINS' | 'CONTAINS KEY' | 'ENTRY' }>;

export interface Reading {
  /** The kind of index that finds the rows, if any does. */
  readonly through: Index['kind'] | undefined;
  /** The index of that kind which answers this very condition. */
  readonly index: Index | undefined;
  readonly isOnlyLookup: boolean;
}

const MATCHERS: Record<Match, (text: Buffer, part: Buffer) => boolean> = {
  whole: (text, part) => text.equals(part),
  prefix: (text, part) => text.subarray(0, part.length).equals(part),
  suffix: (text, part) => text.subarray(-part.length).equals(part),
  infix: (text, part) => text.includes(part),
};

const PATTERNS: Record<Match, string> = { whole: '<term>', prefix: '<term>%', suffix: '%<term>', infix: '%<term>%' };
const TARGETS = { CONTAINS: 'values', 'CONTAINS KEY': 'keys', ENTRY: 'entries' } as const;

const BY_BYTES: Order = { compare: compareBytes };
const AS_IPV6: Order = { compare: (a, b) => compareBytes(asIpv6(a), asIpv6(b)) };
const ALL_ALIKE: Order = { compare: () => 0 };
const ANY: ValueTest = () => true;
const NONE: ValueTest = () => false;

/** SAI keeps these in their natural order even in a DESC column. */
const NEVER_REVERSED: readonly CqlType[] = [natives.inet, natives.varint, natives.decimal, natives.bigint];

export const isOnElements = (condition: Condition): condition is OnElements => condition.operator in TARGETS;

export function valueTest(condition: Exclude<Condition, OnElements>, reading: Reading): ValueTest {
  const { name, type, descending } = condition.column;
  const { through, index } = reading;
  const analyzer = index && analyzerOf(index);
  if (through === 'sai' && type.kind === 'vector' && condition.operator !== 'IN') return ANY;
  switch (condition.operator) {
    case '=': {
      if (analyzer) return held(index, matching(condition.value, 'whole', analyzer));
      const order = equalityOf(type, reading);
      return held(index, (value) => order.compare(value, condition.value) === 0);
    }
    case 'IN':
      return through === 'sasi' ? ANY : membership(condition.column, condition.values);
    case 'RANGE': {
      const { lower, upper } = condition;
      if (through === 'sasi' && !index && isText(type) && !descending) return NONE;
      // In a reversed index this is the end of the range, and no term comes before it.
      const endsAtOnce = index?.kind === 'sai' && descending && lower?.value.length === 0;
      if (endsAtOnce && !NEVER_REVERSED.includes(type)) return NONE;
      const order = through === 'sai' && type === natives.inet ? AS_IPV6 : type;
      return held(index, (value) => isWithin(value, lower, upper, order));
    }
    case 'LIKE': {
      if (index) return matching(condition.value, condition.match, analyzer);
      const shown = `${name} LIKE '${PATTERNS[condition.match]}' ${condition.value.toString()}`;
      throw invalid(`${shown} is only supported on properly indexed columns`);
    }
  }
}

export const cannotBeEmpty = (type: CqlType): boolean =>
  type === natives.tinyint || type === natives.smallint || type.kind === 'vector';

/** An unset choice is an empty value. Cassandra fails when it comes to one of a type that cannot be empty. */
function membership({ name, type }: Column, values: readonly Buffer[]): ValueTest {
  const unset = cannotBeEmpty(type) ? values.findIndex(({ length }) => length === 0) : -1;
  const choices = sortElements(type, unset < 0 ? values : values.slice(0, unset));
  return (value) => {
    const isChosen = searchSorted(type, choices, value) >= 0;
    if (isChosen || unset < 0) return isChosen;
    throw invalid(`Invalid unset value for column ${name}`);
  };
}

/** For all the conditions with one operator on one collection, in one pass over its elements. */
export function elementsTest(conditions: readonly OnElements[], reading: Reading): ValueTest {
  const [{ column, operator }] = conditions;
  const { type } = column;
  const { through, index } = reading;
  const given = conditions.map((one) => (one.operator === 'ENTRY' ? packFields([one.key, one.value]) : one.value));
  if (through === 'sasi') {
    return () => {
      if (!type.multiCell) return true;
      // Cassandra fails on it.
      throw invalid(`A query that uses a SASI index cannot filter by the unfrozen collection ${column.name}`);
    };
  }
  // SAI takes a frozen collection for its own only element.
  if (!type.multiCell && through === 'sai') return (value) => given.every((element) => element.equals(value));

  const elementType = indexedTypeOf({ column, target: TARGETS[operator] });
  // In a frozen collection Cassandra compares Java objects, and 1.0 is not 1.00.
  const asObjects = operator === 'CONTAINS' && !type.multiCell;
  const isSpelled = elementType === natives.decimal || elementType.kind !== 'native';
  const order = asObjects && isSpelled ? BY_BYTES : equalityOf(elementType, reading);
  const analyzer = (index && analyzerOf(index)) ?? ((element: Buffer) => [element]);
  const wanted = sortElements(order, given.flatMap(analyzer));
  const isHeld = held(index, ANY);
  return (value) => {
    const elements =
      operator === 'ENTRY'
        ? unpackMap(value).map(packFields)
        : elementsOf(type, operator === 'CONTAINS' ? 'value' : 'key', value).filter(isHeld);
    const found = new Set<number>();
    return elements.flatMap(analyzer).some((element) => {
      const at = searchSorted(order, wanted, element);
      return at >= 0 && found.add(at).size === wanted.length;
    });
  };
}

/** A secondary index finds a value by its bytes, and so does SAI if the value has parts. */
function equalityOf(type: CqlType, { through, index, isOnlyLookup }: Reading): Order {
  if (through !== 'sai') return index?.kind === 'secondary' && isOnlyLookup ? BY_BYTES : type;
  if (type.kind === 'vector') return ALL_ALIKE;
  return type.kind === 'native' ? type : BY_BYTES;
}

function held(index: Index | undefined, test: ValueTest): ValueTest {
  if (!index) return test;
  const [least, most] = heldSizes(index);
  return (value) => value.length >= least && value.length <= most && test(value);
}

/** With an analyzer, each word of the query must match some word of the text. */
function matching(wanted: Buffer, match: Match, analyzer: Analyzer | undefined): ValueTest {
  const matches = MATCHERS[match];
  if (!analyzer) return (text) => matches(text, wanted);
  const parts = analyzer(wanted);
  return (text) => {
    const words = analyzer(text);
    return parts.length > 0 && parts.every((part) => words.some((word) => matches(word, part)));
  };
}
