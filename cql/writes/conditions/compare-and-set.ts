// One conditional statement, or a batch with at least one, as a request for a Paxos round on their one partition.
import { Consistency, isSerial } from '../../../protocol/consistency.ts';
import { invalid } from '../../../protocol/errors.ts';
import type { Result } from '../../../protocol/results.ts';
import type { Fragment, Mutation, ReadCommand } from '../../../storage/model/fragment.ts';
import { timestampBefore, type Timestamp } from '../../../storage/model/timestamp.ts';
import type { CompareAndSet } from '../../execution/coordinator.ts';
import { andThen, type Eventually } from '../../execution/eventually.ts';
import type { Execution } from '../../execution/plan.ts';
import type { CqlSettings } from '../../execution/settings.ts';
import { STATIC_SUFFIX } from '../../keys/spans.ts';
import type { TableKeys } from '../../keys/table-keys.ts';
import { LiveRow } from '../../rows/live-row.ts';
import { Mutations } from '../mutations.ts';
import { ListPaths } from '../operations/list-paths.ts';
import { deletionOf } from '../operations/operation.ts';
import { beginEdit, bindReach, changePartition, keyText, type Reach, type StoredRows } from '../row-changes.ts';
import type { BoundWrite, Write } from '../write.ts';
import { bareOutcome, failedOutcome, type Source } from './outcome.ts';
import { holds, RowChecks, type RowCheck } from './row-checks.ts';
import { fetchedColumns, keepFirstRow, onlyStatics, readCommand, seenRows } from './seen-rows.ts';

export function compareAndSet(
  parts: readonly BoundWrite[],
  source: Source,
  settings: CqlSettings,
  execution: Execution,
): Eventually<Result> {
  const request = new ConditionalWrite(parts, settings, execution);
  const { table } = request.keys;
  checkConsistency(execution);
  return andThen(execution.coordinator.compareAndSet(table, request, execution), (applied) =>
    applied ? bareOutcome(table, true) : failedOutcome(request.writes, source, request.foundRows()),
  );
}

interface Change extends BoundWrite {
  readonly reach: Reach;
}

class ConditionalWrite implements CompareAndSet {
  readonly keys: TableKeys;
  readonly writes: readonly Write[];
  readonly partition: Buffer;
  readonly read: ReadCommand;
  /** Those of slices come last, as in Cassandra, which shows in the fault that is reported. */
  private readonly changes: readonly Change[];
  private readonly checks: readonly RowCheck[];
  /** What the latest round saw. */
  private seen: StoredRows = new Map();

  constructor(
    parts: readonly BoundWrite[],
    private readonly settings: CqlSettings,
    private readonly execution: Execution,
  ) {
    this.writes = parts.map(({ write }) => write);
    this.keys = this.writes[0].addressing.keys;
    this.partition = onePartition(parts[0]);
    const checks = new RowChecks();
    const changes: Change[] = [];
    for (const part of parts) {
      if (part !== parts[0] && !onePartition(part).equals(this.partition)) {
        throw invalid('Batch with conditions cannot span multiple partitions');
      }
      const { write } = part;
      if (write.addressing.clusteringHasIn) throw inNotSupported('clustering key columns', write);
      const reach = bindReach(write, part.execution);
      if (reach) changes.push({ ...part, reach });
      if (write.conditions) checks.add(write.conditions, this.suffixOf(reach), part.execution);
    }
    this.changes = changes.sort((a, b) => Number(a.reach.kind === 'slices') - Number(b.reach.kind === 'slices'));
    this.checks = checks.sorted();
    this.read = readCommand(this.keys.table, this.partition, this.checks);
  }

  decide(current: Fragment, ballot: Timestamp): Mutation | undefined {
    const { nowSeconds, sources } = this.execution;
    const { keys, partition } = this;
    const stored = (this.seen = seenRows(keys.table, current, fetchedColumns(keys.table, this.writes), nowSeconds));
    const prefix = keyText(partition);
    if (onlyStatics(this.checks)) keepFirstRow(stored, prefix + keyText(STATIC_SUFFIX));
    if (!this.checks.every((check) => holds(check, stored.get(prefix + keyText(check.suffix)), nowSeconds)))
      return undefined;
    const mutations = new Mutations(this.settings.max_mutation_size);
    const listPaths = new ListPaths(sources, ballot);
    for (const { write, execution, reach } of this.changes) {
      const edit = beginEdit(execution, write.time.at(execution, ballot), listPaths);
      // As in Cassandra, a batch that deletes a partition or a slice keeps what it also writes there.
      const deletion = deletionOf(edit, timestampBefore(ballot));
      changePartition(write, edit, { partition, reach, stored, deletion }, mutations);
    }
    // A statement with a condition always names something to change.
    return mutations.finish()[0].mutation;
  }

  /** The rows that conditions were about, or the first row, or else the static row alone. */
  foundRows(): LiveRow[] {
    const staticKey = keyText(this.partition) + keyText(STATIC_SUFFIX);
    const statics = this.seen.get(staticKey);
    const live = (key: string): LiveRow => {
      const stored = key === staticKey ? undefined : this.seen.get(key);
      return new LiveRow(this.keys, Buffer.from(key, 'latin1'), stored, statics, this.execution.nowSeconds);
    };
    const keys = [...this.seen.keys()].filter((key) => key !== staticKey).slice(0, this.checks.length);
    return (keys.length === 0 && statics ? [staticKey] : keys).map(live);
  }

  /** A partition is deleted on a condition only where it is one row, which has no clustering. */
  private suffixOf(reach: Reach | undefined): Buffer {
    if (reach?.kind === 'rows') return reach.rows[0].suffix;
    return reach?.kind === 'statics' ? STATIC_SUFFIX : this.keys.clustering([]).suffix;
  }
}

function onePartition({ write, execution }: BoundWrite): Buffer {
  const partition = write.addressing.bindPartitions(execution).at(0);
  if (write.addressing.partitionKeyHasIn) throw inNotSupported('partition key', write);
  if (!partition)
    throw invalid('The token relations of a conditional statement must include the partition that it names');
  return partition;
}

function inNotSupported(where: string, { verb }: Write): Error {
  return invalid(`IN on the ${where} is not supported with conditional ${verb === 'DELETE' ? 'deletions' : 'updates'}`);
}

function checkConsistency({ consistency, serialConsistency }: Execution): void {
  if (!isSerial(serialConsistency)) {
    throw invalid('Invalid consistency for conditional update. Must be one of SERIAL or LOCAL_SERIAL');
  }
  if (isSerial(consistency)) {
    throw invalid(
      `${Consistency[consistency]} is not supported as conditional update commit consistency. Use ANY if you mean ` +
        `"make sure it is accepted but I don't care how many replicas commit it for non-SERIAL reads"`,
    );
  }
}
