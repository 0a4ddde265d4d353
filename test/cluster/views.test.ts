import { expect } from 'vitest';
import { failureOf, NO_HINTS, scenario, type Stage } from './scenario.ts';

const SCHEMA = [
  "ALTER KEYSPACE ks WITH replication = {'class': 'NetworkTopologyStrategy', 'main': 1}",
  'CREATE TABLE ks.t (k int PRIMARY KEY, v int)',
];
const VIEW =
  'CREATE MATERIALIZED VIEW ks.byv AS SELECT * FROM ks.t WHERE k IS NOT NULL AND v IS NOT NULL PRIMARY KEY (v, k)';
const KEYS = 30;

const setAll = ({ x, world }: Stage, offset: number) =>
  Promise.all(world.dice.times(KEYS, (key) => x.query(`UPDATE ks.t SET v = ${offset + key} WHERE k = ${key}`)));

async function expectViewToMatch({ y }: Stage) {
  const [base, view] = await Promise.all(['t', 'byv'].map((name) => y.query(`SELECT k, v FROM ks.${name}`)));
  expect(base).toHaveLength(KEYS);
  expect(view.toSorted()).toEqual(base.toSorted());
}

scenario('a view is built on the nodes that own its rows', SCHEMA, {}, async (stage) => {
  await setAll(stage, 100);
  await stage.x.query(VIEW);
  await stage.sleep(100);
  await expectViewToMatch(stage);
});

scenario(
  'a view catches up after a crash between the base write and the view write',
  [...SCHEMA, VIEW],
  NO_HINTS,
  async (stage) => {
    const { a, b, c, x, world, sleep } = stage;
    await setAll(stage, 100);
    world.addRule((from, _to, messages) => from !== x && messages.includes('write'));
    await setAll(stage, 200);
    expect(await failureOf(expectViewToMatch(stage))).not.toMatchObject({ kind: 'none' });
    for (const replica of [a, b, c]) replica.kill();
    world.heal();
    await Promise.all([a, b, c].map((replica) => replica.start()));
    await sleep(6000);
    await expectViewToMatch(stage);
  },
);

scenario(
  "writes made while a node joins reach the view's new owner",
  [...SCHEMA, VIEW],
  { num_tokens: 8 },
  async (stage) => {
    await setAll(stage, 100);
    const streamed = stage.hold('read reply');
    const joined = stage.world.add({ datacenter: 'main' }).start();
    await streamed.reached;
    streamed.release();
    const voting = stage.hold('vote');
    await voting.reached;
    await setAll(stage, 200);
    voting.release();
    await joined;
    await stage.sleep(100);
    await expectViewToMatch(stage);
  },
);

scenario(
  'a replica that restarts after a function of the clause is dropped catches up once the view is dropped',
  [
    'CREATE TABLE ks.t (k int PRIMARY KEY, v int)',
    "CREATE FUNCTION ks.f(x int) CALLED ON NULL INPUT RETURNS int LANGUAGE java AS 'return x;'",
    VIEW.replace('k IS NOT NULL', 'k = f(1)'),
    'DROP FUNCTION ks.f',
  ],
  {},
  async (stage) => {
    const { a, x, sleep, restart, heldBy } = stage;
    const held = () => heldBy(a, 'SELECT k FROM ks.t');
    a.kill();
    await setAll(stage, 100);
    await restart(a);
    await sleep(15_000);
    expect(await held()).toHaveLength(0);
    await x.query('DROP MATERIALIZED VIEW ks.byv');
    await sleep(15_000);
    expect(await held()).toHaveLength(KEYS);
  },
);
