import type { Machine } from './machine.ts';
import { raise, type Reference } from './values.ts';

export interface Slot {
  readonly key: Reference;
  value: Reference;
}

/** That of HashMap, LinkedHashMap or TreeMap. */
export type Order = 'hash' | 'insertion' | 'sorted';

export const DEFAULT_CAPACITY = 16;
const MAX_CAPACITY = 2 ** 30;
const LOAD_FACTOR = 0.75;

/** What Java asks for when it copies so many entries into an empty table. */
export const capacityFor = (size: number): number => Math.floor(size / LOAD_FACTOR) + 1;

/** What maps and sets hold. Order is worked out only when the entries are listed. */
export class HashTable {
  /** Set for the keys or the entries of a map, which lose an element together with it. */
  onRemove: ((key: Reference) => void) | undefined;
  private readonly slots = new Map<string, Slot>();
  /** None until it is first needed. It decides the order of a hash table. */
  private buckets = 0;
  private isReadOnly = false;

  constructor(
    private readonly order: Order,
    slots: readonly Slot[],
    machine: Machine,
  ) {
    machine.allocateElements(4);
    for (const { key, value } of slots) this.put(key, value, machine);
  }

  get size(): number {
    return this.slots.size;
  }

  withCapacity(capacity: number): this {
    if (capacity < 0) raise('IllegalArgumentException', `Illegal initial capacity: ${capacity}`);
    this.buckets = Math.max(this.buckets, 2 ** Math.ceil(Math.log2(Math.min(capacity || 1, MAX_CAPACITY))));
    return this;
  }

  readOnly(): this {
    this.isReadOnly = true;
    return this;
  }

  find(key: Reference, machine: Machine): Slot | undefined {
    this.checkComparable(key, machine);
    return this.slots.get(machine.key(key));
  }

  /** Gives the value that it replaces. */
  put(key: Reference, value: Reference, machine: Machine): Reference {
    this.checkWritable();
    const text = machine.key(key);
    const slot = this.slots.get(text);
    const previous = slot?.value ?? null;
    if (slot) {
      slot.value = value;
      return previous;
    }
    if (this.onRemove) raise('UnsupportedOperationException');
    this.checkComparable(key, machine);
    machine.allocateElements(2);
    machine.allocate(text.length);
    this.slots.set(text, { key, value });
    this.buckets ||= DEFAULT_CAPACITY;
    if (this.size > this.buckets * LOAD_FACTOR) this.buckets *= 2;
    return null;
  }

  remove(key: Reference, machine: Machine): Slot | undefined {
    const slot = this.find(key, machine);
    if (slot) this.checkWritable();
    if (this.slots.delete(machine.key(key))) this.onRemove?.(key);
    return slot;
  }

  clear(): void {
    if (this.size > 0) this.checkWritable();
    for (const { key } of this.slots.values()) this.onRemove?.(key);
    this.slots.clear();
  }

  /** A copy, in the order in which Java would go through them. */
  list(machine: Machine): Slot[] {
    machine.allocateElements(this.size);
    const slots = [...this.slots.values()];
    if (this.order === 'insertion') return slots;
    if (this.order === 'sorted') return slots.sort((a, b) => machine.compare(a.key, b.key));
    const bucketOf = (hash: number): number => (hash ^ (hash >>> 16)) & (this.buckets - 1);
    const placed = slots.map((slot) => ({ slot, bucket: bucketOf(machine.hash(slot.key)) }));
    return placed.sort((a, b) => a.bucket - b.bucket).map(({ slot }) => slot);
  }

  /** A tree compares the key with its own, which fails for a null or for another class. */
  private checkComparable(key: Reference, machine: Machine): void {
    if (this.order === 'sorted') machine.compare(key, this.slots.values().next().value?.key ?? key);
  }

  private checkWritable(): void {
    if (this.isReadOnly) raise('UnsupportedOperationException');
  }
}

/** A list, or a set. A list that cannot change is frozen, and one that cannot change its size is sealed. */
export type Collection = Reference[] | HashTable;

export function setOf(order: Order, elements: readonly Reference[], machine: Machine): HashTable {
  return new HashTable(
    order,
    elements.map((key) => ({ key, value: null })),
    machine,
  );
}

/** For a list, the list itself. */
export function elementsOf(collection: Collection, machine: Machine): Reference[] {
  const elements = Array.isArray(collection) ? collection : collection.list(machine).map(({ key }) => key);
  machine.step(elements.length);
  return elements;
}
