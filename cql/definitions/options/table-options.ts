// What follows WITH in a table's or a view's definition, checked and brought into its normal form.
import { isDeepStrictEqual } from 'node:util';
import { configurationError, invalid } from '../../../protocol/errors.ts';
import { doubleText } from '../../../protocol/types/text/float-text.ts';
import { DEFAULT_TABLE_OPTIONS, lookUp, type TableOptions, type TextMap } from '../../schema/table-options.ts';
import type { Properties, PropertyValue } from '../../syntax/tree/definitions.ts';
import { compactionOf, strategyOf } from './compaction.ts';
import { compressionOf } from './compression.ts';
import { asBoolean, asDouble, asInteger, asMap, asText, checkPropertyNames, parseInt32 } from './properties.ts';
import type { SubOptions } from './properties.ts';
import { speculationOf } from './speculation.ts';

type OptionName = keyof TableOptions;

const MAX_TTL_SECONDS = 20 * 365 * 86_400;
const LEAST_FALSE_POSITIVE_CHANCE = 6.71e-5;
/** As `bloom_filter_fp_chance`, it stands for the default of the table's compaction strategy. */
const STRATEGY_DEFAULT = -1;

const READERS: { readonly [Name in OptionName]: (value: PropertyValue, name: string) => TableOptions[Name] } = {
  allow_auto_snapshot: asBoolean,
  bloom_filter_fp_chance: asDouble,
  caching: (value, name) => cachingOf(asMap(value, name)),
  comment: asText,
  compaction: (value, name) => compactionOf(asMap(value, name)),
  compression: (value, name) => compressionOf(asMap(value, name)),
  memtable: (value, name) => memtableOf(asText(value, name)),
  default_time_to_live: asInteger,
  gc_grace_seconds: asInteger,
  incremental_backups: asBoolean,
  max_index_interval: asInteger,
  memtable_flush_period_in_ms: asInteger,
  min_index_interval: asInteger,
  speculative_retry: (value, name) => speculationOf(asText(value, name)),
  additional_write_policy: (value, name) => speculationOf(asText(value, name)),
  crc_check_chance: asDouble,
  cdc: asBoolean,
  read_repair: (value, name) => readRepairOf(asText(value, name)),
  // Cassandra takes any value here and keeps none.
  extensions: () => [],
};

const OPTION_NAMES = Object.keys(READERS) as OptionName[];

/** Cassandra reads a table's options before it looks for the table, so IF EXISTS and IF NOT EXISTS hide no such fault. */
export function checkReadable(properties: Properties): void {
  for (const name of OPTION_NAMES) {
    const value = properties.get(name);
    if (value === undefined) continue;
    if (name === 'compaction') strategyOf(asMap(value, name));
    else READERS[name](value, name);
  }
  const repair = properties.get('auto_repair');
  if (repair !== undefined) asMap(repair, 'auto_repair');
}

/** Gives the options to store: `previous` with the statement's on top, less those that are at their default. */
export function tableOptionsOf(properties: Properties, previous?: Partial<TableOptions>): Partial<TableOptions> {
  checkPropertyNames(properties, [...OPTION_NAMES, 'id', 'auto_repair']);
  if (properties.has('auto_repair')) {
    throw configurationError(
      'auto_repair option is not supported unless auto-repair is enabled with -Dcassandra.autorepair.enable=true',
    );
  }
  const given: Partial<TableOptions> = Object.fromEntries(
    OPTION_NAMES.flatMap((name) => {
      const value = properties.get(name);
      return value === undefined ? [] : [[name, READERS[name](value, name)]];
    }),
  );
  // Cassandra checks the new values against the defaults, not against what the table has.
  checkRanges({ ...DEFAULT_TABLE_OPTIONS, ...given });

  const inherited = previous ?? { bloom_filter_fp_chance: STRATEGY_DEFAULT };
  const options = { ...DEFAULT_TABLE_OPTIONS, ...inherited, ...given };
  if (options.bloom_filter_fp_chance === STRATEGY_DEFAULT) {
    const isLeveled = lookUp(options.compaction, 'class')?.endsWith('.LeveledCompactionStrategy');
    options.bloom_filter_fp_chance = isLeveled ? 0.1 : DEFAULT_TABLE_OPTIONS.bloom_filter_fp_chance;
  }
  const changed = OPTION_NAMES.filter((name) => !isDeepStrictEqual(options[name], DEFAULT_TABLE_OPTIONS[name]));
  return Object.fromEntries(changed.map((name) => [name, options[name]]));
}

