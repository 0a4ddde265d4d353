import { describe, expect, test } from 'vitest';
import {
  cell,
  endOf,
  keyOf,
  mutationOf,
  partitionDeletion,
  partitionOf,
  rangeDeletion,
  readBatches,
  readRows,
  rowDeletion,
  storedView,
} from './support/facts.ts';
import { Rig, seededRandom, START_SECONDS } from './support/rig.ts';

const KEY = keyOf(1, 1);
const DAY = 86_400;

async function flushed(rig, ...facts) {
  for (const fact of facts) await rig.write(mutationOf([fact]));
  await rig.flush();
  rig.scheduler.run();
}

function noise(random, length) {
  return Buffer.from(Array.from({ length }, () => random(256))).toString('latin1');
}

const deadThings = ({ store }) =>
  readRows(store).filter((row) => row.deletion).length + readBatches(store)[0].tombstones.length;

describe('purging', () => {
  const rigWith = (compaction = {}) => new Rig({ tables: { t: { gcGraceSeconds: 100, compaction } } });

  test('keeps tombstones through gc_grace, and then gives all the space back', async () => {
    const rig = rigWith();
    await flushed(rig, cell(KEY, 'v', 1), cell(keyOf(2, 0), 'v', 1));
    await flushed(rig, rowDeletion(KEY, 2), partitionDeletion(2, 2));
    rig.scheduler.advance(100);
    await rig.compact();
    expect(deadThings(rig)).toBe(2);
    rig.scheduler.advance(1);
    await rig.compact();
    expect(rig.files('.sst')).toEqual([]);
  });

  test.each([
    ['row', rowDeletion(KEY, 5)],
    ['partition', partitionDeletion(1, 5)],
    ['cell', cell(KEY, null, 5)],
    ['expired cell', cell(KEY, 'brief', 5, { ttl: 1 })],
  ])('keeps an old %s tombstone that hides data in a memtable or in another SSTable', async (_, tombstone) => {
    const rig = rigWith({ tombstone_compaction_interval: 1 });
    await flushed(rig, tombstone);
    await rig.write(mutationOf([cell(KEY, 'backdated', 5)]));
    for (const place of ['memtable', 'SSTable']) {
      const before = rig.store.status().compactions.completed;
      rig.scheduler.advance(200);
      rig.scheduler.run();
      expect(rig.store.status().compactions.completed, place).toBeGreaterThan(before);
      expect(storedView(rig), place).toEqual([]);
      await rig.flush();
    }
  });

  test('is not held back by older data of other partitions', async () => {
    const rig = rigWith({ tombstone_compaction_interval: 1 });
    await flushed(rig, cell(keyOf(0, 0), 'old', 1), cell(keyOf(9, 0), 'old', 1));
    await flushed(rig, partitionDeletion(1, 5));
    rig.scheduler.advance(200);
    rig.scheduler.run();
    expect(deadThings(rig)).toBe(0);
  });

  test('cannot be undone by replaying a log that an idle table also wrote to', async () => {
    const rig = rigWith();
    await rig.write(mutationOf([cell(KEY, 'idle', 1)], 'idle'));
    await flushed(rig, cell(KEY, 'v', 1), rowDeletion(KEY, 2));
    expect(rig.files('.log')).toEqual([]);
    rig.scheduler.advance(200);
    await rig.compact();
    await rig.reopen();
    expect([storedView(rig).length, storedView(rig, 'idle').length]).toEqual([0, 1]);
  });

  test('drops the values of expired cells before their grace has passed', async () => {
    const rig = rigWith();
    await flushed(rig, cell(KEY, noise(seededRandom(1), 20_000), 1, { ttl: 10 }));
    rig.scheduler.advance(10);
    await rig.compact();
    expect(rig.store.stats('t').diskBytes).toBeLessThan(2000);
    expect(readRows(rig.store)[0].columns[0]).toMatchObject({ value: null, expirySeconds: START_SECONDS });
  });
});

