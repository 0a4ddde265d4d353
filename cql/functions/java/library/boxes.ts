// The classes that box primitives, and Number.
import type { Decimal } from '../../../../protocol/types/decimal.ts';
import { compareDoubles } from '../../../../protocol/types/native/fractions.ts';
import { parseDouble, parseSingle } from '../../../../protocol/types/text/float-text.ts';
import { doubleValue, floatValue } from '../../../../protocol/types/values.ts';
import { decimalToDouble, decimalToFloat, decimalToLong } from '../../numbers/conversions.ts';
import { BOXES } from '../java-type.ts';
import type { JavaClass, JavaClasses, Members } from '../runtime/java-class.ts';
import type { Machine } from '../runtime/machine.ts';
import { convertNumber, primitiveText, type Numeric, type Primitive } from '../runtime/primitives.ts';
import { raise, type Reference } from '../runtime/values.ts';

export const longHash = (number: bigint): number => Number(BigInt.asIntN(32, number ^ (number >> 32n)));

const doubleBits = (number: number): bigint => doubleValue(number).readBigInt64BE();
const floatBits = (number: number): number => floatValue(number).readInt32BE();

/** Unlike JavaScript's, it takes in the four separator controls, and no space that forbids a break. */
export const isWhitespace = (code: number): boolean =>
  (code >= 0x1c && code <= 0x1f) || (code <= 0xffff && /[^\S\u00a0\u2007\u202f\ufeff]/.test(String.fromCharCode(code)));

const badNumber = (text: string, radix = 10): never =>
  raise('NumberFormatException', `For input string: "${text}"${radix === 10 ? '' : ` under radix ${radix}`}`);

function box(type: string, hash: (value: never) => number, members: () => Members): JavaClasses {
  const name = BOXES.get(type) ?? type;
  const text = (value: Primitive, machine: Machine): string => primitiveText(value, type, machine);
  const isSmall = ['byte', 'short', 'char'].includes(type);
  const compare = (a: Primitive, b: Primitive): number =>
    typeof a === 'number' ? (isSmall ? a - Number(b) : compareDoubles(a, Number(b))) : Number(a > b) - Number(a < b);
  const found: JavaClass = {
    package: 'java.lang',
    parents: [...(type === 'boolean' || type === 'char' ? [] : ['Number']), `Comparable<${name}>`],
    text,
    key: (value: Primitive) => `${type} ${Object.is(value, -0) ? '-0' : value}`,
    hash,
    compare,
    members: () => ({
      [`new(${type})`]: (value: Primitive) => value,
      [`static ${name} valueOf(${type})`]: (value: Primitive) => value,
      [`${type} ${type}Value()`]: (value: Primitive) => value,
      [`static String toString(${type})`]: text,
      [`static int compare(${type}, ${type})`]: compare,
      [`static int hashCode(${type})`]: hash,
      ...members(),
    }),
  };
  return { [name]: found };
}

function parsers(type: string, parse: (text: string) => Primitive): Members {
  const parser = `parse${type[0].toUpperCase()}${type.slice(1)}`;
  return {
    'new(String)': parse,
    [`static ${BOXES.get(type)} valueOf(String)`]: parse,
    [`static ${type} ${parser}(String)`]: parse,
  };
}

export function minAndMax(type: string): Members {
  const isLong = type === 'long';
  return {
    [`static ${type} min(${type}, ${type})`]: (a: never, b: never) => (isLong ? (a < b ? a : b) : Math.min(a, b)),
    [`static ${type} max(${type}, ${type})`]: (a: never, b: never) => (isLong ? (a > b ? a : b) : Math.max(a, b)),
  };
}

function integerMembers(type: string, bits: number): Members {
  const limit = 1n << BigInt(bits - 1);
  const parse = (text: string, radix: number): Numeric => {
    if (radix < 2) raise('NumberFormatException', `radix ${radix} less than Character.MIN_RADIX`);
    if (radix > 36) raise('NumberFormatException', `radix ${radix} greater than Character.MAX_RADIX`);
    let magnitude = /^[+-]?\w/.test(text) ? 0n : badNumber(text, radix);
    for (const character of text.replace(/^[+-]/, '')) {
      const digit = parseInt(character, radix);
      magnitude =
        Number.isNaN(digit) || magnitude > limit ? badNumber(text, radix) : magnitude * BigInt(radix) + BigInt(digit);
    }
    const number = text.startsWith('-') ? -magnitude : magnitude;
    return number >= -limit && number < limit ? convertNumber(number, type) : badNumber(text, radix);
  };
  return {
    ...parsers(type, (text) => parse(text, 10)),
    [`static ${type} parse${type[0].toUpperCase()}${type.slice(1)}(String, int)`]: parse,
    [`static ${type} MIN_VALUE`]: () => convertNumber(-limit, type),
    [`static ${type} MAX_VALUE`]: () => convertNumber(limit - 1n, type),
    'static int SIZE': () => bits,
    'static int BYTES': () => bits / 8,
    ...(bits >= 32 && wordMembers(type, bits)),
  };
}

