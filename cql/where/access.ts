// The rules on a whole clause, in the order in which Cassandra applies them. They settle how the rows are reached:
// by key, by a scan, or through an index, and which restrictions are left for a filter.
import { invalid } from '../../protocol/errors.ts';
import { namesOf } from '../schema/columns.ts';
import type { Column } from '../schema/table.ts';
import type { Clause } from './clause.ts';
import { areAnsweredTogether, isIndexed } from './index-support.ts';
import { isEnumerated, type Restriction } from './restriction.ts';

export interface Access {
  readonly isKeyRange: boolean;
  readonly usesIndex: boolean;
  /** The leading clustering restrictions, which become keys and slices: `=` and IN, then at most one range. */
  readonly clusteringPrefix: readonly Restriction[];
  /** What a filter tests or an index looks up. */
  readonly filtered: readonly Restriction[];
  /** Whether a SELECT that passed the other rules is refused for lack of ALLOW FILTERING. */
  readonly lacksAllowFiltering: boolean;
}

export function filteringError(): Error {
  return invalid(
    'Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. ' +
      'If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING',
  );
}

export function onlyNearestError(): Error {
  return invalid('Vector indexes only support ANN queries');
}

export function planWriteAccess(clause: Clause): Access {
  const { table, options, partitionKey, clustering, nonKey } = clause;
  const { statement } = options;
  if (!namesPartitions(clause)) {
    if (clause.token) throw invalid(`The token function cannot be used in WHERE clauses for ${statement} statements`);
    const missing = unrestricted(table.partitionKey, partitionKey);
    if (missing.length > 0) throw invalid(`Some partition key parts are missing: ${namesOf(missing)}`);
    throw invalid(
      'Only EQ and IN relation are supported on the partition key (unless you use the token() function) ' +
        `for ${statement} statements`,
    );
  }
  if (options.onlyStatics && clustering.length > 0) {
    throw invalid(
      `Invalid restrictions on clustering columns since the ${statement} statement modifies only static columns`,
    );
  }
  if (statement === 'UPDATE' && !options.onlyStatics) {
    if (!clustering.every(isEnumerated)) {
      throw invalid('Slice restrictions are not supported on the clustering columns in UPDATE statements');
    }
    const missing = unrestricted(table.clustering, clustering);
    if (missing.length > 0) throw invalid(`Some clustering keys are missing: ${namesOf(missing)}`);
  }
  checkNoGap(clause);
  if (nonKey.length > 0) {
    const columns = nonKey.map(({ columns: [column] }) => column);
    throw invalid(`Non PRIMARY KEY columns found in where clause: ${namesOf(columns)} `);
  }
  return {
    isKeyRange: false,
    usesIndex: false,
    clusteringPrefix: clustering,
    filtered: [],
    lacksAllowFiltering: false,
  };
}

export function planReadAccess(clause: Clause): Access {
  const { table, options, indexes, partitionKey, clustering, nonKey } = clause;
  checkNoExpression(clause);
  const indexed = (restriction: Restriction): boolean => isIndexed(restriction, indexes);
  const hasIndex = clause.restrictions.some(indexed);
  const mayFilter = options.allowFiltering || table.kind === 'virtual';

  const isKeyRange = !namesPartitions(clause);
  if (isKeyRange && partitionKey.length > 0 && !mayFilter && !hasIndex) throw filteringError();
  if (options.onlyStatics && clustering.length > 0) {
    throw invalid('Cannot restrict clustering columns when selecting only static columns');
  }
  const clusteringPrefix = prefixOf(clustering);
  const filtersClustering = clusteringPrefix.length < clustering.length;
  if (!hasIndex && !options.allowFiltering) {
    if (clustering.some(({ kind }) => kind === 'contains')) {
      throw invalid('Clustering columns can only be restricted with CONTAINS with a secondary index or filtering');
    }
    checkNoGap(clause);
  }

  // A token range alone does not send the clustering restrictions to an index.
  const scansByIndex = isKeyRange && (partitionKey.length > 0 || !clause.token || clustering.some(indexed));
  const indexesKey = hasIndex && (scansByIndex || filtersClustering);
  const keyTests = [...(isKeyRange ? partitionKey : []), ...(indexesKey || filtersClustering ? clustering : [])];
  checkVectors(clause, keyTests);
  if (nonKey.length > 0 && !hasIndex && !mayFilter) throw filteringError();
  const usesIndex = indexesKey || (hasIndex && nonKey.length > 0);
  if (usesIndex && !(isKeyRange && clause.token) && partitionKey.some(({ kind }) => kind === 'in')) {
    throw invalid('Select on indexed columns and with IN clause for the PRIMARY KEY are not supported');
  }

  const tests = [...keyTests, ...nonKey];
  const needsFiltering = tests.length > 0 ? !areAnsweredTogether(tests, indexes) : clustering.length > 0;
  // From the first indexed clustering column on, Cassandra filters even what its slices have settled.
  const settled = clusteringPrefix.filter((_, at) => !clusteringPrefix.slice(0, at + 1).some(indexed));
  return {
    isKeyRange,
    usesIndex,
    clusteringPrefix,
    filtered: tests.filter((restriction) => !settled.includes(restriction)),
    lacksAllowFiltering: !mayFilter && (isKeyRange || usesIndex) && needsFiltering,
  };
}

