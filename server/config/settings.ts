import { duration, flag, integer, name, oneOf, size, text } from './setting-kinds.ts';

/** Every setting that tscql acts on, by its cassandra.yaml name. A dotted name is a key inside a YAML section. */
export const SETTINGS = {
  // The node and its cluster
  cluster_name: text('Test Cluster'),
  partitioner: oneOf('Murmur3Partitioner', 'RandomPartitioner'),
  num_tokens: integer(16, 1, 1536),
  initial_token: text(''),
  /** Empty means the address that clients use. */
  listen_address: text(''),
  /** What peers dial, where that differs from `listen_address`. */
  broadcast_address: text(''),
  storage_port: integer(7000, 0, 65535),
  /** Comma-separated; read from `seed_provider` too. */
  seeds: text(''),
  /** The dead node whose place a new node takes. Cassandra has it as a system property. */
  replace_address: text(''),
  'server_encryption_options.internode_encryption': oneOf('none', 'all'),
  'server_encryption_options.keystore': text(''),
  'server_encryption_options.keystore_password': text(''),
  'server_encryption_options.truststore': text(''),
  phi_convict_threshold: integer(8, 5, 16),
  hinted_handoff_enabled: flag(true),
  max_hint_window: duration('3h'),
  read_request_timeout: duration('5s'),
  range_request_timeout: duration('10s'),
  write_request_timeout: duration('2s'),
  counter_write_request_timeout: duration('5s'),
  cas_contention_timeout: duration('1s'),
  truncate_request_timeout: duration('60s'),
  request_timeout: duration('10s'),

  // Clients
  rpc_address: name('127.0.0.1'),
  broadcast_rpc_address: text(''),
  native_transport_port: integer(9042, 0, 65535),
  native_transport_max_frame_size: size('16MiB', 1024),
  native_transport_max_concurrent_connections: integer(-1, -1),
  native_transport_idle_timeout: duration('0ms'),
  prepared_statements_cache_size: size('10MiB', 1024),
  authenticator: oneOf('AllowAllAuthenticator', 'PasswordAuthenticator'),
  authorizer: oneOf('AllowAllAuthorizer', 'CassandraAuthorizer'),
  'client_encryption_options.enabled': flag(false),
  'client_encryption_options.optional': flag(false),
  'client_encryption_options.keystore': text(''),
  'client_encryption_options.keystore_password': text(''),
  'client_encryption_options.truststore': text(''),
  'client_encryption_options.require_client_auth': flag(false),

  // CQL
  batch_size_warn_threshold: size('5KiB'),
  batch_size_fail_threshold: size('50KiB'),
  unlogged_batch_across_partitions_warn_threshold: integer(10),
  tombstone_warn_threshold: integer(1000),
  tombstone_failure_threshold: integer(100_000),
  max_mutation_size: size('16MiB'),
  materialized_views_enabled: flag(true),
  sasi_indexes_enabled: flag(true),
  user_defined_functions_enabled: flag(true),
  dynamic_data_masking_enabled: flag(true),
  cdc_enabled: flag(false),
  storage_compatibility_mode: oneOf('CASSANDRA_4', 'UPGRADING', 'NONE'),

  // Storage
  memtable_heap_space: size('64MiB', 1024),
  file_cache_size: size('16MiB'),
  commitlog_sync: oneOf('periodic', 'group', 'batch'),
  commitlog_sync_period: duration('10s'),
  commitlog_sync_group_window: duration('1ms'),

  // Monitoring
  slow_query_log_timeout: duration('500ms'),

  // Not in Cassandra's file
  /** For Prometheus; 0 means none. */
  metrics_port: integer(0, 0, 65535),
  datacenter: name('datacenter1'),
  rack: name('rack1'),
  row_short_cut_enabled: flag(true),
};

export type SettingName = keyof typeof SETTINGS;

/** Sizes are in bytes and durations in milliseconds. */
export type Settings = { readonly [Name in SettingName]: (typeof SETTINGS)[Name]['fallback'] };

export const DEFAULT_SETTINGS = Object.fromEntries(
  Object.entries(SETTINGS).map(([key, { fallback }]) => [key, fallback]),
) as Settings;
