// TupleValue and UDTValue, and the `udfContext` that makes them.
import { quoteName } from '../../../../protocol/names.ts';
import type { CqlType, Value } from '../../../../protocol/types/cql-type.ts';
import { packFields } from '../../../../protocol/types/packing.ts';
import { BOXES } from '../java-type.ts';
import { fromJava, javaTypeOf, toJava, type Fields } from '../runtime/cql-values.ts';
import type { JavaClass, JavaClasses, Members } from '../runtime/java-class.ts';
import type { Machine } from '../runtime/machine.ts';
import {
  checkIndex,
  classNameOf,
  instance,
  raise,
  type Instance,
  type JavaValue,
  type Reference,
} from '../runtime/values.ts';

export const DRIVER_PACKAGE = 'org.apache.cassandra.cql3.functions.types';

/** What follows `get` and `set` in a method's name, with the type that it gives or takes. */
const ACCESSORS = {
  Bool: 'boolean',
  Byte: 'byte',
  Short: 'short',
  Int: 'int',
  Long: 'long',
  Time: 'long',
  Float: 'float',
  Double: 'double',
  String: 'String',
  Timestamp: 'Date',
  Date: 'LocalDate',
  Bytes: 'ByteBuffer',
  Varint: 'BigInteger',
  Decimal: 'BigDecimal',
  UUID: 'UUID',
  Inet: 'InetAddress',
  UDTValue: 'UDTValue',
  TupleValue: 'TupleValue',
};

type Place = number | string;

/** A name matches whatever its case, unless it is in double quotes. */
function indexOf({ type }: Fields, place: Place): number {
  if (typeof place === 'number') return checkIndex(place, type.fields.length, 'ArrayIndexOutOfBoundsException');
  const name = /^".*"$/s.test(place) ? place.slice(1, -1).replaceAll('""', '"') : place.toLowerCase();
  const index = type.kind === 'user' ? type.fieldNames.indexOf(name) : -1;
  return index >= 0 ? index : raise('IllegalArgumentException', `${place} is not a field defined in this UDT`);
}

function checkClass(type: CqlType, className: string, machine: Machine): void {
  if (machine.isSubclass(className, javaTypeOf(type).name)) return;
  const name = type.cql === 'text' ? 'varchar' : type.cql;
  raise(
    'CodecNotFoundException',
    `Codec not found for requested operation: [${name} <-> ${machine.qualified(className)}]`,
  );
}

/** A collection that is null reads as an empty one. */
function valueAt({ type, values }: Fields, index: number): Value {
  const { kind } = type.fields[index];
  return values[index] ?? (kind === 'list' || kind === 'set' || kind === 'map' ? Buffer.alloc(4) : null);
}

function get(fields: Fields, place: Place, className: string | undefined, machine: Machine): Reference {
  const index = indexOf(fields, place);
  const type = fields.type.fields[index];
  if (className) checkClass(type, className, machine);
  return toJava(type, valueAt(fields, index), machine);
}

function set(fields: Fields, place: Place, value: Reference, machine: Machine): Fields {
  const index = indexOf(fields, place);
  const type = fields.type.fields[index];
  if (value !== null) checkClass(type, classNameOf(value), machine);
  fields.values[index] = fromJava(type, value, machine);
  return fields;
}

const unwrap = (reference: Reference): unknown =>
  typeof reference === 'object' ? (reference?.value ?? null) : reference;

