import { textValue } from '../../../../protocol/types/values.ts';
import { BOXES } from '../java-type.ts';
import { elementsOf, type Collection } from '../runtime/hash-table.ts';
import type { JavaClasses, Members } from '../runtime/java-class.ts';
import { compareStrings, type Machine } from '../runtime/machine.ts';
import { primitiveText, type Primitive } from '../runtime/primitives.ts';
import { raise, type Reference } from '../runtime/values.ts';
import { isWhitespace } from './boxes.ts';
import { format } from './format.ts';
import { matches, replaceMatches, split } from './patterns.ts';

export const OUT_OF_RANGE = 'StringIndexOutOfBoundsException';
export const charText = (code: number): string => String.fromCharCode(code);
const isSpaceOrControl = (code: number): boolean => code <= 0x20;

/** Java changes case one character for one, so ß is not SS. */
function fold(text: string, machine: Machine): string {
  machine.step(text.length);
  return text.replace(/./gsu, (letter) => {
    const upper = letter.toUpperCase();
    return (upper.length === letter.length ? upper : letter).toLowerCase().slice(0, letter.length);
  });
}

function findCodePoint(code: number, search: (part: string) => number): number {
  return code >= 0 && code <= 0x10ffff ? search(String.fromCodePoint(code)) : -1;
}

export function checkRange(text: string, begin: number, end: number, beginName: string): void {
  if (begin < 0 || begin > end || end > text.length)
    raise(OUT_OF_RANGE, `${beginName} ${begin}, end ${end}, length ${text.length}`);
}

function substring(text: string, begin: number, end: number): string {
  checkRange(text, begin, end, 'begin');
  return text.slice(begin, end);
}

export function checkedIndex(text: string, index: number): number {
  return index >= 0 && index < text.length ? index : raise(OUT_OF_RANGE, `index ${index}, length ${text.length}`);
}

function charAt(text: string, index: number): number {
  return index >= 0 && index < text.length
    ? text.charCodeAt(index)
    : raise(OUT_OF_RANGE, `String index out of range: ${index}`);
}

function replace(text: string, target: string, replacement: string, machine: Machine): string {
  machine.step(text.length);
  return machine.join(target === '' ? ['', ...text.split(''), ''] : text.split(target), replacement);
}

function trimStart(text: string, isDropped: (code: number) => boolean): string {
  let begin = 0;
  while (begin < text.length && isDropped(text.charCodeAt(begin))) begin++;
  return text.slice(begin);
}

function trimEnd(text: string, isDropped: (code: number) => boolean): string {
  let end = text.length;
  while (end > 0 && isDropped(text.charCodeAt(end - 1))) end--;
  return text.slice(0, end);
}

const fromChars = (chars: number[], machine: Machine): string => machine.join(chars.map(charText));

function toArray(length: number, element: (at: number) => number, machine: Machine): number[] {
  machine.allocate(8 * length);
  return Array.from({ length }, (_, at) => element(at));
}

/** One member for each type that a value may be given as. `make` gets the way to print that type. */
export function forEachPrintable(
  make: (type: string, print: (value: never, machine: Machine) => string) => Members,
): Members {
  const printers = [...BOXES.keys()].map((type) =>
    make(type, (value: Primitive, machine) => primitiveText(value, type, machine)),
  );
  return Object.assign(
    make('Object', (value: Reference, machine) => machine.text(value)),
    make('char[]', fromChars),
    ...printers,
  );
}

