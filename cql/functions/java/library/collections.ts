// Lists and sets, and the classes of static methods for them and for arrays.
import { BOXES } from '../java-type.ts';
import {
  DEFAULT_CAPACITY,
  HashTable,
  capacityFor,
  elementsOf,
  setOf,
  type Collection,
  type Order,
} from '../runtime/hash-table.ts';
import type { JavaClass, JavaClasses, Members } from '../runtime/java-class.ts';
import type { Machine } from '../runtime/machine.ts';
import { checkIndex, instance, raise, type JavaValue, type Reference } from '../runtime/values.ts';

type List = Reference[];

/** What an Iterator holds. It goes over a copy, and removes from the collection itself. */
interface Cursor {
  readonly collection: Collection;
  readonly elements: readonly Reference[];
  next: number;
}

export const sizeOf = (collection: Collection): number =>
  Array.isArray(collection) ? collection.length : collection.size;

const resizable = (list: List): List => (Object.isSealed(list) ? raise('UnsupportedOperationException') : list);
const writable = (list: List): List =>
  list.length > 0 && Object.isFrozen(list) ? raise('UnsupportedOperationException') : list;
const readOnly = (list: List, machine: Machine): readonly Reference[] => Object.freeze(copyOf(list, machine));

const withoutNulls = (list: List): List => (list.includes(null) ? raise('NullPointerException') : list);

function copyOf(collection: Collection, machine: Machine): List {
  machine.allocateElements(1 + sizeOf(collection));
  return elementsOf(collection, machine).slice();
}

function indexOf(list: List, element: Reference, machine: Machine): number {
  const key = machine.key(element);
  return list.findIndex((item) => machine.key(item) === key);
}

function contains(collection: Collection, element: Reference, machine: Machine): boolean {
  return Array.isArray(collection)
    ? indexOf(collection, element, machine) >= 0
    : collection.find(element, machine) !== undefined;
}

function add(collection: Collection, element: Reference, machine: Machine): boolean {
  const size = sizeOf(collection);
  machine.allocateElements(1);
  if (Array.isArray(collection)) resizable(collection).push(element);
  else collection.put(element, null, machine);
  return sizeOf(collection) > size;
}

function removeAt(list: List, index: number, machine: Machine): Reference {
  machine.step(list.length >> 4);
  return resizable(list).splice(checkIndex(index, list.length), 1)[0];
}

function remove(collection: Collection, element: Reference, machine: Machine): boolean {
  if (!Array.isArray(collection)) return collection.remove(element, machine) !== undefined;
  const index = indexOf(collection, element, machine);
  if (index >= 0) removeAt(collection, index, machine);
  return index >= 0;
}

function clear(collection: Collection): void {
  if (Array.isArray(collection)) resizable(collection).length = 0;
  else collection.clear();
}

function addAll(collection: Collection, other: Collection, machine: Machine): boolean {
  return copyOf(other, machine).filter((element) => add(collection, element, machine)).length > 0;
}

const keepWhere =
  (isInOther: boolean) =>
  (collection: Collection, other: Collection, machine: Machine): boolean => {
    const dropped = elementsOf(collection, machine).filter(
      (element) => contains(other, element, machine) !== isInOther,
    );
    for (const element of dropped) remove(collection, element, machine);
    return dropped.length > 0;
  };

const sort = (list: List, machine: Machine): List => writable(list).sort((a, b) => machine.compare(a, b));

function extreme(collection: Collection, sign: number, machine: Machine): Reference {
  if (sizeOf(collection) === 0) raise('NoSuchElementException');
  return elementsOf(collection, machine).reduce((best, element) =>
    sign * machine.compare(element, best) > 0 ? element : best,
  );
}

function collectionText(collection: Collection, machine: Machine): string {
  return `[${machine.join(
    elementsOf(collection, machine).map((element) => machine.text(element)),
    ', ',
  )}]`;
}

const keysOf = (collection: Collection, machine: Machine): string[] =>
  elementsOf(collection, machine).map((element) => machine.key(element));

