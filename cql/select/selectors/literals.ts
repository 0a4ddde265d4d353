// Lists, vectors, sets and tuples whose elements are selectors.
import { type CqlError, invalid } from '../../../protocol/errors.ts';
import type { ColumnSpec } from '../../../protocol/results.ts';
import { sameType } from '../../../protocol/types/compatibility.ts';
import { freeze, listOf, setOf, tupleOf } from '../../../protocol/types/composites.ts';
import type { CqlType, Value } from '../../../protocol/types/cql-type.ts';
import { natives } from '../../../protocol/types/natives.ts';
import { packFields, packList, packVector, sortElements } from '../../../protocol/types/packing.ts';
import { Fit, typeFit } from '../../functions/argument.ts';
import type { Selectable } from './selectable.ts';
import type { Selector } from './selector.ts';
import { cannotInfer } from './terms.ts';

/** How one kind of brackets is read. */
interface Literal {
  readonly brackets: string;
  /** The literal's type, from those of its elements that have one. */
  typeFrom(types: readonly (CqlType | undefined)[]): CqlType | undefined;
  /** What each element must be for the literal to have this type; undefined if it cannot. */
  elementTypes(type: CqlType, count: number): readonly CqlType[] | undefined;
  pack(type: CqlType, values: Value[]): Buffer;
}

const repeat = (type: CqlType, count: number): CqlType[] => new Array<CqlType>(count).fill(type);

const LIST: Literal = {
  brackets: '[]',
  typeFrom: (types) => collectionOf(listOf, types),
  elementTypes: (type, count) =>
    type.kind === 'list' || type.kind === 'vector' ? repeat(type.element, count) : undefined,
  pack: (type, values) => (type.kind === 'vector' ? packVector(type, withoutNull(values, 'vector')) : packList(values)),
};

const SET: Literal = {
  brackets: '{}',
  typeFrom: (types) => collectionOf(setOf, types),
  elementTypes(type, count) {
    if (type.kind === 'set') return repeat(type.element, count);
    return type.kind === 'map' && count === 0 ? [] : undefined;
  },
  pack(type, values) {
    if (type.kind !== 'set') return packList([]);
    if (type.element === natives.counter) throw invalid('Counters have no order, so a set cannot hold them');
    return packList(sortElements(type.element, withoutNull(values, 'set')));
  },
};

const TUPLE: Literal = {
  brackets: '()',
  typeFrom: (types) => (types.length > 1 && types.every((type) => type !== undefined) ? tupleOf(types) : undefined),
  elementTypes: (type, count) => (type.kind === 'tuple' && count <= type.fields.length ? type.fields : undefined),
  pack: (_, values) => packFields(values),
};

export function selectList(elements: readonly Selectable[]): Selectable {
  return { ...selectLiteral(LIST, elements), listLength: elements.length };
}

export function selectSet(elements: readonly Selectable[]): Selectable {
  return selectLiteral(SET, elements);
}

export function selectTuple(elements: readonly Selectable[]): Selectable {
  const tuple = selectLiteral(TUPLE, elements);
  if (elements.length !== 1) return tuple;
  const [inner] = elements;
  return {
    ...tuple,
    parenthesised: inner,
    fit: (receiver) => (receiver.type.kind === 'tuple' ? tuple : inner).fit(receiver),
    prepare(expected) {
      if (!expected || expected.kind === 'tuple') return tuple.prepare(expected);
      const { name, type, evaluate } = inner.prepare(expected);
      return { name: `(${name})`, type, evaluate };
    },
  };
}

/** The least fit of some elements to their types. */
export function fitOfAll(elements: readonly Selectable[], types: readonly CqlType[], receiver: ColumnSpec): Fit {
  const fits = elements.map((element, at) => element.fit({ ...receiver, type: types[at], isDescending: false }));
  return fits.reduce((least, fit) => Math.min(least, fit), elements.length > 0 ? Fit.Exact : Fit.Weak);
}

/** Cassandra would put a value of the wrong type into the literal as it is, and send bytes that no driver can read. */
export function prepareElement(element: Selectable, type: CqlType): Selector {
  const selector = element.prepare(type);
  if (typeFit(freeze(selector.type), type) === Fit.None) throw cannotHold(element.text, type);
  return selector;
}

export function cannotHold(text: string, type: CqlType): CqlError {
  return invalid(`Cannot use ${text} as a value of type ${type.cql} in selection clause`);
}

export function withoutNull(values: readonly Value[], place: string): Buffer[] {
  if (!values.every((value) => value !== null)) throw invalid(`null is not supported inside a ${place}`);
  return [...values];
}

function selectLiteral(literal: Literal, elements: readonly Selectable[]): Selectable {
  const enclose = (parts: readonly string[]): string => literal.brackets[0] + parts.join(', ') + literal.brackets[1];
  const text = enclose(elements.map((element) => element.text));
  const own = literal.typeFrom(elements.map((element) => element.type));
  return {
    text,
    type: own,
    isConstant: elements.every((element) => element.isConstant),
    inferType: () => own ?? preferredType(literal, elements),
    fit(receiver) {
      // Cassandra cannot look into a DESC type for those of the elements.
      if (receiver.isDescending && (literal !== TUPLE || (!own && elements.length > 1))) return Fit.None;
      // A generic function takes a collection's own type, in which Cassandra leaves unfrozen elements as they are.
      if (literal !== TUPLE && receiver.type === own && elements.every(({ type }) => type?.multiCell)) return Fit.Exact;
      const types = literal.elementTypes(receiver.type, elements.length);
      return types ? fitOfAll(elements, types, receiver) : Fit.None;
    },
    prepare(expected) {
      const type = expected ?? own;
      if (!type) throw cannotInfer(text);
      const types = literal.elementTypes(type, elements.length);
      if (!types) throw cannotHold(text, type);
      if (type.kind === 'vector' && type.dimension !== elements.length) {
        throw invalid(`Unable to create a vector selector of type ${type.cql} from ${elements.length} elements`);
      }
      if (type.kind === 'set' && type.element === natives.duration) {
        throw invalid(`Durations are not allowed inside sets: ${type.cql}`);
      }
      const selectors = elements.map((element, at) => prepareElement(element, types[at]));
      return {
        name: enclose(selectors.map(({ name }) => name)),
        type,
        evaluate: (at) =>
          literal.pack(
            type,
            selectors.map((selector) => selector.evaluate(at)),
          ),
      };
    },
  };
}

/** The constants of a collection must all prefer one type. */
function preferredType(literal: Literal, elements: readonly Selectable[]): CqlType | undefined {
  const types = elements.map((element) => element.inferType());
  const known = types.filter((type) => type !== undefined);
  return literal === TUPLE || known.every((type) => sameType(type, known[0])) ? literal.typeFrom(types) : undefined;
}

function collectionOf(
  make: (element: CqlType, multiCell: boolean) => CqlType,
  types: readonly (CqlType | undefined)[],
): CqlType | undefined {
  const element = types.find((type) => type !== undefined);
  return element && make(element, false);
}
