import type { Reader } from '../bytes/reader.ts';
import type { Writer } from '../bytes/writer.ts';

/** A CQL value in its wire bytes. An empty buffer is a value of its own, distinct from null. */
export type Value = Buffer | null;

/** A bound variable that the client left unset. */
export const UNSET = Symbol('unset');
export type BoundValue = Value | typeof UNSET;

/** Bytes or text that are no value of their type. Callers turn it into the error that their context calls for. */
export class MalformedValueError extends Error {}

export type NativeName =
  | 'ascii'
  | 'bigint'
  | 'blob'
  | 'boolean'
  | 'counter'
  | 'date'
  | 'decimal'
  | 'double'
  | 'duration'
  | 'float'
  | 'inet'
  | 'int'
  | 'smallint'
  | 'text'
  | 'time'
  | 'timestamp'
  | 'timeuuid'
  | 'tinyint'
  | 'uuid'
  | 'varint';

/** What every type can do. Each type is one object that holds its whole behaviour. */
export interface TypeBehaviour {
  /** As in system_schema and in error messages: `frozen<list<int>>`. */
  readonly cql: string;
  /** True for unfrozen collections and user types, which are stored as one cell per element. */
  readonly multiCell: boolean;
  /** The size of every non-empty value, where Cassandra leaves it out of a vector's encoding. */
  readonly fixedBytes?: number;
  /** Throws `MalformedValueError`, with Cassandra's text. */
  validate(value: Buffer): void;
  /** Cassandra's order, empty values included. */
  compare(a: Buffer, b: Buffer): number;
  /**
   * Appends the prefix-free, order-preserving form of a value that is not empty (see `writeMarked` for those).
   * Returns false if `readKey` would give other bytes.
   */
  writeKey(key: Writer, value: Buffer): boolean;
  /** Reads what `writeKey` wrote, and appends the wire bytes to `value`. */
  readKey(key: Reader, value: Writer): void;
  /** The value as it would be written in a statement. */
  toLiteral(value: Buffer): string;
  toJson(value: Buffer): string;
}

export interface NativeType extends TypeBehaviour {
  readonly kind: 'native';
  readonly name: NativeName;
  /** Set for a variant of the named type that the protocol can describe only by its Java class. */
  readonly className?: string;
  /** From the text of a constant, without its quotes. Throws `MalformedValueError`. */
  parse(text: string): Buffer;
  /** The value with no quotes around it. */
  toText(value: Buffer): string;
}

export interface ListType extends TypeBehaviour {
  readonly kind: 'list';
  readonly element: CqlType;
}

export interface SetType extends TypeBehaviour {
  readonly kind: 'set';
  readonly element: CqlType;
}

export interface MapType extends TypeBehaviour {
  readonly kind: 'map';
  readonly key: CqlType;
  readonly value: CqlType;
}

export interface TupleType extends TypeBehaviour {
  readonly kind: 'tuple';
  readonly fields: readonly CqlType[];
}

export interface UserType extends TypeBehaviour {
  readonly kind: 'user';
  readonly keyspace: string;
  readonly name: string;
  readonly fieldNames: readonly string[];
  readonly fields: readonly CqlType[];
}

export interface VectorType extends TypeBehaviour {
  readonly kind: 'vector';
  readonly element: CqlType;
  readonly dimension: number;
}

export type CollectionType = ListType | SetType | MapType;
export type CqlType = NativeType | CollectionType | TupleType | UserType | VectorType;

export type Order = Pick<CqlType, 'compare'>;
