// The tests' own data model: a table is a list of facts, each one cell, marker or deletion. `liveView` works out what
// they add up to by brute force, sharing nothing with the engine's merge.

import { Writer } from '../../../protocol/bytes/writer.ts';
import { Entries, writeEntry } from '../../../storage/model/entries.ts';
import { NEVER } from '../../../storage/model/row.ts';
import { remainingSpans } from '../../../storage/model/spans.ts';
import { timestampOfMicros, timestampToBigInt } from '../../../storage/model/timestamp.ts';
import { START_SECONDS } from './rig.ts';

export const PARTITION_LENGTH = 6;
export const MARKER = -1;
export const COLLECTION_COLUMN = 3;
const bytes = (text) => Buffer.from(text, 'latin1');

/** Pairs of partitions share their first four bytes, as different keys with one token would. */
export const partitionOf = (partition) => `${(partition >> 1).toString().padStart(4, '0')}p${partition & 1}`;
export const keyOf = (partition, row) => `${partitionOf(partition)}r${String(row).padStart(5, '0')}`;
export const endOf = (partition) => `${partitionOf(partition)}z`;

export function cell(key, value, time, { column = 0, path = undefined, ttl = 0, now = START_SECONDS } = {}) {
  const expiry = value === null ? now : ttl > 0 ? now + ttl : NEVER;
  return { kind: 'cell', key, column, path, value, time, ttl: value === null ? 0 : ttl, expiry };
}
export const rowDeletion = (key, time, now = START_SECONDS) => ({ kind: 'row', key, time, now });
const collectionDeletion = (key, time, now = START_SECONDS) => ({ kind: 'collection', key, time, now });
export const rangeDeletion = (key, end, time, now = START_SECONDS) => ({ kind: 'range', key, end, time, now });
export const partitionDeletion = (partition, time, now = START_SECONDS) =>
  rangeDeletion(partitionOf(partition), endOf(partition), time, now);

/** Neighbouring cells of one key share an entry when they can, as a statement's do. */
export function mutationOf(facts, table = 't') {
  const writer = new Writer();
  const tombstones = [];
  let open;
  const close = () => open && writeEntry(writer, bytes(open.key), PARTITION_LENGTH, open.row);
  for (const fact of facts) {
    const timestamp = timestampOfMicros(fact.time);
    const deletion = { timestamp, deletedAtSeconds: fact.now };
    if (fact.kind === 'range') {
      tombstones.push({ start: bytes(fact.key), end: bytes(fact.end), partitionLength: PARTITION_LENGTH, deletion });
      continue;
    }
    const joins = fact.kind === 'cell' && open?.key === fact.key && open.takesCells && !open.row.columns[fact.column];
    if (!joins || fact.column === MARKER) {
      close();
      open = { key: fact.key, takesCells: fact.kind === 'cell', row: { columns: [] } };
    }
    const { row } = open;
    const stamp = { timestamp, ttlSeconds: fact.ttl, expirySeconds: fact.expiry };
    const data = fact.kind === 'cell' && { ...stamp, value: fact.value === null ? null : bytes(fact.value) };
    if (fact.kind === 'row') row.deletion = deletion;
    else if (fact.kind === 'collection') row.columns[COLLECTION_COLUMN] = { deletion, elements: [] };
    else if (fact.column === MARKER) row.liveness = stamp;
    else
      row.columns[fact.column] = fact.path === undefined ? data : { elements: [{ ...data, path: bytes(fact.path) }] };
  }
  close();
  return { table, partition: bytes(facts[0].key.slice(0, PARTITION_LENGTH)), rows: writer.take(), tombstones };
}

function hides(deletion, fact) {
  if (deletion.time < fact.time) return false;
  if (deletion.kind === 'range') return deletion.key <= fact.key && fact.key < deletion.end;
  return deletion.key === fact.key && (deletion.kind === 'row' || fact.column === COLLECTION_COLUMN);
}

function beats(a, b) {
  const order = (fact) => [fact.time, fact.value === null, fact.expiry !== NEVER, fact.expiry, -fact.ttl, fact.value];
  const [left, right] = [order(a), order(b)];
  const at = left.findIndex((part, index) => part !== right[index]);
  return left[at] > right[at];
}

