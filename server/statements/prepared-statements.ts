import { createHash } from 'node:crypto';
import type { CqlFunction } from '../../cql/functions/function.ts';
import type { Schema } from '../../cql/schema/schema.ts';
import type { Table } from '../../cql/schema/table.ts';
import { compareBytes } from '../../protocol/bytes/buffers.ts';
import { CqlError, ErrorCode, invalid } from '../../protocol/errors.ts';
import { NEWEST_VERSION } from '../../protocol/frames/versions.ts';
import { ColumnMetadata } from '../../protocol/messages/column-metadata.ts';
import type { Settings } from '../config/settings.ts';
import { type PlannedStatement, isFullyQualified, planText } from './planned-statement.ts';

/** A rough size of a plan beside its text, so that many short statements fill the cache too. */
const PLAN_BYTES = 1024;

interface Entry {
  readonly id: Buffer;
  statement: PlannedStatement;
  /** Whether it ran since eviction last passed it. */
  used: boolean;
}

/** The node's prepared statements, by the ids that Cassandra would give them, within a bounded size. */
export class PreparedStatements {
  /** By the first 30 bits of the id, which are far cheaper to look up than a string. Oldest first. */
  private readonly buckets = new Map<number, Entry[]>();
  private bytes = 0;

  constructor(private readonly settings: Settings) {}

  add(statement: PlannedStatement): Buffer {
    const { text, keyspace, syntax } = statement;
    const limit = this.settings.prepared_statements_cache_size;
    if (sizeOf(statement) > limit) {
      throw invalid(
        `Prepared statement of size ${sizeOf(statement)} bytes is larger than allowed maximum of ${limit >> 20} MB: ${text.slice(0, 200)}...`,
      );
    }
    const id = createHash('md5')
      .update(isFullyQualified(syntax) ? text : (keyspace ?? '') + text)
      .digest();
    this.remove(id);
    while (this.bytes + sizeOf(statement) > limit) this.evictOldest();
    this.buckets.set(bucketOf(id), [...(this.buckets.get(bucketOf(id)) ?? []), { id, statement, used: true }]);
    this.bytes += sizeOf(statement);
    return id;
  }

  /** Plans it again if the schema has changed since, and forgets it if the client's idea of it is then out of date. */
  get(id: Buffer, schema: Schema): PlannedStatement {
    const entry = this.find(id);
    if (!entry) throw unprepared(id);
    entry.used = true;
    if (entry.statement.schema === schema) return entry.statement;
    const replanned = this.replan(entry.statement, schema);
    if (replanned) return (entry.statement = replanned);
    this.remove(id);
    throw unprepared(id);
  }

  list(): { readonly id: Buffer; readonly statement: PlannedStatement }[] {
    return [...this.buckets.values()].flat();
  }

  private find(id: Buffer): Entry | undefined {
    const bucket = this.buckets.get(bucketOf(id));
    if (bucket) for (const entry of bucket) if (compareBytes(entry.id, id) === 0) return entry;
    return undefined;
  }

  private replan(old: PlannedStatement, schema: Schema): PlannedStatement | undefined {
    const { text, keyspace, plan, called } = old;
    if ([...called].some((each) => overloadsText(each, old.schema) !== overloadsText(each, schema))) return undefined;
    if (!plan.tables.every((table) => looksTheSame(table, schema.findTable(table.keyspace, table.name))))
      return undefined;
    try {
      return planText(text, keyspace, schema, this.settings);
    } catch (error) {
      // The client will prepare it again, and get this error then.
      if (error instanceof CqlError) return undefined;
      throw error;
    }
  }

  private remove(id: Buffer): void {
    const entry = this.find(id);
    if (!entry) return;
    const others = this.buckets.get(bucketOf(id))?.filter((other) => other !== entry) ?? [];
    if (others.length > 0) this.buckets.set(bucketOf(id), others);
    else this.buckets.delete(bucketOf(id));
    this.bytes -= sizeOf(entry.statement);
  }

  /** One that has run since the last pass goes to the back instead. */
  private evictOldest(): void {
    const [[key, bucket]] = this.buckets;
    if (!bucket[0].used) return this.remove(bucket[0].id);
    bucket[0].used = false;
    this.buckets.delete(key);
    this.buckets.set(key, bucket);
  }
}

const bucketOf = (id: Buffer): number => (id[0] << 22) | (id[1] << 14) | (id[2] << 6) | (id[3] >> 2);

const sizeOf = ({ text }: PlannedStatement): number => text.length + Math.min(PLAN_BYTES, 16 * text.length);

function overloadsText({ keyspace, name }: CqlFunction, schema: Schema): string {
  const routines = [...(schema.keyspaces.get(keyspace)?.routines.values() ?? [])];
  return JSON.stringify(routines.filter((routine) => routine.name === name).map(({ definition }) => definition));
}

function looksTheSame(old: Table, current: Table | undefined): boolean {
  const shape = ({ id, keyspace, name, columns, indexes, defaultTtlSeconds, gcGraceSeconds }: Table): string => {
    const specs = columns.map((column) => ({ ...column, keyspace, table: name }));
    const metadataId = new ColumnMetadata(specs, NEWEST_VERSION).id.toString('hex');
    const masks = columns.map(({ mask }) => mask && [mask.name, mask.arguments.map(({ value }) => value)]);
    return JSON.stringify([id, defaultTtlSeconds, gcGraceSeconds, metadataId, masks, indexes.map((it) => it.name)]);
  };
  return old === current || (current !== undefined && shape(old) === shape(current));
}

function unprepared(id: Buffer): CqlError {
  return new CqlError(
    { code: ErrorCode.Unprepared, id },
    `Prepared query with ID ${id.toString('hex')} not found (either the query was not prepared on this host (maybe the host has been restarted?) or you have prepared too many queries and it has been evicted from the internal cache)`,
  );
}
