// The projections of a schema's views. As in Cassandra, a view's WHERE clause is bound once and kept while the node runs,
// so it outlives a function or a field that it names. If it cannot be bound after a restart, the view can still be
// read, and its base table takes no writes, since the view would miss them.
import { planClause } from '../../cql/definitions/views/view-clause.ts';
import { bindViewFilter, type ViewFilter } from '../../cql/definitions/views/view-filter.ts';
import type { CqlSettings } from '../../cql/execution/settings.ts';
import type { Schema } from '../../cql/schema/schema.ts';
import type { Table } from '../../cql/schema/table.ts';
import { isView, type View } from '../../cql/schema/views.ts';
import { CqlError, invalid } from '../../protocol/errors.ts';
import type { TableId } from '../../storage/model/fragment.ts';
import { Projection, type ProjectionServices } from './projection.ts';

export class Projections {
  private plannedFor: Schema | undefined;
  private byBase = new Map<TableId, Projection[]>();
  /** Why a base table takes no writes. */
  private faults = new Map<TableId, string>();
  private filters = new Map<string, ViewFilter>();

  constructor(private readonly services: ProjectionServices & { readonly settings: CqlSettings }) {}

  all(schema: Schema): Projection[] {
    this.plan(schema);
    return [...this.byBase.values()].flat();
  }

  forWrite(base: Table, schema: Schema): readonly Projection[] | undefined {
    this.plan(schema);
    const fault = this.faults.get(base.id);
    if (fault) throw invalid(fault);
    return this.byBase.get(base.id);
  }

  private plan(schema: Schema): void {
    if (schema === this.plannedFor) return;
    const earlier = this.filters;
    this.byBase = new Map();
    this.faults = new Map();
    this.filters = new Map();
    for (const view of schema.storedTables.values()) {
      if (!isView(view)) continue;
      const base = schema.table({ keyspace: view.keyspace, name: view.definition.view.base }, undefined);
      const name = view.id + view.definition.view.where;
      const filter = earlier.get(name) ?? this.bind(view, base, schema);
      if (!filter) continue;
      this.filters.set(name, filter);
      const projection = new Projection(view, base, filter, schema, this.services);
      this.byBase.set(base.id, [...(this.byBase.get(base.id) ?? []), projection]);
    }
    this.plannedFor = schema;
  }

  private bind(view: View, base: Table, schema: Schema): ViewFilter | undefined {
    const { services } = this;
    try {
      return bindViewFilter(planClause(view.definition.view.where, base, schema, services.settings), services);
    } catch (error) {
      if (!(error instanceof CqlError)) throw error;
      const fault =
        `Table ${base.keyspace}.${base.name} takes no writes, because the WHERE clause of its materialized view ` +
        `${view.name} is no longer valid: ${error.message}. Drop the view, or restore what its clause names`;
      this.faults.set(base.id, fault);
      services.logger.warn({ view: `${view.keyspace}.${view.name}`, cause: fault }, 'A materialized view is invalid');
      return undefined;
    }
  }
}
