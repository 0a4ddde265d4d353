import type { Argument } from './argument.ts';
import type { CqlFunction } from './function.ts';
import type { CallSite } from './generic.ts';
import { NATIVE_KEYSPACE } from './names.ts';
import { AGGREGATES } from './native/aggregates.ts';
import { CASTS } from './native/casts.ts';
import { COLLECTION_FUNCTIONS } from './native/collections.ts';
import { ENCODINGS } from './native/encodings.ts';
import { MASKS } from './native/masks.ts';
import { MATH_FUNCTIONS } from './native/math.ts';
import { OPERATORS } from './native/operators.ts';
import { SIMILARITY_FUNCTIONS } from './native/similarity.ts';
import { TIME_FUNCTIONS } from './native/time.ts';

const NATIVE_FUNCTIONS = new Map(
  [
    AGGREGATES,
    CASTS,
    COLLECTION_FUNCTIONS,
    ENCODINGS,
    MASKS,
    MATH_FUNCTIONS,
    OPERATORS,
    SIMILARITY_FUNCTIONS,
    TIME_FUNCTIONS,
  ]
    .flat()
    .flatMap((entry) => entry.names.map((name) => [name, entry] as const)),
);

export function isGeneric({ keyspace, name }: CqlFunction): boolean {
  return keyspace === NATIVE_KEYSPACE && (NATIVE_FUNCTIONS.get(name)?.isGeneric ?? false);
}

/** The native functions of that name that a call might mean. */
export function nativeCandidates(name: string, args: readonly Argument[], site: CallSite): readonly CqlFunction[] {
  return NATIVE_FUNCTIONS.get(name)?.candidates(name, args, site) ?? [];
}