describe('strategies', () => {
  async function sstableCounts(compaction, flushes, timeOf = (flush) => flush) {
    const rig = new Rig({ tables: { t: { compaction } } });
    const random = seededRandom(1);
    const counts = [];
    for (let flush = 0; flush < flushes; flush++) {
      await flushed(rig, cell(keyOf(0, flush), noise(random, 10_000), timeOf(flush)));
      counts.push(rig.store.stats('t').sstables);
    }
    return counts;
  }

  test('size-tiered merges min_threshold SSTables of one size', async () => {
    expect(await sstableCounts({ min_sstable_size: 1, min_threshold: 3 }, 9)).toEqual([1, 2, 1, 2, 3, 2, 3, 4, 1]);
  });

  test('size-tiered does not rewrite a larger SSTable for every few small ones', async () => {
    const rig = new Rig({
      settings: { memtable_heap_space: 1 << 24 },
      tables: { t: { compression: { enabled: false } } },
    });
    await flushed(rig, cell(keyOf(1, 0), 'x'.repeat(2_000_000), 1));
    for (let flush = 0; flush < 12; flush++) await flushed(rig, cell(keyOf(0, flush), 'x'.repeat(1000), 1));
    const { completed, bytesCompacted } = rig.store.status().compactions;
    expect(completed).toBe(3);
    expect(bytesCompacted).toBeLessThan(100_000);
  });

  test('unified follows its scaling parameters', async () => {
    const unified = (scaling_parameters) =>
      sstableCounts({ class: 'UnifiedCompactionStrategy', scaling_parameters }, 5);
    expect(await unified('T4')).toEqual([1, 2, 3, 1, 2]);
    expect(await unified('L10')).toEqual([1, 1, 1, 1, 1]);
  });

  test('time-window leaves one SSTable for each past window', async () => {
    const counts = await sstableCounts(
      { class: 'TimeWindowCompactionStrategy' },
      7,
      (flush) => (flush * DAY * 1e6) / 2,
    );
    expect(counts).toEqual([1, 2, 2, 3, 3, 4, 4]);
  });

  test('nothing is merged while compaction is disabled', async () => {
    expect(await sstableCounts({ enabled: false }, 5)).toEqual([1, 2, 3, 4, 5]);
  });

  test('time-window deletes expired SSTables unread, unless they hide older data', async () => {
    const rig = new Rig({
      tables: {
        t: { gcGraceSeconds: 0, compaction: { class: 'TimeWindowCompactionStrategy', tombstone_threshold: 1 } },
      },
    });
    await flushed(rig, cell(keyOf(0, 0), 'brief', 0, { ttl: 100 }));
    await flushed(rig, cell(KEY, 'lasting', DAY * 1e6));
    await flushed(rig, cell(KEY, 'brief', 2 * DAY * 1e6, { ttl: 100 }));
    const [, ...kept] = rig.files('.sst');
    rig.scheduler.advance(200);
    expect(rig.files('.sst')).toEqual(kept);
    expect(rig.store.status().compactions.completed).toBe(0);
    expect(storedView(rig)).toEqual([]);
  });

  test('leveled moves data down through levels of bounded size', async () => {
    const compaction = {
      class: 'org.apache.cassandra.db.compaction.LeveledCompactionStrategy',
      max_threshold: 4,
      sstable_size_in_mb: 0.25,
      fanout_size: 2,
    };
    const rig = new Rig({
      settings: { memtable_heap_space: 300_000 },
      tables: { t: { compaction, compression: { enabled: false } } },
    });
    const random = seededRandom(2);
    for (let row = 0; row < 1500; row++) {
      await rig.write(mutationOf([cell(keyOf(random(9000), row), 'x'.repeat(3000), 1)]));
      rig.scheduler.run();
    }
    const { sstablesByLevel, rows, memtableRows } = rig.store.stats('t');
    expect(sstablesByLevel.length).toBeGreaterThanOrEqual(4);
    expect(sstablesByLevel[0]).toBeLessThan(4);
    expect(sstablesByLevel[3]).toBeGreaterThan(sstablesByLevel[1]);
    expect(rows + memtableRows).toBe(1500);
  });
});

describe('a long compaction', () => {
  const spans = [{ start: Buffer.from(KEY), end: null, partitionLength: partitionOf(1).length }];
  const readHard = ({ store }: Rig) => {
    for (let read = 0; read < 5000; read++) store.read({ table: 't', spans, reversed: false, limit: 1 });
  };
  const largeRow = (row) => cell(keyOf(0, row), 'x'.repeat(300_000), 1);

  /** It is five seconds old and has yet to take a step, of which it needs several. */
  async function begun(eachSecond: (rig: Rig) => unknown) {
    const rig = new Rig({ settings: { memtable_heap_space: 1 << 26 } });
    for (let row = 0; row < 4; row++) {
      await rig.write(mutationOf([largeRow(row)]));
      await rig.flush();
    }
    for (let second = 0; second < 5; second++) {
      await eachSecond(rig);
      rig.scheduler.advance(1);
    }
    rig.scheduler.run();
    return rig;
  }

  test('gives way to heavy reading, and goes on at full speed once that stops', async () => {
    const rig = await begun(readHard);
    expect(rig.store.stats('t').sstables).toBe(4);
    rig.scheduler.advance(1);
    rig.scheduler.run();
    expect(rig.store.stats('t').sstables).toBe(1);
  });

  test('does not give way while data is coming in', async () => {
    const rig = await begun((rig) => {
      readHard(rig);
      return rig.write(mutationOf([4, 5, 6, 7].map(largeRow)));
    });
    expect(rig.store.stats('t').sstables).toBe(1);
  });

  test('does not give way while range deletions are coming in', async () => {
    const largeDeletion = rangeDeletion(keyOf(2, 0) + 'x'.repeat(300_000), endOf(2), 1);
    const rig = await begun((rig) => {
      readHard(rig);
      return rig.write(mutationOf([largeDeletion]));
    });
    expect(rig.store.stats('t').sstables).toBe(1);
  });

  test('stops giving way when one that was asked for waits behind it', async () => {
    const rig = await begun(readHard);
    const asked = rig.store.compact('t');
    for (let second = 0; second < 2; second++) {
      await new Promise(setImmediate);
      readHard(rig);
      rig.scheduler.advance(1);
      rig.scheduler.run();
    }
    expect(rig.store.status().compactions).toMatchObject({ running: [], completed: 2 });
    await asked;
  });
});

