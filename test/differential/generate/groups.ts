// Grouped reads of rows that lie thick among deleted ranges, which the general schemas seldom give.
import type { Step } from '../../conformance/script.ts';
import type { Dice } from './dice.ts';

export function groupedReads(dice: Dice, isIndexed: boolean): Step[] {
  const index = `CREATE INDEX grouped_i ON grouped (v)${dice.maybe(0.25, () => " USING 'sai'")}`;
  const k = () => dice.between(1, 3);
  const c = () => dice.between(1, 5);
  const d = () => dice.between(1, 3);
  const operator = () => dice.pick(['<', '<=', '>', '>=']);
  const write = () =>
    dice.weighted(
      [12, () => `INSERT INTO grouped (k, c, d, v) VALUES (${k()}, ${c()}, ${d()}, ${dice.below(2)})`],
      [0.5, () => `INSERT INTO grouped (k, s) VALUES (${dice.between(1, 5)}, 1)`],
      [2, () => `DELETE ${dice.pick(['', 'v '])}FROM grouped WHERE k = ${k()} AND c = ${c()} AND d = ${d()}`],
      [0.5, () => `DELETE FROM grouped WHERE k = ${k()} AND c = ${c()}${dice.maybe(0.5, () => ` AND d > ${d()}`)}`],
      [0.5, () => `DELETE FROM grouped WHERE k = ${k()} AND c ${operator()} ${c()}`],
      [0.3, () => `DELETE FROM grouped WHERE k = ${k()}`],
    );
  const read = () => {
    const partitions = dice.pick(['', '', `k = ${k()}`, 'k IN (1, 2, 3, 4)', isIndexed ? '' : `k >= ${k()}`]);
    const rows = dice.pick(['', '', `c ${operator()} ${c()}`, 'c IN (1, 2, 4)', 'c IN (2, 3, 5) AND d IN (1, 2)']);
    const filters = dice.chance(0.25) ? dice.some(['v = 1', 's = 1', 'd = 2'], 1, 2) : [];
    const relations = [partitions, ...(isIndexed ? ['v = 1'] : [rows, ...filters])].filter(Boolean);
    return [
      `SELECT k, c, ${dice.pick(['d', 'count(*)'])} FROM grouped`,
      relations.length > 0 ? ` WHERE ${relations.join(' AND ')}` : '',
      ` GROUP BY k${dice.pick(['', ', c', ', c', ', c, d'])}`,
      dice.maybe(partitions ? 0.3 : 0, () => ' ORDER BY c DESC'),
      dice.maybe(0.3, () => ` PER PARTITION LIMIT ${d()}`),
      dice.maybe(0.4, () => ` LIMIT ${c()}`),
      ' ALLOW FILTERING',
    ].join('');
  };
  const order = dice.maybe(0.3, () => ' WITH CLUSTERING ORDER BY (c DESC, d ASC)');
  return [
    { cql: `CREATE TABLE grouped (k int, c int, d int, s int STATIC, v int, PRIMARY KEY (k, c, d))${order}` },
    ...(isIndexed ? [{ cql: index }] : []),
    ...dice.times(150, (at): Step => {
      if (dice.chance(at < 40 ? 1 : 0.4)) return { cql: write(), timestamp: String(1000 + at) };
      return dice.chance(0.7) ? { cql: read(), page: String(dice.pick([1, 2, 3, 4, 7])) } : { cql: read() };
    }),
  ];
}
