// The rules of SASI indexes. Like Cassandra, it lets options that it does not know pass.
import { configurationError, invalid } from '../../../protocol/errors.ts';
import { flagOf, isLiteral, isText, SASI_ANALYZER_PACKAGE, sasiAnalyzerOf, sasiModeOf } from '../../indexes/options.ts';
import { namesOf } from '../../schema/columns.ts';
import type { Column } from '../../schema/table.ts';
import { type SubOptions, textMapOf } from '../options/properties.ts';
import type { Target } from './targets.ts';

const ANALYZERS = ['NoOpAnalyzer', 'NonTokenizingAnalyzer', 'StandardAnalyzer', 'DelimiterAnalyzer'];

export function checkSasiIndex(targets: readonly Target[], options: SubOptions): void {
  if (targets.length !== 1) {
    throw configurationError(`failed to retrieve target column for: ${namesOf(targets.map(({ column }) => column))}`);
  }
  const [{ column }] = targets;
  if (column.type.multiCell) throw configurationError('complex columns are not yet supported by SASI');
  if (column.kind === 'partition_key') throw configurationError('partition key columns are not yet supported by SASI');
  checkAnalyzer(column, options);

  const configured = { options: textMapOf(options) };
  const mode = sasiModeOf(configured);
  if (!['PREFIX', 'CONTAINS', 'SPARSE'].includes(mode)) {
    throw configurationError(`Incorrect index mode: ${options.get('mode')}`);
  }
  if (mode === 'SPARSE' && isLiteral(configured, column)) {
    throw configurationError('SPARSE mode is only supported on non-literal columns.');
  }
  if (mode === 'SPARSE' && sasiAnalyzerOf(configured))
    throw configurationError("SPARSE mode doesn't support analyzers.");
}

function checkAnalyzer({ type, descending }: Column, options: SubOptions): void {
  const className = options.get('analyzer_class');
  const analyzer = ANALYZERS.find((name) => SASI_ANALYZER_PACKAGE + name === className);
  if (className !== undefined && !analyzer) throw configurationError(`Unable to find analyzer class '${className}'`);
  if (analyzer && analyzer !== 'NoOpAnalyzer' && (!isText(type) || descending)) {
    throw configurationError(`${analyzer} does not support type ${type.cql}`);
  }
  const isOn = (name: string): boolean => flagOf({ options: [...options] }, name);
  if (analyzer === 'NonTokenizingAnalyzer' && options.has('case_sensitive')) {
    if (options.has('normalize_lowercase') || options.has('normalize_uppercase')) {
      throw configurationError(
        'case_sensitive option cannot be specified together with either normalize_lowercase or normalize_uppercase',
      );
    }
  }
  for (const prefix of ['normalize', 'tokenization_normalize']) {
    if (isOn(`${prefix}_lowercase`) && isOn(`${prefix}_uppercase`)) {
      throw invalid(`${prefix}_lowercase and ${prefix}_uppercase cannot both be true`);
    }
  }
  if (analyzer === 'DelimiterAnalyzer' && (options.get('delimiter') ?? ',').length !== 1) {
    throw invalid('The delimiter of a DelimiterAnalyzer must be one character');
  }
  const locale = options.get('tokenization_locale') ?? 'en';
  if (
    !/^en\b/i.test(locale.replace('_', '-')) &&
    ['tokenization_enable_stemming', 'tokenization_skip_stop_words'].some(isOn)
  ) {
    throw invalid(`tscql has stemming and stop words for English only, not for the locale '${locale}'`);
  }
}
