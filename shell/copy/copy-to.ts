// Reads several token ranges at once, each a page ahead, and writes their pages in turn. So the order of a file is
// the same every time, and memory holds a few pages whatever the table's size.
import { quoteName } from '../../protocol/names.ts';
import { expandHome } from '../options/rc-file.ts';
import type { Page } from '../connection/server.ts';
import { unlessCancelled, type Progress } from '../session.ts';
import { ShellError } from '../shell-error.ts';
import { CsvWriter } from './csv-writer.ts';
import { ExportFiles } from './export-files.ts';
import type { CopyJob } from './job.ts';

const MURMUR3_RING = [-(2n ** 63n), 2n ** 63n - 1n];
/** More than are read at once, so that those done tell how far an export is. */
const RANGE_COUNT = 48;
const PAGE_MILLIS_PER_ROW = 10;
const LEAST_PAGE_MILLIS = 10_000;

export async function copyTo(
  job: CopyJob,
  listed: readonly string[] | undefined,
  path: string | undefined,
): Promise<void> {
  const { context, options } = job;
  const names = listed ?? job.namesOf();
  const files = path === undefined ? undefined : new ExportFiles(expandHome(path), options);
  const pages = readPages(job, names, files ? Math.max(options.maxrequests, RANGE_COUNT) : 1);
  let writer: CsvWriter | undefined;
  let count = 0;
  try {
    for await (const { columns = [], rows, share } of pages) {
      if (!writer) {
        writer = new CsvWriter(columns, options, context.session.options.preferences);
        // Only now that the server has answered is an earlier export overwritten.
        const header = options.header ? writer.header() : '';
        await (files ? files.begin(header) : context.surface.out.write(header));
        if (files) await job.announce(names);
      }
      await (files ? files.write(rows, writer) : context.surface.out.write(writer.rows(rows)));
      count += rows.length;
      if (files) job.report({ rows: count, share });
    }
  } catch (error) {
    if (files && files.count > 0) await context.fail(`The export is incomplete: it stopped after ${count} rows.`);
    throw error;
  } finally {
    await files?.close();
  }
  if (files) await job.conclude(count, `exported to ${files.count} files`);
}

async function* readPages(
  job: CopyJob,
  names: readonly string[],
  rangeCount: number,
): AsyncGenerator<Page & Pick<Progress, 'share'>> {
  const { session, signal } = job.context;
  const { pagesize: pageSize, pagetimeout } = job.options;
  const timeoutMillis = pagetimeout ? pagetimeout * 1000 : Math.max(pageSize * PAGE_MILLIS_PER_ROW, LEAST_PAGE_MILLIS);
  const options = { consistency: session.settings.consistency, pageSize, timeoutMillis };
  const fetch = (query: string, pagingState?: Buffer): { query: string; page: Promise<Page> } => {
    const page = job.withRetries(() => session.server.query(query, { ...options, pagingState }));
    // Its failure is thrown when its turn comes.
    page.catch(() => {});
    return { query, page };
  };
  const select = `SELECT ${names.map(quoteName).join(', ')} FROM ${job.tableName}`;
  const waiting = rangeClauses(job, rangeCount).map((clause) => select + clause);
  const total = waiting.length;
  const queue = waiting.splice(0, job.options.maxrequests).map((query) => fetch(query));
  for (let next = queue.shift(); next; next = queue.shift()) {
    const page = await unlessCancelled(next.page, signal);
    const query = page.pagingState ? next.query : waiting.shift();
    if (query) queue.push(fetch(query, page.pagingState));
    yield { ...page, share: total > 1 ? 1 - (waiting.length + queue.length) / total : undefined };
  }
}

function rangeClauses(job: CopyJob, count: number): string[] {
  const [begin, end] = [job.options.begintoken, job.options.endtoken].map((token) => {
    if (token && !/^-?\d+$/.test(token)) throw new ShellError(`A token must be a whole number, not '${token}'`);
    return token ? BigInt(token) : undefined;
  });
  if (begin !== undefined && end !== undefined && begin > end) {
    throw new ShellError(`Begin token ${begin} must be smaller than end token ${end}`);
  }
  // System tables may be on rings of their own.
  const canSplit =
    job.context.session.facts.partitioner.endsWith('Murmur3Partitioner') && !/^system(_|$)/.test(job.table.keyspace);
  const [low, high] = [begin ?? MURMUR3_RING[0], end ?? MURMUR3_RING[1]];
  const cuts = Array.from(
    { length: canSplit ? count - 1 : 0 },
    (_, at) => low + ((high - low) * BigInt(at + 1)) / BigInt(count),
  );
  const bounds = [begin, ...cuts, end];
  const token = `token(${job.namesOf('partition_key').map(quoteName).join(', ')})`;
  return bounds.slice(1).map((upper, at) => {
    const relations = [
      bounds[at] !== undefined && `${token} > ${bounds[at]}`,
      upper !== undefined && `${token} <= ${upper}`,
    ];
    return relations.some(Boolean) ? ` WHERE ${relations.filter(Boolean).join(' AND ')}` : '';
  });
}
