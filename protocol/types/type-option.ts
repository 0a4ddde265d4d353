// How the protocol names a type: an id, or for a type newer than the protocol's version, Cassandra's class for it.
import type { Writer } from '../bytes/writer.ts';
import { innerTypes, isCollection } from './composites.ts';
import type { CqlType, NativeName } from './cql-type.ts';

export const CUSTOM_ID = 0x00;
export const COMPOSITE_IDS = { list: 0x20, map: 0x21, set: 0x22, user: 0x30, tuple: 0x31 };
export const CLASS_PACKAGE = 'org.apache.cassandra.db.marshal';

const NATIVES: Record<NativeName, { id: number; className: string; sinceVersion?: number }> = {
  ascii: { id: 0x01, className: 'AsciiType' },
  bigint: { id: 0x02, className: 'LongType' },
  blob: { id: 0x03, className: 'BytesType' },
  boolean: { id: 0x04, className: 'BooleanType' },
  counter: { id: 0x05, className: 'CounterColumnType' },
  decimal: { id: 0x06, className: 'DecimalType' },
  double: { id: 0x07, className: 'DoubleType' },
  float: { id: 0x08, className: 'FloatType' },
  int: { id: 0x09, className: 'Int32Type' },
  timestamp: { id: 0x0b, className: 'TimestampType' },
  uuid: { id: 0x0c, className: 'UUIDType' },
  text: { id: 0x0d, className: 'UTF8Type' },
  varint: { id: 0x0e, className: 'IntegerType' },
  timeuuid: { id: 0x0f, className: 'TimeUUIDType' },
  inet: { id: 0x10, className: 'InetAddressType' },
  date: { id: 0x11, className: 'SimpleDateType', sinceVersion: 4 },
  time: { id: 0x12, className: 'TimeType', sinceVersion: 4 },
  smallint: { id: 0x13, className: 'ShortType', sinceVersion: 4 },
  tinyint: { id: 0x14, className: 'ByteType', sinceVersion: 4 },
  duration: { id: 0x15, className: 'DurationType', sinceVersion: 5 },
};

export function writeTypeOption(writer: Writer, type: CqlType, version: number): void {
  const lacksId = type.kind === 'native' && (type.className || version < (NATIVES[type.name].sinceVersion ?? 0));
  if (type.kind === 'vector' || lacksId) {
    writer.short(CUSTOM_ID).string(typeClassName(type));
    return;
  }
  writer.short(type.kind === 'native' ? NATIVES[type.name].id : COMPOSITE_IDS[type.kind]);
  if (type.kind === 'user') writer.string(type.keyspace).string(type.name);
  if (type.kind === 'user' || type.kind === 'tuple') writer.short(type.fields.length);
  for (const [at, inner] of innerTypes(type).entries()) {
    if (type.kind === 'user') writer.string(type.fieldNames[at]);
    writeTypeOption(writer, inner, version);
  }
}

/** As drivers parse it, and as some of Cassandra's errors show it. Only the outermost frozen type says that it is. */
export function typeClassName(type: CqlType, insideFrozen = false): string {
  if (type.kind === 'native') return type.className ?? `${CLASS_PACKAGE}.${NATIVES[type.name].className}`;
  if (type.kind === 'vector')
    return `${CLASS_PACKAGE}.VectorType(${typeClassName(type.element, insideFrozen)} , ${type.dimension})`;
  const hex = (name: string): string => Buffer.from(name).toString('hex');
  const inner = innerTypes(type).map((part) => typeClassName(part, insideFrozen || !type.multiCell));
  const parameters =
    type.kind === 'user'
      ? [type.keyspace, hex(type.name), ...inner.map((part, at) => `${hex(type.fieldNames[at])}:${part}`)]
      : inner;
  const name = `${CLASS_PACKAGE}.${type.kind[0].toUpperCase()}${type.kind.slice(1)}Type(${parameters.join(',')})`;
  const saysFrozen = !insideFrozen && !type.multiCell && (isCollection(type) || type.kind === 'user');
  return saysFrozen ? `${CLASS_PACKAGE}.FrozenType(${name})` : name;
}

/** The native type that a statement names by its class, with or without the package. */
export function nativeNameOfClass(className: string): NativeName | undefined {
  const names = Object.keys(NATIVES) as NativeName[];
  return names.find((name) =>
    [className, `${CLASS_PACKAGE}.${className}`].includes(`${CLASS_PACKAGE}.${NATIVES[name].className}`),
  );
}

const NATIVE_NAMES_BY_ID = new Map(Object.entries(NATIVES).map(([name, { id }]) => [id, name as NativeName]));

export const nativeNameOfId = (id: number): NativeName | undefined => NATIVE_NAMES_BY_ID.get(id);