const collectionMembers = (): Members => ({
  'int size()': sizeOf,
  'boolean isEmpty()': (collection: Collection) => sizeOf(collection) === 0,
  'boolean contains(Object)': contains,
  'boolean containsAll(Collection)': (collection: Collection, other: Collection, machine: Machine) =>
    elementsOf(other, machine).every((element) => contains(collection, element, machine)),
  'boolean add(E)': add,
  'boolean addAll(Collection<E>)': addAll,
  'boolean remove(Object)': remove,
  'boolean removeAll(Collection)': keepWhere(false),
  'boolean retainAll(Collection)': keepWhere(true),
  'void clear()': clear,
  'Iterator<E> iterator()': (collection: Collection, machine: Machine): Cursor => ({
    collection,
    elements: copyOf(collection, machine),
    next: 0,
  }),
});

const iteratorMembers = (): Members => ({
  'boolean hasNext()': ({ elements, next }: Cursor) => next < elements.length,
  'E next()': (cursor: Cursor) =>
    cursor.next < cursor.elements.length ? cursor.elements[cursor.next++] : raise('NoSuchElementException'),
  'void remove()': ({ collection, elements, next }: Cursor, machine: Machine) => {
    if (next === 0) raise('IllegalStateException');
    if (Array.isArray(collection)) removeAt(collection, next - 1 - (elements.length - collection.length), machine);
    else collection.remove(elements[next - 1], machine);
  },
});

const listMembers = (): Members => ({
  'static List<T> of(T...)': (elements: List, machine: Machine) => readOnly(withoutNulls(elements), machine),
  'E get(int)': (list: List, index: number) => list[checkIndex(index, list.length)],
  'E set(int, E)': (list: List, index: number, element: Reference) => {
    const previous = writable(list)[checkIndex(index, list.length)];
    list[index] = element;
    return previous;
  },
  'void add(int, E)': (list: List, index: number, element: Reference, machine: Machine) => {
    resizable(list);
    if (index < 0 || index > list.length) raise('IndexOutOfBoundsException', `Index: ${index}, Size: ${list.length}`);
    machine.allocateElements(1);
    machine.step(list.length >> 4);
    list.splice(index, 0, element);
  },
  'E remove(int)': removeAt,
  'int indexOf(Object)': indexOf,
  'int lastIndexOf(Object)': (list: List, element: Reference, machine: Machine) =>
    list.findLastIndex((item) => machine.equals(item, element)),
  'List<E> subList(int, int)': (list: List, from: number, to: number, machine: Machine) => {
    if (from < 0 || to > list.length)
      raise('IndexOutOfBoundsException', from < 0 ? `fromIndex = ${from}` : `toIndex = ${to}`);
    if (from > to) raise('IllegalArgumentException', `fromIndex(${from}) > toIndex(${to})`);
    return readOnly(list.slice(from, to), machine);
  },
});

function concreteClass(
  parent: string,
  make: (elements: List, machine: Machine) => Collection,
  members: Members = {},
): JavaClass {
  return {
    package: 'java.util',
    variables: 'E',
    parents: [parent],
    members: () => ({
      'new()': (machine: Machine) => make([], machine),
      'new(Collection<E>)': (other: Collection, machine: Machine) => make(elementsOf(other, machine), machine),
      ...members,
    }),
  };
}

const hashedSetClass = (order: Order): JavaClass =>
  concreteClass(
    'Set<E>',
    (elements, machine) =>
      setOf(order, elements, machine).withCapacity(Math.max(capacityFor(elements.length), DEFAULT_CAPACITY)),
    { 'new(int)': (capacity: number, machine: Machine) => setOf(order, [], machine).withCapacity(capacity) },
  );

function distinctSet(elements: List, machine: Machine): HashTable {
  const set = setOf('insertion', [], machine);
  for (const element of withoutNulls(elements)) {
    if (!add(set, element, machine)) raise('IllegalArgumentException', `duplicate element: ${machine.text(element)}`);
  }
  return set.readOnly();
}

