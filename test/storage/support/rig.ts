import { MemoryDisk } from '../../../storage/disk/memory-disk.ts';
import { silentLogger } from '../../../storage/logger.ts';
import { defaultTableOptions } from '../../../storage/options.ts';
import { Store } from '../../../storage/store.ts';

export const START_SECONDS = 1_700_000_000;

export function seededRandom(seed: number) {
  let state = Math.imul(seed + 1, 0x9e3779b9);
  return (below: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    const mixed = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d);
    return Math.floor((((mixed ^ (mixed >>> 13)) >>> 0) / 2 ** 32) * below);
  };
}

/** Nothing happens until the test says so, so background work interleaves the same way on every run. */
class ManualScheduler {
  millis = START_SECONDS * 1000;
  tasks = [];
  timers = new Set<{ at: number; task: () => void }>();

  nowMillis = () => this.millis;
  soon = (task) => void this.tasks.push(task);
  after = (delayMillis, task) => {
    const timer = { at: this.millis + delayMillis, task };
    this.timers.add(timer);
    return () => void this.timers.delete(timer);
  };

  run(steps = Infinity) {
    for (let step = 0; step < steps && this.tasks.length > 0; step++) this.tasks.shift()();
  }

  advance(seconds) {
    this.millis += seconds * 1000;
    for (const timer of [...this.timers]) if (timer.at <= this.millis && this.timers.delete(timer)) timer.task();
  }

  /** Runs tasks until the promise has settled. */
  async finish<T>(promise: Promise<T> | undefined): Promise<T> {
    let isSettled = false;
    const watched = Promise.resolve(promise).finally(() => (isSettled = true));
    watched.catch(() => {});
    for (let idle = 0; !isSettled; idle++) {
      if (this.tasks.length > 0) idle = 0;
      if (idle > 100) throw new Error('the store is waiting for something that will never happen');
      this.run(1);
      await Promise.resolve();
    }
    return watched;
  }
}

function tableOptions({ compaction = {}, compression = {}, ...rest } = {}) {
  const map = (option) => new Map(Object.entries(option).map(([key, value]) => [key, String(value)]));
  return { ...defaultTableOptions('test'), ...rest, compaction: map(compaction), compression: map(compression) };
}

const SETTINGS = {
  memtable_heap_space: 1 << 20,
  file_cache_size: 1 << 17,
  commitlog_sync: 'periodic',
  commitlog_sync_period: 10_000,
  commitlog_sync_group_window: 1,
} as const;

/** A store on a memory disk and a manual scheduler, with the logs that it wrote. */
export class Rig {
  scheduler = new ManualScheduler();
  logs = [];
  store: Store;
  disk;
  settings;
  tables;

  constructor({ disk = new MemoryDisk(), settings = {}, tables = {} } = {}) {
    Object.assign(this, { disk, settings: { ...SETTINGS, ...settings }, tables });
    this.open();
  }

  get nowSeconds() {
    return Math.floor(this.scheduler.millis / 1000);
  }

  open() {
    const log = (fields, message) => this.logs.push({ ...fields, message });
    const logger = { ...silentLogger, warn: log, error: log };
    this.store = Store.open({ disk: this.disk, scheduler: this.scheduler, settings: this.settings, logger });
    for (const [id, options] of Object.entries(this.tables)) this.store.configureTable(id, tableOptions(options));
  }

  /** Resolves when a server would acknowledge the write. */
  async write(...mutations) {
    const room = this.store.admit();
    if (room) await this.scheduler.finish(room);
    this.store.apply(mutations);
    const synced = this.store.commit();
    if (synced) await this.scheduler.finish(synced);
  }

  flush() {
    return this.scheduler.finish(this.store.flush());
  }

  compact(table = 't') {
    return this.scheduler.finish(this.store.compact(table));
  }

  close() {
    return this.scheduler.finish(this.store.close());
  }

  async reopen() {
    await this.close();
    this.open();
  }

  files(extension) {
    return this.disk
      .list()
      .filter((name) => name.endsWith(extension))
      .sort();
  }
}
