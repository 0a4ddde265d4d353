import { Consistency } from '../../protocol/consistency.ts';
import { printable } from '../command/remote/layout.ts';
import type { RemoteOptions } from '../command/remote/remote-node.ts';
import { Checkpoint } from './checkpoint.ts';
import { type Progress, copyTable } from './copy-table.ts';
import { RawClient } from './raw-client.ts';
import { copySchema, readTables } from './schema.ts';
import { RANGES_PER_TABLE } from './table-scan.ts';
import { verifyTable } from './verify-table.ts';

interface CopyOptions {
  readonly from: RemoteOptions;
  readonly to: RemoteOptions;
  readonly keyspace: string;
  readonly statePath: string;
  readonly copies: boolean;
  readonly verifies: boolean;
}

export async function copyKeyspace({ keyspace, ...options }: CopyOptions): Promise<void> {
  using from = await RawClient.connect(options.from);
  using to = await RawClient.connect(options.to);
  await Promise.all([from, to].map(chooseConsistency));
  const [fromId, toId] = await Promise.all(
    [from, to].map(async (side) => (await side.all('SELECT host_id FROM system.local'))[0][0]?.toString('hex')),
  );
  if (fromId === toId) throw new Error('--from and --to are the same server');

  if (options.copies) await copySchema(from, to, keyspace);
  const tables = await readTables(from, keyspace);
  if (options.copies) {
    const checkpoint = new Checkpoint(options.statePath, `tscql copy of ${keyspace} from ${fromId} to ${toId}`);
    for (const table of tables)
      await showing(table.name, 'copied', (progress) => copyTable(from, to, table, checkpoint, progress));
    checkpoint.remove();
  }
  if (!options.verifies) return;
  if (tables.length === 0 && !options.copies) throw new Error(`${from.name} has no tables in a keyspace ${keyspace}`);

  let differing = 0;
  for (const table of tables) {
    const differences = await showing(table.name, 'compared', (progress) => verifyTable(from, to, table, progress));
    for (const difference of differences) console.log(printable(`${table.name}: ${difference}`));
    if (differences.length > 0) differing++;
  }
  if (differing > 0) throw new Error(`${differing} of ${tables.length} tables differ`);
  console.log(`Verified: all ${tables.length} tables are equal`);
}

/** A lone node may hold a keyspace made for three, and then has no quorum. */
async function chooseConsistency(client: RawClient): Promise<void> {
  if ((await client.all('SELECT peer FROM system.peers')).length > 0) client.consistency = Consistency.LOCAL_QUORUM;
}

/** Shows progress on stderr: in place on a terminal, and else as a line every ten seconds. */
async function showing<T>(table: string, verb: string, work: (progress: Progress) => Promise<T>): Promise<T> {
  const { isTTY } = process.stderr;
  const progress = { rows: 0, ranges: 0 };
  const line = (): string => printable(`${table}: ${progress.rows} rows ${verb}`);
  const show = (): void =>
    void process.stderr.write(
      `${line()}, ${Math.floor((100 * progress.ranges) / RANGES_PER_TABLE)}%${isTTY ? '\x1b[K\r' : '\n'}`,
    );
  const timer = setInterval(show, isTTY ? 200 : 10_000);
  try {
    const result = await work(progress);
    if (isTTY) process.stderr.write('\x1b[K');
    console.log(line());
    return result;
  } finally {
    clearInterval(timer);
  }
}
