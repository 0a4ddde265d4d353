// Where tscql differs from Cassandra on purpose, as docs/compatibility.md lists. The tester counts these apart.
// The generator keeps clear of the rest of that list, and of what Cassandra does not answer the same way twice.
import { createHash } from 'node:crypto';
import { formatStep, type Step } from '../conformance/script.ts';
import { agrees, lastLine, refusesForReplica } from '../conformance/show-answer.ts';
import type { Mismatch } from './compare.ts';
import { isNearer } from './nearness.ts';

interface Case extends Mismatch {
  /** The schema statements before it. */
  readonly definitions: readonly Step[];
}

interface KnownDifference {
  readonly reason: string;
  explains(mismatch: Case): boolean;
}

const sameAfter = (edit: (answer: string) => string) => (mismatch: Mismatch) =>
  agrees(edit(mismatch.expected), edit(mismatch.actual));

const BAD_CONDITION =
  /^error Invalid: Invalid (comparison with|'unset' value in|.* value for .* element access|negative list)/;
const changesNothing = (answer: string) => BAD_CONDITION.test(lastLine(answer)) || lastLine(answer).startsWith('false');

const CLASH = /^error Invalid: (.* cannot be restricted by (more than one|both|two)|More than one restriction)/m;

/** As a literal, as JSON, or bound. */
const EMPTY_VALUE =
  /blob_as_(varint|decimal|inet)\(0x\)|from_json\('""'\)|\b0x\b[^]*^prepared .* (varint|decimal|inet)\b/m;

/** Written out, or bound as a list of no elements. */
const EMPTY_IN = / IN \(\)|\b0x00000000\b[^]* IN [?:]/;
const withoutEmptyPages = (answer: string) => answer.replace(/^(\[.*\]\n)more\n(warning: .*\n)*/gm, '');

/** Its bytes with either sign, and what `mask_hash` makes of them. */
const NAN = new RegExp(
  ['fff8000000000000', '7ff8000000000000', 'ffc00000', '7fc00000']
    .flatMap((hex) => [hex, createHash('sha256').update(hex, 'hex').digest('hex')])
    .map((hex) => `0x${hex}\\b`)
    .join('|'),
  'g',
);

const withoutEscapes = (literal: string) => `'${literal.slice(1, -1).replaceAll("''", "'")}'`;

const failsToRead = (answer: string) => /^error ReadFailure.*UNKNOWN/m.test(answer);
const failsToWrite = (answer: string) => /^error WriteFailure.*UNKNOWN/m.test(answer);
/** It may be refused for what a selector makes of a row that Cassandra never came to. */
const isRead = (answer: string) => !/^error (?!FunctionFailure)/m.test(answer);

/** A static list or map of these cannot compare the empty value of a dead element. */
const SMALL_STATICS =
  /("[^"]*"|\w+) (?:list<|map<(?:(?! STATIC|\b[a-z]\d+ ).)*, )(?:tinyint|smallint|vector<\w+, \d>)> STATIC/g;

const TUPLE_OF_COLLECTION = /("[^"]*"|\w+) tuple<(?:\w+, )*frozen<(?:list|set|map)</g;

