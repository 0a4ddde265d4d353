import { describe, expect, test } from 'vitest';
import { restoreNamedSnapshot } from '../../storage/offline/restore.ts';
import { listNamedSnapshots, removeNamedSnapshot } from '../../storage/named-snapshots.ts';
import {
  cell,
  COLLECTION_COLUMN,
  endOf,
  keyOf,
  mutationOf,
  PARTITION_LENGTH,
  partitionOf,
  rangeDeletion,
  readBatches,
  readRows,
  storedView,
} from './support/facts.ts';
import { FragileDisk } from './support/fragile-disk.ts';
import { Rig } from './support/rig.ts';

const put = (row, value = 'v', table = 't') => mutationOf([cell(keyOf(0, row), value, 1)], table);
const point = (key) => ({ spans: [{ start: key, end: null, partitionLength: PARTITION_LENGTH }] });
const WHOLE_PARTITION = {
  start: Buffer.from(partitionOf(0)),
  end: Buffer.from(endOf(0)),
  partitionLength: PARTITION_LENGTH,
};

function blocksRead({ store }, read) {
  const count = () => store.status().cache.hits + store.status().cache.misses;
  const before = count();
  read();
  return count() - before;
}

describe('writes', () => {
  test('wait when flushes fall behind, so that memtables stay under their cap', async () => {
    const rig = new Rig({ settings: { memtable_heap_space: 100_000 } });
    let written = 0;
    while (!rig.store.admit()) await rig.write(put(written++, 'x'.repeat(1000)));
    expect(rig.store.status().memtableBytes).toBeLessThan(105_000);
    await rig.scheduler.finish(rig.store.admit());
    expect(rig.store.admit()).toBeUndefined();
    expect(storedView(rig)).toHaveLength(written);
  });

  test('fail clearly on a full disk, while reads go on, and work again when there is space', async () => {
    const disk = new FragileDisk();
    const rig = new Rig({ disk });
    await rig.write(put(0));
    disk.before = (operation) => {
      if (operation === 'write') throw new Error('ENOSPC: no space left on device');
    };
    await expect(rig.flush()).rejects.toThrow('no space left');
    await expect(rig.write(put(1))).rejects.toThrow(/Cannot write fragile\/\d+\.log: ENOSPC/);
    await expect(rig.write(put(2))).rejects.toThrow('no space left');
    expect(rig.store.commit()).toBeUndefined();
    expect(readRows(rig.store, point(keyOf(0, 0)))).toHaveLength(1);
    expect(readRows(rig.store, point(keyOf(0, 2)))).toHaveLength(0);

    disk.before = () => {};
    await rig.write(put(3));
    rig.scheduler.advance(1);
    rig.scheduler.run();
    expect(rig.store.stats('t').sstables).toBe(1);
    expect(storedView(new Rig({ disk: disk.killed() }))).toEqual(storedView(rig));
  });

  test.each([
    ['periodic', 0, 10],
    ['group', 0, 0.001],
    ['batch', 3, 0],
  ])('are synced as commitlog_sync %s says', async (commitlog_sync, syncsAtOnce, waitSeconds) => {
    const disk = new FragileDisk();
    let syncs = 0;
    disk.before = (operation, name) => void (operation === 'sync' && name?.endsWith('.log') && syncs++);
    const { store, scheduler } = new Rig({ disk, settings: { commitlog_sync } });
    const replies = [0, 1, 2].map((row) => (store.apply([put(row)]), store.commit()));
    expect(replies.map((reply) => reply === undefined)).toEqual(Array(3).fill(commitlog_sync === 'periodic'));
    expect(syncs).toBe(syncsAtOnce);
    scheduler.advance(waitSeconds);
    await Promise.all(replies);
    expect(syncs).toBe(syncsAtOnce || 1);
  });

  test('skip the log without durable_writes, yet survive a clean stop', async () => {
    const rig = new Rig({ tables: { t: { durableWrites: false } } });
    await rig.write(put(0));
    expect(rig.files('.log')).toEqual([]);
    await rig.reopen();
    expect(storedView(rig)).toHaveLength(1);
  });

  test('may be far larger than a block or an arena chunk', async () => {
    const rig = new Rig();
    const sizes = [10, 70_000, 3_000_000, 10, 300_000];
    await rig.write(mutationOf(sizes.map((size, row) => cell(keyOf(0, row), 'x'.repeat(size), 1))));
    for (const step of [() => {}, () => rig.reopen(), () => rig.compact()]) {
      await step();
      expect(readRows(rig.store).map(({ columns }) => columns[0].value.length)).toEqual(sizes);
    }
  });

  test.each([
    [
      'appends to a collection',
      (step) => cell(keyOf(0, 0), 'v', step, { column: COLLECTION_COLUMN, path: `p${1e6 + step}` }),
    ],
    ['ever wider range deletions', (step) => rangeDeletion(keyOf(0, 0), keyOf(0, step + 1), step)],
  ])('take memory in proportion to their number, for %s', async (_, fact) => {
    const bytesAfter = (count) => {
      const { store } = new Rig({ settings: { memtable_heap_space: 1 << 28 } });
      for (let step = 0; step < count; step++) store.apply([mutationOf([fact(step)])]);
      return store.status().memtableBytes;
    };
    expect(bytesAfter(3000)).toBeLessThan(15 * bytesAfter(300));
  });
});

