import type { Decimal } from '../../../protocol/types/decimal.ts';
import { absolute, truncateDecimal, withScale } from '../numbers/decimal-arithmetic.ts';
import { decimalExp, decimalLog, decimalLog10 } from '../numbers/decimal-powers.ts';
import { NUMERIC_TYPES, floatToInteger, readInteger, type NumericType } from '../numbers/numeric-types.ts';
import { overloaded, scalar, type NativeEntry } from './native.ts';

/** Each of these gives a value of its argument's type. */
function mathFunction(name: string, compute: (numeric: NumericType, value: Buffer) => Buffer): NativeEntry {
  return overloaded([name], () =>
    NUMERIC_TYPES.map((numeric) => scalar(name, [numeric.type], numeric.type, ([value]) => compute(numeric, value))),
  );
}

function transcendental(
  name: string,
  ofDouble: (number: number) => number,
  ofDecimal: (number: Decimal) => Decimal,
): NativeEntry {
  return mathFunction(name, (numeric, value) => {
    if (numeric.domain === 'float') return numeric.make(ofDouble(numeric.asDouble(value)));
    if (numeric.domain === 'decimal') return numeric.make(ofDecimal(numeric.asDecimal(value)));
    if (numeric.size === Infinity) return numeric.make(truncateDecimal(ofDecimal(numeric.asDecimal(value))));
    return numeric.make(floatToInteger(ofDouble(numeric.asDouble(value)), numeric.size));
  });
}

export const MATH_FUNCTIONS: readonly NativeEntry[] = [
  mathFunction('abs', (numeric, value) => {
    if (numeric.domain === 'integer') return numeric.make(absolute(readInteger(value)));
    if (numeric.domain === 'float') return numeric.make(Math.abs(numeric.asDouble(value)));
    const { unscaled, scale } = numeric.asDecimal(value);
    return numeric.make({ unscaled: absolute(unscaled), scale });
  }),
  mathFunction('round', (numeric, value) => {
    if (numeric.domain === 'integer') return numeric.make(readInteger(value));
    if (numeric.domain === 'decimal') return numeric.make(withScale(numeric.asDecimal(value), 0, 'HALF_UP'));
    return numeric.make(Number(floatToInteger(Math.round(numeric.asDouble(value)), numeric.size)));
  }),
  transcendental('exp', Math.exp, decimalExp),
  transcendental('log', Math.log, decimalLog),
  transcendental('log10', Math.log10, decimalLog10),
];
