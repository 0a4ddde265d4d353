// Every strategy's options are checked as Cassandra checks them, so that a schema that loads here loads there.
import { configurationError } from '../../../protocol/errors.ts';
import { doubleText, parseDouble } from '../../../protocol/types/text/float-text.ts';
import type { TextMap } from '../../schema/table-options.ts';
import { fullClassName, parseInt32, textMapOf, type SubOptions } from './properties.ts';
import { StrategyOptions } from './strategy-options.ts';
import { checkUnified } from './unified-compaction.ts';

const PACKAGE = 'org.apache.cassandra.db.compaction';
const DEFAULT_THRESHOLDS = [
  ['min_threshold', '4'],
  ['max_threshold', '32'],
] as const;

const STRATEGIES = new Map([
  [`${PACKAGE}.SizeTieredCompactionStrategy`, checkSizeTiered],
  [`${PACKAGE}.LeveledCompactionStrategy`, checkLeveled],
  [`${PACKAGE}.TimeWindowCompactionStrategy`, checkTimeWindow],
  [`${PACKAGE}.UnifiedCompactionStrategy`, checkUnified],
]);

export function strategyOf(given: SubOptions): { className: string; check: (options: StrategyOptions) => void } {
  const name = given.get('class');
  if (name === undefined) throw configurationError("Missing sub-option 'class' for the 'compaction' option");
  const className = fullClassName(name, PACKAGE);
  const check = STRATEGIES.get(className);
  if (!check) throw configurationError(`Unable to find compaction strategy class '${className}'`);
  return { className, check };
}

export function compactionOf(given: SubOptions): TextMap {
  const { className, check } = strategyOf(given);
  const all = new Map([...(check === checkUnified ? [] : DEFAULT_THRESHOLDS), ...given, ['class', className]]);
  const options = new StrategyOptions(all);
  checkCommon(options);
  check(options);
  const unknown = options.unread();
  if (unknown.length > 0) {
    const strategy = className.slice(PACKAGE.length + 1);
    throw configurationError(`Properties specified [${unknown.join(', ')}] are not understood by ${strategy}`);
  }
  if (check !== checkUnified) checkThresholds(options);
  return textMapOf(all);
}

function checkCommon(options: StrategyOptions): void {
  options.text('class');
  options.text('only_purge_repaired_tombstones');
  const overlap = options.text('provide_overlapping_tombstones')?.toUpperCase() ?? 'NONE';
  if (!['NONE', 'ROW', 'CELL'].includes(overlap)) {
    throw configurationError(
      `Invalid value ${overlap} for 'provide_overlapping_tombstones' compaction sub-option - must be one of the following [NONE, ROW, CELL].`,
    );
  }
  const threshold = options.number('tombstone_threshold', parseDouble, 'int (base10)') ?? 0;
  if (threshold < 0)
    throw configurationError(`tombstone_threshold must be greater than 0, but was ${threshold.toFixed(6)}`);
  options.atLeast(
    'tombstone_compaction_interval',
    0,
    (name, value) => `${name} must be greater than 0, but was ${value}`,
  );
  options.flag(
    'unchecked_tombstone_compaction',
    (name, text) => `'${name}' should be either 'true' or 'false', not '${text}'`,
  );
  options.flag('log_all', (name, text) => `'${name}' should either be 'true' or 'false', not ${text}`);
  options.flag('enabled');
}

function checkThresholds(options: StrategyOptions): void {
  const [least, most] = DEFAULT_THRESHOLDS.map(([name]) => {
    const text = options.text(name) ?? '';
    const threshold = /^\d+$/.test(text) ? parseInt32(text) : undefined;
    if (threshold !== undefined) return threshold;
    throw configurationError(`Invalid value ${text} for '${name}' compaction sub-option - must be an integer`);
  });
  if (least === 0 || most === 0) {
    throw configurationError(
      "Disabling compaction by setting compaction thresholds to 0 has been removed, set the compaction option 'enabled' to false instead.",
    );
  }
  if (least < 2) throw configurationError(`Min compaction threshold cannot be less than 2 (got ${least})`);
  if (least > most) {
    throw configurationError(
      `Min compaction threshold (got ${least}) cannot be greater than max compaction threshold (got ${most})`,
    );
  }
}

/** The leveled and time window strategies tier by size within a level or a window, and take these too. */
function checkSizeTiered(options: StrategyOptions): void {
  for (const [name] of DEFAULT_THRESHOLDS) options.text(name);
  options.atLeast('min_sstable_size', 0, (name, value) => `${name} must be non negative: ${value}`);
  const low = options.number('bucket_low', parseDouble, 'float') ?? 0.5;
  const high = options.number('bucket_high', parseDouble, 'float') ?? 1.5;
  if (high <= low) {
    throw configurationError(
      `bucket_high value (${doubleText(high)}) is less than or equal to the bucket_low value (${doubleText(low)})`,
    );
  }
}

function checkLeveled(options: StrategyOptions): void {
  const notPositive = (name: string, value: number): string => `${name} must be larger than 0, but was ${value}`;
  const mebibytes = options.atLeast('sstable_size_in_mb', 1, notPositive) ?? 1;
  const fanout = options.atLeast('fanout_size', 1, notPositive) ?? 10;
  options.text('single_sstable_uplevel');
  const topLevelBytes = BigInt(fanout) ** 8n * BigInt(mebibytes) * 2n ** 20n;
  if (topLevelBytes >= 2n ** 63n) {
    throw configurationError(
      `At most ${2n ** 63n - 1n} bytes may be in a compaction level; your maxSSTableSize must be absurdly high to compute ${topLevelBytes}`,
    );
  }
  checkSizeTiered(options);
}

function checkTimeWindow(options: StrategyOptions): void {
  const oneOf = (name: string, allowed: readonly string[]): void => {
    const text = options.text(name);
    if (text !== undefined && !allowed.includes(text)) throw configurationError(`${text} is not valid for ${name}`);
  };
  oneOf('timestamp_resolution', ['SECONDS', 'MILLISECONDS', 'MICROSECONDS', 'NANOSECONDS']);
  oneOf('compaction_window_unit', ['MINUTES', 'HOURS', 'DAYS']);
  options.atLeast('compaction_window_size', 1, (name, value) => `${value} must be greater than 1 for ${name}`);
  options.atLeast(
    'expired_sstable_check_frequency_seconds',
    0,
    (name, value) => `${name} must not be negative, but was ${value}`,
  );
  if (
    options.flag('unsafe_aggressive_sstable_expiration', (name, text) => `${name} is not 'true' or 'false' (${text})`)
  ) {
    throw configurationError(
      'unsafe_aggressive_sstable_expiration is requested but not allowed, restart cassandra with ' +
        '-Dcassandra.allow_unsafe_aggressive_sstable_expiration=true to allow it',
    );
  }
  checkSizeTiered(options);
}
