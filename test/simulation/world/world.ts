// Machines and the network between them. Everything that varies comes from one seed.
import { MemoryNetwork } from '../../../server/cluster/messaging/memory-network.ts';
import { MessageKind, PacketReader } from '../../../server/cluster/messaging/packet.ts';
import { VERB_NAMES } from '../../../server/cluster/messaging/verb.ts';
import type { Settings } from '../../../server/config/settings.ts';
import { Machine } from './machine.ts';
import { QuickDice } from './quick-dice.ts';
import { Timeline } from './timeline.ts';

/** A verb's name for a request, and the name with ` reply` for its answer. */
export type MessageName = string;

/** Gives true to lose the packet, or a promise to hold it until then. */
type Rule = (from: Machine, to: Machine, messages: MessageName[]) => boolean | Promise<unknown>;

export class World {
  readonly timeline = new Timeline();
  readonly dice: QuickDice;
  readonly machines: Machine[] = [];
  readonly network = new MemoryNetwork((from, to, deliver, packet) => this.carry(from, to, deliver, packet));
  lossRate = 0;
  /** The share of packets that are delayed by up to three seconds, and so overtaken. */
  delayRate = 0;
  /** Of every packet and its time. Two runs with the same fingerprint did the same. */
  fingerprint = 0;
  /** What nodes logged as errors. */
  readonly errors: string[] = [];
  trace: ((line: string) => void) | undefined;
  private readonly rules = new Set<Rule>();
  private readonly cuts = new Set<string>();
  private readonly byAddress = new Map<string, Machine>();

  constructor(
    seed: number,
    private readonly settings: Partial<Settings> = {},
  ) {
    this.dice = new QuickDice(seed);
  }

  add(settings: Partial<Settings> = {}, address = `10.0.0.${this.machines.length + 1}`) {
    const machine = new Machine(this, address, { seeds: '10.0.0.1', ...this.settings, ...settings });
    this.machines.push(machine);
    this.byAddress.set(address, machine);
    return machine;
  }

  /** Starts machines one after another, and gives them once all see each other. */
  async grow(...settings: Partial<Settings>[]) {
    const added = settings.map((own) => this.add(own));
    for (const machine of added) await machine.start();
    await this.converge();
    return added;
  }

  /** Waits until the running machines have one epoch, and see exactly each other up. */
  converge() {
    return this.timeline.until(() => {
      const members = this.machines.filter(({ isRunning }) => isRunning).map(({ member }) => member);
      const running = new Set(members.map(({ hostId }) => hostId));
      return members.every(
        ({ metadata, cluster }) =>
          metadata.epoch === members[0].metadata.epoch &&
          [...metadata.topology.nodes.values()].every((node) => cluster.isUp(node) === running.has(node.hostId)),
      );
    }, 'the nodes agree on who is up');
  }

  /** Cuts one direction only. */
  cut(from: Machine, to: Machine) {
    this.cuts.add(`${from.address}>${to.address}`);
  }

  isolate(side: readonly Machine[]) {
    for (const inside of side) {
      for (const outside of this.machines.filter((machine) => !side.includes(machine))) {
        this.cut(inside, outside);
        this.cut(outside, inside);
      }
    }
  }

  heal() {
    this.cuts.clear();
    this.rules.clear();
    this.lossRate = this.delayRate = 0;
  }

  /** Gives the function that lifts the rule. */
  addRule(rule: Rule) {
    this.rules.add(rule);
    return () => void this.rules.delete(rule);
  }

  note(text: string) {
    this.trace?.(`${this.timeline.now.toFixed(2).padStart(10)} ${text}`);
  }

  loggerOf({ address }: Machine) {
    const describe = (fields, message) => `${address}: ${message} ${fields.err?.stack ?? JSON.stringify(fields)}`;
    const note = (fields, message) => this.trace && this.note(describe(fields, message));
    const error = (fields, message) => void this.errors.push(describe(fields, message));
    // Nothing in a simulation is malformed, so an exception that is not the protocol's own is a bug.
    const warn = (fields, message) =>
      (fields.err instanceof TypeError || fields.err instanceof RangeError ? error : note)(fields, message);
    return { debug: note, info: note, warn, error };
  }

  private carry({ peerAddress: from }, { peerAddress: to }, deliver: () => void, packet: Buffer) {
    const { dice, timeline } = this;
    this.fingerprint = Math.imul(this.fingerprint ^ packet.readInt32BE(4), 16777619) ^ (timeline.now * 100);
    if ((this.cuts.size > 0 && this.cuts.has(`${from}>${to}`)) || dice.chance(this.lossRate)) return;
    const receiver = this.byAddress.get(to);
    if (!receiver) return;
    const latency = 0.1 + dice.below(1000) / 500 + (dice.chance(this.delayRate) ? dice.below(3000) : 0);
    const arrive = () => timeline.after(latency, () => receiver.isRunning && deliver());
    if (this.rules.size === 0) return void arrive();
    const messages = messagesOf(packet);
    const verdict = [...this.rules].map((rule) => rule(this.byAddress.get(from)!, receiver, messages)).find(Boolean);
    if (verdict instanceof Promise) void verdict.then(arrive);
    else if (!verdict) arrive();
  }
}

function messagesOf(packet: Buffer): MessageName[] {
  const names: MessageName[] = [];
  const reader = new PacketReader(packet);
  for (let head; (head = reader.next());) {
    names.push(VERB_NAMES[head.verb] + (head.kind > MessageKind.Notice ? ' reply' : ''));
  }
  return names;
}
