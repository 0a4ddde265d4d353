import { EMPTY } from '../../bytes/buffers.ts';
import { Reader, TruncatedInputError } from '../../bytes/reader.ts';
import { invalid } from '../../errors.ts';
import { MalformedValueError, type CollectionType, type CqlType, type TypeBehaviour } from '../cql-type.ts';
import { readMarkedBytes, skipEnd } from '../key-encoding.ts';
import { unpackList, unpackMap } from '../packing.ts';
import { jsonString } from '../text/json-string.ts';
import { partJson, partLiteral, partOrder, writePartsKey } from './parts.ts';

type Kind = CollectionType['kind'];

/** `types` has the element's type, or the key's and the value's. */
export function collectionBehaviour(kind: Kind, types: readonly CqlType[], multiCell: boolean): TypeBehaviour {
  const typeAt = (at: number): CqlType => types[at % types.length];
  const name = `${kind}<${types.map((type) => type.cql).join(', ')}>`;
  const [first, second] = types;
  const items = (value: Buffer, show: typeof partJson, showKey = show): string =>
    (kind === 'map'
      ? unpackMap(value).map(([key, item]) => `${showKey(first, key)}: ${show(second, item)}`)
      : unpackList(value).map((element) => show(first, element))
    ).join(', ');
  return {
    cql: multiCell ? name : `frozen<${name}>`,
    multiCell,
    validate: (value) => validateCollection(kind, types, value),
    compare: partOrder(typeAt, unpackList),
    writeKey: (key, value) => writePartsKey(key, typeAt, unpackList(value)),
    readKey(key, value) {
      const start = value.length;
      let parts = 0;
      for (value.int(0); !skipEnd(key); parts++) readMarkedBytes(key, typeAt(parts), value);
      value.patchInt(start, parts / types.length);
    },
    toLiteral: (value) => (kind === 'list' ? `[${items(value, partLiteral)}]` : `{${items(value, partLiteral)}}`),
    toJson: (value) => (kind === 'map' ? `{${items(value, partJson, keyJson)}}` : `[${items(value, elementJson)}]`),
  };
}

/** A selected list such as `[a, b]` can hold a null, on which Cassandra fails unless it is a decimal. */
const elementJson: typeof partJson = (type, element) => {
  if (!element && type.cql !== 'decimal') throw invalid('A list that holds a null has no JSON form');
  return type.toJson(element ?? EMPTY);
};

/** JSON keys are strings, so any other key becomes the string of its JSON. */
const keyJson: typeof partJson = (type, key) => {
  const json = partJson(type, key);
  return json.startsWith('"') ? json : jsonString(json);
};

function validateCollection(kind: Kind, types: readonly CqlType[], value: Buffer): void {
  const reader = new Reader(value);
  try {
    const count = reader.int();
    if (count < 0 && reader.remaining === 0)
      throw new MalformedValueError(`The data cannot be deserialized as a ${kind}`);
    for (let at = 0; at < count * types.length; at++) {
      const part = reader.bytes();
      if (part === null) throw new MalformedValueError('Null value read when not allowed');
      types[at % types.length].validate(part);
    }
  } catch (error) {
    throw error instanceof TruncatedInputError ? new MalformedValueError(`Not enough bytes to read a ${kind}`) : error;
  }
  if (reader.remaining > 0) throw new MalformedValueError(`Unexpected extraneous bytes after ${kind} value`);
}
