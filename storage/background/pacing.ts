import type { Cancel } from '../scheduler.ts';
import type { BackgroundContext } from './context.ts';

/** Short compactions do the most for reads, so each has this long at full speed. */
const FULL_SPEED_CHECKS = 5;
const CHECK_MILLIS = 1000;
const BUSY_READS = 5000;
/** A paced compaction still merges several times this much between checks, so no backlog grows. */
const QUIET_WRITTEN_BYTES = 256 * 1024;
/** About twenty times what a step takes. */
const PAUSE_MILLIS = 80;

/** Slows a long compaction while the node is read hard and hardly written: nothing is piling up, and reads want the CPU. */
export function paceCompaction({ catalog, runner, scheduler }: BackgroundContext, jobNumber: number): Cancel {
  let before = { reads: 0, writtenBytes: 0 };
  let checks = 0;
  const check = (): void => {
    const now = { reads: 0, writtenBytes: 0 };
    for (const table of catalog.tables.values()) {
      now.reads += table.reads;
      now.writtenBytes += table.writtenBytes;
    }
    const givesWay =
      now.reads - before.reads >= BUSY_READS && now.writtenBytes - before.writtenBytes <= QUIET_WRITTEN_BYTES;
    if (++checks >= FULL_SPEED_CHECKS) runner.pace(jobNumber, givesWay ? PAUSE_MILLIS : 0);
    before = now;
    cancel = scheduler.after(CHECK_MILLIS, check);
  };
  let cancel = scheduler.after(CHECK_MILLIS, check);
  return () => cancel();
}