describe('a bulk load', () => {
  const ROW_BYTES = 10_000;

  /** Each row fills a memtable. */
  async function loaded(rows, compaction = {}, eachSecond: (rig: Rig) => unknown = () => {}) {
    const rig = new Rig({ settings: { memtable_heap_space: 2 * ROW_BYTES }, tables: { t: { compaction } } });
    for (let row = 0; row < rows; row++) {
      await rig.write(mutationOf([cell(keyOf(0, row), 'x'.repeat(ROW_BYTES), 1)]));
      rig.scheduler.run();
      await rig.write(mutationOf([cell(KEY, 'the load goes on', row)]));
      eachSecond(rig);
      rig.scheduler.advance(1);
      rig.scheduler.run();
    }
    return rig;
  }

  test('is merged sixteen flushes at a time', async () => {
    expect((await loaded(15)).store.stats('t').sstables).toBe(15);
    expect((await loaded(16)).store.stats('t').sstables).toBe(1);
  });

  test('is merged and compressed once the writes stop', async () => {
    const rig = await loaded(6);
    expect(rig.store.stats('t').diskBytes).toBeGreaterThan(6 * ROW_BYTES);
    rig.scheduler.advance(1);
    rig.scheduler.run();
    expect(rig.store.stats('t').diskBytes).toBeLessThan(ROW_BYTES);
    expect(readRows(rig.store)).toHaveLength(7);
  });

  test('is merged at min_threshold if the table is also being read', async () => {
    const spans = [{ start: Buffer.from(KEY), end: null, partitionLength: partitionOf(1).length }];
    const rig = await loaded(4, {}, ({ store }) => store.read({ table: 't', spans, reversed: false, limit: 1 }));
    expect(rig.store.stats('t').sstables).toBe(1);
  });

  test.each([{ enabled: false }, { class: 'TimeWindowCompactionStrategy' }])(
    'is compressed at once if it might never be merged: %o',
    async (compaction) => expect((await loaded(3, compaction)).store.stats('t').diskBytes).toBeLessThan(ROW_BYTES),
  );
});

test('small compactions go on beside a large one, which may still need the SSTables that they replace', async () => {
  const compaction = { min_threshold: 2, min_sstable_size: 1, tombstone_threshold: 0 };
  const rig = new Rig({ settings: { memtable_heap_space: 1 << 26 }, tables: { t: { gcGraceSeconds: 0, compaction } } });
  const rows = Array.from({ length: 200 }, (_, row) => cell(keyOf(0, row), 'x'.repeat(20_000), 9));
  await flushed(rig, ...rows, rowDeletion(KEY, 5));
  await flushed(rig, cell(KEY, 'hidden', 1));
  rig.scheduler.advance(2 * DAY);
  await rig.write(mutationOf([cell(keyOf(2, 2), 'small', 9)]));
  await rig.flush();
  expect(rig.store.status().compactions.running.map(({ sstables }) => sstables)).toEqual([1, 2]);
  rig.scheduler.run();
  expect(rig.logs).toEqual([]);
  expect(readRows(rig.store).find(({ key }) => key === KEY).columns).toEqual([]);
  expect(rig.files('.sst')).toHaveLength(2);
});

test('a major compaction can keep only some ranges', async () => {
  const rig = new Rig();
  await flushed(rig, ...[0, 1, 2, 3].flatMap((each) => [partitionDeletion(each, 1), cell(keyOf(each, 0), 'v', 2)]));
  const keep = [1, 3].map((each) => ({ start: Buffer.from(partitionOf(each)), end: Buffer.from(endOf(each)) }));
  await rig.scheduler.finish(rig.store.compact('t', keep));
  expect(readRows(rig.store).map(({ key }) => key)).toEqual([keyOf(1, 0), keyOf(3, 0)]);
  expect(readBatches(rig.store)[0].tombstones).toMatchObject(keep);
});
