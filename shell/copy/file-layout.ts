// Which column each field of a file goes to, judged from its first row. What is wrong there is wrong for the whole file.
import { ShellError } from '../shell-error.ts';
import { isSpaced, type CsvRecord } from './csv-reader.ts';
import type { CopyJob } from './job.ts';

interface Layout {
  /** One for each field, those of SKIPCOLS included. */
  readonly names: readonly string[];
  readonly warning?: string;
}

const DELIMITERS = [',', ';', '\t', '|'];

const loosely = (name: string): string => name.toLowerCase().replace(/[\s_"-]/g, '');
const listed = (names: readonly string[]): string => `(${names.join(', ')})`;

/** Spreadsheets leave empty fields after the last column. */
export function withoutTrailingBlanks(fields: readonly string[]): readonly string[] {
  return fields.slice(0, fields.findLastIndex((field) => field.trim() !== '') + 1);
}

/** The column that a heading names: exactly, or else the only one that it does apart from case and spaces. */
export function columnNamed(heading: string, columns: readonly string[]): string | undefined {
  if (columns.includes(heading)) return heading;
  const similar = columns.filter((name) => loosely(name) === loosely(heading));
  return similar.length === 1 ? similar[0] : undefined;
}

export function layoutOf(job: CopyJob, given: readonly string[] | undefined, first: CsvRecord, file: string): Layout {
  const refuse = (problem: string): never => {
    throw new ShellError(`${file}:${first.line}: ${problem}. Nothing was imported from this file.`);
  };
  const { header, delimiter, trim } = job.options;
  const expected = given ?? job.namesOf();
  const headings = withoutTrailingBlanks(first.fields);
  const known = [...new Set([...job.namesOf(), ...job.skippedNames])];
  const matches = headings.map((heading) => columnNamed(heading, known));
  const areNames = matches.length > 0 && matches.every((name) => name !== undefined);
  const inPlace = matches.every((name, at) => name === undefined || name === expected[at]);

  if (first.fields.length !== expected.length && !areNames) {
    const other = DELIMITERS.find((mark) => mark !== delimiter && splitsInto(first, mark, expected.length, known));
    if (other) refuse(`the fields are parted by another character; add DELIMITER = '${other.replace('\t', '\\t')}'`);
  }
  if (!header) {
    if (areNames && !inPlace && matches.length > 1) refuse('this row names the columns; add HEADER = true');
    if (trim !== undefined || !isSpaced(first.fields)) return { names: expected };
    return {
      names: expected,
      warning: `${file}: a space follows each delimiter, and text keeps it unless TRIM = true.`,
    };
  }
  if (first.problem) refuse(first.problem);
  if (areNames && !given) {
    const repeated = matches.find((name, at) => matches.indexOf(name) !== at);
    return repeated ? refuse(`the header names ${repeated} twice`) : { names: matches };
  }
  if (headings.length === 1 && expected.length > 1) {
    refuse(`the first row, '${headings[0].slice(0, 60)}', is a title and not the header; take it out of the file`);
  }
  const strangers = listed(headings.filter((_heading, at) => matches[at] === undefined));
  if (!given && (!inPlace || headings.length !== expected.length)) {
    refuse(
      `the header has ${strangers}, which the table lacks; list the columns in the file's order, or give SKIPCOLS`,
    );
  }
  if (inPlace && (given || matches.some(Boolean))) return { names: expected };
  return { names: expected, warning: `${file}: the header ${listed(headings)} is loaded as ${listed(expected)}.` };
}

function splitsInto({ raw }: CsvRecord, mark: string, count: number, known: readonly string[]): boolean {
  const pieces = raw
    .trim()
    .replace(/"[^"]*"/g, (quoted) => quoted.replaceAll(mark, ''))
    .split(mark);
  return pieces.length > 1 && (pieces.length === count || pieces.every((piece) => columnNamed(piece, known)));
}
