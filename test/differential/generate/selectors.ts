// Expressions for a select list.
import type { Draft } from './draft.ts';
import { partitionKey, namesOf, type Column } from './tables.ts';
import { INT, isCollection, native, NATIVES, NUMBERS, valueOf, type Type } from './types.ts';

/** Every TTL is this much or more from a multiple of twice it, so dividing by that hides the seconds that pass. */
export const TTL_MARGIN = 5_000;

/** Four bytes pass for a decimal with no digits, on which Cassandra then fails. */
const FROM_BLOB = NATIVES.filter((kind) => kind !== 'decimal');

interface Expression {
  readonly text: string;
  readonly type: Type;
}

const isNumber = ({ kind }: Type) => NUMBERS.includes(kind) || kind === 'counter';
const isInstant = ({ kind }: Type) => ['date', 'timestamp', 'timeuuid'].includes(kind);
const columnExpression = (draft: Draft, column: Column): Expression => ({
  text: draft.name(column),
  type: column.type,
});

function part(draft: Draft, { text, type }: Expression): Expression {
  const { dice } = draft;
  const { parts, fields } = type;
  if (fields) {
    const index = dice.below(fields.length);
    return { text: `${text}.${fields[index]}`, type: parts[index] };
  }
  // Of two parts of an unfrozen map that start at one key, Cassandra reads the values of the first alone.
  if (type.kind === 'map' && type.multiCell) {
    if (draft.partedMaps.has(text)) return { text, type };
    draft.partedMaps.add(text);
  }
  const key = () => draft.term(parts[0] ?? INT);
  if (dice.chance(0.5)) return { text: `${text}[${key()}]`, type: parts.at(-1) ?? INT };
  return {
    text: `${text}[${dice.pick([() => `${key()}..`, () => `..${key()}`, () => `${key()} ..${key()}`])()}]`,
    type,
  };
}

const hasParts = ({ kind }: Type) => ['set', 'map', 'user'].includes(kind);

function arithmetic(draft: Draft, left: Expression): Expression {
  const { dice } = draft;
  const numbers = draft.table.columns.filter(({ type }) => isNumber(type));
  const type = native(dice.pick(NUMBERS));
  const right = dice.weighted(
    [numbers.length > 0 ? 2 : 0, () => dice.pick(numbers).name],
    [2, () => valueOf(dice, type).literal],
    [1, () => `(${type.cql}) ${draft.plain(valueOf(dice, type))}`],
  );
  return { text: dice.shuffled([left.text, right]).join(` ${dice.pick([...'+-*/%'])} `), type: left.type };
}

