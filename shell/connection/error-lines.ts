// Errors in the words of cqlsh, which prints those of its Python driver. Scripts match on these lines.
import { Consistency } from '../../protocol/consistency.ts';
import { ErrorCode } from '../../protocol/errors.ts';
import { ShellError } from '../shell-error.ts';
import type { Endpoint } from './driver.ts';

interface ServerError extends Error {
  readonly code: number;
  readonly serverMessage: string;
  readonly consistencies?: Consistency;
  readonly required?: number;
  readonly alive?: number;
  readonly received?: number;
  readonly blockFor?: number;
  readonly failures?: number;
  readonly writeType?: string;
  readonly keyspace?: string;
  readonly table?: string;
}

/** The class of each error, and its summary. */
const KINDS = new Map<ErrorCode, readonly [name: string, summary: string]>([
  [ErrorCode.Server, ['ServerError', 'Server error']],
  [ErrorCode.Protocol, ['ProtocolException', 'Protocol error']],
  [ErrorCode.BadCredentials, ['BadCredentials', 'Bad credentials']],
  [ErrorCode.Unavailable, ['Unavailable', 'Unavailable exception']],
  [ErrorCode.Overloaded, ['OverloadedErrorMessage', 'Coordinator node overloaded']],
  [ErrorCode.Bootstrapping, ['IsBootstrappingErrorMessage', 'Coordinator node is bootstrapping']],
  [ErrorCode.Truncate, ['TruncateError', 'Error during truncate']],
  [ErrorCode.WriteTimeout, ['WriteTimeout', "Coordinator node timed out waiting for replica nodes' responses"]],
  [ErrorCode.ReadTimeout, ['ReadTimeout', "Coordinator node timed out waiting for replica nodes' responses"]],
  [ErrorCode.ReadFailure, ['ReadFailure', 'Replica(s) failed to execute read']],
  [ErrorCode.FunctionFailure, ['FunctionFailure', 'User Defined Function failure']],
  [ErrorCode.WriteFailure, ['WriteFailure', 'Replica(s) failed to execute write']],
  [ErrorCode.Unauthorized, ['Unauthorized', 'Unauthorized']],
  [ErrorCode.Invalid, ['InvalidRequest', 'Invalid query']],
]);

export function isServerError(error: unknown, code?: ErrorCode): error is ServerError {
  return (
    error instanceof Error && 'serverMessage' in error && (code === undefined || (error as ServerError).code === code)
  );
}

export const isLostConnection = (error: unknown): boolean => error instanceof Error && 'isSocketError' in error;
export const isClientTimeout = (error: unknown): boolean => (error as Error).name === 'OperationTimedOutError';

/** As Python shows a string inside another value. */
function repr(text: string): string {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  return quote + text.replaceAll('\\', '\\\\').replaceAll(quote, `\\${quote}`) + quote;
}

export function errorLine(error: unknown, address: string, datacenter: string): string {
  const noHost = (cause: string): string =>
    `NoHostAvailable: ('Unable to complete the operation against any hosts', {<Host: ${address} ${datacenter}>: ${cause}})`;
  if (isLostConnection(error)) return noHost(`ConnectionShutdown('Connection to ${address} was closed')`);
  if (isClientTimeout(error)) {
    return `OperationTimedOut: errors={'${address}': 'Client request timeout. See --request-timeout'}, last_host=${address}`;
  }
  if (!isServerError(error)) return (error as Error).message;
  const { code, serverMessage, keyspace, table } = error;
  if (code === ErrorCode.Syntax) return `SyntaxException: ${serverMessage}`;
  if (code === ErrorCode.Configuration) return `ConfigurationException: ${serverMessage}`;
  if (code === ErrorCode.AlreadyExists) {
    return `AlreadyExists: ${table ? `Table '${keyspace}.${table}'` : `Keyspace '${keyspace}'`} already exists`;
  }
  const [name] = KINDS.get(code) ?? ['ErrorMessage'];
  if (code === ErrorCode.Unavailable) return noHost(`${name}(${repr(fromServer(error))})`);
  // cqlsh would try another host after these, and has none.
  if (code < ErrorCode.WriteTimeout && code !== ErrorCode.Protocol) return noHost(`<${fromServer(error)}>`);
  return `${name}: ${fromServer(error)}`;
}

function fromServer(error: ServerError): string {
  const { code, serverMessage, consistencies } = error;
  const summary = KINDS.get(code)?.[1] ?? 'Unknown';
  const text = `Error from server: code=${code.toString(16).padStart(4, '0')} [${summary}] message="${serverMessage}"`;
  if (consistencies === undefined) return text;
  const details = Object.entries({
    consistency: repr(Consistency[consistencies]),
    required_replicas: error.required,
    alive_replicas: error.alive,
    required_responses: error.blockFor,
    received_responses: error.received,
    failures: error.failures,
    write_type: code === ErrorCode.WriteTimeout ? repr(error.writeType ?? '') : undefined,
  }).filter(([, value]) => value !== undefined);
  return `${text} info={${details.map(([key, value]) => `'${key}': ${value}`).join(', ')}}`;
}

export class ConnectionError extends ShellError {}

export function connectionFailure({ host, port }: Endpoint, error: Error): ConnectionError {
  const address = `${host}:${port}`;
  const { code, additionalInfo } = error as { code?: unknown; additionalInfo?: unknown };
  let cause = `OSError(${repr(error.message.trim() || String(code))})`;
  if (code === 'ECONNREFUSED') {
    cause = `ConnectionRefusedError(111, "Tried connecting to [('${host}', ${port})]. Last error: Connection refused")`;
  } else if (isServerError(additionalInfo)) {
    cause = `AuthenticationFailed(${repr(`Failed to authenticate to ${address}: ${fromServer(additionalInfo)}`)})`;
  } else if (error.name === 'AuthenticationError') {
    cause = `AuthenticationFailed('Remote end requires authentication')`;
  }
  const line = `Connection error: ('Unable to connect to any servers', {'${address}': ${cause}})`;
  return new ConnectionError(line, { cause: error });
}
