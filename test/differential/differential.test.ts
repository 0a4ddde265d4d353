import { expect, test } from 'vitest';
import { startServer } from '../../server/library/index.ts';
import { formatStep, parseScript } from '../conformance/script.ts';
import { compare } from './compare.ts';
import { generateScript } from './generate/script.ts';
import { shrink } from './shrink.ts';

const scriptOf = (seed: number) => generateScript(seed, 300, ['indexes', 'views', 'functions', 'vectors']);

test('a seed always gives the same script, and the script can be saved as a fixture', () => {
  expect(parseScript(scriptOf(1).map(formatStep).join('\n'))).toEqual(scriptOf(1));
  expect(scriptOf(2)).not.toEqual(scriptOf(1));
});

test('flushes, compactions and short cuts change no answer to random scripts', async () => {
  await using plain = await startServer();
  await using tuned = await startServer({ set: { memtable_heap_space: '2KiB', row_short_cut_enabled: false } });
  for (let seed = 1; seed <= 10; seed++) {
    const { statements, refused, mismatches, known } = await compare(plain, tuned, 'tuning', scriptOf(seed));
    expect([...mismatches, ...known], `seed ${seed}`).toEqual([]);
    expect(refused).toBeLessThan(statements * 0.6);
  }
});

test('a difference between two servers is found, and shrunk to the statements that cause it', async () => {
  await using plain = await startServer();
  await using strict = await startServer({ set: { batch_size_warn_threshold: '0KiB' }, logLevel: 'silent' });
  const steps = parseScript(
    [
      'CREATE TABLE other (k int PRIMARY KEY)',
      'CREATE TABLE t (k int PRIMARY KEY)',
      'INSERT INTO t (k) VALUES (1)',
      'BEGIN BATCH INSERT INTO t (k) VALUES (2) INSERT INTO t (k) VALUES (3) APPLY BATCH',
    ].join('\n'),
  );
  const differing = async (some) =>
    (await compare(plain, strict, 'shrinking', some)).mismatches.map(({ step }) => step);
  expect(await differing(steps)).toEqual([steps[3]]);
  const shrunk = await shrink(steps.slice(0, 3), steps[3], async (some) => (await differing(some)).length > 0);
  expect(shrunk).toEqual([steps[1], steps[3]]);
});