export function isRestricted(column: Column, restrictions: readonly Restriction[]): boolean {
  return restrictions.some(({ columns }) => columns.includes(column));
}

function unrestricted(columns: readonly Column[], restrictions: readonly Restriction[]): Column[] {
  return columns.filter((column) => !isRestricted(column, restrictions));
}

function namesPartitions({ table, partitionKey }: Clause): boolean {
  return partitionKey.length === table.partitionKey.length && partitionKey.every(isEnumerated);
}

function prefixOf(clustering: readonly Restriction[]): Restriction[] {
  const prefix: Restriction[] = [];
  let position = 0;
  for (const restriction of clustering) {
    if (restriction.columns[0].position !== position) break;
    if (restriction.kind === 'range') return [...prefix, restriction];
    if (!isEnumerated(restriction)) break;
    prefix.push(restriction);
    position += restriction.columns.length;
  }
  return prefix;
}

function checkNoGap({ table, clustering }: Clause): void {
  const restricted = clustering.flatMap(({ columns }) => columns);
  const gap = restricted.findIndex((column, at) => column.position !== at);
  if (gap < 0) return;
  throw invalid(
    `PRIMARY KEY column "${restricted[gap].name}" cannot be restricted ` +
      `as preceding column "${table.clustering[gap].name}" is not restricted`,
  );
}

/** None of the index classes that exist takes `expr(…)`. */
function checkNoExpression({ table, expressions }: Clause): void {
  if (expressions.length === 0) return;
  if (expressions.length > 1) throw invalid('Multiple custom index expressions in a single query are not supported');
  const { name } = expressions[0].index;
  const index = table.indexes.find((candidate) => candidate.name === name);
  if (!index) throw invalid(`Invalid index expression, index ${name} not found for ${table.keyspace}.${table.name}`);
  throw invalid(
    index.kind === 'secondary'
      ? `Only CUSTOM indexes may be used in custom index expressions, ${name} is not valid`
      : `Index ${name} does not support custom expressions`,
  );
}

function checkVectors({ indexes, nonKey }: Clause, keyTests: readonly Restriction[]): void {
  const hasAnyIndex = (column: Column): boolean => indexes.some((index) => index.column === column);
  const nearest = nonKey.find(({ kind }) => kind === 'nearest');
  if (!nearest) {
    // Cassandra checks the first vector alone.
    const first = nonKey.find(({ columns: [column] }) => column.type.kind === 'vector');
    if (first && hasAnyIndex(first.columns[0])) throw onlyNearestError();
    return;
  }
  const [column] = nearest.columns;
  if (column.type.kind !== 'vector' || column.type.element.cql !== 'float') {
    throw invalid('ANN ordering is only supported on float vector indexes');
  }
  if (!hasAnyIndex(column)) throw invalid('ANN ordering by vector requires the column to be indexed');
  if (![...keyTests, ...nonKey].every(({ columns }) => columns.every(hasAnyIndex))) {
    throw invalid('ANN ordering by vector requires all restricted column(s) to be indexed');
  }
}
