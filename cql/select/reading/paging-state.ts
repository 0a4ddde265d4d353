// A paging state is a version byte, the two remaining limits as [int]s, then the partition prefix and the suffix of the
// last row's key as [bytes]. The key is only ever compared, never decoded, and it can only narrow what a query reads.
import { Reader, TruncatedInputError } from '../../../protocol/bytes/reader.ts';
import { Writer } from '../../../protocol/bytes/writer.ts';
import { protocolError } from '../../../protocol/errors.ts';
import type { Query } from '../query.ts';

const VERSION = 1;

/** Where a page ended. */
export interface PagingState {
  /** Of LIMIT. */
  readonly remaining: number;
  /** Of PER PARTITION LIMIT; 0 also when the partition can have no more rows. */
  readonly remainingInPartition: number;
  readonly partition: Buffer;
  readonly suffix: Buffer;
}

const out = new Writer(8192);

export function encodePagingState({ remaining, remainingInPartition, partition, suffix }: PagingState): Buffer {
  return out.byte(VERSION).int(remaining).int(remainingInPartition).bytes(partition).bytes(suffix).take();
}

export function decodePagingState(bytes: Buffer, { where, grouping }: Query): PagingState {
  const { table, partitioner } = where.keys;
  // A copy, because the frame's memory may be reused while a long read pauses.
  const state = parse(new Reader(Buffer.from(bytes)));
  const tokenBytes = table.kind === 'virtual' ? 0 : partitioner.tokenBytes;
  const isSound =
    state && state.remaining > 0 && state.remainingInPartition >= 0 && state.partition.length > tokenBytes;
  // Cassandra refuses the state that it gave for such groups, so their second page fails in production.
  const isRefused = grouping?.byKey && where.isKeyRange && table.clustering.length === 0 && table.kind !== 'virtual';
  if (!isSound || isRefused) throw protocolError('Invalid value for the paging state');
  return state;
}

function parse(reader: Reader): PagingState | undefined {
  try {
    if (reader.byte() !== VERSION) return undefined;
    const state = {
      remaining: reader.int(),
      remainingInPartition: reader.int(),
      partition: reader.raw(reader.int()),
      suffix: reader.raw(reader.int()),
    };
    return reader.remaining === 0 && state.suffix.length > 0 ? state : undefined;
  } catch (error) {
    if (error instanceof TruncatedInputError) return undefined;
    throw error;
  }
}