/** What Integer and Long have, and Byte and Short lack. */
function wordMembers(type: string, bits: number): Members {
  const unsigned = (radix: number) => (number: Numeric) => BigInt.asUintN(bits, BigInt(number)).toString(radix);
  return {
    ...minAndMax(type),
    [`static ${type} sum(${type}, ${type})`]: (a: Numeric, b: Numeric) => convertNumber(BigInt(a) + BigInt(b), type),
    [`static int signum(${type})`]: (number: Numeric) => Math.sign(Number(number)),
    [`static int bitCount(${type})`]: (number: Numeric) => unsigned(2)(number).replaceAll('0', '').length,
    [`static String toString(${type}, int)`]: (number: Numeric, radix: number) =>
      number.toString(radix >= 2 && radix <= 36 ? radix : 10),
    [`static String toBinaryString(${type})`]: unsigned(2),
    [`static String toOctalString(${type})`]: unsigned(8),
    [`static String toHexString(${type})`]: unsigned(16),
  };
}

function fractionMembers(type: string, parse: typeof parseDouble, least: number, greatest: number): Members {
  const isInfinite = (number: number): boolean => Math.abs(number) === Infinity;
  return {
    ...parsers(
      type,
      (text) => parse(text) ?? (text.trim() === '' ? raise('NumberFormatException', 'empty String') : badNumber(text)),
    ),
    ...minAndMax(type),
    [`static ${type} MIN_VALUE`]: () => least,
    [`static ${type} MAX_VALUE`]: () => greatest,
    [`static ${type} NaN`]: () => NaN,
    [`static ${type} POSITIVE_INFINITY`]: () => Infinity,
    [`static ${type} NEGATIVE_INFINITY`]: () => -Infinity,
    [`static ${type} sum(${type}, ${type})`]: (a: number, b: number) => convertNumber(a + b, type),
    [`static boolean isNaN(${type})`]: Number.isNaN,
    [`static boolean isFinite(${type})`]: Number.isFinite,
    [`static boolean isInfinite(${type})`]: isInfinite,
    'boolean isNaN()': Number.isNaN,
    'boolean isInfinite()': isInfinite,
  };
}

function characterMembers(): Members {
  const test = (pattern: RegExp) => (code: number) =>
    code >= 0 && code <= 0x10ffff && pattern.test(String.fromCodePoint(code));
  const recase = (change: (text: string) => string) => (code: number) => {
    const changed = change(String.fromCharCode(code));
    return changed.length === 1 ? changed.charCodeAt(0) : code;
  };
  const digit = (code: number, radix: number): number => {
    const value = parseInt(String.fromCharCode(code), radix);
    return Number.isNaN(value) ? -1 : value;
  };
  return {
    'static boolean isDigit(int)': test(/\p{Nd}/u),
    'static boolean isAlphabetic(int)': test(/\p{Alphabetic}/u),
    'static boolean isLetter(int)': test(/\p{L}/u),
    'static boolean isLetterOrDigit(int)': test(/[\p{L}\p{Nd}]/u),
    'static boolean isUpperCase(int)': test(/\p{Uppercase}/u),
    'static boolean isLowerCase(int)': test(/\p{Lowercase}/u),
    'static boolean isWhitespace(int)': isWhitespace,
    'static char toUpperCase(char)': recase((text) => text.toUpperCase()),
    'static char toLowerCase(char)': recase((text) => text.toLowerCase()),
    'static int digit(char, int)': digit,
    'static int getNumericValue(char)': (code: number) => digit(code, 36),
  };
}

function numberValue(value: Numeric | Decimal, type: string): Numeric {
  if (typeof value !== 'object') return convertNumber(value, type);
  return type === 'double'
    ? decimalToDouble(value)
    : type === 'float'
      ? decimalToFloat(value)
      : convertNumber(decimalToLong(value), type);
}

const numberMembers = (): Members =>
  Object.fromEntries(
    ['byte', 'short', 'int', 'long', 'float', 'double'].map((type) => [
      `${type} ${type}Value()`,
      (value: Numeric | Decimal) => numberValue(value, type),
    ]),
  );

export const boxClasses = (): JavaClasses => ({
  Number: { package: 'java.lang', members: numberMembers },
  ...box(
    'boolean',
    (flag: boolean) => (flag ? 1231 : 1237),
    () => ({
      'static boolean parseBoolean(Nullable<String>)': (text: Reference) =>
        typeof text === 'string' && text.toLowerCase() === 'true',
      'static Boolean valueOf(String)': (text: string) => text.toLowerCase() === 'true',
      'static Boolean TRUE': () => true,
      'static Boolean FALSE': () => false,
    }),
  ),
  ...box('char', Number, characterMembers),
  ...box('byte', Number, () => integerMembers('byte', 8)),
  ...box('short', Number, () => integerMembers('short', 16)),
  ...box('int', Number, () => integerMembers('int', 32)),
  ...box('long', longHash, () => integerMembers('long', 64)),
  ...box('float', floatBits, () => ({
    ...fractionMembers('float', parseSingle, 2 ** -149, (2 - 2 ** -23) * 2 ** 127),
    'new(double)': Math.fround,
    'static int floatToIntBits(float)': floatBits,
  })),
  ...box(
    'double',
    (number: number) => longHash(doubleBits(number)),
    () => ({
      ...fractionMembers('double', parseDouble, Number.MIN_VALUE, Number.MAX_VALUE),
      'static long doubleToLongBits(double)': doubleBits,
    }),
  ),
});