function accessors(owner: string, place: 'int' | 'String'): Members {
  const members: Members = {
    [`boolean isNull(${place})`]: (fields: Fields, at: Place) => fields.values[indexOf(fields, at)] === null,
    [`${owner} setToNull(${place})`]: (fields: Fields, at: Place, machine: Machine) => set(fields, at, null, machine),
    [`Object getObject(${place})`]: (fields: Fields, at: Place, machine: Machine) =>
      get(fields, at, undefined, machine),
    [`T get(${place}, Class<T>)`]: (fields: Fields, at: Place, className: string, machine: Machine) =>
      get(fields, at, className, machine),
    [`List<T> getList(${place}, Class<T>)`]: (fields: Fields, at: Place, _: string, machine: Machine) =>
      unwrap(get(fields, at, 'List', machine)),
    [`Set<T> getSet(${place}, Class<T>)`]: (fields: Fields, at: Place, _: string, machine: Machine) =>
      unwrap(get(fields, at, 'Set', machine)),
    [`Map<K,V> getMap(${place}, Class<K>, Class<V>)`]: (
      fields: Fields,
      at: Place,
      _key: string,
      _value: string,
      machine: Machine,
    ) => unwrap(get(fields, at, 'Map', machine)),
  };
  for (const suffix of ['List', 'Set', 'Map']) members[`${owner} set${suffix}(${place}, Object)`] = set;
  for (const [suffix, type] of Object.entries(ACCESSORS)) {
    const box = BOXES.get(type);
    const zero = box === undefined ? null : type === 'boolean' ? false : type === 'long' ? 0n : 0;
    members[`${type} get${suffix}(${place})`] = (fields: Fields, at: Place, machine: Machine) =>
      unwrap(get(fields, at, box ?? type, machine)) ?? zero;
    members[`${owner} set${suffix}(${place}, ${box ? type : 'Object'})`] = (
      fields: Fields,
      at: Place,
      value: JavaValue,
      machine: Machine,
    ) => set(fields, at, box ? instance(box, value) : (value as Reference), machine);
  }
  return members;
}

function fieldsText(fields: Fields, machine: Machine): string {
  const { type } = fields;
  const items = type.fields.map((field, at) => {
    const value = valueAt(fields, at);
    const name = type.kind === 'user' ? `${quoteName(type.fieldNames[at])}:` : '';
    machine.step(4 * (value?.length ?? 0));
    return name + (value === null ? 'NULL' : field.toLiteral(value).replace(/('[^']*')|([,:]) /g, '$1$2'));
  });
  return type.kind === 'user' ? `{${machine.join(items, ',')}}` : `(${machine.join(items, ',')})`;
}

const fieldsClass = (members: () => Members): JavaClass => ({
  package: DRIVER_PACKAGE,
  members,
  text: fieldsText,
  key: ({ type, values }: Fields, machine) => machine.key(`${type.kind} ${packFields(values).toString('latin1')}`),
});

function blank(kind: 'tuple' | 'user', type: CqlType | undefined, machine: Machine): Fields {
  if (type?.kind !== 'tuple' && type?.kind !== 'user')
    return raise('IllegalArgumentException', 'No such tuple or user type');
  if (type.kind !== kind)
    raise('IllegalStateException', `${type.cql} is not a ${kind === 'user' ? 'user type' : 'tuple'}`);
  machine.allocateElements(type.fields.length);
  return { type, values: type.fields.map(() => null) };
}

const makers = (className: string, kind: 'tuple' | 'user'): Members => ({
  [`${className} newReturn${className}()`]: (_: Instance, machine: Machine) =>
    blank(kind, machine.environment.returns, machine),
  [`${className} newArg${className}(int)`]: (_: Instance, index: number, machine: Machine) =>
    blank(kind, machine.environment.parameters[index], machine),
  [`${className} newArg${className}(String)`]: (_: Instance, name: string, machine: Machine) =>
    blank(kind, machine.environment.parameters[machine.environment.parameterNames.indexOf(name)], machine),
  [`${className} new${className}(String)`]: (_: Instance, text: string, machine: Machine) => {
    machine.step(100 * text.length);
    return blank(kind, machine.environment.resolveType(kind === 'user' ? quoteName(text) : text), machine);
  },
});

export const fieldClasses = (): JavaClasses => ({
  TupleValue: fieldsClass(() => accessors('TupleValue', 'int')),
  UDTValue: fieldsClass(() => ({ ...accessors('UDTValue', 'int'), ...accessors('UDTValue', 'String') })),
  UDFContext: {
    package: 'org.apache.cassandra.cql3.functions',
    members: () => ({ ...makers('TupleValue', 'tuple'), ...makers('UDTValue', 'user') }),
  },
});
