// JSON to CQL values. Every type also takes a string: a native one reads it as a constant, any other as more JSON.
import { invalid } from '../../errors.ts';
import { MalformedValueError, type CqlType, type NativeName, type NativeType, type Value } from '../cql-type.ts';
import type { MapType, TupleType, UserType } from '../cql-type.ts';
import { malformed } from '../native/native-type.ts';
import { packFields, packList, packMap, packVector, sortElements, sortEntries, type Entry } from '../packing.ts';
import { isJsonArray, isJsonObject, javaClassOf, javaTextOf, type Json } from './json.ts';
import { JsonSyntaxError, parseJson } from './parse-json.ts';

const NUMBERS = ['Integer', 'Long', 'BigInteger', 'Double'];

/** What each type says that it expected, and the classes that it takes besides strings. */
const EXPECTED: Record<Exclude<NativeName, 'blob' | 'decimal' | 'varint'>, readonly [string, ...string[]]> = {
  ascii: ['an ascii string'],
  bigint: ['a bigint value', 'Integer', 'Long'],
  boolean: ['a boolean value', 'Boolean'],
  counter: ['a bigint value', 'Integer', 'Long'],
  date: ['a string representation of a date value'],
  double: ['a double value', ...NUMBERS],
  duration: ['a string representation of a duration'],
  float: ['a float value', ...NUMBERS],
  inet: ['a string representation of an inet value'],
  int: ['an int value', 'Integer'],
  smallint: ['a short value', ...NUMBERS],
  text: ['a UTF-8 string'],
  time: ['a string representation of a time value'],
  timestamp: ['a long or a datestring representation of a timestamp value', 'Long'],
  timeuuid: ['a string representation of a timeuuid'],
  tinyint: ['a byte value', ...NUMBERS],
  uuid: ['a string representation of a uuid'],
};

/** Throws `MalformedValueError`, or for a duration an Invalid error. */
export function valueFromJson(type: CqlType, json: Json): Value {
  return json === null ? null : convert(type, json);
}

/** The column or field that a JSON key means. Only double quotes inside the key keep its capitals. */
export function nameFromJson(key: string): string {
  return key.length > 1 && key.startsWith('"') && key.endsWith('"') ? key.slice(1, -1) : key.toLowerCase();
}

function convert(type: CqlType, given: Json): Buffer {
  if (type.kind === 'native') return convertNative(type, given);
  const json = typeof given === 'string' ? parseInner(given) : given;
  if (type.kind === 'map' || type.kind === 'user') {
    if (!isJsonObject(json)) return mismatch('a map', json);
    return type.kind === 'map' ? convertMap(type, json) : convertUserType(type, json);
  }
  if (!isJsonArray(json)) {
    const detail =
      type.kind === 'set' ? ' (representing a set)' : type.kind === 'tuple' ? ' representation of a tuple' : '';
    return mismatch(`a list${detail}`, json);
  }
  if (type.kind === 'tuple') return convertTuple(type, json);
  if (type.kind === 'vector' && json.length !== type.dimension) {
    malformed(`List had incorrect size: expected ${type.dimension} but given ${json.length}; ${javaTextOf(json)}`);
  }
  const container = type.kind === 'set' ? 'set' : 'list';
  const elements = json.map(
    (item) => valueFromJson(type.element, item) ?? malformed(`Invalid null element in ${container}`),
  );
  if (type.kind !== 'vector') return packList(type.kind === 'set' ? sortElements(type.element, elements) : elements);
  if (type.element.fixedBytes !== undefined && elements.some(({ length }) => length === 0)) {
    throw invalid('null is not supported inside vectors');
  }
  const vector = packVector(type, elements);
  type.validate(vector);
  return vector;
}

function convertNative(type: NativeType, json: Json): Buffer {
  const text = javaTextOf(json);
  if (type.name === 'blob' && type.className) malformed(`Values of type ${type.cql} have no JSON form`);
  if (type.name === 'blob') return convertBlob(type, json);
  if (type.name === 'decimal' || type.name === 'varint') {
    return reword(
      () => (text === '' && type.name === 'varint' ? malformed('') : type.parse(text)),
      () => `Value '${text}' is not a valid representation of a ${type.name} value`,
    );
  }
  const [expected, ...classes] = EXPECTED[type.name];
  if (typeof json !== 'string' && !classes.includes(javaClassOf(json))) mismatch(expected, json);
  if (type.name === 'boolean') return type.parse(text || 'false');
  if (type.name !== 'duration') return type.parse(text);
  // Cassandra reports a bad duration as it is, without the column that it was meant for.
  return reword(() => type.parse(text), String, invalid);
}

function convertBlob(type: NativeType, json: Json): Buffer {
  const parse = (): Buffer => {
    if (typeof json !== 'string') {
      const name = javaClassOf(json);
      const found = `java.${typeof json === 'object' ? 'util' : name === 'BigInteger' ? 'math' : 'lang'}.${name}`;
      const modules = `${found} and java.lang.String are in module java.base of loader 'bootstrap'`;
      return malformed(`class ${found} cannot be cast to class java.lang.String (${modules})`);
    }
    return json.startsWith('0x')
      ? type.parse(json)
      : malformed(`String representation of blob is missing 0x prefix: ${json}`);
  };
  return reword(parse, (cause) => `Value '${javaTextOf(json)}' is not a valid blob representation: ${cause}`);
}

function convertMap(type: MapType, json: ReadonlyMap<string, Json>): Buffer {
  const entries = [...json].map(([key, value]): Entry => {
    if (value === null) malformed('Invalid null value in map');
    return [convert(type.key, key), convert(type.value, value)];
  });
  return packMap(sortEntries(type.key, entries));
}

function convertTuple({ fields }: TupleType, json: readonly Json[]): Buffer {
  if (json.length !== fields.length) {
    const fault = json.length > fields.length ? 'contains extra' : 'is missing';
    malformed(`Tuple ${fault} items (expected ${fields.length}): ${javaTextOf(json)}`);
  }
  return packFields(fields.map((field, at) => valueFromJson(field, json[at])));
}

function convertUserType({ name, fieldNames, fields }: UserType, json: ReadonlyMap<string, Json>): Buffer {
  const members = new Map([...json].map(([key, value]) => [nameFromJson(key), value]));
  const values = fields.map((field, at) => valueFromJson(field, members.get(fieldNames[at]) ?? null));
  const unknown = [...members.keys()].find((key) => !fieldNames.includes(key));
  if (unknown !== undefined) malformed(`Unknown field '${unknown}' in value of user defined type ${name}`);
  return packFields(values);
}

function parseInner(text: string): Json {
  try {
    return parseJson(text);
  } catch (error) {
    throw error instanceof JsonSyntaxError
      ? new MalformedValueError(`Error decoding JSON string: ${error.reason}`)
      : error;
  }
}

function reword(
  parse: () => Buffer,
  message: (cause: string) => string,
  fail: (message: string) => Error = malformed,
): Buffer {
  try {
    return parse();
  } catch (error) {
    throw error instanceof MalformedValueError ? fail(message(error.message)) : error;
  }
}

function mismatch(expected: string, json: Json): never {
  return malformed(`Expected ${expected}, but got a ${javaClassOf(json)}: ${javaTextOf(json)}`);
}
