// ORDER BY … ANN OF, on a table of its own: so small, and with so few ties, that Cassandra's approximate answer is nearly
// always exact.
import type { Step } from '../../conformance/script.ts';
import type { Dice } from './dice.ts';

const ROWS = 12;

export function vectorSearches(dice: Dice): Step[] {
  const dimension = dice.between(2, 5);
  const similarity = dice.pick(['cosine', 'euclidean']);
  const vector = () => `[${dice.times(dimension, () => dice.between(-99_999, 99_999) / 100_000).join(', ')}]`;
  const insert = (row: number) =>
    `INSERT INTO near (p, c, tag, v) VALUES (${row % 3}, ${row}, ${dice.below(4)}, ${dice.chance(0.9) ? vector() : null})`;
  const search = () => {
    const where = dice.pick([
      '',
      '',
      ` WHERE p = ${dice.below(3)}`,
      ` WHERE tag ${dice.pick(['=', '>', '<='])} ${dice.below(4)}`,
    ]);
    return `SELECT p, c, tag, v FROM near${where} ORDER BY v ANN OF ${vector()} LIMIT ${dice.between(1, ROWS + 1)}`;
  };
  return [
    `CREATE TABLE near (p int, c int, tag int, v vector<float, ${dimension}>, PRIMARY KEY (p, c))`,
    `CREATE INDEX ON near (tag) USING 'sai'`,
    `CREATE INDEX ON near (v) USING 'sai' WITH OPTIONS = {'similarity_function': '${similarity}'}`,
    ...dice.times(ROWS, insert),
    ...dice.times(15, search),
  ].map((cql) => ({ cql }));
}
