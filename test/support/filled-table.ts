// A table to build indexes and views on: four partitions, each several steps of a build long.
import { upTo } from './int-database.ts';
import { createKeyspace, wireFor } from './servers.ts';
import type { Address, WireClient } from './wire-client.ts';

export const ROWS = 8000;

export function filled(address: Address) {
  return wireFor(
    address,
    createKeyspace('ks'),
    'CREATE TABLE ks.t (k int, c int, a int, PRIMARY KEY (k, c))',
    `UPDATE ks.t SET a = 1 WHERE k IN (${upTo(4)}) AND c IN (${upTo(ROWS / 4)})`,
  );
}

export async function count(client: WireClient, from: string) {
  const [[total]] = await client.run(`SELECT count(*) FROM ${from}`);
  return Number(total!.readBigInt64BE());
}
