import {
  compareDecimals,
  decimalText,
  parseDecimal,
  plainDecimalText,
  signOf,
  type Decimal,
} from '../../../../protocol/types/decimal.ts';
import { exactDecimal } from '../../../../protocol/types/text/float-text.ts';
import { checkDigitCount } from '../../../../protocol/types/text/integer-text.ts';
import { doubleToDecimal } from '../../numbers/conversions.ts';
import {
  absolute,
  addDecimals,
  decimalRemainder,
  divideToPrecision,
  divideToScale,
} from '../../numbers/decimal-arithmetic.ts';
import {
  multiplyDecimals,
  negateDecimal,
  precisionOf,
  stripZeros,
  truncateDecimal,
} from '../../numbers/decimal-arithmetic.ts';
import { wholeDecimal, withPrecision, withScale, type Rounding } from '../../numbers/decimal-arithmetic.ts';
import type { Implementation, JavaClasses, Members } from '../runtime/java-class.ts';
import type { Machine } from '../runtime/machine.ts';
import { raise } from '../runtime/values.ts';

/** In the order of BigDecimal's ROUND_ constants. */
const ROUNDINGS: readonly Rounding[] = [
  'UP',
  'DOWN',
  'CEILING',
  'FLOOR',
  'HALF_UP',
  'HALF_DOWN',
  'HALF_EVEN',
  'UNNECESSARY',
];

/** What a MathContext holds. */
interface Context {
  readonly precision: number;
  readonly rounding: Rounding;
}

const digitsIn = (number: bigint): number => Math.ceil(number.toString(16).length * Math.log10(16));
const isDecimal = (value: unknown): value is Decimal =>
  typeof value === 'object' && value !== null && 'unscaled' in value;

/** Pays for work on a number by its digits, those that its exponent stands for included, and bounds them. */
function weigh(value: unknown, machine: Machine): void {
  const digits =
    typeof value === 'bigint'
      ? digitsIn(value)
      : isDecimal(value)
        ? digitsIn(value.unscaled) + Math.abs(value.scale)
        : 0;
  checkDigitCount(digits);
  machine.step(20 + 10 * digits);
}

function weighed(members: Members): Members {
  const wrap =
    (method: Implementation): Implementation =>
    (...args) => {
      const machine = args[args.length - 1] as Machine;
      for (const argument of args) weigh(argument, machine);
      const result = method(...args);
      weigh(result, machine);
      return result;
    };
  return Object.fromEntries(Object.entries(members).map(([signature, method]) => [signature, wrap(method)]));
}

function power(base: bigint, exponent: number): bigint {
  if (exponent < 0) raise('ArithmeticException', 'Negative exponent');
  if (absolute(base) > 1n)
    checkDigitCount(Math.floor((absolute(base).toString(2).length - 1) * Math.log10(2) * exponent));
  return base ** BigInt(exponent);
}

const nonZero = (divisor: bigint): bigint => divisor || raise('ArithmeticException', 'BigInteger divide by zero');

const integerMembers = (): Members => ({
  'new(String)': (text: string) => {
    checkDigitCount(text.length);
    return /^[+-]?\d+$/.test(text) ? BigInt(text) : raise('NumberFormatException', `For input string: "${text}"`);
  },
  'static BigInteger valueOf(long)': (number: bigint) => number,
  ...Object.fromEntries(
    Object.entries({ ZERO: 0n, ONE: 1n, TWO: 2n, TEN: 10n }).map(([name, number]) => [
      `static BigInteger ${name}`,
      () => number,
    ]),
  ),
  'BigInteger add(BigInteger)': (a: bigint, b: bigint) => a + b,
  'BigInteger subtract(BigInteger)': (a: bigint, b: bigint) => a - b,
  'BigInteger multiply(BigInteger)': (a: bigint, b: bigint) => a * b,
  'BigInteger divide(BigInteger)': (a: bigint, b: bigint) => a / nonZero(b),
  'BigInteger remainder(BigInteger)': (a: bigint, b: bigint) => a % nonZero(b),
  'BigInteger mod(BigInteger)': (a: bigint, b: bigint) =>
    b > 0n ? ((a % b) + b) % b : raise('ArithmeticException', 'BigInteger: modulus not positive'),
  'BigInteger pow(int)': power,
  'BigInteger negate()': (number: bigint) => -number,
  'BigInteger abs()': absolute,
  'BigInteger min(BigInteger)': (a: bigint, b: bigint) => (a < b ? a : b),
  'BigInteger max(BigInteger)': (a: bigint, b: bigint) => (a > b ? a : b),
  'int signum()': signOf,
});