describe('reads', () => {
  test('cache a block from its second use, and a scan does not push it out', async () => {
    const rig = new Rig({ settings: { memtable_heap_space: 1 << 24, file_cache_size: 1 << 15 } });
    for (let row = 0; row < 400; row++) await rig.write(put(row, String(row).repeat(400)));
    await rig.flush();
    const isCached = () => {
      const { hits } = rig.store.status().cache;
      expect(readRows(rig.store, point(keyOf(0, 0)))).toHaveLength(1);
      return rig.store.status().cache.hits > hits;
    };
    expect([isCached(), isCached(), isCached()]).toEqual([false, false, true]);
    expect(readRows(rig.store)).toHaveLength(400);
    expect(isCached()).toBe(true);
  });

  async function eightSSTables(factOf) {
    const rig = new Rig({ tables: { t: { compaction: { enabled: false } } } });
    for (let file = 0; file < 8; file++) {
      for (let row = 0; row < 50; row++) await rig.write(mutationOf([factOf(file, row)]));
      await rig.flush();
    }
    return rig;
  }

  test('of one row skip SSTables by filter', async () => {
    const rig = await eightSSTables((file, row) => cell(keyOf(0, 8 * row + file), 'v', 1));
    const blocks = blocksRead(rig, () => {
      for (let row = 0; row < 400; row++) expect(readRows(rig.store, point(keyOf(0, row)))).toHaveLength(1);
    });
    expect(blocks).toBeLessThan(460);
  });

  test('of one row skip SSTables that are older than all of it', async () => {
    const rig = await eightSSTables((file, row) => cell(keyOf(0, row), `v${file}`, file));
    expect(blocksRead(rig, () => readRows(rig.store, point(keyOf(0, 7))))).toBe(1);
  });

  test.each([false, true])('of a slice seek only the SSTables that it reaches (reversed: %s)', async (reversed) => {
    const rig = await eightSSTables((file, row) => cell(keyOf(0, 50 * file + row), 'v', 1));
    const read = () => rig.store.read({ table: 't', spans: [WHOLE_PARTITION], reversed, limit: 60 });
    expect(blocksRead(rig, read)).toBe(2);
  });

  test('find every row and tombstone across the pages of an index, whichever page a partition starts on', async () => {
    const rig = new Rig({ tables: { t: { compression: { chunk_length_in_kb: 0.01 } } } });
    const partitions = Array.from({ length: 200 }, (_, partition) => partition);
    for (const partition of partitions) {
      const rows = [0, 1, 2].map((row) => cell(keyOf(partition, row), 'v', 2));
      await rig.write(mutationOf([...rows, rangeDeletion(keyOf(partition, 5), keyOf(partition, 9), 1)]));
    }
    await rig.flush();
    for (const partition of partitions) {
      const spans = [{ start: partitionOf(partition), end: endOf(partition), partitionLength: PARTITION_LENGTH }];
      for (const reversed of [false, true]) expect(readRows(rig.store, { spans, reversed })).toHaveLength(3);
      for (const row of [0, 1, 2]) expect(readRows(rig.store, point(keyOf(partition, row)))).toHaveLength(1);
      expect(readBatches(rig.store, point(keyOf(partition, 5)))[0].tombstones).toHaveLength(1);
    }
  });

  test('stop after a bounded amount of work, even when all that they meet is dead', async () => {
    const rig = new Rig({ settings: { memtable_heap_space: 1 << 28 } });
    for (let row = 0; row < 5000; row++) await rig.write(put(row));
    await rig.write(mutationOf([rangeDeletion(partitionOf(0), endOf(0), 2)]));
    for (let row = 0; row < 5000; row++)
      await rig.write(mutationOf([rangeDeletion(keyOf(1, 2 * row), keyOf(1, 2 * row + 1), 2)]));
    const batches = readBatches(rig.store, { limit: 1e9 });
    expect(batches.length).toBeGreaterThanOrEqual(4);
    expect(batches.flatMap(({ tombstones }) => tombstones).filter(({ start }) => start.includes('p1'))).toHaveLength(
      5000,
    );
  });

  test('keep a bounded number of files open', async () => {
    const disk = new FragileDisk();
    const rig = new Rig({ disk });
    const tables = Array.from({ length: 250 }, (_, index) => `t${index}`);
    await rig.write(...tables.map((table) => put(0, table, table)));
    await rig.flush();
    for (const table of [...tables, ...tables]) expect(storedView(rig, table)[0]).toContain(`=${table} `);
    expect(disk.openFiles).toBe(200);
  });
});