const stringMembers = (): Members => ({
  'new()': () => '',
  'new(String)': (text: string) => text,
  'new(char[])': fromChars,
  'new(byte[])': (bytes: number[]) => Buffer.from(bytes).toString(),
  ...forEachPrintable((type, print) => ({ [`static String valueOf(${type})`]: print })),
  'static String format(String, Object...)': format,
  'static String format(Locale, String, Object...)': (
    _: string,
    template: string,
    values: Reference[],
    machine: Machine,
  ) => format(template, values, machine),
  'static String join(String, String...)': (separator: string, parts: Reference[], machine: Machine) =>
    machine.join(parts.map(String), separator),
  'static String join(String, Iterable<String>)': (separator: string, parts: Collection, machine: Machine) =>
    machine.join(elementsOf(parts, machine).map(String), separator),
  'int length()': (text: string) => text.length,
  'boolean isEmpty()': (text: string) => text === '',
  'boolean isBlank()': (text: string) => trimStart(text, isWhitespace) === '',
  'char charAt(int)': charAt,
  'int codePointAt(int)': (text: string, index: number) => text.codePointAt(checkedIndex(text, index)),
  'String substring(int)': (text: string, begin: number) => substring(text, begin, text.length),
  'String substring(int, int)': substring,
  'int indexOf(String)': (text: string, part: string) => text.indexOf(part),
  'int indexOf(String, int)': (text: string, part: string, from: number) => text.indexOf(part, from),
  'int indexOf(int)': (text: string, code: number) => findCodePoint(code, (part) => text.indexOf(part)),
  'int indexOf(int, int)': (text: string, code: number, from: number) =>
    findCodePoint(code, (part) => text.indexOf(part, from)),
  'int lastIndexOf(String)': (text: string, part: string, machine: Machine) => {
    machine.step((text.length * part.length) / 16);
    return text.lastIndexOf(part);
  },
  'int lastIndexOf(int)': (text: string, code: number) => findCodePoint(code, (part) => text.lastIndexOf(part)),
  'boolean contains(String)': (text: string, part: string) => text.includes(part),
  'boolean startsWith(String)': (text: string, part: string) => text.startsWith(part),
  'boolean startsWith(String, int)': (text: string, part: string, from: number) =>
    from >= 0 && from <= text.length && text.startsWith(part, from),
  'boolean endsWith(String)': (text: string, part: string) => text.endsWith(part),
  'boolean equalsIgnoreCase(Nullable<String>)': (text: string, other: Reference, machine: Machine) =>
    typeof other === 'string' && fold(text, machine) === fold(other, machine),
  'int compareToIgnoreCase(String)': (text: string, other: string, machine: Machine) =>
    compareStrings(fold(text, machine), fold(other, machine)),
  'String toUpperCase()': (text: string) => text.toUpperCase(),
  'String toLowerCase()': (text: string) => text.toLowerCase(),
  'String toUpperCase(Locale)': (text: string) => text.toUpperCase(),
  'String toLowerCase(Locale)': (text: string) => text.toLowerCase(),
  'String trim()': (text: string) => trimEnd(trimStart(text, isSpaceOrControl), isSpaceOrControl),
  'String strip()': (text: string) => trimEnd(trimStart(text, isWhitespace), isWhitespace),
  'String stripLeading()': (text: string) => trimStart(text, isWhitespace),
  'String stripTrailing()': (text: string) => trimEnd(text, isWhitespace),
  'String concat(String)': (text: string, other: string) => text + other,
  'String repeat(int)': (text: string, count: number, machine: Machine) => {
    if (count < 0) raise('IllegalArgumentException', `count is negative: ${count}`);
    machine.allocate(text.length * count);
    return text.repeat(count);
  },
  'String replace(String, String)': replace,
  'String replace(char, char)': (text: string, from: number, to: number, machine: Machine) =>
    replace(text, charText(from), charText(to), machine),
  'boolean matches(String)': matches,
  'String replaceAll(String, String)': (text: string, pattern: string, by: string, machine: Machine) =>
    replaceMatches(text, pattern, by, Infinity, machine),
  'String replaceFirst(String, String)': (text: string, pattern: string, by: string, machine: Machine) =>
    replaceMatches(text, pattern, by, 1, machine),
  'String[] split(String)': (text: string, pattern: string, machine: Machine) => split(text, pattern, 0, machine),
  'String[] split(String, int)': split,
  'char[] toCharArray()': (text: string, machine: Machine) =>
    toArray(text.length, (at) => text.charCodeAt(at), machine),
  'byte[] getBytes()': (text: string, machine: Machine) => {
    const bytes = textValue(text);
    return toArray(bytes.length, (at) => bytes.readInt8(at), machine);
  },
});

export const stringClasses = (): JavaClasses => ({
  String: { package: 'java.lang', parents: ['CharSequence', 'Comparable<String>'], members: stringMembers },
  CharSequence: { package: 'java.lang' },
  // Only those that case and format text as the default locale does.
  Locale: {
    package: 'java.util',
    text: String,
    members: () => ({
      'static Locale ROOT': () => '',
      'static Locale ENGLISH': () => 'en',
      'static Locale US': () => 'en_US',
    }),
  },
});
