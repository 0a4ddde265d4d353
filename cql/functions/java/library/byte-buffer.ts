import { bytesOf, remainingBytes, type Bytes } from '../runtime/cql-values.ts';
import type { JavaClass, Members } from '../runtime/java-class.ts';
import type { Machine } from '../runtime/machine.ts';
import { raise } from '../runtime/values.ts';

/** The name in its methods and its size, for each type that a buffer can hold. */
const BUFFER_TYPES = [
  ['byte', '', 1, 'Int8'],
  ['short', 'Short', 2, 'Int16BE'],
  ['int', 'Int', 4, 'Int32BE'],
  ['long', 'Long', 8, 'BigInt64BE'],
  ['float', 'Float', 4, 'FloatBE'],
  ['double', 'Double', 8, 'DoubleBE'],
] as const;

function advance(bytes: Bytes, size: number, exception: string): number {
  if (bytes.position + size > bytes.limit) raise(exception);
  return (bytes.position += size) - size;
}

function allocate(size: number, machine: Machine): Bytes {
  if (size < 0) raise('IllegalArgumentException', `capacity < 0: (${size} < 0)`);
  machine.allocate(size);
  return bytesOf(new Int8Array(size));
}

function put(bytes: Bytes, source: Bytes['content'], machine: Machine): Bytes {
  const start = advance(bytes, source.length, 'BufferOverflowException');
  machine.step(source.length);
  source.forEach((byte, at) => (bytes.content[start + at] = byte));
  return bytes;
}

function members(): Members {
  const all: Members = {
    'static ByteBuffer allocate(int)': allocate,
    'static ByteBuffer wrap(byte[])': bytesOf,
    'int remaining()': ({ position, limit }: Bytes) => limit - position,
    'boolean hasRemaining()': ({ position, limit }: Bytes) => position < limit,
    'int position()': ({ position }: Bytes) => position,
    'int limit()': ({ limit }: Bytes) => limit,
    'int capacity()': ({ content }: Bytes) => content.length,
    'ByteBuffer duplicate()': (bytes: Bytes): Bytes => ({ ...bytes }),
    'ByteBuffer flip()': (bytes: Bytes) => Object.assign(bytes, { limit: bytes.position, position: 0 }),
    'ByteBuffer rewind()': (bytes: Bytes) => Object.assign(bytes, { position: 0 }),
    'ByteBuffer put(byte[])': put,
    'ByteBuffer get(byte[])': (bytes: Bytes, array: number[], machine: Machine) => {
      const start = advance(bytes, array.length, 'BufferUnderflowException');
      machine.step(array.length);
      for (const at of array.keys()) array[at] = bytes.content[start + at];
      return bytes;
    },
  };
  for (const [type, name, size, encoding] of BUFFER_TYPES) {
    const read = ({ content }: Bytes, at: number): number | bigint =>
      Buffer.from(content.slice(at, at + size))[`read${encoding}`]();
    all[`${type} get${name}()`] = (bytes: Bytes) => read(bytes, advance(bytes, size, 'BufferUnderflowException'));
    all[`${type} get${name}(int)`] = (bytes: Bytes, at: number) =>
      at >= 0 && at + size <= bytes.limit ? read(bytes, at) : raise('IndexOutOfBoundsException');
    all[`ByteBuffer put${name}(${type})`] = (bytes: Bytes, value: never, machine: Machine) => {
      const encoded = Buffer.alloc(size);
      encoded[`write${encoding}`](value);
      return put(bytes, new Int8Array(encoded), machine);
    };
  }
  return all;
}

export const byteBuffer: JavaClass = {
  package: 'java.nio',
  members,
  text: ({ content, position, limit }: Bytes) =>
    `java.nio.HeapByteBuffer[pos=${position} lim=${limit} cap=${content.length}]`,
  key: (bytes: Bytes, machine) => `blob ${machine.key(remainingBytes(bytes).toString('latin1'))}`,
  hash(bytes: Bytes, machine) {
    machine.step(bytes.limit - bytes.position);
    return new Int8Array(remainingBytes(bytes)).reduceRight((hash, byte) => (Math.imul(hash, 31) + byte) | 0, 1);
  },
};
