// Floats and doubles as Java 17 reads and prints them. JavaScript prints the shortest digits that identify a number;
// Java now and then prints more (1e23 is 9.999999999999999E22), and JSON and CAST show that.
import { compareDecimals, parseDecimal, type Decimal } from '../decimal.ts';

interface Precision {
  readonly bits: number;
  /** The power of two of the smallest number. */
  readonly leastExponent: number;
}

const SINGLE: Precision = { bits: 24, leastExponent: -149 };
const DOUBLE: Precision = { bits: 53, leastExponent: -1074 };

export function parseDouble(text: string): number | undefined {
  const match = /^([+-]?(?:NaN|Infinity))$|^([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?)[fFdD]?$/.exec(text.trim());
  return match ? Number(match[1] ?? match[2]) : undefined;
}

/** Rounding to a double first goes wrong only if that lands halfway between two floats. Then the text decides. */
export function parseSingle(text: string): number | undefined {
  const double = parseDouble(text);
  if (double === undefined) return undefined;
  const nearest = Math.fround(double);
  const other = 2 * double - nearest;
  if (!Number.isFinite(nearest) || nearest === double || Math.fround(other) !== other) return nearest;
  const written = parseDecimal(text.trim().replace(/[fd]$/i, ''));
  const side = written ? compareDecimals(written, exactDecimal(double)) : 0;
  return side === Math.sign(other - nearest) ? other : nearest;
}

/** The whole decimal expansion of a finite number. */
export function exactDecimal(number: number): Decimal {
  let scale = 0;
  let whole = number;
  for (; !Number.isInteger(whole); whole *= 2) scale++;
  return { unscaled: BigInt(whole) * 5n ** BigInt(scale), scale };
}

export const floatText = (number: number): string => print(number, SINGLE);
export const doubleText = (number: number): string => print(number, DOUBLE);

function print(number: number, precision: Precision): string {
  if (!Number.isFinite(number)) return String(number);
  if (number < 0 || Object.is(number, -0)) return `-${print(-number, precision)}`;
  if (number === 0) return '0.0';
  const { unscaled, scale } = printedDecimal(number, precision);
  const exponent = String(unscaled).length - 1 - scale;
  const digits = String(unscaled).replace(/0+$/, '');
  if (exponent < -3 || exponent >= 7) return `${digits[0]}.${digits.slice(1) || '0'}E${exponent}`;
  if (exponent < 0) return `0.${'0'.repeat(-exponent - 1)}${digits}`;
  return `${digits.slice(0, exponent + 1).padEnd(exponent + 1, '0')}.${digits.slice(exponent + 1) || '0'}`;
}

function printedDecimal(number: number, { bits, leastExponent }: Precision): Decimal {
  let topBit = Math.floor(Math.log2(number));
  if (2 ** topBit > number) topBit--;
  const lowBit = Math.max(topBit - bits + 1, leastExponent);
  if (Number.isInteger(number) && topBit < 63) {
    // An integer that fits a long keeps every digit, except those below a quarter of the gap to its neighbours.
    const dropped = lowBit > 3 ? Math.floor((lowBit - 2) * Math.log10(2)) : 0;
    const unit = 10n ** BigInt(dropped);
    return { unscaled: (BigInt(number) + unit / 2n) / unit, scale: -dropped };
  }
  return shortDecimal(number, lowBit, topBit);
}

/** Java estimates the power of ten by the tangent to the logarithm at 1.5. */
function estimatedExponent(number: number, topBit: number): number {
  const fraction = number / 2 ** topBit;
  return Math.floor((fraction / 1.5 - 1) * Math.LOG10E + Math.log10(1.5) + topBit * Math.log10(2));
}

/** The numbers whose power of ten Java estimates as 25. It prints them with longs that have no room to spare. */
const WRAPPING = { from: 9.582623612606745e24, to: 9.877482350831678e25 };

/** Whether the sum wraps round though the margin does not, so that Java fails to round the last digit up. */
function wrapsLong(rest: bigint, margin: bigint, unit: bigint): boolean {
  const fits = (amount: bigint): boolean => amount * 10n * 5n ** 25n < unit << 63n;
  return fits(margin) && !fits(rest + margin);
}

/**
 * Steele and White's method: give digits until they lie strictly within half a gap of the number. Java takes the
 * smaller gap on both sides of a power of two, and gives at least two digits before an exponent.
 */
function shortDecimal(number: number, lowBit: number, topBit: number): Decimal {
  const exact = exactDecimal(number);
  const exponent = String(exact.unscaled).length - 1 - exact.scale;
  // In units of a quarter gap, over `unit`, which stands for the place of the next digit.
  const up = (1n << BigInt(Math.max(lowBit - 2, 0))) * 10n ** BigInt(Math.max(-exponent, 0));
  const unit = (1n << BigInt(Math.max(2 - lowBit, 0))) * 10n ** BigInt(Math.max(exponent, 0));
  let rest = BigInt(number / 2 ** lowBit) * 4n * up;
  let margin = number === 2 ** topBit ? up : 2n * up;
  // An estimate that is too high makes a zero the first of the two.
  const leastDigits = (exponent < -3 || exponent >= 8) && estimatedExponent(number, topBit) <= exponent ? 2 : 1;
  const mayWrap = number >= WRAPPING.from && number < WRAPPING.to;
  let unscaled = 0n;
  for (let count = 1; ; count++, rest *= 10n, margin *= 10n) {
    unscaled = unscaled * 10n + rest / unit;
    rest %= unit;
    const fitsBelow = rest < margin;
    const fitsAbove = rest + margin > unit && !(mayWrap && wrapsLong(rest, margin, unit));
    if (count < leastDigits || !(fitsBelow || fitsAbove)) continue;
    const isNearerAbove = 2n * rest > unit || (2n * rest === unit && unscaled % 2n === 1n);
    if (fitsAbove && (!fitsBelow || isNearerAbove)) unscaled++;
    return { unscaled, scale: count - 1 - exponent };
  }
}
