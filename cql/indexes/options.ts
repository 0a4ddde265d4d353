// Reads the options of an index that CREATE INDEX has accepted.
import type { CqlType } from '../../protocol/types/cql-type.ts';
import type { IndexDefinition } from '../schema/index-definition.ts';
import { lookUp } from '../schema/table-options.ts';
import type { Column } from '../schema/table.ts';

type Configured = Pick<IndexDefinition, 'options'>;

export const SASI_ANALYZER_PACKAGE = 'org.apache.cassandra.index.sasi.analyzer.';

export function isText(type: CqlType): boolean {
  return type.kind === 'native' && (type.name === 'text' || type.name === 'ascii');
}

export function flagOf({ options }: Configured, name: string, otherwise = false): boolean {
  const text = lookUp(options, name);
  return text === undefined ? otherwise : text.toLowerCase() === 'true';
}

export function sasiModeOf({ options }: Configured): string {
  return lookUp(options, 'mode')?.toUpperCase() ?? 'PREFIX';
}

/** Whether SASI answers LIKE rather than ranges. To Cassandra, a DESC column has a type of its own, which is no text. */
export function isLiteral(index: Configured, { type, descending }: Column): boolean {
  return flagOf(index, 'is_literal', isText(type) && !descending);
}

/** The analyzer's class without its package. */
export function sasiAnalyzerOf(index: Configured): string | undefined {
  const named = lookUp(index.options, 'analyzer_class');
  if (!flagOf(index, 'analyzed', named !== undefined)) return undefined;
  return named?.slice(SASI_ANALYZER_PACKAGE.length) ?? 'StandardAnalyzer';
}

/** Whether a SASI index splits a text into several terms. */
export function isTokenizing(index: Configured): boolean {
  const analyzer = sasiAnalyzerOf(index);
  return analyzer === 'StandardAnalyzer' || analyzer === 'DelimiterAnalyzer';
}

export const SIMILARITY_NAMES = ['euclidean', 'dot_product', 'cosine'] as const;
export type SimilarityName = (typeof SIMILARITY_NAMES)[number];

export function similarityNameOf({ options }: Configured): SimilarityName {
  const named = lookUp(options, 'similarity_function')?.toLowerCase();
  return SIMILARITY_NAMES.find((name) => name === named) ?? 'cosine';
}
