import * as $ from '../engine/notation.ts';
import * as T from '../tokens.ts';
import { K, type Token } from '../tokens.ts';
import type { Constant, IntegerTerm, Marker, Null, TermNode, TupleLiteral } from '../tree/terms.ts';
import { callArguments, operatorChain, setOrMap } from './expressions.ts';
import { fieldName, functionName, markerName, seesBareName, seesCall } from './names.ts';
import { distancePastHint, nativeType, type } from './types.ts';

export const NULL: Null = { kind: 'null' };

export function constantOf({ tokenType, payload }: Token): Constant {
  return { kind: 'constant', form: tokenType.form ?? 'string', text: payload };
}

export const marker = $.choice<Marker>('marker', [
  $.on(T.QuestionMark, () => ({ kind: 'marker', index: $.nextMarkerIndex(), name: undefined })),
  $.on(T.Colon, () => ({ kind: 'marker', index: $.nextMarkerIndex(), name: markerName() })),
]);

export const integerTerm = $.choice<IntegerTerm>('integerTerm', [$.on(T.IntegerLiteral, constantOf), $.way(marker)]);

const innerTerm = (): TermNode => $.nested(term);

export const tupleLiteral = $.rule('tupleLiteral', (): TupleLiteral => {
  return { kind: 'tuple', elements: $.inParentheses(() => $.listOf(innerTerm)) };
});

const listLiteral = $.rule('listLiteral', (): TermNode => {
  $.take(T.OpenBracket);
  return { kind: 'list', elements: $.closedBy(T.CloseBracket, $.possiblyEmptyListOf(innerTerm)) };
});

const userLiteral = $.rule('userLiteral', (): TermNode => {
  const fields = $.listOf(() => [$.closedBy(T.Colon, fieldName()), innerTerm()] as const);
  return { kind: 'user', fields: new Map(fields) };
});

const setOrMapLiteral = $.rule('setOrMapLiteral', (): TermNode => setOrMap(innerTerm));

const insideBraces = $.choice<TermNode>('insideBraces', [
  $.way(userLiteral, () => seesBareName(1)),
  $.way(setOrMapLiteral),
  $.way(() => ({ kind: 'set', elements: [] })),
]);

const call = $.rule('call', (): TermNode => ({
  kind: 'call',
  name: functionName(),
  arguments: callArguments(innerTerm),
}));

function cast(): TermNode {
  return $.inParentheses(() => ({ kind: 'cast', operand: $.closedBy(K.as, $.nested(simpleTerm)), type: nativeType() }));
}

const VALUE_OPENERS = [T.Literal, K.null, T.QuestionMark, T.Colon, T.OpenParen, T.OpenBracket, T.OpenBrace];

/** Whether the token at that distance starts a value that is not a call. */
export const seesValue = (distance: number): boolean => VALUE_OPENERS.some((kind) => $.sees(distance, kind));

/** In `{('a'): 1}` the colon begins no marker. */
export const seesEntryColon = (distance: number): boolean =>
  $.sees(distance, T.Colon) && (seesValue(distance + 1) || seesCall(distance + 1));

function seesHint(): boolean {
  const past = distancePastHint();
  // Only a string is both a type and a term.
  if (past === undefined || !$.sees(2, T.StringLiteral)) return past !== undefined;
  if (seesEntryColon(past)) return false;
  return seesValue(past) || seesCall(past);
}

const simpleWays = (): $.Way<TermNode>[] => [
  $.on(T.Literal, constantOf),
  $.way(marker),
  $.on(K.null, () => NULL),
  $.way(listLiteral),
  $.on(T.OpenBrace, () => $.closedBy(T.CloseBrace, insideBraces())),
  $.way(() => ({ kind: 'hint', type: $.inParentheses(type), operand: $.nested(simpleTerm) }), seesHint),
  $.way(tupleLiteral),
  $.on(K.cast, cast, () => $.sees(2, T.OpenParen)),
  $.way(call),
];

const simpleTerm: () => TermNode = $.choice('simpleTerm', simpleWays());

// It repeats the ways of `simpleTerm`, to spare every value a rule.
const operand = $.choice<TermNode>('operand', [
  ...simpleWays(),
  $.on(T.Minus, () => ({ kind: 'negation', operand: simpleTerm() })),
]);

const asTerm = (node: TermNode): TermNode => node;

export const term: () => TermNode = $.rule('term', () => operatorChain(operand, asTerm));

const noColumnIsAdded = (): boolean => !($.sees(1, T.Plus) && seesBareName(2));

/** The `term` of `c = term + c`, which leaves the last part alone. */
export const assignedTerm = $.rule('assignedTerm', () => operatorChain(operand, asTerm, noColumnIsAdded));

/** What follows IN. */
export const inValues = $.choice<TermNode[] | Marker>('inValues', [$.way(() => callArguments(term)), $.way(marker)]);
