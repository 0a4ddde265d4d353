import { HashTable, capacityFor, setOf, type Order, type Slot } from '../runtime/hash-table.ts';
import type { JavaClass, JavaClasses, Members } from '../runtime/java-class.ts';
import type { Machine } from '../runtime/machine.ts';
import { instance, raise, type Instance, type Reference } from '../runtime/values.ts';

const entryText = ({ key, value }: Slot, machine: Machine): string =>
  machine.join([machine.text(key), machine.text(value)], '=');
const entryKey = ({ key, value }: Slot, machine: Machine): string =>
  machine.join([machine.key(key), machine.key(value)], '=');
const entryHash = ({ key, value }: Slot, machine: Machine): number => machine.hash(key) ^ machine.hash(value);

/** A copy that passes removals on to the map. It does not see later changes to the map, as Java's would. */
function viewOf(map: HashTable, isOfKeys: boolean, machine: Machine): HashTable {
  const view = setOf(
    'insertion',
    map.list(machine).map((slot) => (isOfKeys ? slot.key : instance('Entry', slot))),
    machine,
  );
  view.onRemove = (element) => map.remove(isOfKeys ? element : (element as Instance<Slot>).value.key, machine);
  return view;
}

function putAll(map: HashTable, other: HashTable, machine: Machine): HashTable {
  if (map.size === 0 && other.size > 0) map.withCapacity(capacityFor(other.size));
  for (const { key, value } of other.list(machine)) map.put(key, value, machine);
  return map;
}

const mapMembers = (): Members => ({
  'int size()': (map: HashTable) => map.size,
  'boolean isEmpty()': (map: HashTable) => map.size === 0,
  'V get(Object)': (map: HashTable, key: Reference, machine: Machine) => map.find(key, machine)?.value ?? null,
  'V getOrDefault(Object, V)': (map: HashTable, key: Reference, value: Reference, machine: Machine) =>
    (map.find(key, machine) ?? { value }).value,
  'boolean containsKey(Object)': (map: HashTable, key: Reference, machine: Machine) =>
    map.find(key, machine) !== undefined,
  'boolean containsValue(Object)': (map: HashTable, wanted: Reference, machine: Machine) =>
    map.list(machine).some(({ value }) => machine.equals(value, wanted)),
  'V put(K, V)': (map: HashTable, key: Reference, value: Reference, machine: Machine) => map.put(key, value, machine),
  'V putIfAbsent(K, V)': (map: HashTable, key: Reference, value: Reference, machine: Machine) =>
    map.find(key, machine)?.value ?? map.put(key, value, machine),
  'void putAll(Map<K,V>)': putAll,
  'V remove(Object)': (map: HashTable, key: Reference, machine: Machine) => map.remove(key, machine)?.value ?? null,
  'void clear()': (map: HashTable) => map.clear(),
  'Set<K> keySet()': (map: HashTable, machine: Machine) => viewOf(map, true, machine),
  'Set<Entry<K,V>> entrySet()': (map: HashTable, machine: Machine) => viewOf(map, false, machine),
  'Collection<V> values()': (map: HashTable, machine: Machine) =>
    Object.freeze(map.list(machine).map(({ value }) => value)),
});

function mapClass(order: Order, members: Members = {}): JavaClass {
  return {
    package: 'java.util',
    variables: 'KV',
    parents: ['Map<K,V>'],
    members: () => ({
      'new()': (machine: Machine) => new HashTable(order, [], machine),
      ...(order !== 'sorted' && {
        'new(int)': (capacity: number, machine: Machine) => new HashTable(order, [], machine).withCapacity(capacity),
      }),
      'new(Map<K,V>)': (other: HashTable, machine: Machine) =>
        putAll(new HashTable(order, [], machine), other, machine),
      ...members,
    }),
  };
}

const keyAt =
  (index: number) =>
  (map: HashTable, machine: Machine): Reference =>
    (map.list(machine).at(index) ?? raise('NoSuchElementException')).key;

export const mapClasses = (): JavaClasses => ({
  Map: {
    package: 'java.util',
    variables: 'KV',
    defaultClass: 'LinkedHashMap',
    members: mapMembers,
    text: (map: HashTable, machine) =>
      `{${machine.join(
        map.list(machine).map((slot) => entryText(slot, machine)),
        ', ',
      )}}`,
    key: (map: HashTable, machine) =>
      `<${machine.join(
        map
          .list(machine)
          .map((slot) => entryKey(slot, machine))
          .sort(),
        ',',
      )}>`,
    hash: (map: HashTable, machine) =>
      map.list(machine).reduce((hash, slot) => (hash + entryHash(slot, machine)) | 0, 0),
  },
  Entry: {
    package: 'java.util.Map',
    variables: 'KV',
    text: entryText,
    // By its key alone, so that an entry whose value was set can still be found in its set.
    key: ({ key }: Slot, machine) => `entry ${machine.key(key)}`,
    hash: entryHash,
    members: () => ({
      'K getKey()': ({ key }: Slot) => key,
      'V getValue()': ({ value }: Slot) => value,
      'V setValue(V)': (slot: Slot, value: Reference) => {
        const previous = slot.value;
        slot.value = value;
        return previous;
      },
    }),
  },
  HashMap: mapClass('hash'),
  LinkedHashMap: mapClass('insertion'),
  TreeMap: mapClass('sorted', { 'K firstKey()': keyAt(0), 'K lastKey()': keyAt(-1) }),
});
