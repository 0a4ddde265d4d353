// Numbers, strings and the other constants: which types each form suits, and its bytes in one of them.
import { invalid } from '../../protocol/errors.ts';
import {
  MalformedValueError,
  type CqlType,
  type NativeName,
  type TupleType,
  type UserType,
} from '../../protocol/types/cql-type.ts';
import { compareDecimals, parseDecimal } from '../../protocol/types/decimal.ts';
import { natives } from '../../protocol/types/natives.ts';
import { packFields } from '../../protocol/types/packing.ts';
import { doubleText } from '../../protocol/types/text/float-text.ts';
import { bigintValue } from '../../protocol/types/values.ts';
import { Fit } from '../functions/argument.ts';
import type { Constant, ConstantForm } from '../syntax/tree/terms.ts';
import type { Receiver } from './receiver.ts';
import { ConstantTerm, type Term } from './term.ts';

const FRACTIONS: NativeName[] = ['decimal', 'double', 'float'];
const INSTANTS: NativeName[] = ['date', 'time', 'timestamp'];

const SUITED: Readonly<Record<ConstantForm, readonly NativeName[]>> = {
  string: ['text', 'ascii', 'inet', ...INSTANTS],
  integer: ['int', 'bigint', 'smallint', 'tinyint', 'varint', 'counter', 'duration', ...FRACTIONS, ...INSTANTS],
  float: FRACTIONS,
  boolean: ['boolean'],
  uuid: ['uuid', 'timeuuid'],
  // Cassandra takes a hex constant for a tinyint before all else.
  hex: ['blob', 'tinyint'],
  duration: ['duration'],
};

const NOW: Term = { constant: undefined, bind: ({ sources }) => bigintValue(sources.nowMillis()) };

export function prepareConstant(node: Constant, { name, type }: Receiver): Term {
  if (!suits(node, type)) {
    throw invalid(`Invalid ${node.form.toUpperCase()} constant (${node.text}) for "${name}" of type ${type.cql}`);
  }
  if (type === natives.timestamp && node.text.toLowerCase() === 'now') return NOW;
  const flaws: Flaws = [];
  try {
    const value = node.form === 'hex' ? parseHex(node.text.slice(2), type, flaws) : parse(node.text, type, flaws);
    if (flaws.length === 0) return new ConstantTerm(value);
  } catch (error) {
    throw asInvalid(error);
  }
  return {
    constant: undefined,
    bind() {
      throw invalid(flaws[0]);
    },
  };
}

/** Of bytes that Cassandra lets by, so that any other fault of the statement comes before them. */
type Flaws = string[];

function parseHex(digits: string, type: CqlType, flaws: Flaws): Buffer {
  const bytes = natives.blob.parse(digits);
  try {
    type.validate(bytes);
  } catch (error) {
    if (!(error instanceof MalformedValueError) || (type.kind === 'native' && type.className)) throw error;
    flaws.push(error.message);
  }
  return bytes;
}

export function constantFit(node: Constant, type: CqlType): Fit {
  if (!suits(node, type)) return Fit.None;
  return node.form !== 'uuid' && type === preferredType(node) ? Fit.Exact : Fit.Weak;
}

/** The type that a constant has where nothing else gives it one: the smallest of its kind that loses nothing. */
export function preferredType({ form, text }: Constant): CqlType {
  switch (form) {
    case 'string':
      return Buffer.byteLength(text) === text.length ? natives.ascii : natives.text;
    case 'integer': {
      const number = BigInt(text);
      if (BigInt.asIntN(32, number) === number) return natives.int;
      return BigInt.asIntN(64, number) === number ? natives.bigint : natives.varint;
    }
    case 'float': {
      const [exact, rounded] = [parseDecimal(text), parseDecimal(doubleText(Number(text)))];
      return !exact || (rounded && compareDecimals(exact, rounded) === 0) ? natives.double : natives.decimal;
    }
    case 'hex':
      return natives.tinyint;
    default:
      return natives[form];
  }
}

export function asInvalid(error: unknown): unknown {
  return error instanceof MalformedValueError ? invalid(error.message) : error;
}

function suits({ form }: Constant, type: CqlType): boolean {
  if (type.kind !== 'native') return type.kind === 'tuple';
  // Any constant suits a custom type, but the class that a function gives a timeuuid is none.
  return (type.className !== undefined && type.name !== 'timeuuid') || SUITED[form].includes(type.name);
}

function parse(text: string, type: CqlType, flaws: Flaws): Buffer {
  if (type.kind === 'native') return type.parse(text);
  return type.kind === 'tuple' || type.kind === 'user' ? parseTuple(text, type, flaws) : parseHex(text, type, flaws);
}

/** Cassandra reads any constant as a tuple: its fields lie between colons, `@` is null, and a collection is in hex. */
function parseTuple(text: string, type: TupleType | UserType, flaws: Flaws): Buffer {
  const fields = text === '' ? [] : text.split(/(?<!\\):/);
  if (fields.length > type.fields.length) {
    const counts = `expects ${type.fields.length} but got ${fields.length}`;
    throw invalid(`Invalid tuple literal: too many elements. Type ${type.cql} ${counts}`);
  }
  return packFields(
    fields.map((field, at) => (field === '@' ? null : parse(field.replace(/\\([:@])/g, '$1'), type.fields[at], flaws))),
  );
}
