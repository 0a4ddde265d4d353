import { invalid } from '../../protocol/errors.ts';
import type { Mutation, RangeTombstone } from '../../storage/model/fragment.ts';
import { checkIndexedValues } from '../indexes/value-checks.ts';
import { KeyReader } from '../keys/key-reader.ts';
import { staticKey } from '../keys/spans.ts';
import type { TableKeys } from '../keys/table-keys.ts';

/** IN copies a value into every row that it names, so a small request could ask for any amount of memory. */
const MAX_MUTATIONS_WORTH = 4;

export interface KeyedMutation {
  readonly keys: TableKeys;
  readonly mutation: Mutation;
}

interface Pending {
  readonly keys: TableKeys;
  readonly partition: Buffer;
  readonly tombstones: RangeTombstone[];
  readonly chunks: Buffer[];
  bytes: number;
}

/**
 * Gathers what a request changes into one mutation for each partition of each table. It refuses as soon as they are
 * too large, however much was to follow.
 */
export class Mutations {
  private readonly byPartition = new Map<string, Pending>();
  private bytes = 0;

  constructor(private readonly maxMutationBytes: number) {}

  addRows(keys: TableKeys, partition: Buffer, entries: Buffer): void {
    checkIndexedValues(keys, entries);
    const pending = this.pending(keys, partition);
    pending.chunks.push(entries);
    this.count(pending, entries.length);
  }

  addTombstone(keys: TableKeys, partition: Buffer, tombstone: RangeTombstone): void {
    const pending = this.pending(keys, partition);
    pending.tombstones.push(tombstone);
    this.count(pending, tombstone.start.length + tombstone.end.length);
  }

  finish(): KeyedMutation[] {
    return Array.from(this.byPartition.values(), ({ keys, partition, tombstones, chunks }) => {
      const rows = chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
      return { keys, mutation: { table: keys.table.id, partition, rows, tombstones } };
    });
  }

  private pending(keys: TableKeys, partition: Buffer): Pending {
    const name = keys.table.id + partition.toString('latin1');
    let pending = this.byPartition.get(name);
    if (!pending) this.byPartition.set(name, (pending = { keys, partition, tombstones: [], chunks: [], bytes: 0 }));
    return pending;
  }

  private count(pending: Pending, bytes: number): void {
    const { maxMutationBytes } = this;
    pending.bytes += bytes;
    this.bytes += bytes;
    if (pending.bytes > maxMutationBytes)
      throw oversized(pending.keys, pending.partition, pending.bytes, maxMutationBytes);
    if (this.bytes <= MAX_MUTATIONS_WORTH * maxMutationBytes) return;
    throw invalid(
      `One request may write at most ${MAX_MUTATIONS_WORTH} times max_mutation_size (${maxMutationBytes} bytes) in all`,
    );
  }
}

export function oversized(keys: TableKeys, partition: Buffer, bytes: number, maxBytes: number): Error {
  const { table } = keys;
  const key = staticKey(partition);
  const reader = new KeyReader(keys);
  reader.moveToKey(key);
  const values = table.partitionKey.map((column) => {
    const value = reader.value(column);
    return value && column.type.toLiteral(value).replace(/^'(.*)'$/s, (_, text: string) => text.replaceAll("''", "'"));
  });
  return invalid(
    `Rejected an oversized mutation (${bytes}/${maxBytes}) for keyspace: ${table.keyspace}. ` +
      `Top keys are: ${table.name}.${values.join(':')}`,
  );
}
