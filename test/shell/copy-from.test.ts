import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shop } from './shells.ts';

const COLUMNS = '(id int PRIMARY KEY, city text, name text, ok boolean, seen timestamp)';
const HEADER = 'id,name,city,ok,seen';
const ROW = '1,"a ""big"" one",Oslo,true,2024-03-05T14:30:00Z';
const withDate = (date: string) => `${HEADER}\n${ROW.replace(/[^,]*$/, date)}\n`;

/** Loads each file into a table of its own, all in one run. */
async function load(files: [content: string | Buffer, options?: string][]) {
  const { client, tscqlsh, home } = await shop(files.map((_file, at) => `CREATE TABLE t${at} ${COLUMNS}`));
  files.forEach(([content], at) => writeFileSync(join(home, `${at}.csv`), content));
  const script = files.map(([, options = 'HEADER = true'], at) => `COPY t${at} FROM '${at}.csv' WITH ${options};\n`);
  const { status, stderr } = await tscqlsh([], script.join(''));
  const rowsOf = async (at: number) =>
    (await client.run(`SELECT JSON * FROM t${at}`)).map(([json]) => JSON.parse(String(json)));
  const errorsOf = (at: number) => stderr.split('\n').filter((line) => line.startsWith(`<stdin>:${at + 2}:`));
  return { status, stderr, home, rowsOf, errorsOf };
}

test('a file gives the same row however it was saved', async () => {
  const files: Parameters<typeof load>[0] = [
    [`${HEADER}\n${ROW}`],
    [`\ufeff${HEADER}\r\n${ROW}\r\n`],
    [`${HEADER}\r${ROW}\r`],
    [`${HEADER}\n${ROW}\n`.replaceAll(',', ', ')],
    [`${HEADER}\n${ROW.replace('Oslo', ' Oslo ')}`, 'HEADER = true AND TRIM = true'],
    [`\n${HEADER}\n\n,,,,\n${ROW}\n  \n`],
    [`ID, Name ,CITY,Ok,Seen,,\n${ROW},,\n`],
    ['seen,ok,city,name,id\n"2024-03-05 14:30","YES","Oslo","a \\"big\\" one"," 1 "\n'],
    [`${HEADER}\n1.0,a "big" one,Oslo,1,1709649000000\n`],
    [`${HEADER}\n${ROW}\n`.replaceAll(',', ';'), "HEADER = true AND DELIMITER = ';'"],
    [Buffer.from(`\ufeff${HEADER}\n${ROW}\n`, 'utf16le'), "HEADER = true AND ENCODING = 'utf-16'"],
    [withDate('05/03/2024 14:30'), "HEADER = true AND DATETIMEFORMAT = '%d/%m/%Y %H:%M'"],
    ...[
      '2024-03-05 15:30:00.000+0100',
      '2024/3/5 2:30 PM',
      '5 Mar 2024 09:30 -05:00',
      '"Tue, 05 Mar 2024 14:30:00 GMT"',
      '20240305T143000Z',
    ].map((date): [string] => [withDate(date)]),
  ];
  const { status, stderr, rowsOf } = await load(files);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  const row = { id: 1, name: 'a "big" one', city: 'Oslo', ok: true, seen: '2024-03-05 14:30:00.000Z' };
  for (const [at, [content]] of files.entries()) expect(await rowsOf(at), String(content)).toEqual([row]);
});

test('a file that could be misread loads nothing, and its error names the cause', async () => {
  const cases: [cause: string, content: string | Buffer, options?: string][] = [
    ["add DELIMITER = ';'", `${HEADER}\n${ROW}\n`.replaceAll(',', ';')],
    ['is a title', `Stock in March\n${HEADER}\n${ROW}\n`],
    ['add HEADER = true', `${HEADER}\n${ROW}\n`, 'HEADER = false'],
    ['(town), which the table lacks', `${HEADER.replace('city', 'town')}\n${ROW}\n`],
    ["ambiguous; give DATETIMEFORMAT = '%d/%m/%Y' or '%m/%d/%Y'", withDate('05/03/2024')],
    ["looks like DATETIMEFORMAT = '%s'", withDate('1709649000')],
    ["a spreadsheet's day", withDate('45356')],
    ['no such day', withDate('2023-02-29')],
    ["cannot read 'maybe' as boolean", `${HEADER}\n${ROW.replace('true', 'maybe')}\n`],
    ['DECIMALSEP and THOUSANDSSEP', `${HEADER}\n"1,000"${ROW.slice(1)}\n`],
    ['name its encoding', Buffer.from(`${HEADER}\n${ROW.replace('Oslo', 'Tromsø')}\n`, 'latin1')],
  ];
  const { status, rowsOf, errorsOf } = await load(cases.map(([, ...file]) => file));
  expect(status).toBe(2);
  for (const [at, [cause]] of cases.entries()) {
    expect(errorsOf(at)[0]).toContain(cause);
    expect(await rowsOf(at), cause).toEqual([]);
  }
});

