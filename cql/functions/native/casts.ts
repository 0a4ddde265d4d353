import type { NativeType } from '../../../protocol/types/cql-type.ts';
import { natives } from '../../../protocol/types/natives.ts';
import { floatText } from '../../../protocol/types/text/float-text.ts';
import { textValue } from '../../../protocol/types/values.ts';
import type { ScalarFunction } from '../function.ts';
import { castName } from '../names.ts';
import { doubleToDecimal } from '../numbers/conversions.ts';
import { NUMERIC_TYPES, type NumericType } from '../numbers/numeric-types.ts';
import { DATE, TIMESTAMP, TIMEUUID } from './instants.ts';
import { overloaded, scalar, type NativeEntry } from './native.ts';
import { instantConversion } from './time.ts';

function castsTo(target: NativeType, make: (name: string) => ScalarFunction[]): NativeEntry {
  const oldName = `castAs${target.name[0].toUpperCase()}${target.name.slice(1)}`;
  const label = ([operand]: readonly string[]): string => `cast(${operand} as ${target.name})`;
  return overloaded([castName(target.name).name, oldName], (name) => make(name).map((cast) => ({ ...cast, label })));
}

/** A varint is made through a long, as in Cassandra, so a greater number loses its high bits. */
function convert(from: NumericType, to: NumericType, value: Buffer): Buffer {
  if (to.domain === 'integer') return to.make(from.asInteger(value, to.size));
  if (to.domain === 'float') return to.make(to.size === 4 ? from.asFloat(value) : from.asDouble(value));
  return to.make(from.type === natives.float ? doubleToDecimal(from.asFloat(value), floatText) : from.asDecimal(value));
}

function textCast(name: string, from: NativeType, target: NativeType): ScalarFunction {
  const cast = scalar(name, [from], target, ([value]) => textValue(from.toText(value)));
  if (from !== natives.date && from !== natives.time) return cast;
  // These are empty only where an int or a bigint stands for them.
  return {
    ...cast,
    call: (values, context) => (values[0]?.length === 0 ? textValue('null') : cast.call(values, context)),
  };
}

function textCasts(target: NativeType): NativeEntry {
  const { ascii, boolean, date, inet, time, timestamp, timeuuid, uuid } = natives;
  const sources = [
    ...NUMERIC_TYPES.map(({ type }) => type),
    ascii,
    boolean,
    date,
    inet,
    time,
    timestamp,
    timeuuid,
    uuid,
  ];
  return castsTo(target, (name) =>
    sources.filter((from) => from !== target).map((from) => textCast(name, from, target)),
  );
}

export const CASTS: readonly NativeEntry[] = [
  ...NUMERIC_TYPES.filter(({ type }) => type !== natives.counter).map((to) =>
    castsTo(to.type, (name) =>
      NUMERIC_TYPES.filter((from) => from !== to).map((from) =>
        scalar(name, [from.type], to.type, ([value]) => convert(from, to, value)),
      ),
    ),
  ),
  textCasts(natives.text),
  textCasts(natives.ascii),
  castsTo(natives.date, (name) => [TIMEUUID, TIMESTAMP].map((from) => instantConversion(name, from, DATE))),
  castsTo(natives.timestamp, (name) => [TIMEUUID, DATE].map((from) => instantConversion(name, from, TIMESTAMP))),
];
