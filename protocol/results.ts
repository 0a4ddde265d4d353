import type { Lender } from './bytes/writer.ts';
import type { CqlType } from './types/cql-type.ts';

/** A result column or a bound variable. */
export interface ColumnSpec {
  readonly keyspace: string;
  readonly table: string;
  readonly name: string;
  readonly type: CqlType;
}

export interface RowsResult {
  readonly kind: 'rows';
  /** A plan returns the same array each time where it can, because its encoding is cached by identity. */
  readonly columns: readonly ColumnSpec[];
  readonly rowCount: number;
  /** Every value of every row, each as the protocol's [bytes]. */
  readonly rows: Buffer;
  readonly pagingState: Buffer | undefined;
  /** Of `rows`. */
  readonly lender?: Lender;
}

export interface SchemaEvent {
  readonly change: 'CREATED' | 'UPDATED' | 'DROPPED';
  readonly target: 'KEYSPACE' | 'TABLE' | 'TYPE' | 'FUNCTION' | 'AGGREGATE';
  readonly keyspace: string;
  readonly name?: string;
  readonly argumentTypes?: readonly string[];
}

/** What running a statement gives. */
export type Result =
  | { readonly kind: 'void' }
  | RowsResult
  | { readonly kind: 'keyspace'; readonly keyspace: string }
  | { readonly kind: 'schema'; readonly event: SchemaEvent };

export const VOID: Result = { kind: 'void' };