function repeatsColumn(conditions: string): boolean {
  const columns = [...conditions.matchAll(/ (?:IF|AND) ("[^"]*"|[a-z]\w*)/g)].map(([, name]) => name);
  return new Set(columns).size < columns.length;
}

const KNOWN: KnownDifference[] = [
  {
    reason: "where Cassandra's replica fails with an exception, tscql refuses as Invalid",
    explains: ({ expected, actual }) => refusesForReplica(expected, actual),
  },
  {
    reason: "the sign bit of a computed NaN is the processor's",
    explains: sameAfter((answer) => answer.replace(NAN, 'NaN')),
  },
  {
    reason: "the other bits of a NaN that is computed from a NaN are the processor's too",
    explains: (mismatch) =>
      /^SELECT .*(\(| [-+*/%] ).* FROM /.test(mismatch.step.cql) &&
      sameAfter((answer) => answer.replace(/0x[7f]f([89a-f]\w{5}|f\w{13})\b/g, 'NaN'))(mismatch),
  },
  {
    reason: 'through an index, Cassandra fails a GROUP BY at more deleted ranges, such as those of stale entries',
    explains: ({ step, expected, actual, definitions }) =>
      failsToRead(expected) &&
      isRead(actual) &&
      definitions.some(({ cql }) => {
        const [, table, column] = /^CREATE INDEX \w+ ON (\w+) \((?:\w+\()?(.*?)\)/.exec(cql) ?? [];
        const where = new RegExp(` FROM ${table} WHERE (.*) GROUP BY `).exec(step.cql)?.[1];
        return where?.includes(column);
      }),
  },
  {
    reason:
      'Cassandra tries several conditions on one column in random order, so it may meet a false one or an invalid one first',
    explains: ({ step, expected, actual }) =>
      repeatsColumn(step.cql.slice(step.cql.indexOf(' IF '))) &&
      [expected, actual].every(changesNothing) &&
      [expected, actual].some((answer) => BAD_CONDITION.test(lastLine(answer))),
  },
  {
    reason: 'Cassandra sorts the partitions of SELECT JSON * by the wrong bytes',
    explains: ({ step, actual }) => /^SELECT JSON \* .* IN .* ORDER BY /.test(step.cql) && !/^error/m.test(actual),
  },
  {
    reason: 'with an empty IN on the clustering, Cassandra fills pages with static rows that it does not return',
    explains: (mismatch) => EMPTY_IN.test(formatStep(mismatch.step)) && sameAfter(withoutEmptyPages)(mismatch),
  },
  {
    reason: 'of the relations that a multi-column one clashes with, Cassandra names a random one',
    explains: ({ step, expected, actual }) =>
      /\([^()]*, [^()]*\) (IN|[<=>])/.test(step.cql) && [expected, actual].every((answer) => CLASH.test(answer)),
  },
  {
    reason: 'Cassandra fails on a null bound of a deleted range if it has to compare it with something',
    explains: ({ step, expected, actual }) =>
      failsToWrite(expected) &&
      /DELETE .*[<>]/.test(step.cql) &&
      // Arithmetic on an empty value gives null.
      /\bnull\b|\(0x\) [-+*/%] | [-+*/%] blob_as_\w+\(0x\)/.test(formatStep(step)) &&
      !/^error/m.test(actual),
  },
  {
    reason: 'once it has flushed, Cassandra fails on an empty varint, decimal or inet in an SAI lookup',
    explains: ({ step, expected, actual }) =>
      failsToRead(expected) && EMPTY_VALUE.test(`${formatStep(step)}\n${expected}`) && isRead(actual),
  },
  {
    reason: 'Cassandra fails on a dead element when it filters by a static list or map of tinyint, smallint or vectors',
    explains: ({ step, expected, actual, definitions }) =>
      failsToRead(expected) &&
      isRead(actual) &&
      definitions
        .flatMap(({ cql }) => [...cql.matchAll(SMALL_STATICS)])
        .some(([, name]) => step.cql.includes(` ${name} CONTAINS `) || step.cql.includes(` ${name}[`)),
  },
  {
    reason:
      'beside a SASI lookup, Cassandra may fail on an unfrozen collection before it finds that a row does not match',
    explains: ({ step, expected, actual, definitions }) =>
      failsToRead(expected) &&
      isRead(actual) &&
      / CONTAINS |\] = /.test(step.cql) &&
      definitions.some(({ cql }) => {
        const [, table, column] = /^CREATE CUSTOM INDEX \w+ ON (\w+) \((.*?)\)/.exec(cql) ?? [];
        return column && step.cql.includes(` FROM ${table} `) && step.cql.includes(` ${column} `);
      }),
  },
  {
    reason: "Cassandra fails on a static row when it filters the clustering beside a partition key's secondary index",
    explains: ({ step, expected, actual, definitions }) =>
      failsToRead(expected) &&
      isRead(actual) &&
      / WHERE .*\b(c\d|C \d)\b/.test(step.cql) &&
      definitions.some(({ cql }) => {
        const [, table, column] = /^CREATE INDEX \w+ ON (\w+) \((?:full\()?(p\d|"P \d")\)+$/.exec(cql) ?? [];
        const hasStatics = definitions.some((other) => new RegExp(`TABLE ${table} .* STATIC`).test(other.cql));
        return hasStatics && new RegExp(` FROM ${table} WHERE .*${column} (=|IN) `).test(step.cql);
      }),
  },
  {
    reason: 'Cassandra takes a vector that its index cannot compare, if its memtable has a later value',
    explains: ({ step, expected, actual }) =>
      step.timestamp !== undefined &&
      lastLine(expected) === 'void' &&
      /^error Invalid: Index \w+ cannot compare a vector /m.test(actual),
  },
  {
    reason:
      "Cassandra drops the escape of a quote in a view's WHERE clause, and describes it as CQL that it cannot parse",
    explains: ({ step, expected, actual }) =>
      step.cql.startsWith('DESCRIBE') &&
      expected === actual.replace(/^ +WHERE .*/gm, (clause) => clause.replace(/'(?:[^']|'')*'/g, withoutEscapes)),
  },
  {
    reason: 'Cassandra takes a negative count for a DESC collection, and stores it as a second empty one',
    explains: ({ step, actual, definitions }) =>
      /\b0x[89a-f]\w{7}\b/.test(step.bind ?? '') &&
      lastLine(actual).startsWith('error Invalid: The data cannot be deserialized as a ') &&
      definitions.some(({ cql }) =>
        [...cql.matchAll(/("[^"]*"|\w+) frozen<(?:list|set|map)</g)].some(
          ([, name]) => step.cql.includes(name) && definitions.some((other) => other.cql.includes(`${name} DESC`)),
        ),
      ),
  },
  {
    reason: "Cassandra's SAI on a map's entries fails on a field that their user type gained after the index was made",
    explains: ({ step, expected, actual, definitions }) =>
      failsToWrite(expected) &&
      !/^error/m.test(actual) &&
      definitions.some(({ cql }, at) => {
        const column = /\(entries\((.*)\)\) USING 'sai'/.exec(cql)?.[1];
        const isAltered = definitions.slice(at).some((later) => later.cql.startsWith('ALTER TYPE'));
        const holdsUserType = new RegExp(`[( ]${column} map<[^(]*?\\bu\\d>`);
        return (
          column &&
          isAltered &&
          step.cql.includes(column.replaceAll('"', '')) &&
          definitions.some((one) => holdsUserType.test(one.cql))
        );
      }),
  },
  {
    reason: 'Cassandra takes digits for the bytes of a collection in a tuple, and cannot read them afterwards',
    explains: ({ step, expected, actual, definitions }) =>
      !/^error/m.test(expected) &&
      /^error Invalid: Not enough bytes to read a (list|set|map)/m.test(actual) &&
      definitions
        .flatMap(({ cql }) => [...cql.matchAll(TUPLE_OF_COLLECTION)])
        .some(([, name]) => step.cql.includes(name)),
  },
  {
    reason: "Cassandra's graph misses a nearer row, until it is flushed",
    explains({ step, expected, actual, definitions }) {
      const target = /FROM near ORDER BY v ANN OF (\[.*\])/.exec(step.cql)?.[1];
      const byCosine = definitions.some(({ cql }) => cql.includes("'cosine'"));
      return target !== undefined && isNearer(actual, expected, JSON.parse(target) as number[], byCosine);
    },
  },
];

export function knownReason(mismatch: Case): string | undefined {
  return KNOWN.find((known) => known.explains(mismatch))?.reason;
}
