import type { Writer } from '../bytes/writer.ts';
import { EnvelopeFlag, HEADER_BYTES, LENGTH_OFFSET, Opcode, RESPONSE_BIT } from '../frames/envelope.ts';
import type { RowsResult, SchemaEvent } from '../results.ts';
import { columnMetadata } from './column-metadata.ts';
import { writeAddress, writeError } from './encode-error.ts';
import type { Event, Prepared, PreparedRows, ReplyTo, Response } from './responses.ts';
import { MetadataFlag, ResultKind } from './result-codes.ts';

function opcodeOf({ kind }: Response): Opcode {
  switch (kind) {
    case 'void':
    case 'prepared rows':
    case 'rows':
    case 'keyspace':
    case 'prepared':
    case 'schema':
      return Opcode.RESULT;
    case 'error':
      return Opcode.ERROR;
    case 'ready':
      return Opcode.READY;
    case 'authenticate':
      return Opcode.AUTHENTICATE;
    case 'logged in':
      return Opcode.AUTH_SUCCESS;
    case 'supported':
      return Opcode.SUPPORTED;
    case 'event':
      return Opcode.EVENT;
  }
}

/** Writes an envelope up to its rows, and gives the result that has those: they end it, and the caller may send them without a copy. */
export function encodeResponse(writer: Writer, to: ReplyTo, response: Response): RowsResult | undefined {
  const { version, traceId } = to;
  const warnings = version >= 4 ? to.warnings : undefined;
  const flags = (traceId ? EnvelopeFlag.Tracing : 0) | (warnings ? EnvelopeFlag.Warning : 0);
  const start = writer.length;
  writer
    .int(((version | RESPONSE_BIT) << 24) | (flags << 16) | (to.stream & 0xffff))
    .byte(opcodeOf(response))
    .int(0);
  if (traceId) writer.raw(traceId);
  if (warnings) writer.strings(warnings);
  writeBody(writer, response, version);
  const result = response.kind === 'prepared rows' ? response.result : response.kind === 'rows' ? response : undefined;
  writer.patchInt(start + LENGTH_OFFSET, writer.length - start - HEADER_BYTES + (result?.rows.length ?? 0));
  return result;
}

function writeBody(writer: Writer, response: Response, version: number): unknown {
  switch (response.kind) {
    case 'void':
      return writer.int(ResultKind.Void);
    case 'prepared rows':
      return writeRowsHead(writer, response.result, response.metadata, version);
    case 'rows':
      return writeRowsHead(writer, response, undefined, version);
    case 'keyspace':
      return writer.int(ResultKind.Keyspace).string(response.keyspace);
    case 'prepared':
      return writePrepared(writer, response, version);
    case 'schema':
      return writeSchemaEvent(writer.int(ResultKind.Schema), response.event, version);
    case 'error':
      return writeError(writer, response.error, version);
    case 'ready':
      return writer;
    case 'authenticate':
      return writer.string(response.authenticator);
    case 'logged in':
      return writer.bytes(null);
    case 'supported':
      writer.short(Object.keys(response.options).length);
      return Object.entries(response.options).forEach(([name, values]) => writer.string(name).strings(values));
    case 'event':
      return writeEvent(writer, response.event, version);
  }
}

function writeRowsHead(
  writer: Writer,
  { columns, pagingState, rowCount }: RowsResult,
  state: PreparedRows['metadata'] | undefined,
  version: number,
): void {
  const metadata = columnMetadata(columns, version);
  let flags = metadata.sharesTable ? MetadataFlag.SharedTable : 0;
  if (state === 'known') flags |= MetadataFlag.NoMetadata;
  if (pagingState) flags |= MetadataFlag.MorePages;
  if (state === 'changed') flags |= MetadataFlag.Changed;
  writer.int(ResultKind.Rows).int(flags).int(columns.length);
  if (pagingState) writer.bytes(pagingState);
  if (state !== 'known') (state === 'changed' ? writer.shortBytes(metadata.id) : writer).raw(metadata.specs);
  writer.int(rowCount);
}

function writePrepared(writer: Writer, prepared: Prepared, version: number): void {
  const variables = columnMetadata(prepared.variables, version);
  const columns = columnMetadata(prepared.columns, version);
  writer.int(ResultKind.Prepared).shortBytes(prepared.id);
  if (version >= 5) writer.shortBytes(columns.id);

  writer.int(variables.sharesTable ? MetadataFlag.SharedTable : 0).int(prepared.variables.length);
  if (version >= 4) {
    writer.int(prepared.partitionKeyIndexes.length);
    for (const index of prepared.partitionKeyIndexes) writer.short(index);
  }
  writer.raw(variables.specs);

  const flags = prepared.columns.length === 0 ? MetadataFlag.NoMetadata : Number(columns.sharesTable);
  writer.int(flags).int(prepared.columns.length).raw(columns.specs);
}

function writeEvent(writer: Writer, event: Event, version: number): void {
  writer.string(event.type);
  if (event.type === 'SCHEMA_CHANGE') writeSchemaEvent(writer, event.event, version);
  else writeAddress(writer.string(event.change), event.address).int(event.port);
}

function writeSchemaEvent(writer: Writer, event: SchemaEvent, version: number): unknown {
  const isFunction = event.target === 'FUNCTION' || event.target === 'AGGREGATE';
  // v3 knows no functions.
  if (isFunction && version < 4) return writer.string('UPDATED').string('KEYSPACE').string(event.keyspace);
  writer.string(event.change).string(event.target).string(event.keyspace);
  if (event.target !== 'KEYSPACE') writer.string(event.name ?? '');
  return isFunction && writer.strings(event.argumentTypes ?? []);
}
