import { compareBytes } from '../../../protocol/bytes/buffers.ts';
import type { Execution } from '../../execution/plan.ts';
import type { RowValues, Where } from '../../where/where.ts';

/** Whether a base row belongs in a view. Only its key can decide that, so the answer never changes. */
export type ViewFilter = (key: Buffer, partitionLength: number, values: RowValues) => boolean;

/** The clause has no markers, so it is bound once. Its functions may ask for the time or for randomness. */
export function bindViewFilter(where: Where, { sources }: Pick<Execution, 'sources'>): ViewFilter {
  const execution = {
    values: [],
    sources,
    warn: () => {},
  } satisfies Partial<Execution> as Partial<Execution> as Execution;
  const partitions = where.isKeyRange
    ? undefined
    : new Set(where.bindPartitions(execution).map((it) => it.toString('latin1')));
  const slices = where.restrictsClustering ? where.bindSlices(execution) : undefined;
  const filter = where.bindFilter(execution);
  return (key, partitionLength, values) => {
    if (partitions && !partitions.has(key.toString('latin1', 0, partitionLength))) return false;
    if (slices) {
      const suffix = key.subarray(partitionLength);
      if (!slices.some(({ start, end }) => compareBytes(start, suffix) <= 0 && compareBytes(suffix, end) < 0))
        return false;
    }
    return (filter?.acceptsPartition?.(values) ?? true) && (filter?.acceptsRow?.(values) ?? true);
  };
}
