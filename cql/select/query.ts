import type { CqlSettings } from '../execution/settings.ts';
import type { Column } from '../schema/table.ts';
import type { Relation } from '../syntax/tree/relations.ts';
import type { Term } from '../terms/term.ts';
import type { Variables } from '../terms/variables.ts';
import type { Where } from '../where/where.ts';
import type { Grouping } from './grouping.ts';
import type { Nearness } from './nearness.ts';
import type { RowOrder } from './ordering.ts';
import type { Projection } from './projection.ts';

/** The planned clauses of a SELECT. */
export interface Query {
  readonly projection: Projection;
  /** Every column that the select list mentions; empty for `*`. */
  readonly selectedColumns: readonly Column[];
  readonly selectsStatics: boolean;
  readonly distinct: boolean;
  readonly where: Where;
  /** Undefined unless it has GROUP BY or an aggregate. */
  readonly grouping: Grouping | undefined;
  readonly order: RowOrder;
  readonly nearness: Nearness | undefined;
  readonly perPartitionLimit: Term | undefined;
  readonly limit: Term | undefined;
  /** Whether the answer can depend on a partition's static row. */
  readonly needsStatics: boolean;
  readonly settings: CqlSettings;
  /** To quote the query in a warning. */
  readonly relations: readonly Relation[];
  readonly variables: Variables;
}