const collectionsMembers = (): Members => ({
  'static void sort(List)': sort,
  'static void reverse(List)': (list: List, machine: Machine) => elementsOf(writable(list), machine).reverse(),
  'static T min(Collection<T>)': (collection: Collection, machine: Machine) => extreme(collection, -1, machine),
  'static T max(Collection<T>)': (collection: Collection, machine: Machine) => extreme(collection, 1, machine),
  'static int frequency(Collection, Object)': (collection: Collection, element: Reference, machine: Machine) =>
    elementsOf(collection, machine).filter((item) => machine.equals(item, element)).length,
  'static List<T> emptyList()': () => Object.freeze([]),
  'static List<T> unmodifiableList(List<T>)': readOnly,
  'static Set<T> emptySet()': (machine: Machine) => setOf('insertion', [], machine).readOnly(),
  'static Map<K,V> emptyMap()': (machine: Machine) => new HashTable('insertion', [], machine).readOnly(),
  'static List<T> singletonList(T)': (element: Reference) => Object.freeze([element]),
  'static Set<T> singleton(T)': (element: Reference, machine: Machine) =>
    setOf('insertion', [element], machine).readOnly(),
  'static Map<K,V> singletonMap(K, V)': (key: Reference, value: Reference, machine: Machine) =>
    new HashTable('insertion', [{ key, value }], machine).readOnly(),
});

function arraysMembers(): Members {
  const forElement = (type: string, box: (element: JavaValue) => Reference): Members => ({
    [`static void sort(${type}[])`]: (array: JavaValue[], machine: Machine) =>
      array.sort((a, b) => machine.compare(box(a), box(b))),
    [`static void fill(${type}[], ${type})`]: (array: List, element: Reference, machine: Machine) =>
      elementsOf(array, machine).fill(element),
    [`static boolean equals(${type}[], ${type}[])`]: (a: JavaValue[], b: JavaValue[], machine: Machine) =>
      a.length === b.length && a.every((element, at) => machine.equals(box(element), box(b[at]))),
    [`static String toString(${type}[])`]: (array: JavaValue[], machine: Machine) =>
      collectionText(array.map(box), machine),
  });
  const primitives = [...BOXES].map(([type, className]) => forElement(type, (element) => instance(className, element)));
  return Object.assign(
    { 'static List<T> asList(T...)': (array: List) => Object.seal(array) },
    forElement('Object', (element) => element as Reference),
    ...primitives,
  );
}

export const collectionClasses = (): JavaClasses => ({
  Iterable: { package: 'java.lang', variables: 'E' },
  Iterator: { package: 'java.util', variables: 'E', members: iteratorMembers },
  Collection: {
    package: 'java.util',
    variables: 'E',
    parents: ['Iterable<E>'],
    defaultClass: 'ArrayList',
    members: collectionMembers,
    text: collectionText,
  },
  List: {
    package: 'java.util',
    variables: 'E',
    parents: ['Collection<E>'],
    defaultClass: 'ArrayList',
    members: listMembers,
    key: (list: List, machine) => `[${machine.join(keysOf(list, machine), ',')}]`,
    hash: (list: List, machine) => list.reduce((hash, element) => (Math.imul(hash, 31) + machine.hash(element)) | 0, 1),
  },
  ArrayList: concreteClass('List<E>', copyOf, {
    'new(int)': (capacity: number) =>
      capacity < 0 ? raise('IllegalArgumentException', `Illegal Capacity: ${capacity}`) : [],
  }),
  LinkedList: concreteClass('List<E>', copyOf),
  Set: {
    package: 'java.util',
    variables: 'E',
    parents: ['Collection<E>'],
    defaultClass: 'LinkedHashSet',
    members: () => ({ 'static Set<T> of(T...)': distinctSet }),
    key: (set: HashTable, machine) => `{${machine.join(keysOf(set, machine).sort(), ',')}}`,
    hash: (set: HashTable, machine) =>
      elementsOf(set, machine).reduce((hash, element) => (hash + machine.hash(element)) | 0, 0),
  },
  HashSet: hashedSetClass('hash'),
  LinkedHashSet: hashedSetClass('insertion'),
  TreeSet: concreteClass('Set<E>', (elements, machine) => setOf('sorted', elements, machine), {
    'E first()': (set: HashTable, machine: Machine) => extreme(set, -1, machine),
    'E last()': (set: HashTable, machine: Machine) => extreme(set, 1, machine),
  }),
  Collections: { package: 'java.util', members: collectionsMembers },
  Arrays: { package: 'java.util', members: arraysMembers },
});
