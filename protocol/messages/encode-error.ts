import type { Writer } from '../bytes/writer.ts';
import {
  type CqlError,
  ErrorCode,
  type ErrorFields,
  type ReplicaFailure,
  type Shortfall,
  timeoutText,
} from '../errors.ts';
import { natives } from '../types/natives.ts';
import { encodable } from '../types/values.ts';

export function writeError(writer: Writer, error: CqlError, version: number): void {
  const fields = error.fields && fieldsKnownTo(version, error.fields);
  // Before version 5, a transaction's timeout reads like any other.
  const message = version < 5 && fields?.code === ErrorCode.WriteTimeout ? timeoutText(fields) : error.message;
  writer.int(fields ? fields.code : error.fields ? ErrorCode.Invalid : error.code).string(encodable(message));
  if (fields) writeFields(writer, fields, version);
}

/** Older versions lack some codes, and get the nearest one. Undefined stands for Invalid. */
function fieldsKnownTo(version: number, fields: ErrorFields): ErrorFields | undefined {
  if (version < 5 && fields.code === ErrorCode.CasWriteUnknown) {
    return { ...fields, code: ErrorCode.WriteTimeout, writeType: 'CAS' };
  }
  if (version >= 4) return fields;
  if (fields.code === ErrorCode.ReadFailure) return { ...fields, code: ErrorCode.ReadTimeout };
  if (fields.code === ErrorCode.WriteFailure) return { ...fields, code: ErrorCode.WriteTimeout };
  return fields.code === ErrorCode.FunctionFailure ? undefined : fields;
}

function writeFields(writer: Writer, fields: ErrorFields, version: number): Writer {
  switch (fields.code) {
    case ErrorCode.Unavailable:
      return writer.short(fields.consistency).int(fields.required).int(fields.alive);
    case ErrorCode.WriteTimeout:
      writeShortfall(writer, fields).string(fields.writeType);
      return version >= 5 && fields.writeType === 'CAS' ? writer.short(fields.contentions ?? 0) : writer;
    case ErrorCode.ReadTimeout:
      return writeShortfall(writer, fields).byte(Number(fields.dataPresent));
    case ErrorCode.ReadFailure:
      return writeFailures(writeShortfall(writer, fields), fields.failures, version).byte(Number(fields.dataPresent));
    case ErrorCode.WriteFailure:
      return writeFailures(writeShortfall(writer, fields), fields.failures, version).string(fields.writeType);
    case ErrorCode.CasWriteUnknown:
      return writeShortfall(writer, fields);
    case ErrorCode.FunctionFailure:
      return writer.string(fields.keyspace).string(fields.name).strings(fields.argumentTypes);
    case ErrorCode.AlreadyExists:
      return writer.string(fields.keyspace).string(fields.table);
    case ErrorCode.Unprepared:
      return writer.shortBytes(fields.id);
  }
}

function writeShortfall(writer: Writer, { consistency, received, required }: Shortfall): Writer {
  return writer.short(consistency).int(received).int(required);
}

function writeFailures(writer: Writer, failures: readonly ReplicaFailure[], version: number): Writer {
  writer.int(failures.length);
  if (version >= 5) for (const { address, reason } of failures) writeAddress(writer, address).short(reason);
  return writer;
}

export function writeAddress(writer: Writer, address: string): Writer {
  const bytes = natives.inet.parse(address);
  return writer.byte(bytes.length).raw(bytes);
}
