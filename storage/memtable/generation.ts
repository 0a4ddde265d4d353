import type { Fragment } from '../model/fragment.ts';
import type { TableData } from '../table-data.ts';
import { Arena, type ChunkPool } from './arena.ts';
import { Memtable } from './memtable.ts';

/**
 * Every table's writes over one stretch of the log, in one arena. They are flushed together, so a change to several
 * tables stays whole, and an idle table can never pin a log segment.
 */
export class Generation {
  readonly arena: Arena;
  readonly memtables = new Map<TableData, Memtable>();
  /** Once frozen: the first log segment that holds none of its writes. */
  nextSegment = 0;
  /** Called when it has been flushed, before anything later is, or when an attempt has failed. */
  waiting: ((failure: Error | undefined) => void)[] = [];

  constructor(pool: ChunkPool) {
    this.arena = new Arena(pool);
  }

  get bytes(): number {
    return this.arena.bytes;
  }

  apply(table: TableData, fragment: Fragment): void {
    const memtable = table.active ?? this.begin(table);
    const before = memtable.dataBytes;
    memtable.apply(fragment);
    table.writtenBytes += memtable.dataBytes - before;
  }

  freeze(nextSegment: number): void {
    this.nextSegment = nextSegment;
    for (const table of this.memtables.keys()) table.active = undefined;
  }

  /** Takes a table's part out of sight. Its memory goes with the rest of the arena. */
  detach(table: TableData): void {
    const memtable = this.memtables.get(table);
    if (!memtable) return;
    this.memtables.delete(table);
    table.memtables = table.memtables.filter((each) => each !== memtable);
    if (table.active === memtable) table.active = undefined;
  }

  detachAll(): void {
    for (const table of this.memtables.keys()) this.detach(table);
  }

  notify(failure?: Error): void {
    for (const waiter of this.waiting.splice(0)) waiter(failure);
  }

  private begin(table: TableData): Memtable {
    const memtable = new Memtable(this.arena);
    this.memtables.set(table, memtable);
    table.memtables = [memtable, ...table.memtables];
    table.isDropped = false;
    return (table.active = memtable);
  }
}
