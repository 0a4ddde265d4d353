// One simulated machine: a disk, a clock, and the real node code for as long as its process lives.
import { Consistency } from '../../../protocol/consistency.ts';
import { CqlError, ErrorCode } from '../../../protocol/errors.ts';
import { Reader } from '../../../protocol/bytes/reader.ts';
import type { MemoryNetwork } from '../../../server/cluster/messaging/memory-network.ts';
import { DEFAULT_SETTINGS, type Settings } from '../../../server/config/settings.ts';
import { Clock } from '../../../server/node/clock.ts';
import { Node } from '../../../server/node/node.ts';
import { replyTo } from '../../../server/statements/call.ts';
import { LocalClient } from '../../../server/statements/local-client.ts';
import { readFile } from '../../../storage/disk/disk.ts';
import type { Logger } from '../../../storage/logger.ts';
import { Store } from '../../../storage/store.ts';
import { FragileDisk } from '../../storage/support/fragile-disk.ts';
import type { QuickDice } from './quick-dice.ts';
import type { Timeline } from './timeline.ts';

const START_MILLIS = Date.UTC(2030, 0, 1);

type Level = keyof typeof Consistency;

export interface QueryOptions {
  level?: Level;
  serial?: Level;
  pageSize?: number;
}

/** What all machines share. */
interface Surroundings {
  readonly timeline: Timeline;
  readonly dice: QuickDice;
  readonly network: MemoryNetwork;
  loggerOf(machine: Machine): Logger;
}

/** The process ended before it answered. */
export class Crashed extends Error {}

/** One run of the node's process. */
class Life {
  isOver = false;
  isReady = false;
  node!: Node;
  readonly waiting = new Set<(error: Error) => void>();
}

export class Machine {
  skewMillis = 0;
  disk = new FragileDisk();
  hostId = '';
  private life: Life | undefined;

  constructor(
    private readonly world: Surroundings,
    readonly address: string,
    public settings: Partial<Settings>,
  ) {}

  get isRunning() {
    return this.life !== undefined;
  }

  get isReady() {
    return this.life?.isReady ?? false;
  }

  get node() {
    if (!this.life) throw new Crashed(`${this.address} is down`);
    return this.life.node;
  }

  get member() {
    return this.node.member;
  }

  async start() {
    const { timeline, dice, network } = this.world;
    const life = (this.life = new Life());
    const whileAlive = (task: () => void) => () => void (life.isOver || task());
    const scheduler = {
      nowMillis: () => Math.floor(START_MILLIS + timeline.now + this.skewMillis),
      soon: (task) => void timeline.after(0.02, whileAlive(task)),
      after: (delay, task) => timeline.after(delay, whileAlive(task)),
    };
    const random = { fraction: () => dice.below(2 ** 32) / 2 ** 32, bytes: (size) => dice.bytes(size) };
    const settings = { ...DEFAULT_SETTINGS, file_cache_size: 128 * 1024, ...this.settings };
    const logger = this.world.loggerOf(this);
    const store = Store.open({
      disk: withSlowSync(this.disk, (task) => scheduler.after(1 + dice.below(4), task)),
      scheduler,
      settings,
      logger,
    });
    life.node = new Node({ settings, store, scheduler, clock: new Clock(scheduler, random), random, logger, network });
    this.hostId = life.node.member.hostId;
    try {
      await this.operate(({ member }) => member.start({ nativeAddress: this.address, nativePort: 9042 }));
      life.isReady = true;
    } catch (error) {
      if (!life.isOver) this.kill();
      throw error;
    }
  }

  /** A clean shutdown. */
  async stop() {
    this.life!.isReady = false;
    await this.operate((node) => node.close());
    this.kill();
    await this.world.timeline.sleep(10);
  }

  kill() {
    this.end(this.disk.killed());
  }

  cutPower() {
    this.end(this.disk.powerCut((limit) => this.world.dice.below(limit)));
  }

  /** Rejects with `Crashed` if the process ends first. */
  operate<Result>(work: (node: Node) => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const { node } = this;
      const { waiting } = this.life!;
      waiting.add(reject);
      work(node)
        .then(resolve, reject)
        .finally(() => waiting.delete(reject));
    });
  }

  /** Gives all rows of all pages, with each value as its JSON. */
  query(text: string, { level = 'QUORUM', serial = 'SERIAL', pageSize = -1 }: QueryOptions = {}) {
    return this.operate(async ({ executor, turn }) => {
      const rows: unknown[][] = [];
      const levels = { consistency: Consistency[level], serialConsistency: Consistency[serial] };
      let pagingState: Buffer | undefined;
      do {
        const parameters = { ...levels, values: [], pageSize, pagingState };
        const result = await executor.execute(
          { kind: 'query', text, parameters },
          new LocalClient(executor),
          replyTo(5, 0),
        );
        // As on a connection, the answer leaves after the turn's log write.
        const failure = await new Promise((resolve) => turn.afterCommit(resolve));
        if (failure) throw new CqlError(ErrorCode.Server, String(failure));
        if (result.kind !== 'rows') break;
        const reader = new Reader(result.rows);
        const decode = ({ type }, value = reader.bytes()) => value && JSON.parse(type.toJson(value));
        rows.push(...reader.times(result.rowCount, () => result.columns.map((column) => decode(column))));
        ({ pagingState } = result);
      } while (pagingState);
      return rows;
    });
  }

  private end(image) {
    const life = this.life!;
    life.isOver = true;
    this.life = undefined;
    this.disk = new FragileDisk();
    for (const name of image.list()) {
      const file = this.disk.open(name, 'create');
      file.write(readFile(image, name), 0);
      file.sync();
    }
    this.disk.sync();
    for (const reject of life.waiting) reject(new Crashed(`${this.address} crashed`));
  }
}

/** A background sync takes time, so that a crash can fall inside it. */
function withSlowSync(disk: FragileDisk, later: (task: () => void) => void) {
  const open = disk.open.bind(disk);
  disk.open = (name, mode) => {
    const file = open(name, mode);
    return { ...file, syncInBackground: (done) => later(() => file.syncInBackground(done)) };
  };
  return disk;
}
