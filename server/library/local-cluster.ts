import { MemoryDisk } from '../../storage/disk/memory-disk.ts';
import { realScheduler } from '../../storage/scheduler.ts';
import { MemoryNetwork } from '../cluster/messaging/memory-network.ts';
import type { RingNode } from '../cluster/metadata/topology.ts';
import { planNodes, sharedPort } from '../config/cluster-layout.ts';
import { serverConfig, type ServerConfig } from '../config/server-options.ts';
import { TestControls } from '../controls/test-controls.ts';
import { ClusterInitialisation } from '../node/cluster-initialisation.ts';
import { runScripts } from '../node/initialisation.ts';
import { RunningServer } from '../node/running-server.ts';
import { LocalClient } from '../statements/local-client.ts';
import type { ClusterOptions } from './api.d.ts';

/** The nodes that meet are known to run, so only a busy machine can keep them waiting. */
const MEETING_MILLIS = 60_000;
/** A driver in this process needs two turns of the event loop to see a socket close, and sends on it until then. */
const TURNS_AFTER_STOP = 4;

interface Slot {
  readonly config: ServerConfig;
  /** Outlives a stop, as a data directory would. */
  readonly disk: MemoryDisk | undefined;
  server?: RunningServer;
  /** Nodes reach each other only within one side of a partition. */
  side: number;
}

/** The nodes of `startCluster`. Clients reach them over sockets; they reach each other in memory, so it can be cut. */
export class LocalCluster {
  readonly controls: TestControls | undefined;
  private readonly slots: Slot[];
  private readonly network: MemoryNetwork;
  private queue: Promise<unknown> = Promise.resolve();
  private closed: Promise<void> | undefined;

  private constructor(configs: readonly ServerConfig[]) {
    this.controls = configs[0].controls ? new TestControls() : undefined;
    this.slots = configs.map((config) => ({ config, disk: config.dataDir ? undefined : new MemoryDisk(), side: 0 }));
    const byAddress = new Map(this.slots.map((slot) => [slot.config.settings.rpc_address, slot]));
    this.network = new MemoryNetwork((from, to, deliver) =>
      realScheduler.soon(
        () => byAddress.get(from.peerAddress)?.side === byAddress.get(to.peerAddress)?.side && deliver(),
      ),
    );
  }

  static async start({ nodes, ...options }: ClusterOptions): Promise<LocalCluster> {
    const stray = ['address', 'seeds'].find((name) => Object.hasOwn(options, name));
    if (stray) throw new Error(`unknown option ${JSON.stringify(stray)}`);
    const shared = serverConfig(options, { native_transport_port: 0 });
    const plans = planNodes(nodes, shared.dataDir);
    const port = await sharedPort(plans, shared.settings.native_transport_port);
    const configs = plans.map(({ address, datacenter = shared.settings.datacenter, dataDir }) => {
      const own = { rpc_address: address, listen_address: '', broadcast_rpc_address: '', datacenter };
      const settings = { ...shared.settings, ...own, native_transport_port: port, seeds: plans[0].address };
      return { ...shared, settings, dataDir, init: [] };
    });
    const initialisation = new ClusterInitialisation(shared.dataDir);
    const { isNew } = initialisation;
    const cluster = new LocalCluster(configs);
    try {
      await cluster.startAll(isNew);
      const { executor } = cluster.running[0].node;
      if (isNew) await runScripts(shared.init, () => new LocalClient(executor));
      initialisation.finish();
      return cluster;
    } catch (error) {
      await cluster.close();
      throw error;
    }
  }

  get running(): RunningServer[] {
    return this.slots.flatMap(({ server }) => server ?? []);
  }

  startNode(index: number): Promise<void> {
    return this.inTurn(async () => {
      await this.boot(this.slots[index]);
      await this.reunite();
    });
  }

  stopNode(index: number): Promise<void> {
    return this.inTurn(async () => {
      await this.halt(this.slots[index]);
      for (let turn = 0; turn < TURNS_AFTER_STOP; turn++) await new Promise<void>(realScheduler.soon);
    });
  }

  /** Nodes that are in no group form one more. The nodes see the cut at once, where a real one takes some seconds. */
  partition(groups: readonly (readonly number[])[]): Promise<void> {
    return this.inTurn(async () => {
      const listed = groups.flat();
      const isValid =
        groups.every(Array.isArray) && listed.every((index) => Number.isInteger(index) && index in this.slots);
      if (!isValid || new Set(listed).size < listed.length) {
        throw new Error(
          `partition() takes arrays of node numbers from 0 to ${this.slots.length - 1}, each at most once`,
        );
      }
      this.slots.forEach((slot, index) => (slot.side = groups.findIndex((group) => group.includes(index))));
      for (const { server, side } of this.slots) {
        const cutOff = this.slots.flatMap((other) => (other.side !== side && other.server) || []);
        for (const other of cutOff) server?.node.member.cluster.gossip.convict(other.node.member.hostId);
      }
      await this.reunite();
    });
  }

  close(): Promise<void> {
    return (this.closed ??= this.inTurn(() => Promise.all(this.slots.map((slot) => this.halt(slot))).then(() => {})));
  }

  /** New nodes join one at a time. Old ones start together, so that none waits for peers that are yet to come. */
  private async startAll(isNew: boolean): Promise<void> {
    const booted: Promise<void>[] = [];
    for (const slot of this.slots) {
      booted.push(this.boot(slot));
      if (isNew) await booted.at(-1);
    }
    await Promise.allSettled(booted);
    await Promise.all(booted);
    await this.reunite();
  }

  private async boot(slot: Slot): Promise<void> {
    const { config, disk } = slot;
    slot.server ??= await RunningServer.start(config, { controls: this.controls, network: this.network, disk });
  }

  private async halt(slot: Slot): Promise<void> {
    const { server } = slot;
    slot.server = undefined;
    await server?.close();
    if (server) for (const { node } of this.running) node.member.cluster.gossip.convict(server.node.member.hostId);
  }

  /** Settles when the nodes of each side see each other, and have handed over their hints. */
  private async reunite(): Promise<void> {
    const members = this.slots
      .flatMap(({ server, side }) => (server ? { member: server.node.member, side } : []))
      .filter(({ member }) => !member.cluster.timers.closed);
    const nodesOn = (side: number): RingNode[] =>
      members.filter((it) => it.side === side).map(({ member }) => member.local);
    await Promise.all(members.map(({ member, side }) => member.admission.meet(nodesOn(side), MEETING_MILLIS)));
    await Promise.all(members.map(({ member }) => member.hints.deliverAll()));
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    if (this.closed) return Promise.reject(new Error('The cluster is closed'));
    const done = this.queue.then(step);
    this.queue = done.catch(() => {});
    return done;
  }
}
