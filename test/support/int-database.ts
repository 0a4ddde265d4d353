import type { ServerOptions } from '../../server/library/api.d.ts';
import { createKeyspace, testServer, wireFor } from './servers.ts';
import { succeeded } from './wire-client.ts';

const MOST_PAGES = 500;

export type IntRow = (number | null)[];

/** A server in memory and a client of it, in a keyspace whose tables hold only ints. */
export async function openDatabase(set: ServerOptions['set'] = {}) {
  const client = await wireFor(await testServer({ set }), createKeyspace('ks'), 'USE ks');

  async function page(cql: string, pageSize: number, pagingState?: Buffer) {
    const answer = succeeded(await client.query(cql, { pageSize, pagingState }));
    if (answer.kind !== 'rows') throw new Error(`${cql} gave no rows`);
    const rows: IntRow[] = answer.rows.map((row) => row.map((value) => value && value.readInt32BE(value.length - 4)));
    return { rows, pagingState: answer.pagingState };
  }

  async function pages(cql: string, pageSize: number) {
    const all = [await page(cql, pageSize)];
    for (let state; (state = all.at(-1)!.pagingState);) {
      if (all.length === MOST_PAGES) throw new Error(`the pages of ${cql} never end`);
      all.push(await page(cql, pageSize, state));
    }
    return all.map(({ rows }) => rows);
  }

  return { client, page, pages };
}

export const upTo = (count: number) => Array.from({ length: count }, (_, at) => at);
