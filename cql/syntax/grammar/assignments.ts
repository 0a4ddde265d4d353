// The items after SET, and the conditions after IF.
import { syntaxError } from '../../../protocol/errors.ts';
import * as $ from '../engine/notation.ts';
import * as T from '../tokens.ts';
import { K } from '../tokens.ts';
import type { TermNode } from '../tree/terms.ts';
import type { Assignment, Condition, Target } from '../tree/writes.ts';
import { columnName, fieldName, seesBareName } from './names.ts';
import { comparison, containment } from './relations.ts';
import { assignedTerm, constantOf, inValues, term } from './terms.ts';

/** What follows `c =`. It may name a column, which must be `c`. */
interface Change {
  readonly kind: 'set' | 'add' | 'subtract' | 'prepend';
  readonly value: TermNode;
  readonly source?: { readonly column: string; readonly form: string };
}

const columnFirst = $.rule('columnFirst', (): Change => {
  const column = columnName();
  return $.oneOf<Change>([
    $.on(T.Plus, () => ({ kind: 'add', value: term(), source: { column, form: 'X +<value>' } })),
    $.on(T.Minus, () => ({ kind: 'subtract', value: term(), source: { column, form: 'X -<value>' } })),
    // In `c -1` the sign belongs to the number.
    $.on(T.IntegerLiteral, (token) => {
      const form = token.image.startsWith('-') ? 'X - <value>' : 'X + <value>';
      return { kind: 'add', value: constantOf(token), source: { column, form } };
    }),
  ]);
});

function valueFirst(): Change {
  const value = assignedTerm();
  const column = $.when(T.Plus, columnName);
  return column === undefined
    ? { kind: 'set', value }
    : { kind: 'prepend', value, source: { column, form: '<value> + X' } };
}

const change = $.choice('change', [$.way(columnFirst, () => seesBareName(1)), $.way(valueFirst)]);

function changeTo(column: string): Assignment {
  const { kind, value, source } = change();
  if (source && source.column !== column) {
    throw syntaxError(`Only expressions of the form X = ${source.form} are supported.`);
  }
  return { kind, column, value };
}

const assignment = $.rule('assignment', (): Assignment => {
  const column = columnName();
  return $.oneOf<Assignment>([
    $.on(T.Equals, () => changeTo(column)),
    $.on(T.PlusEquals, () => ({ kind: 'add', column, value: term() })),
    $.on(T.MinusEquals, () => ({ kind: 'subtract', column, value: term() })),
    $.on(T.OpenBracket, () => {
      const key = $.closedBy(T.CloseBracket, term());
      return { kind: 'setElement', column, key: $.closedBy(T.Equals, key), value: term() };
    }),
    $.on(T.Dot, () => ({ kind: 'setField', column, field: $.closedBy(T.Equals, fieldName()), value: term() })),
  ]);
});

/** Setting a whole column goes with no other change to it, and a field is set once. */
function checkCompatible(all: readonly Assignment[]): void {
  const earlierByColumn = new Map<string, { isWhole: boolean; fields: Set<string> }>();
  for (const one of all) {
    const earlier = earlierByColumn.get(one.column);
    const isWhole = one.kind === 'set';
    if (earlier && (earlier.isWhole || isWhole || (one.kind === 'setField' && earlier.fields.has(one.field)))) {
      throw syntaxError(`Multiple incompatible setting of column ${one.column}`);
    }
    const fields = earlier?.fields ?? new Set();
    if (one.kind === 'setField') fields.add(one.field);
    earlierByColumn.set(one.column, { isWhole, fields });
  }
}

/** If not, Cassandra reports the syntax error that follows, and no fault of the assignment. */
function seesEndOf({ kind }: Assignment): boolean {
  return $.sees(1, K.where) || (kind !== 'prepend' && [K.if, T.Semicolon, T.End].some((next) => $.sees(1, next)));
}

export function assignments(): Assignment[] {
  const all = $.listOf(assignment);
  if (all.length > 1) $.action(() => checkCompatible(seesEndOf(all[all.length - 1]) ? all : all.slice(0, -1)));
  return all;
}

export const target = $.rule('target', (): Target => {
  const column = columnName();
  return $.oneOf<Target>([
    $.on(T.OpenBracket, () => ({ kind: 'element', column, key: $.closedBy(T.CloseBracket, term()) })),
    $.on(T.Dot, () => ({ kind: 'field', column, field: fieldName() })),
    $.way(() => ({ kind: 'column', column })),
  ]);
});

export const condition = $.rule('condition', (): Condition => {
  const subject = target();
  return $.oneOf<Condition>([
    $.way(() => ({ target: subject, operator: comparison(), value: term() })),
    $.on(K.in, () => ({ target: subject, operator: 'IN', values: inValues() })),
    $.way(
      () => ({ target: subject, operator: containment(), value: term() }),
      () => subject.kind === 'column',
    ),
  ]);
});
