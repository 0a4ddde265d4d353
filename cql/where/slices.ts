// Turns a range on clustering columns into slices of stored keys. A range compares values in their natural order,
// whatever order they are stored in, so over columns of mixed order it is several slices. With `b` stored DESC,
//
//   (a, b) > (1, 5)   is   a = 1 AND b > 5   (at the start of the rows with a = 1)   and   a > 1
import { EMPTY, compareBytes } from '../../protocol/bytes/buffers.ts';
import { invalid } from '../../protocol/errors.ts';
import { type BoundValue, UNSET, type Value } from '../../protocol/types/cql-type.ts';
import type { Execution } from '../execution/plan.ts';
import { AFTER, BEFORE } from '../keys/layout.ts';
import type { Slice } from '../keys/spans.ts';
import type { TableKeys } from '../keys/table-keys.ts';
import { requireKeyValue, tupleFields } from './key-values.ts';
import type { Bound, Range } from './restriction.ts';

/** One end of a range, as values of the columns from some column on. With none, it admits all rows or no row. */
interface End {
  readonly values: readonly Value[];
  readonly inclusive: boolean;
}

const OPEN: End = { values: [], inclusive: true };

/** In the order that Cassandra finds faults: a whole tuple at either end, then the stored start, then the stored end. */
function bindEnds(range: Range, execution: Execution): [lower: End, upper: End] {
  const { lower, upper, columns } = range;
  const [low, high] =
    lower?.isTuple && upper?.isTuple ? [bindFields(lower, execution), bindFields(upper, execution)] : [];
  const start = columns[0].descending ? bindEnd(range, upper, high, execution) : undefined;
  return [bindEnd(range, lower, low, execution), start ?? bindEnd(range, upper, high, execution)];
}

function bindFields(bound: Bound, execution: Execution): Value[] {
  return tupleFields(bound.value.bind(execution), bound);
}

/** `fields` are those of its tuple, if that is bound already. */
function bindEnd(range: Range, bound: Bound | undefined, fields: Value[] | undefined, execution: Execution): End {
  if (!bound) return OPEN;
  const { columns, inclusive } = bound;
  if (bound.isTuple) {
    const values = (fields ?? bindFields(bound, execution)).map((field, at) => requireKeyValue(field, columns[at]));
    return values.length > 0 ? { values, inclusive } : OPEN;
  }
  const value = bound.value.bind(execution);
  if (range.isTuple) return { values: [besideTuple(value, bound)], inclusive };
  if (value === UNSET) throw invalid(`Invalid unset value for column ${columns[0].name}`);
  return { values: [value], inclusive };
}

/** The end on a single column of a range whose other end is a multi-column relation. */
function besideTuple(value: BoundValue, bound: Bound): Buffer {
  const [column] = bound.columns;
  if (!bound.isTupleLiteral) return value === UNSET ? EMPTY : requireKeyValue(value, column);
  // Cassandra takes its fields for the values of columns, and then fails or compares the wrong bytes.
  requireKeyValue(tupleFields(value, bound)[0], column);
  throw invalid(`A tuple cannot bound ${column.name} beside a multi-column relation; write (${column.name}) in both`);
}

/** The slices of rows that begin with one of the prefixes and go on within the range. */
export function bindSlices(
  prefixes: readonly Buffer[][],
  range: Range | undefined,
  keys: TableKeys,
  execution: Execution,
): Slice[] {
  if (prefixes.length === 0) return [];
  const [lower, upper] = range ? bindEnds(range, execution) : [OPEN, OPEN];
  const slices: Slice[] = [];
  for (const prefix of prefixes) addSlices(slices, keys, prefix, lower, upper);
  return slices.length > 1 ? coalesced(slices) : slices;
}

function addSlices(slices: Slice[], keys: TableKeys, prefix: readonly Value[], lower: End, upper: End): void {
  if (admitsNone(lower) || admitsNone(upper)) return;
  const low = lower.values.at(0);
  const high = upper.values.at(0);
  const column = keys.table.clustering.at(prefix.length);
  const goesDeeper = lower.values.length > 1 || upper.values.length > 1;
  if (goesDeeper && column && low && high) {
    const order = column.type.compare(low, high);
    if (order > 0) return;
    if (order === 0) return addSlices(slices, keys, [...prefix, low], rest(lower), rest(upper));
  }
  if (lower.values.length > 1) addSlices(slices, keys, [...prefix, lower.values[0]], rest(lower), OPEN);
  if (upper.values.length > 1) addSlices(slices, keys, [...prefix, upper.values[0]], OPEN, rest(upper));

  const start = edge(keys, prefix, column?.descending ? upper : lower, true);
  const end = edge(keys, prefix, column?.descending ? lower : upper, false);
  if (compareBytes(start, end) < 0) slices.push({ start, end });
}

/** The stored bound of the rows that an end admits by its first value alone. */
function edge(keys: TableKeys, prefix: readonly Value[], { values, inclusive }: End, isStart: boolean): Buffer {
  if (values.length === 0) return keys.bound(prefix, isStart ? BEFORE : AFTER);
  const admitsEqual = inclusive && values.length === 1;
  return keys.bound([...prefix, values[0]], admitsEqual === isStart ? BEFORE : AFTER);
}

function admitsNone({ values, inclusive }: End): boolean {
  return values.length === 0 && !inclusive;
}

function rest({ values, inclusive }: End): End {
  return { values: values.slice(1), inclusive };
}

function coalesced(slices: Slice[]): Slice[] {
  const joined: Slice[] = [];
  for (const slice of slices.sort((a, b) => compareBytes(a.start, b.start))) {
    const last = joined.at(-1);
    if (!last || compareBytes(last.end, slice.start) < 0) joined.push(slice);
    else if (compareBytes(last.end, slice.end) < 0) joined[joined.length - 1] = { start: last.start, end: slice.end };
  }
  return joined;
}
