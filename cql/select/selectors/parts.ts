// Columns, and their fields, elements and slices.
import { invalid } from '../../../protocol/errors.ts';
import { isCollection } from '../../../protocol/types/composites.ts';
import {
  type CqlType,
  type ListType,
  type MapType,
  type SetType,
  UNSET,
  type Value,
} from '../../../protocol/types/cql-type.ts';
import { natives } from '../../../protocol/types/natives.ts';
import { packList, packMap, unpackFields, unpackList, unpackMap } from '../../../protocol/types/packing.ts';
import type { Cell } from '../../../storage/model/row.ts';
import { maskingOf } from '../../access/masking.ts';
import type { Execution } from '../../execution/plan.ts';
import { elementsByField } from '../../rows/column-values.ts';
import type { RowView } from '../../rows/live-row.ts';
import type { Column } from '../../schema/table.ts';
import type { TermNode } from '../../syntax/tree/terms.ts';
import { prepareTerm } from '../../terms/prepare-term.ts';
import { qualifiedTermText, termText } from '../../terms/term-text.ts';
import type { Term } from '../../terms/term.ts';
import { type Scope, type Selectable, lateTextOf, receiverIn, selectable } from './selectable.ts';
import type { Evaluation, Origin, Selector } from './selector.ts';

type Keyed = SetType | MapType;
/** The places `[start, end)` among the elements or fields of a value. */
type Places = readonly [start: number, end: number];

/** Every selected column's value passes through here. */
export function selectColumn(column: Column, { table, context }: Scope): Selectable {
  const { name, type } = column;
  const origin: Origin = { multiCell: type.multiCell, cells: ({ row }) => cellsOf(row, column) };
  const mask = maskingOf(table, column, context);
  if (mask) {
    const evaluate = ({ row, execution }: Evaluation): Value => mask(row.value(column), execution);
    return selectable(name, type, () => ({ name, type, origin, evaluate }));
  }
  const selector: Selector = { name, type, column, origin, evaluate: ({ row }) => row.value(column) };
  return { ...selectable(name, type, () => selector), isDescending: column.descending };
}

export function selectField(operand: Selectable, field: string): Selectable {
  const expected = (operand.parenthesised ?? operand).type;
  const known = expected?.kind === 'user' ? expected.fields[expected.fieldNames.indexOf(field)] : undefined;
  const lateText = `${lateTextOf(operand)}.${field}`;
  const part = selectable(`${operand.text}.${field}`, operand.isDescending ? undefined : known, () => {
    const whole = operand.prepare(expected);
    const { type } = whole;
    if (type.kind !== 'user') {
      throw invalid(`Invalid field selection: ${lateTextOf(operand)} of type ${type.cql} is not a user type`);
    }
    const index = type.fieldNames.indexOf(field);
    if (index < 0) throw invalid(`${lateTextOf(operand)} of type ${type.cql} has no field ${field}`);
    const evaluate = (at: Evaluation): Value => {
      const value = whole.evaluate(at);
      return (value && unpackFields(value)[index]) ?? null;
    };
    const origin = narrow(whole, false, (at) => [index, evaluate(at) ? index + 1 : index]);
    return { name: lateText, type: type.fields[index], origin, evaluate };
  });
  return { ...part, lateText };
}

export function selectElement(operand: Selectable, keyNode: TermNode, scope: Scope): Selectable {
  const suffix = `[${qualifiedTermText(keyNode, scope.table.keyspace)}]`;
  // A list has no element selection. Until it says so, Cassandra gives it the type of a list's cell paths.
  const known = collectionOf(operand);
  const element = selectable(
    `${operand.text}[${termText(keyNode)}]`,
    known && (known.kind === 'list' ? natives.timeuuid : elementType(known)),
    () => {
      const whole = operand.prepare(undefined);
      const { type } = whole;
      if (!isCollection(type)) {
        throw invalid(`Invalid element selection: ${lateTextOf(operand)} is of type ${type.cql} is not a collection`);
      }
      if (!isKeyed(type))
        throw invalid(`Element selection is only allowed on sets and maps, but ${whole.name} is a list`);
      const term = prepareKey(keyNode, whole, type, scope);
      const bindKey = (execution: Execution): Buffer => {
        const key = term.bind(execution);
        if (key !== null && key !== UNSET) return key;
        throw invalid(`Invalid ${key ? 'unset' : 'null'} value for element selection on ${whole.name}`);
      };
      scope.checks.push(bindKey);
      const find = (at: Evaluation): [parts: Buffer[], places: Places] => {
        const key = bindKey(at.execution);
        const value = whole.evaluate(at);
        const parts = value ? unpackList(value) : [];
        return [parts, placesBetween(type, parts, key, key)];
      };
      return {
        name: whole.name + suffix,
        type: elementType(type),
        origin: narrow(whole, false, (at) => find(at)[1]),
        evaluate(at) {
          const [parts, [start, end]] = find(at);
          return start < end ? parts[type.kind === 'map' ? 2 * start + 1 : start] : null;
        },
      };
    },
  );
  return { ...element, lateText: lateTextOf(operand) + suffix };
}

