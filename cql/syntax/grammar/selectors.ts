import * as $ from '../engine/notation.ts';
import * as T from '../tokens.ts';
import { K } from '../tokens.ts';
import type { Selection, SelectorNode } from '../tree/selectors.ts';
import { callArguments, operatorChain, setOrMap } from './expressions.ts';
import { fieldName, functionName, newName, seesCall, selectedColumnName } from './names.ts';
import { constantOf, marker, NULL, seesEntryColon, seesValue, term } from './terms.ts';
import { distancePastHint, nativeType, type } from './types.ts';

const innerSelector = (): SelectorNode => $.nested(selector);
const column = (): SelectorNode => ({ kind: 'column', name: selectedColumnName() });
const parenFollows = (): boolean => $.sees(2, T.OpenParen);

/** Whether a selector without a sign starts at that distance. AS does, unless it is there to give an alias. */
export function seesSelector(distance: number): boolean {
  if ($.sees(distance, K.as)) return !$.sees(distance + 1, T.Name) || $.sees(distance + 2, T.Name);
  return $.sees(distance, T.Name) || $.sees(distance, K.token) || seesValue(distance);
}

type Suffix = (operand: SelectorNode) => SelectorNode;

const sliceTo = (): Suffix => {
  const to = term();
  return (operand) => ({ kind: 'slice', operand, from: undefined, to });
};

const elementOrSliceFrom = $.rule('elementOrSliceFrom', (): Suffix => {
  const key = term();
  const range = $.when(T.Range, () => ({ to: $.optional(term) }));
  return (operand) => (range ? { kind: 'slice', operand, from: key, to: range.to } : { kind: 'element', operand, key });
});

const subscript = $.choice('subscript', [$.on(T.Range, sliceTo), $.way(elementOrSliceFrom)]);

const suffix = $.choice<Suffix>('suffix', [
  $.on(T.OpenBracket, () => $.closedBy(T.CloseBracket, subscript())),
  $.on(T.Dot, () => {
    const field = fieldName();
    return (operand) => ({ kind: 'field', operand, field });
  }),
]);

function withSuffixes(base: SelectorNode): SelectorNode {
  let node = base;
  $.repeat(() => {
    const apply = suffix();
    $.action(() => (node = apply(node)));
  });
  return node;
}

const cell = $.rule('cell', () => withSuffixes(column()));

const ofCell = (kind: 'writetime' | 'maxwritetime' | 'ttl'): $.Way<SelectorNode> =>
  $.on(K[kind], () => ({ kind, operand: $.inParentheses(cell) }), parenFollows);

function cast(): SelectorNode {
  return $.inParentheses(() => ({ kind: 'cast', operand: $.closedBy(K.as, innerSelector()), type: nativeType() }));
}

function countRows(): SelectorNode {
  $.takeAll(T.OpenParen, T.Star, T.CloseParen);
  return { kind: 'countRows' };
}

const call = $.rule('selectorCall', (): SelectorNode => ({
  kind: 'call',
  name: functionName(),
  arguments: callArguments(innerSelector),
}));

const list = $.rule('selectorList', (): SelectorNode => {
  $.take(T.OpenBracket);
  return { kind: 'list', elements: $.closedBy(T.CloseBracket, $.possiblyEmptyListOf(innerSelector)) };
});

const braces = $.rule('selectorBraces', (): SelectorNode => {
  $.take(T.OpenBrace);
  return $.closedBy(T.CloseBrace, $.optional(() => setOrMap(innerSelector)) ?? { kind: 'set', elements: [] });
});

function seesHint(): boolean {
  const past = distancePastHint();
  return past !== undefined && seesSelector(past) && !seesEntryColon(past);
}

const simpleSelector: () => SelectorNode = $.choice<SelectorNode>('simpleSelector', [
  $.way(column, () => !parenFollows() && !seesCall(1)),
  $.on(K.count, countRows, () => $.sees(3, T.Star)),
  ofCell('writetime'),
  ofCell('maxwritetime'),
  ofCell('ttl'),
  $.on(K.cast, cast, parenFollows),
  $.way(call),
  $.on(T.Literal, constantOf),
  $.on(K.null, () => NULL),
  $.way(marker),
  $.way(list),
  $.way(braces),
  $.way(() => ({ kind: 'hint', type: $.inParentheses(type), operand: $.nested(simpleSelector) }), seesHint),
  $.way(() => ({ kind: 'tuple', elements: $.inParentheses(() => $.listOf(innerSelector)) })),
]);

const operand: () => SelectorNode = $.choice<SelectorNode>('selectorOperand', [
  $.way(() => withSuffixes(simpleSelector())),
  $.on(T.Minus, () => ({ kind: 'negation', operand: $.nested(operand) })),
]);

const asSelector = (node: SelectorNode): SelectorNode => node;

export const selector: () => SelectorNode = $.rule('selector', () => operatorChain(operand, asSelector));

const selection = (): Selection => ({ selector: selector(), alias: $.when(K.as, newName) });

export const selections = $.choice<Selection[]>('selections', [
  $.on(T.Star, () => []),
  $.way(() => $.listOf(selection)),
]);