/** Makes the expression one step larger, in a way that suits its type but for a slip. */
function extended(draft: Draft, inner: Expression): Expression {
  const { dice } = draft;
  const { text, type } = inner;
  const when = (suits: boolean, weight: number) => (suits ? weight : dice.slipRate * weight);
  const call = (name: string, result: Type, ...more: string[]) => ({
    text: `${name}(${[text, ...more].join(', ')})`,
    type: result,
  });
  const cast = (kind: string) => ({ text: `CAST(${text} AS ${kind})`, type: native(kind) });
  const [TEXT, BLOB] = [native('text'), native('blob')];
  const isText = type.kind === 'text' || type.kind === 'ascii';
  const element = type.parts[0] ?? INT;
  const duration = () => valueOf(dice, native('duration')).literal;
  return dice.weighted(
    [2, () => call(dice.pick(['to_json', 'toJson']), TEXT)],
    [when(hasParts(type), 8), () => part(draft, inner)],
    [when(isNumber(type), 5), () => arithmetic(draft, inner)],
    [when(isNumber(type), 3), () => cast(dice.pick(NUMBERS))],
    [when(isNumber(type), 1), () => ({ text: `- ${text}`, type })],
    [when(isNumber(type), 2), () => call(dice.pick(['abs', 'round']), type)],
    [when(type.parts.length === 0, 2), () => cast(dice.pick(['text', 'text', 'ascii', dice.pick(NATIVES)]))],
    [when(type.parts.length === 0, 1), () => call(`${type.kind}_as_blob`, BLOB)],
    [when(type.kind === 'blob', 2), () => ((kind) => call(`blob_as_${kind}`, native(kind)))(dice.pick(FROM_BLOB))],
    [when(isInstant(type), 2), () => call('to_date', native('date'))],
    [when(isInstant(type), 2), () => call('to_timestamp', native('timestamp'))],
    [when(isInstant(type), 1), () => call('to_unix_timestamp', native('bigint'))],
    [when(isInstant(type), 1), () => call(dice.pick(['min_timeuuid', 'max_timeuuid']), native('timeuuid'))],
    [when(isInstant(type), 3), () => ({ text: `${text} ${dice.pick([...'+-'])} ${duration()}`, type })],
    [
      when(isInstant(type) || type.kind === 'time', 2),
      () => call('floor', type, dice.pick(['1h', '1d', '1mo', '7m', duration()])),
    ],
    [when(isCollection(type), 1), () => call('collection_count', INT)],
    [when(isCollection(type), 3), () => call(`collection_${dice.pick(['min', 'max', 'sum', 'avg'])}`, element)],
    [
      when(type.kind === 'map', 2),
      () => call(dice.pick(['map_keys', 'map_values']), { ...type, kind: 'list', parts: [element] }),
    ],
    [0.5, () => call(dice.pick(['mask_null', 'mask_default']), type)],
    [0.3, () => call('mask_hash', BLOB)],
    [type.parts.length === 0 ? 0.5 : 0, () => call('mask_replace', type, draft.plain(valueOf(dice, type)))],
    [
      when(isText, 1.5),
      () => call(dice.pick(['mask_inner', 'mask_outer']), type, `${dice.below(3)}`, `${dice.below(3)}`),
    ],
    [0.5, () => ({ text: `(${type.cql}) ${text}`, type })],
  );
}

function expression(draft: Draft, column: Column): Expression {
  let result = columnExpression(draft, column);
  for (let steps = draft.dice.pick([1, 1, 1, 2, 2, 3]); steps > 0; steps--) result = extended(draft, result);
  return result;
}

const collected = ({ dice }: Draft, text: string) =>
  dice.pick([`[${text}]`, `{${text}}`, `(${text}, ${text})`, `{${text}: ${text}}`]);

function cellTime(draft: Draft, column: Column): string {
  const { dice, table } = draft;
  const whole = columnExpression(draft, column);
  const cell = hasParts(column.type) && dice.chance(0.5) ? part(draft, whole) : whole;
  // A slip could name a collection, whose TTLs cannot be divided.
  if (table.style !== 'plain' || dice.chance(0.3)) return `ttl(${column.name}) / ${2 * TTL_MARGIN}`;
  return `${dice.pick(['writetime', 'writetime', 'maxwritetime'])}(${cell.text})`;
}

export function scalarSelector(draft: Draft, functions: ReadonlyMap<string, string>): string {
  const { dice, table } = draft;
  const column = dice.pick(table.columns);
  const isKey = column.role === 'partition' || column.role === 'clustering';
  const userFunction = functions.get(column.type.cql);
  return dice.weighted(
    [4, () => draft.name(column)],
    [4, () => expression(draft, column).text],
    [isKey ? 0.05 : 2, () => cellTime(draft, column)],
    [0.3, () => collected(draft, expression(draft, column).text)],
    [0.3, () => `token(${namesOf(partitionKey(table))})`],
    [0.3, () => `(${column.type.cql}) ${draft.termFor(column)}`],
    [userFunction ? 3 : 0, () => `${userFunction}(${draft.name(column)})`],
  );
}

export function aggregateSelector(draft: Draft, functions: ReadonlyMap<string, string>): string {
  const { dice, table } = draft;
  const column = dice.pick(table.columns);
  const { text, type } = dice.chance(0.85) ? columnExpression(draft, column) : expression(draft, column);
  return dice.weighted(
    [2, () => dice.pick(['count(*)', 'count(*)', 'count(1)'])],
    [4, () => `${dice.pick(['count', 'min', 'max'])}(${text})`],
    [isNumber(type) ? 4 : dice.slipRate, () => `${dice.pick(['sum', 'avg'])}(${text})`],
    [2, () => draft.name(column)],
    [functions.has(column.type.cql) ? 6 : 0, () => `${functions.get(column.type.cql)}_all(${draft.name(column)})`],
  );
}
