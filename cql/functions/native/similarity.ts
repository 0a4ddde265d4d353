import { viewOf } from '../../../protocol/bytes/buffers.ts';
import { invalid } from '../../../protocol/errors.ts';
import { sameType } from '../../../protocol/types/compatibility.ts';
import { vectorOf } from '../../../protocol/types/composites.ts';
import { natives } from '../../../protocol/types/natives.ts';
import { floatValue } from '../../../protocol/types/values.ts';
import { checkDimension } from '../../schema/resolve-type.ts';
import type { Parameter } from '../generic.ts';
import { generic, scalar, type NativeEntry } from './native.ts';

const { fround } = Math;

const BLOCK_BYTES = 32;

/**
 * Every step rounds to a float, so the order of the additions shows in the result. Cassandra adds up blocks of eight
 * terms, and takes those that fill no block either first or last.
 */
function sumOver(
  a: Buffer,
  b: Buffer,
  blocks: 'first' | 'last' | 'none',
  term: (x: number, y: number) => number,
): number {
  const [left, right] = [viewOf(a), viewOf(b)];
  const addTerms = (initial: number, start: number, end: number): number => {
    let sum = initial;
    for (let at = start; at < end; at += 4) sum = fround(sum + fround(term(left.getFloat32(at), right.getFloat32(at))));
    return sum;
  };
  let at = blocks === 'first' ? 0 : blocks === 'last' ? a.length % BLOCK_BYTES : a.length;
  let sum = addTerms(0, 0, at);
  for (; at + BLOCK_BYTES <= a.length; at += BLOCK_BYTES) sum = fround(sum + addTerms(0, at, at + BLOCK_BYTES));
  return addTerms(sum, at, a.length);
}

const product = (x: number, y: number): number => x * y;
const dot = (a: Buffer, b: Buffer): number => sumOver(a, b, 'none', product);

/** Of two float vectors of one dimension. A greater score means more alike. */
const SIMILARITIES = {
  cosine: (a: Buffer, b: Buffer): number => fround(1 + fround(dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)))) / 2,
  euclidean: (a: Buffer, b: Buffer): number =>
    fround(1 / fround(1 + sumOver(a, b, 'first', (x, y) => fround(x - y) ** 2))),
  dot_product: (a: Buffer, b: Buffer): number => fround(1 + sumOver(a, b, 'last', product)) / 2,
};

const isAllZero = (vector: Buffer): boolean => sumOver(vector, vector, 'none', Math.abs) === 0;

/** What has no type takes that of the call's receiver, as in Cassandra, or else that of the other vector. */
const floatVector = (other: number): Parameter => ({
  usage: 'vector<float, n>',
  infer(argument, inferred, { expected }) {
    const { listLength } = argument;
    if (listLength === undefined) return argument.inferType() ?? expected ?? inferred[other];
    checkDimension(listLength);
    return vectorOf(natives.float, listLength);
  },
  requires: {
    text: 'a float vector argument',
    test: (type) => type.kind === 'vector' && type.element === natives.float,
  },
});

export const SIMILARITY_FUNCTIONS: readonly NativeEntry[] = Object.entries(SIMILARITIES).map(([measure, score]) =>
  generic([`similarity_${measure}`], [floatVector(1), floatVector(0)], (name, types) => {
    if (!sameType(types[0], types[1])) throw invalid('All arguments must have the same vector dimensions');
    return scalar(name, types, natives.float, ([a, b]) => {
      if (measure === 'cosine' && (isAllZero(a) || isAllZero(b)))
        throw invalid(`Function system.${name} doesn't support all-zero vectors.`);
      return floatValue(score(a, b));
    });
  }),
);
