import type { Lender } from '../../protocol/bytes/writer.ts';
import type { Deletion } from './row.ts';

/** Names a table's data for as long as the table exists. */
export type TableId = string;

/** Deletes the keys in `[start, end)`, which lie in one partition. A partition tombstone covers all of it. */
export interface RangeTombstone {
  readonly start: Buffer;
  readonly end: Buffer;
  /** How many leading bytes of `start` name the partition. */
  readonly partitionLength: number;
  readonly deletion: Deletion;
}

/** Some of a table's data, in the one form that writes, reads, the log and peers share. */
export interface Fragment {
  /** Encoded entries, each a key and its row, one after another. */
  readonly rows: Buffer;
  readonly tombstones: readonly RangeTombstone[];
}

/** A change to one partition. Its rows may come in any order and repeat a key, and its tombstones may overlap. */
export interface Mutation extends Fragment {
  readonly table: TableId;
  /** The prefix that all its keys share. */
  readonly partition: Buffer;
}

/** The keys in `[start, end)`. */
export interface KeyRange {
  readonly start: Buffer;
  readonly end: Buffer;
}

/** Keys to read: those in `[start, end)`, or only the key `start` if `end` is null. */
export interface KeySpan {
  readonly start: Buffer;
  readonly end: Buffer | null;
  /** How many leading bytes of `start` name the one partition that holds the span; 0 if it crosses partitions. */
  readonly partitionLength: number;
}

export interface ReadCommand {
  readonly table: TableId;
  /** Disjoint, and read in the order given. */
  readonly spans: readonly KeySpan[];
  /** Whether each span is read from its end to its start. */
  readonly reversed: boolean;
  /** The most entries wanted, dead rows included. A replica may stop sooner. */
  readonly limit: number;
  /**
   * An encoded question to the replica's indexes. The answer is the keys within the spans that may match, as entries
   * with no cells. Replicas may rightly give different ones, so their answers are joined and never repaired.
   */
  readonly search?: Buffer;
}

/** Where a read stopped: what is left of span number `span` starts at `key`, or ends at it in a reversed read. */
export interface ResumePoint {
  readonly span: number;
  readonly key: Buffer;
}

/**
 * Merged rows in the order asked for, and the disjoint tombstones that cross the part that was read, in that order too.
 * Whatever a tombstone hides is already gone, but tombstones and expired cells remain: the reader knows what time it is.
 */
export interface ReadBatch extends Fragment {
  /** Undefined when every span was read to its end. */
  readonly resume: ResumePoint | undefined;
  /** Of `rows`, if they were read here. */
  readonly lender?: Lender;
}
