import { Consistency, isSerial } from '../../protocol/consistency.ts';
import { invalid, type WriteType } from '../../protocol/errors.ts';
import { VOID, type ColumnSpec, type Result } from '../../protocol/results.ts';
import type { RangeTombstone } from '../../storage/model/fragment.ts';
import { andThen, run, wait, type Eventually, type Task } from '../execution/eventually.ts';
import type { Execution, Plan, PlanContext } from '../execution/plan.ts';
import { checkIndexedValues } from '../indexes/value-checks.ts';
import type { CqlSettings } from '../execution/settings.ts';
import type { Table } from '../schema/table.ts';
import type { Write as WriteNode } from '../syntax/tree/writes.ts';
import { changesOneRow, collect } from './collect.ts';
import { compareAndSet } from './conditions/compare-and-set.ts';
import { Mutations, oversized } from './mutations.ts';
import { ListPaths } from './operations/list-paths.ts';
import { checkTarget, resolveWrite } from './resolve-write.ts';
import { beginEdit, changeRow } from './row-changes.ts';
import type { Write } from './write.ts';

const NO_COLUMNS: readonly ColumnSpec[] = [];
const NO_TOMBSTONES: readonly RangeTombstone[] = [];
const voidResult = (): Result => VOID;

export function planWrite(node: WriteNode, context: PlanContext): WritePlan {
  const write = resolveWrite(node, context);
  checkTarget(write);
  return new WritePlan(write, context.settings);
}

/** An INSERT, UPDATE or DELETE on its own. A BATCH message takes the `write` of each of its plans. */
export class WritePlan implements Plan {
  readonly columns = NO_COLUMNS;
  readonly tables: readonly Table[];
  readonly writes = true;
  private readonly isOneRow: boolean;

  constructor(
    readonly write: Write,
    private readonly settings: CqlSettings,
  ) {
    this.tables = [write.table];
    this.isOneRow = changesOneRow(write);
  }

  execute(execution: Execution): Eventually<Result> {
    const { write } = this;
    if (write.conditions) return compareAndSet([{ write, execution }], 'statement', this.settings, execution);
    checkConsistency(write.table, execution.consistency);
    return this.isOneRow ? this.writeOneRow(execution) : run(this.writeAny(execution));
  }

  /** The hottest path of all: cells go from the request's bytes straight into the entry that is logged and stored. */
  private writeOneRow(execution: Execution): Eventually<Result> {
    const { write } = this;
    const row = write.addressing.bindRow(execution);
    const stamp = write.time.bind(execution, execution.timestamp);
    const rows = changeRow(write, beginEdit(execution, stamp, new ListPaths(execution.sources)), row);
    const partition = row.key.subarray(0, row.partitionLength);
    const maxBytes = this.settings.max_mutation_size;
    if (rows.length > maxBytes) throw oversized(write.addressing.keys, partition, rows.length, maxBytes);
    const mutation = { table: write.table.id, partition, rows, tombstones: NO_TOMBSTONES };
    checkIndexedValues(write.addressing.keys, rows);
    const type = write.table.isCounter ? 'COUNTER' : 'SIMPLE';
    return andThen(execution.coordinator.write([mutation], type, execution), voidResult);
  }

  private *writeAny(execution: Execution): Task<Result> {
    const { write } = this;
    const mutations = new Mutations(this.settings.max_mutation_size);
    const listPaths = new ListPaths(execution.sources);
    yield* collect({ write, execution }, { mutations, listPaths, timestamp: execution.timestamp });
    const finished = mutations.finish().map(({ mutation }) => mutation);
    const type: WriteType = write.table.isCounter ? 'COUNTER' : finished.length > 1 ? 'UNLOGGED_BATCH' : 'SIMPLE';
    if (finished.length > 0) yield* wait(execution.coordinator.write(finished, type, execution));
    return VOID;
  }
}

function checkConsistency(table: Table, level: Consistency): void {
  if (!table.isCounter) {
    if (isSerial(level)) throw invalid('You must use conditional updates for serializable writes');
  } else if (level === Consistency.ANY) {
    throw invalid(`Consistency level ANY is not yet supported for counter table ${table.name}`);
  } else if (isSerial(level)) {
    throw invalid('Counter operations are inherently non-serializable');
  }
}