describe('truncate and drop', () => {
  test.each(['truncate', 'dropTable'])(
    '%s gives the space back, and holds through a flush under way and a crash',
    async (method) => {
      const disk = new FragileDisk();
      const rig = new Rig({ disk });
      await rig.write(put(0));
      await rig.flush();
      await rig.write(put(1), put(1, 'v', 'other'));
      const flushing = rig.store.flush();
      await rig.write(put(2));
      rig.store[method]('t');
      expect(storedView(new Rig({ disk: disk.killed() }))).toEqual([]);
      await rig.write(put(3));
      await rig.scheduler.finish(flushing);
      expect(rig.files('.sst')).toHaveLength(1);
      for (const each of [rig, new Rig({ disk: disk.killed() })]) {
        expect(readRows(each.store).map(({ key }) => key)).toEqual([keyOf(0, 3)]);
        expect(storedView(each, 'other')).toHaveLength(1);
      }
    },
  );

  test('truncate frees a disk that has not a byte to spare', async () => {
    const disk = new FragileDisk();
    const rig = new Rig({ disk });
    await rig.write(put(0));
    await rig.flush();
    const usedBytes = () => [...disk.names.values()].reduce((sum, { bytes }) => sum + bytes.length, 0);
    const capacity = usedBytes();
    disk.before = (operation) => {
      if (operation === 'write' && usedBytes() >= capacity) throw Object.assign(new Error('full'), { code: 'ENOSPC' });
    };
    rig.store.truncate('t');
    expect(rig.files('.sst')).toEqual([]);
    expect(storedView(new Rig({ disk: disk.killed() }))).toEqual([]);
  });

  test('retainOnly drops the tables that the schema does not know', async () => {
    const rig = new Rig();
    await rig.write(put(0), put(0, 'v', 'orphan'));
    rig.store.retainOnly(new Set(['t']));
    await rig.reopen();
    expect([storedView(rig).length, storedView(rig, 'orphan').length]).toEqual([1, 0]);
  });
});

describe('snapshots', () => {
  test('hold the moment of the call, and restore again and again without leaving files behind', async () => {
    const rig = new Rig();
    await rig.write(put(0));
    const taking = rig.store.snapshot();
    await rig.write(put(1));
    const snapshot = await rig.scheduler.finish(taking);
    const files = rig.files('.sst');
    for (let cycle = 0; cycle < 20; cycle++) {
      await rig.write(put(2), put(0, 'v', 'later'));
      if (cycle % 3 === 0) await rig.compact();
      const flushing = cycle % 3 === 1 ? rig.store.flush() : undefined;
      rig.scheduler.run(cycle % 4);
      rig.store.restore(snapshot);
      await rig.scheduler.finish(flushing);
      rig.scheduler.run();
      expect([storedView(rig).length, storedView(rig, 'later').length]).toEqual([1, 0]);
      expect(rig.disk.list().sort()).toEqual([...files, 'manifest', 'reserve']);
    }
    rig.store.truncate('t');
    snapshot.release();
    expect(rig.files('.sst')).toEqual([]);
  });

  test.each([
    ['whole', undefined, 1],
    ['partial', new Set(['t']), 2],
  ])('a %s named one outlives its files and the process, and is restored offline', async (_, only, otherRows) => {
    const rig = new Rig();
    await rig.write(put(0), put(0, 'v', 'other'));
    await rig.scheduler.finish(rig.store.saveSnapshot('monday', only));
    rig.store.truncate('t');
    await rig.write(put(1), put(1, 'v', 'other'));
    expect(() => restoreNamedSnapshot(rig.disk, 'monday')).toThrow('locked');
    await rig.close();
    restoreNamedSnapshot(rig.disk, 'monday');
    rig.open();
    await rig.write(put(2));
    await rig.reopen();
    expect(readRows(rig.store).map(({ key }) => key)).toEqual([keyOf(0, 0), keyOf(0, 2)]);
    expect(storedView(rig, 'other')).toHaveLength(otherRows);
  });

  test('named ones are listed and removed, and their names are never paths', async () => {
    const rig = new Rig();
    await rig.write(put(0));
    const save = (name) => rig.scheduler.finish(rig.store.saveSnapshot(name));
    await save('before upgrade');
    await expect(save('before upgrade')).rejects.toThrow('already exists');
    for (const name of ['', '..', '../escape', 'a/b', 'x'.repeat(61)])
      await expect(save(name)).rejects.toThrow("snapshot's name");
    expect(listNamedSnapshots(rig.disk)).toMatchObject([
      {
        name: 'before upgrade',
        takenAtMillis: rig.scheduler.millis,
        tables: [{ id: 't', bytes: rig.store.stats('t').diskBytes }],
      },
    ]);
    expect([removeNamedSnapshot(rig.disk, '..'), removeNamedSnapshot(rig.disk, 'before upgrade')]).toEqual([
      false,
      true,
    ]);
    expect(listNamedSnapshots(rig.disk)).toEqual([]);
  });
});