export function selectSlice(
  operand: Selectable,
  ends: readonly [from: TermNode | undefined, to: TermNode | undefined],
  scope: Scope,
): Selectable {
  const suffixBy = (show: typeof termText): string => `[${ends.map((end) => (end ? show(end) : '')).join('..')}]`;
  const suffix = suffixBy((end) => qualifiedTermText(end, scope.table.keyspace));
  const slice = selectable(operand.text + suffixBy(termText), collectionOf(operand), () => {
    const whole = operand.prepare(undefined);
    const { type } = whole;
    if (!isCollection(type)) {
      throw invalid(`Invalid slice selection: ${lateTextOf(operand)} of type ${type.cql} is not a collection`);
    }
    if (!isKeyed(type)) throw invalid(`Slice selection is only allowed on sets and maps, but ${whole.name} is a list`);
    const terms = ends.map((end) => end && prepareKey(end, whole, type, scope));
    const bindEnds = (execution: Execution): (Buffer | undefined)[] =>
      terms.map((term) => {
        const key = term?.bind(execution);
        if (key === null) throw invalid(`Invalid null value for slice selection on ${whole.name}`);
        return key === UNSET ? undefined : key;
      });
    scope.checks.push(bindEnds);
    const placesIn = (value: Value, { execution }: Evaluation): Places => {
      const [from, to] = bindEnds(execution);
      return placesBetween(type, value ? unpackList(value) : [], from, to);
    };
    return {
      name: whole.name + suffix,
      type,
      origin: narrow(whole, whole.origin?.multiCell ?? false, (at) => placesIn(whole.evaluate(at), at)),
      evaluate(at) {
        const value = whole.evaluate(at);
        const [start, end] = placesIn(value, at);
        if (!value || (start === end && type.multiCell)) return null;
        return type.kind === 'map'
          ? packMap(unpackMap(value).slice(start, end))
          : packList(unpackList(value).slice(start, end));
      },
    };
  });
  return { ...slice, lateText: lateTextOf(operand) + suffix };
}

function cellsOf(row: RowView, column: Column): readonly (Cell | undefined)[] {
  const cell = row.cell(column);
  if (cell) return [cell];
  const elements = row.elements(column);
  const { type } = column;
  return type.kind === 'user' && elements.length > 0 ? elementsByField(type.fields.length, elements) : elements;
}

/** The origin of a part of `whole`. A part of a frozen value has that value's one cell. */
function narrow({ origin }: Selector, multiCell: boolean, placesOf: (at: Evaluation) => Places): Origin | undefined {
  if (!origin) return undefined;
  return {
    multiCell,
    cells(at) {
      const [start, end] = placesOf(at);
      if (start === end) return [];
      return origin.multiCell ? origin.cells(at).slice(start, end) : origin.cells(at);
    },
  };
}

function isKeyed(type: CqlType): type is Keyed {
  return type.kind === 'set' || type.kind === 'map';
}

const keyType = (type: Keyed): CqlType => (type.kind === 'map' ? type.key : type.element);
const collectionOf = ({ type, isDescending }: Selectable): Keyed | ListType | undefined =>
  type && !isDescending && isCollection(type) ? type : undefined;
const elementType = (type: Keyed): CqlType => (type.kind === 'map' ? type.value : type.element);

function prepareKey(node: TermNode, { name: collection, column }: Selector, type: Keyed, scope: Scope): Term {
  const name = `${type.kind === 'map' ? 'key' : 'value'}(${collection})`;
  const term = prepareTerm(node, receiverIn(scope, name, keyType(type)), scope.context);
  if (column?.type.multiCell && term.constant === undefined) scope.boundParts.all++;
  return term;
}

/** Both ends are included, and a missing one is open. Inside a bound tuple or user type, keys may be in any order. */
function placesBetween(type: Keyed, parts: Buffer[], from: Buffer | undefined, to: Buffer | undefined): Places {
  const keys = type.kind === 'map' ? parts.filter((_, at) => at % 2 === 0) : parts;
  const order = keyType(type);
  let start = 0;
  while (from && start < keys.length && order.compare(keys[start], from) < 0) start++;
  let end = start;
  for (let side = -1; side < 0 && end < keys.length;) {
    side = to ? order.compare(keys[end], to) : -1;
    if (side <= 0) end++;
  }
  return [start, end];
}