test('a timestamp without a zone is in that of TZ, with a warning', async () => {
  const { tscqlsh } = await shop(['CREATE TABLE t (k timestamp PRIMARY KEY)']);
  const args = ['--format', 'jsonl', '-e', 'COPY t FROM STDIN; SELECT * FROM t'];
  const { stdout, stderr } = await tscqlsh(args, '2024-07-05 14:30\n', { TZ: 'Europe/Oslo' });
  expect(stdout).toBe('{"k":"2024-07-05T12:30:00.000Z"}\n');
  expect(stderr).toContain('are read as Europe/Oslo time');
});

test('bad rows are reported by line and column and kept, while good rows load', async () => {
  const bad = ['99999999999,big,,,', '4,short', ',keyless,,,', '5,"open,,,'];
  const lines = [HEADER, '1,"two\nlines",,,', bad[0], '2,,,,', ...bad.slice(1), '3,last,,,'];
  const { status, rowsOf, errorsOf, home } = await load([[lines.join('\n')]]);
  expect(status).toBe(2);
  expect((await rowsOf(0)).map(({ id }) => id).sort()).toEqual([1, 2, 3]);
  expect(errorsOf(0).map((line) => line.replace('<stdin>:2:', ''))).toEqual([
    "0.csv:4: column 1 (id): cannot read '99999999999' as int: it is out of range",
    '0.csv:6: the row has 2 fields where 5 are expected',
    '0.csv:7: column id is part of the primary key, and has no value',
    '0.csv:8: a field opens with " and is never closed',
    'Failed to process 4 rows; failed rows written to import_shop_t0.err',
  ]);
  expect(readFileSync(join(home, 'import_shop_t0.err'), 'utf8')).toBe([HEADER, ...bad, ''].join('\n'));
});

test('timeouts are tried again, a refused row costs only itself, and the later of two rows wins', async () => {
  const { server, client, tscqlsh } = await shop(['CREATE TABLE t (k text PRIMARY KEY, v int)']);
  await server.faults.add({ match: 'INSERT', error: 'writeTimeout', times: 2 });
  const rows = Array.from({ length: 3000 }, (_, at) => (at === 1234 ? '"",0' : `k${at % 1000},${at}`));
  const { stdout, stderr } = await tscqlsh(['-e', 'COPY t FROM STDIN'], rows.join('\n'));
  expect(stdout).toContain('2999 rows imported');
  expect(stderr).toMatch(/^<stdin>:1:STDIN:1235: InvalidRequest: .*Key may not be empty/);
  const [[json]] = await client.run('SELECT JSON count(*) AS count, min(v) AS least FROM t');
  expect(JSON.parse(String(json))).toEqual({ count: 1000, least: 2000 });
});

test('a write that timed out and yet was applied doubles no list, and the later of two rows still wins', async () => {
  const { server, client, tscqlsh } = await shop(['CREATE TABLE t (k int PRIMARY KEY, v list<int>)']);
  await server.faults.add({ match: 'INSERT', error: 'writeTimeout', applied: true, times: 1 });
  const copy = 'COPY t FROM STDIN WITH MAXBATCHSIZE = 2';
  const { status } = await tscqlsh(['-e', copy], '1,"[1, 2]"\n2,[9]\n2,[3]\n');
  expect(status).toBe(0);
  const rows = await client.run('SELECT toJson(v) FROM t WHERE k IN (1, 2)');
  expect(rows.map(([json]) => JSON.parse(String(json)))).toEqual([[1, 2], [3]]);
});
