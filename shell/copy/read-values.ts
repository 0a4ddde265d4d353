// The text of a field into a value's bytes. Whatever is not clearly a value of the type throws `MalformedValueError`.
import { isIP } from 'node:net';
import { EMPTY } from '../../protocol/bytes/buffers.ts';
import type { NativeType } from '../../protocol/types/cql-type.ts';
import { asIpv6 } from '../../protocol/types/native/inet.ts';
import { malformed } from '../../protocol/types/native/native-type.ts';
import { booleanValue } from '../../protocol/types/values.ts';
import { isText } from '../values/value-text.ts';
import type { CopyOptions } from './copy-options.ts';
import { readTime, type DateReader } from './read-dates.ts';

export type ValueReader = (text: string) => Buffer;

const TRUE_WORDS = ['true', 't', 'yes', 'y', '1'];
const FALSE_WORDS = ['false', 'f', 'no', 'n', '0'];
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** Inside a collection, numbers are never localised. */
export function nativeReader(
  type: NativeType,
  options: CopyOptions,
  dates: DateReader,
  isNested: boolean,
): ValueReader {
  if (isText(type)) return type.name === 'text' ? type.parse : (text) => attempt(type, text, 'it is not ASCII');
  const read = spelledReader(type, options, dates, isNested ? String : delocaliser(options));
  // `0x` is how an export writes the value of no bytes.
  return (text) => (text === '0x' ? EMPTY : read(text));
}

function attempt(type: NativeType, text: string, problem: string): Buffer {
  try {
    return type.parse(text);
  } catch {
    return malformed(problem);
  }
}

function spelledReader(
  type: NativeType,
  options: CopyOptions,
  dates: DateReader,
  plain: (text: string) => string,
): ValueReader {
  switch (type.name) {
    case 'tinyint':
    case 'smallint':
    case 'int':
    case 'bigint':
    case 'counter':
    case 'varint':
      return (text) => attempt(type, wholeNumber(plain(text)), 'it is out of range');
    case 'float':
    case 'double':
      return (text) => readFraction(type, plain(text));
    case 'decimal':
      return (text) => type.parse(checkedNumber(plain(text)));
    case 'boolean':
      return booleanReader(options.boolstyle);
    case 'timestamp':
      return (text) => dates.timestamp(text);
    case 'date':
      return (text) => dates.date(text);
    case 'time':
      return readTime;
    case 'uuid':
    case 'timeuuid':
      return (text) => type.parse(text.length === 36 ? text : dashed(text));
    case 'blob':
      return (text) => (/^0x/i.test(text) ? type.parse(text) : malformed('expected 0x and hexadecimal digits'));
    case 'inet':
      return (text) => readAddress(type, text);
    default:
      return type.parse;
  }
}

/** Takes THOUSANDSSEP out, only from between groups of three digits, and makes DECIMALSEP a point. */
function delocaliser({ decimalsep, thousandssep }: CopyOptions): (text: string) => string {
  if (decimalsep === '.' && thousandssep === '') return String;
  return (text) => {
    const [whole, ...fraction] = text.split(decimalsep);
    const groups = thousandssep ? whole.split(thousandssep) : [whole];
    const isGrouped = groups.length === 1 || /^[+-]?[1-9]\d{0,2}(,\d{3})+$/.test(groups.join());
    if (!isGrouped || groups.join('').includes('.')) malformed('it does not fit DECIMALSEP and THOUSANDSSEP');
    return [groups.join(''), ...fraction].join('.');
  };
}

function checkedNumber(text: string): string {
  if (NUMBER.test(text)) return text;
  const isLocalised = /^[+-]?\d+([.,'\s]\d+)+$/.test(text);
  return malformed(isLocalised ? 'name its separators with DECIMALSEP and THOUSANDSSEP' : 'it is not a number');
}

function wholeNumber(text: string): string {
  if (/^[+-]?\d+$/.test(text)) return text;
  // Tools that keep numbers as floats write 5.0, but 5.000 may be five thousand.
  return /^([+-]?\d+)\.00?$/.exec(checkedNumber(text))?.[1] ?? malformed('it is not a whole number');
}

function readFraction(type: NativeType, text: string): Buffer {
  if (/^nan$/i.test(text)) return type.parse('NaN');
  if (/^[+-]?inf(inity)?$/i.test(text)) return type.parse(text.replace(/inf.*/i, 'Infinity'));
  const value = type.parse(checkedNumber(text));
  return Number.isFinite(type.name === 'float' ? value.readFloatBE() : value.readDoubleBE())
    ? value
    : malformed('it is out of range');
}

function booleanReader([yes, no]: readonly string[]): ValueReader {
  const meanings = new Map<string, boolean>([
    ...TRUE_WORDS.map((word) => [word, true] as const),
    ...FALSE_WORDS.map((word) => [word, false] as const),
    [yes.toLowerCase(), true],
    [no.toLowerCase(), false],
  ]);
  return (text) =>
    booleanValue(
      meanings.get(text.toLowerCase()) ?? malformed(`expected ${yes} or ${no}; BOOLSTYLE names other words`),
    );
}

const dashed = (text: string): string =>
  text.replace(/^\{(.*)\}$/, '$1').replace(/^(\w{8})(\w{4})(\w{4})(\w{4})(\w{12})$/, '$1-$2-$3-$4-$5');

function readAddress(type: NativeType, text: string): Buffer {
  const family = isIP(text) || malformed('it is no IPv4 or IPv6 address');
  const value = type.parse(text);
  // CQL shortens ::ffff:a.b.c.d, which would change a value that was exported.
  return family === 6 ? asIpv6(value) : value;
}