function divisor(a: Decimal, b: Decimal): Decimal {
  return b.unscaled === 0n ? raise('ArithmeticException', a.unscaled ? 'Division by zero' : 'Division undefined') : b;
}

/** A quotient that ends has at most the dividend's digits and one more for each factor of two in the divisor. */
function divideExactly(a: Decimal, b: Decimal): Decimal {
  const quotient = divideToPrecision(a, divisor(a, b), precisionOf(a) + 4 * precisionOf(b), 'DOWN');
  if (compareDecimals(multiplyDecimals(quotient, b), a) === 0) return quotient;
  return raise('ArithmeticException', 'Non-terminating decimal expansion; no exact representable decimal result.');
}

const roundingOf = (mode: Rounding | number): Rounding =>
  typeof mode === 'string' ? mode : (ROUNDINGS[mode] ?? raise('IllegalArgumentException', 'Invalid rounding mode'));
const round = (decimal: Decimal, { precision, rounding }: Context): Decimal =>
  precision === 0 ? decimal : withPrecision(decimal, precision, rounding);
const movePoint = ({ unscaled, scale }: Decimal, places: number): Decimal =>
  withScale({ unscaled, scale: scale + places }, places === 0 ? scale : Math.max(scale + places, 0));
const finite = (number: number): number =>
  Number.isFinite(number) ? number : raise('NumberFormatException', 'Infinite or NaN');

const roundingMembers = (mode: 'int' | 'RoundingMode'): Members => ({
  [`BigDecimal setScale(int, ${mode})`]: (decimal: Decimal, scale: number, how: Rounding) =>
    withScale(decimal, scale, roundingOf(how)),
  [`BigDecimal divide(BigDecimal, ${mode})`]: (a: Decimal, b: Decimal, how: Rounding) =>
    divideToScale(a, b, a.scale, roundingOf(how)),
  [`BigDecimal divide(BigDecimal, int, ${mode})`]: (a: Decimal, b: Decimal, scale: number, how: Rounding) =>
    divideToScale(a, b, scale, roundingOf(how)),
});

