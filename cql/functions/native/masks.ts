import { createHash } from 'node:crypto';
import { invalid } from '../../../protocol/errors.ts';
import type { CqlType, NativeName, Value } from '../../../protocol/types/cql-type.ts';
import { natives } from '../../../protocol/types/natives.ts';
import { packFields, packList, packVector } from '../../../protocol/types/packing.ts';
import { readInt, textValue } from '../../../protocol/types/values.ts';
import { ANY, oneOf, optional, type Parameter } from '../generic.ts';
import { generic, isPresent, nullable, type NativeEntry } from './native.ts';

/** As constants. Any other type's is 0. */
const DEFAULTS: Partial<Record<NativeName, string>> = {
  ascii: '****',
  blob: '0x',
  boolean: 'false',
  date: '1970-01-01',
  duration: '0s',
  text: '****',
  timeuuid: '13814000-1dd2-11b2-8080-808080808080',
  uuid: '00000000-0000-0000-0000-000000000000',
};

const MAX_DEFAULT_VECTOR_BYTES = 2 ** 20;

function defaultOf(type: CqlType): Buffer {
  if (type.kind === 'native') return type.parse(DEFAULTS[type.name] ?? '0');
  if (type.kind === 'tuple' || type.kind === 'user') return packFields(type.fields.map(defaultOf));
  if (type.kind !== 'vector') return packList([]);
  const element = defaultOf(type.element);
  if (type.dimension * Math.max(element.length, 1) > MAX_DEFAULT_VECTOR_BYTES) {
    throw invalid(`The default mask of ${type.cql} would be larger than 1 MiB`);
  }
  return packVector(type, new Array<Buffer>(type.dimension).fill(element));
}

/** Java's names for digests, with the name that Node has for each. */
const DIGESTS: readonly (readonly [RegExp, string])[] = [
  [/^sha(-?1)?$/, 'sha1'],
  [/^sha-?(224|256|384|512)$/, 'sha$1'],
  [/^sha-?512\/(224|256)$/, 'sha512-$1'],
  [/^(md5|sha3-(224|256|384|512))$/, '$1'],
];

function hash(value: Value, algorithm: Value | undefined): Value {
  const written = algorithm?.toString() ?? 'SHA-256';
  const digest = DIGESTS.find(([names]) => names.test(written.toLowerCase()));
  if (!digest) throw invalid(`Hash algorithm not found: ${written}`);
  return (
    value &&
    createHash(written.toLowerCase().replace(...digest))
      .update(value)
      .digest()
  );
}

const STRING = oneOf([natives.text, natives.ascii], '[text|varchar|ascii]');
const COUNT = oneOf([natives.int]);
const OPTIONAL_TEXT = optional(oneOf([natives.text]));
const LIKE_FIRST: Parameter = {
  ...ANY,
  isLikeFirst: true,
  infer(argument, [first]) {
    // Cassandra works out its own type even when it has no use for it, and may fail there.
    const own = argument.inferType();
    return first ?? own;
  },
};

/** Hides what lies between the first `begin` and the last `end` characters, or else hides just those. */
function partialMask(name: string, hidesInner: boolean): NativeEntry {
  return generic([name], [STRING, COUNT, COUNT, OPTIONAL_TEXT], (_, [type, ...rest]) => {
    const parameters = [type, natives.int, natives.int, natives.text].slice(0, 1 + rest.length);
    return nullable(name, parameters, type, ([value, beginValue, endValue, paddingValue]) => {
      const padding = paddingValue?.toString() ?? '*';
      if (padding.length !== 1) {
        const fault = `should be single-character, but '${padding}' has ${padding.length} characters.`;
        throw invalid(`The padding argument for function system.${name} ${fault}`);
      }
      if (value === null) return null;
      const [begin, end] = [beginValue, endValue].map((count) => (isPresent(natives.int, count) ? readInt(count) : 0));
      const units = value.toString().split('');
      const isInner = (at: number): boolean => at >= begin && at < units.length - end;
      const masked = units.map((unit, at) => (isInner(at) === hidesInner ? padding : unit)).join('');
      return textValue(masked);
    });
  });
}

export const MASKS: readonly NativeEntry[] = [
  generic(['mask_null'], [ANY], (name, types) => nullable(name, types, types[0], () => null)),
  generic(['mask_default'], [ANY], (name, types) => {
    const mask = defaultOf(types[0]);
    return nullable(name, types, types[0], () => mask);
  }),
  generic(['mask_replace'], [ANY, LIKE_FIRST], (name, types) => nullable(name, types, types[0], (values) => values[1])),
  partialMask('mask_inner', true),
  partialMask('mask_outer', false),
  generic(['mask_hash'], [ANY, OPTIONAL_TEXT], (name, [type, ...rest]) =>
    nullable(name, [type, ...rest.map(() => natives.text)], natives.blob, ([value, algorithm]) =>
      hash(value, algorithm),
    ),
  ),
];
