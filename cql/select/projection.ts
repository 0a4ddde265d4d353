import type { Writer } from '../../protocol/bytes/writer.ts';
import type { ColumnSpec } from '../../protocol/results.ts';
import { jsonName } from '../../protocol/types/composite/fields.ts';
import { natives } from '../../protocol/types/natives.ts';
import type { Execution } from '../execution/plan.ts';
import { RunCopier } from '../rows/run-copier.ts';
import type { Column, Table } from '../schema/table.ts';
import type { AggregateCall, Scope } from './selectors/selectable.ts';
import type { Evaluation, Selector } from './selectors/selector.ts';

export interface Output {
  readonly name: string;
  readonly selector: Selector;
}

/** A planned select list: its result columns, and how a row becomes their values. */
export class Projection {
  readonly columns: readonly ColumnSpec[];
  readonly aggregates: readonly AggregateCall[];
  /** If it shows columns unchanged and nothing else, so that no row can make it fail. */
  readonly copier: RunCopier | undefined;
  private readonly checks: Scope['checks'];
  private readonly selectors: readonly Selector[];
  /** By output, the column that it shows unchanged. */
  private readonly sources: readonly (Column | undefined)[];
  /** For SELECT JSON, what stands before each value. */
  private readonly jsonLabels: readonly string[] | undefined;

  constructor(outputs: readonly Output[], json: boolean, scope: Scope) {
    const { table } = scope;
    this.aggregates = scope.aggregates;
    this.checks = scope.checks;
    this.selectors = outputs.map(({ selector }) => selector);
    this.sources = outputs.map(({ selector }) => selector.column);
    const { sources } = this;
    this.copier = !json && sources.every((column) => column !== undefined) ? new RunCopier(sources) : undefined;
    this.jsonLabels = json ? outputs.map(({ name }) => `${jsonName(name)}: `) : undefined;
    this.columns = json
      ? [resultColumn(table, '[json]', natives.text)]
      : outputs.map(({ name, selector }) => resultColumn(table, name, selector.type));
  }

  /** Refuses bad bound values, which it must do even if no row is found. */
  check(execution: Execution): void {
    for (let at = 0; at < this.checks.length; at++) this.checks[at](execution);
  }

  write(evaluation: Evaluation, out: Writer): void {
    if (this.jsonLabels) {
      out.longString(this.toJson(evaluation, this.jsonLabels));
      return;
    }
    const { sources, selectors } = this;
    for (let at = 0; at < sources.length; at++) {
      const column = sources[at];
      if (column) evaluation.row.write(column, out);
      else out.bytes(selectors[at].evaluate(evaluation));
    }
  }

  private toJson(evaluation: Evaluation, labels: readonly string[]): string {
    const members = this.selectors.map((selector, at) => {
      const value = selector.evaluate(evaluation);
      return labels[at] + (value === null ? 'null' : selector.type.toJson(value));
    });
    return `{${members.join(', ')}}`;
  }
}

function resultColumn({ keyspace, name: table }: Table, name: string, type: ColumnSpec['type']): ColumnSpec {
  return { keyspace, table, name, type };
}
