import type { JavaClass, JavaClasses } from '../runtime/java-class.ts';
import type { Machine } from '../runtime/machine.ts';
import { raise, type Reference } from '../runtime/values.ts';
import { OUT_OF_RANGE, charText, checkRange, checkedIndex, forEachPrintable } from './strings.ts';

interface Builder {
  text: string;
}

/** Appending leaves V8 a rope, and any other use copies the whole text into one piece. */
function whole(builder: Builder, machine: Machine): string {
  machine.step(builder.text.length >> 6);
  return builder.text;
}

function splice(builder: Builder, begin: number, end: number, inserted: string, machine: Machine): Builder {
  const text = whole(builder, machine);
  checkRange(text, begin, Math.min(end, text.length), 'start');
  machine.allocate(inserted.length);
  builder.text = text.slice(0, begin) + inserted + text.slice(end);
  return builder;
}

function builderPart(builder: Builder, begin: number, end: number, machine: Machine): string {
  checkRange(builder.text, begin, end, 'start');
  return whole(builder, machine).slice(begin, end);
}

const builderClass = (name: string): JavaClass => ({
  package: 'java.lang',
  parents: ['CharSequence'],
  text: whole,
  members: () => ({
    'new()': (): Builder => ({ text: '' }),
    'new(int)': (capacity: number): Builder =>
      capacity < 0 ? raise('NegativeArraySizeException', String(capacity)) : { text: '' },
    'new(String)': (text: string): Builder => ({ text }),
    ...forEachPrintable((type, print) => ({
      [`${name} append(${type})`]: (builder: Builder, value: never, machine: Machine) => {
        const text = print(value, machine);
        machine.allocate(text.length + 32);
        builder.text += text;
        return builder;
      },
      [`${name} insert(int, ${type})`]: (builder: Builder, at: number, value: never, machine: Machine) =>
        at < 0 || at > builder.text.length
          ? raise(OUT_OF_RANGE, `offset ${at}, length ${builder.text.length}`)
          : splice(builder, at, at, print(value, machine), machine),
    })),
    'int length()': ({ text }: Builder) => text.length,
    'char charAt(int)': (builder: Builder, at: number, machine: Machine) =>
      whole(builder, machine).charCodeAt(checkedIndex(builder.text, at)),
    'int indexOf(String)': ({ text }: Builder, part: string, machine: Machine) => machine.scan(text).indexOf(part),
    'String substring(int)': (builder: Builder, begin: number, machine: Machine) =>
      builderPart(builder, begin, builder.text.length, machine),
    'String substring(int, int)': builderPart,
    [`${name} replace(int, int, String)`]: splice,
    [`${name} delete(int, int)`]: (builder: Builder, begin: number, end: number, machine: Machine) =>
      splice(builder, begin, end, '', machine),
    [`${name} deleteCharAt(int)`]: (builder: Builder, at: number, machine: Machine) =>
      splice(builder, checkedIndex(builder.text, at), at + 1, '', machine),
    'void setCharAt(int, char)': (builder: Builder, at: number, code: number, machine: Machine) =>
      splice(builder, checkedIndex(builder.text, at), at + 1, charText(code), machine),
    'void setLength(int)': (builder: Builder, length: number, machine: Machine) => {
      if (length < 0) raise(OUT_OF_RANGE, `String index out of range: ${length}`);
      machine.allocate(Math.max(length - builder.text.length, 0));
      builder.text = whole(builder, machine).slice(0, length).padEnd(length, '\0');
    },
    [`${name} reverse()`]: (builder: Builder, machine: Machine) => {
      machine.step(builder.text.length);
      builder.text = machine.join([...builder.text].reverse());
      return builder;
    },
  }),
});

interface Joiner {
  readonly parts: string[];
  readonly separator: string;
  readonly prefix: string;
  readonly suffix: string;
}

export const builderClasses = (): JavaClasses => ({
  StringJoiner: {
    package: 'java.util',
    text: ({ parts, separator, prefix, suffix }: Joiner, machine) =>
      machine.join([prefix, machine.join(parts, separator), suffix]),
    members: () => ({
      'new(String)': (separator: string): Joiner => ({ parts: [], separator, prefix: '', suffix: '' }),
      'new(String, String, String)': (separator: string, prefix: string, suffix: string): Joiner => ({
        parts: [],
        separator,
        prefix,
        suffix,
      }),
      'StringJoiner add(Nullable<CharSequence>)': (joiner: Joiner, part: Reference, machine: Machine) => {
        machine.allocateElements(1);
        joiner.parts.push(machine.text(part));
        return joiner;
      },
    }),
  },
  StringBuilder: builderClass('StringBuilder'),
  StringBuffer: builderClass('StringBuffer'),
});