const line = (key, column, path, value, time, expiry) => `${key} ${column}/${path ?? ''}=${value} @${time} <${expiry}`;

/** One line for each live cell or marker, sorted. */
export function liveView(facts, nowSeconds) {
  const deletions = facts.filter(({ kind }) => kind !== 'cell');
  const winners = new Map();
  for (const fact of facts) {
    const place = `${fact.key} ${fact.column} ${fact.path}`;
    if (fact.kind === 'cell' && (!winners.has(place) || beats(fact, winners.get(place)))) winners.set(place, fact);
  }
  return [...winners.values()]
    .filter((fact) => fact.value !== null && nowSeconds < fact.expiry && !deletions.some((each) => hides(each, fact)))
    .map(({ key, column, path, value, time, expiry }) => line(key, column, path, value, time, expiry))
    .sort();
}

export const WHOLE = { start: '', end: '\xff', partitionLength: 0 };

/** Reads to the end, batch after batch. */
export function readBatches(store, { table = 't', spans = [WHOLE], reversed = false, limit = 1000 } = {}) {
  const batches = [];
  let rest = spans.map((span) => ({
    ...span,
    start: bytes(span.start),
    end: span.end === null ? null : bytes(span.end),
  }));
  while (rest.length > 0) {
    const { rows, tombstones, resume } = store.read({ table, spans: rest, reversed, limit });
    batches.push({ rows, tombstones, resume });
    rest = resume ? remainingSpans(rest, resume, reversed) : [];
  }
  return batches;
}

/** Every stored row in the order read, dead ones too. */
export function readRows(store, options = {}) {
  return readBatches(store, options).flatMap(({ rows }) => {
    const found = [];
    for (const entries = new Entries(rows); entries.next();) {
      found.push({ key: entries.key().toString('latin1'), ...entries.row() });
    }
    return found;
  });
}

/** In the form of `liveView`. */
export function linesOf(rows, nowSeconds) {
  return rows
    .flatMap(({ key, liveness, columns }) =>
      [[MARKER, liveness && { ...liveness, value: '' }], ...columns.entries()].flatMap(([column, data]) =>
        (data?.elements ?? (data ? [data] : []))
          .filter(({ value, expirySeconds }) => value !== null && nowSeconds < expirySeconds)
          .map(({ path, value, timestamp, expirySeconds }) =>
            line(
              key,
              column,
              path?.toString('latin1'),
              value.toString('latin1'),
              timestampToBigInt(timestamp),
              expirySeconds,
            ),
          ),
      ),
    )
    .sort();
}

export const storedView = ({ store, nowSeconds }, table = 't') => linesOf(readRows(store, { table }), nowSeconds);

/** The facts of one random statement. */
export function randomFacts(random, time, now, { partitions, rows }) {
  const partition = random(partitions);
  const key = keyOf(partition, random(rows));
  const value = () => `v${random(1000)}`.repeat(random(50) === 0 ? 120 : 1 + random(6));
  const options = { ttl: random(4) === 0 ? 1 + random(60) : 0, now };
  const element = (content) =>
    cell(key, content, time, { ...options, column: COLLECTION_COLUMN, path: `k${random(6)}` });
  const roll = random(100);
  if (roll < 40) {
    const columns = [0, 1, 2].map((column) => cell(key, value(), time, { ...options, column }));
    return [cell(key, '', time, { ...options, column: MARKER }), ...columns];
  }
  if (roll < 55) return [cell(key, value(), time, { ...options, column: [0, 1, 2, 40][random(4)] })];
  if (roll < 63) return [cell(key, null, time, { column: random(3), now })];
  if (roll < 76) return [element(value()), element(random(2) ? value() : null)];
  if (roll < 81) return [collectionDeletion(key, time - 1, now), element(value())];
  if (roll < 89) return [rowDeletion(key, time, now)];
  if (roll < 99) return [rangeDeletion(key, keyOf(partition, Number(key.slice(-5)) + 1 + random(rows / 4)), time, now)];
  return [partitionDeletion(partition, time, now)];
}
