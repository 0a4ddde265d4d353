import { invalid } from '../../protocol/errors.ts';
import type { PlanContext } from '../execution/plan.ts';
import { columnNamed } from '../schema/columns.ts';
import type { Column, Index, Table } from '../schema/table.ts';
import type { IndexExpression, Relation } from '../syntax/tree/relations.ts';
import { qualifiedTermText } from '../terms/term-text.ts';
import {
  resolveColumnRelation,
  resolveElementRelation,
  resolveInRelation,
  resolveTokenRelation,
} from './column-relations.ts';
import { isIndexed } from './index-support.ts';
import { addRestriction, mergeTokens } from './merge.ts';
import { relationText } from './relation-text.ts';
import type { Restriction, TokenRestriction } from './restriction.ts';
import { resolveTupleRelation } from './tuple-relations.ts';
import type { WhereOptions } from './where.ts';

/** The restrictions of a WHERE clause by the part of the row that they are on, each part in the order of its columns. */
export class Clause {
  readonly partitionKey: Restriction[] = [];
  readonly clustering: Restriction[] = [];
  readonly nonKey: Restriction[] = [];
  readonly notNull: Column[] = [];
  readonly expressions: IndexExpression[] = [];
  token: TokenRestriction | undefined;
  /** Those that the statement may use. */
  readonly indexes: readonly Index[];

  constructor(
    readonly table: Table,
    readonly options: WhereOptions,
  ) {
    this.indexes = options.statement === 'SELECT' ? table.indexes : [];
  }

  get isWrite(): boolean {
    return this.options.statement === 'UPDATE' || this.options.statement === 'DELETE';
  }

  get restrictions(): Restriction[] {
    return [...this.partitionKey, ...this.clustering, ...this.nonKey];
  }

  /** Takes the next relation, with the checks that need only it and those before it. */
  add(relation: Relation, context: PlanContext): void {
    if (relation.kind === 'expression') return void this.expressions.push(relation);
    const { table } = this;
    const operator = 'operator' in relation ? relation.operator : 'IN';
    if (operator === '!=') throw invalid(`Unsupported "!=" relation: ${relationText(relation)}`);
    if (operator.startsWith('CONTAINS') && this.isWrite) {
      throw invalid(`Cannot use ${this.options.statement} with ${operator}`);
    }
    if (relation.kind === 'token') {
      const token = resolveTokenRelation(relation, table, context);
      this.token = this.token ? mergeTokens(this.token, token) : token;
    } else if (relation.kind === 'column' && operator === 'IS NOT') {
      if (this.options.statement !== 'VIEW') throw invalid(`Unsupported restriction: ${relationText(relation)}`);
      this.notNull.push(columnNamed(table, relation.column));
    } else {
      const restriction = resolve(relation, table, context);
      if (operator === 'LIKE' && !isIndexed(restriction, this.indexes)) {
        const shown = relationText(relation, (term) => qualifiedTermText(term, table.keyspace));
        throw invalid(`LIKE restriction is only supported on properly indexed columns. ${shown} is not valid.`);
      }
      this.addRestriction(restriction);
    }
  }

  addRestriction(restriction: Restriction): void {
    const { kind } = restriction.columns[0];
    if (kind === 'clustering') this.addClustering(restriction);
    else addRestriction(kind === 'partition_key' ? this.partitionKey : this.nonKey, restriction);
  }

  private addClustering(added: Restriction): void {
    const before = [...this.clustering];
    addRestriction(this.clustering, added);
    if (before.length === 0 || this.options.allowFiltering || isIndexed(added, this.indexes)) return;
    const last = before[before.length - 1];
    const [column] = added.columns;
    const precededBy = ({ name }: Column): string =>
      `cannot be restricted (preceding column "${name}" is restricted by a non-EQ relation)`;
    if (last.kind === 'range' && column.position > last.columns[0].position) {
      throw invalid(`Clustering column "${column.name}" ${precededBy(last.columns[0])}`);
    }
    const next = before.find(({ columns }) => columns[0].position > column.position);
    if (next && added.kind === 'range') {
      throw invalid(`PRIMARY KEY column "${next.columns[0].name}" ${precededBy(column)}`);
    }
  }
}

function resolve(
  relation: Exclude<Relation, { kind: 'expression' | 'token' }>,
  table: Table,
  context: PlanContext,
): Restriction {
  switch (relation.kind) {
    case 'column':
      return resolveColumnRelation(relation, table, context);
    case 'in':
      return resolveInRelation(relation, table, context);
    case 'element':
      return resolveElementRelation(relation, table, context);
    case 'tuple':
    case 'tupleIn':
      return resolveTupleRelation(relation, table, context);
  }
}
