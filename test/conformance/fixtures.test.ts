import { basename } from 'node:path';
import { describe, test } from 'vitest';
import { startServer } from '../../server/library/index.ts';
import { allFixtures, replay, showDifference } from './fixtures.ts';

describe.each([
  { tuning: 'the default settings', files: allFixtures(), options: {} },
  { tuning: 'passwords and permissions', files: allFixtures('auth'), options: { auth: true } },
  {
    // Tuning must never change an answer.
    tuning: 'a tiny memtable and no short cuts',
    files: allFixtures(),
    options: { set: { memtable_heap_space: '4KiB', row_short_cut_enabled: false } },
  },
])('with $tuning, tscql gives the answers of Cassandra', ({ files, options }) => {
  // At once, since some scripts wait for data to expire. Each has a server of its own, since roles belong to no
  // keyspace, and a change to any keyspace ends a paged DESCRIBE.
  test.concurrent.for(files.map((file) => [basename(file), file]))('%s', async ([, file], { expect }) => {
    await using server = await startServer(options);
    const { count, differences } = await replay(server, file);
    expect(count).toBeGreaterThan(0);
    expect(differences.map(showDifference).join('\n\n')).toBe('');
  });
});