function checkRanges(options: TableOptions): void {
  const check = (name: OptionName, holds: boolean, rule: string, shown = String(options[name])): void => {
    if (!holds) throw configurationError(`${name} must be ${rule} (got ${shown})`);
  };
  const { bloom_filter_fp_chance: falsePositives, crc_check_chance: crc, min_index_interval: interval } = options;
  check(
    'bloom_filter_fp_chance',
    falsePositives === STRATEGY_DEFAULT || (falsePositives > LEAST_FALSE_POSITIVE_CHANCE && falsePositives <= 1),
    `larger than ${doubleText(LEAST_FALSE_POSITIVE_CHANCE)} and less than or equal to 1.0`,
    doubleText(falsePositives),
  );
  check(
    'crc_check_chance',
    crc >= 0 && crc <= 1,
    'larger than or equal to 0 and smaller than or equal to 1.0',
    doubleText(crc),
  );
  check('default_time_to_live', options.default_time_to_live >= 0, 'greater than or equal to 0');
  check(
    'default_time_to_live',
    options.default_time_to_live <= MAX_TTL_SECONDS,
    `less than or equal to ${MAX_TTL_SECONDS}`,
  );
  check('gc_grace_seconds', options.gc_grace_seconds >= 0, 'greater than or equal to 0');
  check('min_index_interval', interval >= 1, 'greater than or equal to 1');
  check(
    'max_index_interval',
    options.max_index_interval >= interval,
    `greater than or equal to min_index_interval (${interval})`,
  );
  check('memtable_flush_period_in_ms', options.memtable_flush_period_in_ms >= 0, 'greater than or equal to 0');
}

function cachingOf(options: SubOptions): TextMap {
  const refuse = (name: string, allowed: string): Error =>
    configurationError(
      `Invalid value '${options.get(name)}' for caching sub-option '${name}': only ${allowed} are allowed`,
    );
  const keys = options.get('keys')?.toUpperCase() ?? 'NONE';
  if (keys !== 'ALL' && keys !== 'NONE') throw refuse('keys', "'ALL' and 'NONE'");

  let rows = options.get('rows_per_partition')?.toUpperCase() ?? 'NONE';
  if (rows !== 'ALL' && rows !== 'NONE') {
    if (!/^\d+$/.test(rows)) throw refuse('rows_per_partition', "'ALL', 'NONE', and integer values");
    const count = parseInt32(rows);
    if (count === undefined) throw invalid(`Value ${rows} for caching sub-option 'rows_per_partition' is too large`);
    rows = count === 0 ? 'NONE' : count === 2 ** 31 - 1 ? 'ALL' : String(count);
  }
  const unknown = [...options.keys()].filter((name) => name !== 'keys' && name !== 'rows_per_partition');
  if (unknown.length > 0) {
    throw configurationError(
      `Invalid caching sub-options [${unknown.join(', ')}]: only 'keys' and 'rows_per_partition' are allowed`,
    );
  }
  return [
    ['keys', keys],
    ['rows_per_partition', rows],
  ];
}

function memtableOf(name: string): string {
  if (name !== 'default') throw configurationError(`Memtable configuration "${name}" not found.`);
  return name;
}

function readRepairOf(text: string): string {
  const strategy = text.toUpperCase();
  if (strategy === 'BLOCKING' || strategy === 'NONE') return strategy;
  throw invalid(`Invalid value ${text} for option 'read_repair': only 'BLOCKING' and 'NONE' are allowed`);
}
