// Answers as a recording shows them, and the rule for when two are the same.
import type { Answer, WireColumn } from '../support/wire-responses.ts';
import { showType, showValue } from './show-value.ts';

const ERROR_NAMES = new Map([
  [0x000a, 'Protocol'],
  [0x1000, 'Unavailable'],
  [0x1300, 'ReadFailure'],
  [0x1400, 'FunctionFailure'],
  [0x1500, 'WriteFailure'],
  [0x2000, 'Syntax'],
  [0x2100, 'Unauthorized'],
  [0x2200, 'Invalid'],
  [0x2300, 'Configuration'],
  [0x2400, 'AlreadyExists'],
  [0x2500, 'Unprepared'],
]);

const INTERNAL_ERROR = 'error Server';

/** Leaves out what changes between Cassandra's own starts: hash order, object identities and addresses. */
function steady(text: string): string {
  return text
    .replace(/(known type signatures: ).*\)$/, '$1…)')
    .replace(/(following signatures: ).*\): use/, '$1…): use')
    .replace(/(\.[A-Z][\w$]+)@[\da-f]{1,8}\b/g, '$1@…')
    .replace(/ from [\w.]*\/[\d.]+:\d+/g, ' from …');
}

const oneLine = (text: string) => JSON.stringify(steady(text)).slice(1, -1).replaceAll('\\"', '"');

function showError({ code, message, details }: Answer & { kind: 'error' }): string {
  // Java's exception texts are not part of the behaviour, and neither are the parser generator's.
  if (code === 0 && /^(java|org|com)\./.test(message)) return INTERNAL_ERROR;
  if (code === 0x2000 && /^(line \d+:-?\d+ |Failed parsing statement|Invalid or malformed)/.test(message)) {
    return 'error Syntax';
  }
  const name = ERROR_NAMES.get(code) ?? `0x${code.toString(16)}`;
  return `error ${name}${details.length > 0 ? ` (${details.join(', ')})` : ''}: ${oneLine(message)}`;
}

const heading = (columns: readonly WireColumn[]) =>
  columns.map(({ name, type }) => `${name} ${showType(type)}`).join(' | ');

function showBody(answer: Answer, shapeOnly: boolean): string[] {
  switch (answer.kind) {
    case 'error':
      return [showError(answer)];
    case 'schema':
      return [`${answer.change} ${answer.target} ${answer.name}`];
    case 'keyspace':
      return [`using ${answer.keyspace}`];
    case 'prepared':
      return [
        `prepared (${heading(answer.variables)}) key [${answer.partitionKey}] gives [${heading(answer.columns)}]`,
      ];
    case 'rows': {
      const { columns, rows, pagingState } = answer;
      const shown = shapeOnly
        ? [`${rows.length} rows`]
        : rows.map((row) => row.map((value, index) => showValue(value, columns[index].type)).join(' | '));
      return [`[${heading(columns)}]`, ...shown, ...(pagingState ? ['more'] : [])];
    }
    default:
      return [answer.kind];
  }
}

export function showAnswer(answer: Answer, shapeOnly = false): string[] {
  return [...showBody(answer, shapeOnly), ...answer.warnings.map((warning) => `warning: ${oneLine(warning)}`)];
}

export const lastLine = (answer: string) => answer.split('\n').findLast((line) => !line.startsWith('warning: ')) ?? '';

/** An exception on a replica reaches the client as a failure with no reason. There too, tscql refuses as Invalid. */
export const refusesForReplica = (cassandra: string, other: string) =>
  /^error (Read|Write)Failure.*UNKNOWN/.test(lastLine(cassandra)) && lastLine(other).startsWith('error Invalid: ');

/** Where Cassandra fails with an exception of its own, tscql must refuse as Invalid, be it sooner. */
export function agrees(cassandra: string, other: string): boolean {
  // Cassandra names a JSON function by whichever of its spellings it met first after its start.
  const respelled = (answer: string) => answer.replace(/\bsystem\.(to|from)json\b/g, 'system.$1_json');
  return (
    respelled(cassandra) === respelled(other) ||
    (lastLine(cassandra) === INTERNAL_ERROR && lastLine(other).startsWith('error Invalid: '))
  );
}

export const agreesOrRefusesForReplica = (cassandra: string, other: string) =>
  agrees(cassandra, other) || refusesForReplica(cassandra, other);