const decimalMembers = (): Members => ({
  'new(String)': (text: string) => parseDecimal(text) ?? raise('NumberFormatException', `For input string: "${text}"`),
  'new(long)': wholeDecimal,
  'new(double)': (number: number) => exactDecimal(finite(number)),
  'new(BigInteger)': wholeDecimal,
  'static BigDecimal valueOf(long)': wholeDecimal,
  'static BigDecimal valueOf(long, int)': (unscaled: bigint, scale: number): Decimal => ({ unscaled, scale }),
  'static BigDecimal valueOf(double)': (number: number) => doubleToDecimal(finite(number)),
  ...Object.fromEntries(
    Object.entries({ ZERO: 0n, ONE: 1n, TEN: 10n }).map(([name, number]) => [
      `static BigDecimal ${name}`,
      () => wholeDecimal(number),
    ]),
  ),
  ...Object.fromEntries(ROUNDINGS.map((name, mode) => [`static int ROUND_${name}`, () => mode])),
  ...roundingMembers('int'),
  ...roundingMembers('RoundingMode'),
  'BigDecimal add(BigDecimal)': addDecimals,
  'BigDecimal subtract(BigDecimal)': (a: Decimal, b: Decimal) => addDecimals(a, negateDecimal(b)),
  'BigDecimal multiply(BigDecimal)': multiplyDecimals,
  'BigDecimal multiply(BigDecimal, MathContext)': (a: Decimal, b: Decimal, context: Context) =>
    round(multiplyDecimals(a, b), context),
  'BigDecimal divide(BigDecimal)': divideExactly,
  'BigDecimal divide(BigDecimal, MathContext)': (a: Decimal, b: Decimal, { precision, rounding }: Context) =>
    precision === 0 ? divideExactly(a, b) : divideToPrecision(a, divisor(a, b), precision, rounding),
  'BigDecimal remainder(BigDecimal)': decimalRemainder,
  'BigDecimal pow(int)': ({ unscaled, scale }: Decimal, exponent: number): Decimal => ({
    unscaled: power(unscaled, exponent),
    scale: scale * exponent,
  }),
  'BigDecimal negate()': negateDecimal,
  'BigDecimal abs()': ({ unscaled, scale }: Decimal): Decimal => ({ unscaled: absolute(unscaled), scale }),
  'BigDecimal min(BigDecimal)': (a: Decimal, b: Decimal) => (compareDecimals(a, b) <= 0 ? a : b),
  'BigDecimal max(BigDecimal)': (a: Decimal, b: Decimal) => (compareDecimals(a, b) >= 0 ? a : b),
  'BigDecimal round(MathContext)': round,
  'BigDecimal setScale(int)': (decimal: Decimal, scale: number) => withScale(decimal, scale),
  'BigDecimal stripTrailingZeros()': (decimal: Decimal) => stripZeros(decimal),
  'BigDecimal movePointLeft(int)': movePoint,
  'BigDecimal movePointRight(int)': (decimal: Decimal, places: number) => movePoint(decimal, -places),
  'int signum()': ({ unscaled }: Decimal) => signOf(unscaled),
  'int scale()': ({ scale }: Decimal) => scale,
  'int precision()': precisionOf,
  'BigInteger unscaledValue()': ({ unscaled }: Decimal) => unscaled,
  'BigInteger toBigInteger()': truncateDecimal,
  'String toPlainString()': plainDecimalText,
});

const contextOf = (precision: number, rounding: Rounding): Context =>
  precision < 0 ? raise('IllegalArgumentException', 'Digits < 0') : { precision, rounding };

const contextMembers = (): Members => ({
  'new(int)': (precision: number) => contextOf(precision, 'HALF_UP'),
  'new(int, RoundingMode)': contextOf,
  ...Object.fromEntries(
    Object.entries({ DECIMAL32: 7, DECIMAL64: 16, DECIMAL128: 34, UNLIMITED: 0 }).map(([name, precision]) => [
      `static MathContext ${name}`,
      (): Context => ({ precision, rounding: precision ? 'HALF_EVEN' : 'HALF_UP' }),
    ]),
  ),
});

export function bigNumberClasses(): JavaClasses {
  const text = (value: bigint | Decimal, machine: Machine): string => {
    weigh(value, machine);
    return typeof value === 'bigint' ? String(value) : decimalText(value);
  };
  return {
    BigInteger: {
      package: 'java.math',
      parents: ['Number', 'Comparable<BigInteger>'],
      members: () => weighed(integerMembers()),
      text,
      key: (value: bigint, machine) => `varint ${text(value, machine)}`,
      compare: (a: bigint, b: bigint) => Number(a > b) - Number(a < b),
    },
    BigDecimal: {
      package: 'java.math',
      parents: ['Number', 'Comparable<BigDecimal>'],
      members: () => weighed(decimalMembers()),
      text,
      key: (value: Decimal, machine) => `decimal ${text(value, machine)}`,
      compare(a: Decimal, b: Decimal, machine) {
        for (const decimal of [a, b]) weigh(decimal, machine);
        return Math.sign(compareDecimals(a, b));
      },
    },
    MathContext: {
      package: 'java.math',
      members: contextMembers,
      text: ({ precision, rounding }: Context) => `precision=${precision} roundingMode=${rounding}`,
    },
    RoundingMode: {
      package: 'java.math',
      text: String,
      members: () => Object.fromEntries(ROUNDINGS.map((name) => [`static RoundingMode ${name}`, () => name])),
    },
  };
}
