// `{a: b}` is a map or a user type's value, and only the expected type tells which: `a` may be a column or a field.
import { invalid } from '../../../protocol/errors.ts';
import type { MapType, UserType } from '../../../protocol/types/cql-type.ts';
import { packFields, packMap, sortEntries } from '../../../protocol/types/packing.ts';
import { Fit } from '../../functions/argument.ts';
import type { SelectorNode } from '../../syntax/tree/selectors.ts';
import { cannotHold, fitOfAll, prepareElement, withoutNull } from './literals.ts';
import type { Selectable } from './selectable.ts';
import type { Selector } from './selector.ts';
import { cannotInfer } from './terms.ts';

/** A bare name is not looked up as a column until it is known to be one. */
type Key = string | Selectable;

const keyText = (key: Key): string => (typeof key === 'string' ? key : key.text);

export function selectBraces(
  entries: readonly (readonly [key: SelectorNode, value: SelectorNode])[],
  resolve: (node: SelectorNode) => Selectable,
): Selectable {
  const keys = entries.map(([key]): Key => (key.kind === 'column' ? key.name : resolve(key)));
  const values = entries.map(([, value]) => resolve(value));
  const text = enclose(
    keys.map(keyText),
    values.map((value) => value.text),
  );
  const mapKeys = (): Selectable[] =>
    keys.map((key) => (typeof key === 'string' ? resolve({ kind: 'column', name: key }) : key));
  return {
    text,
    type: undefined,
    inferType: () => undefined,
    fit(receiver) {
      const { type, isDescending } = receiver;
      if (isDescending) return Fit.None;
      if (type.kind === 'user')
        return fitOfAll(
          values,
          fieldIndexes(keys, type).map((index) => type.fields[index]),
          receiver,
        );
      // An unknown column among the keys is reported first.
      const resolved = mapKeys();
      if (type.kind !== 'map') return Fit.None;
      const types = [...keys.map(() => type.key), ...values.map(() => type.value)];
      return fitOfAll([...resolved, ...values], types, receiver);
    },
    prepare(type) {
      if (!type) throw cannotInfer(text);
      if (type.kind === 'user') return prepareUserValue(keys, values, type);
      if (type.kind === 'map') return prepareMap(mapKeys(), values, type);
      throw cannotHold(text, type);
    },
  };
}

function enclose(keys: readonly string[], values: readonly string[]): string {
  return `{${keys.map((key, at) => `${key}: ${values[at]}`).join(', ')}}`;
}

const namesOf = (selectors: readonly Selector[]): string[] => selectors.map(({ name }) => name);

function prepareMap(keys: readonly Selectable[], values: readonly Selectable[], type: MapType): Selector {
  const keySelectors = keys.map((key) => prepareElement(key, type.key));
  const valueSelectors = values.map((value) => prepareElement(value, type.value));
  return {
    name: enclose(namesOf(keySelectors), namesOf(valueSelectors)),
    type,
    evaluate(at) {
      const keyValues = withoutNull(
        keySelectors.map((key) => key.evaluate(at)),
        'map key',
      );
      return packMap(
        sortEntries(
          type.key,
          keyValues.map((key, index) => [key, valueSelectors[index].evaluate(at)]),
        ),
      );
    },
  };
}

function prepareUserValue(keys: readonly Key[], values: readonly Selectable[], type: UserType): Selector {
  const indexes = fieldIndexes(keys, type);
  const selectors = values.map((value, at) => prepareElement(value, type.fields[indexes[at]]));
  const byField = type.fields.map((_, index): Selector | undefined => selectors[indexes.lastIndexOf(index)]);
  const names = new Map(keys.map((key, at) => [keyText(key), selectors[at].name]));
  return {
    name: enclose([...names.keys()], [...names.values()]),
    type,
    evaluate: (at) => packFields(byField.map((selector) => selector?.evaluate(at) ?? null)),
  };
}

function fieldIndexes(keys: readonly Key[], type: UserType): number[] {
  return keys.map((key) => {
    if (typeof key !== 'string') throw invalid(`${key.text} is not a valid field identifier of type ${type.name} `);
    const index = type.fieldNames.indexOf(key);
    if (index < 0) throw invalid(`Unknown field '${key}' in value of user defined type ${type.name}`);
    return index;
  });
}
