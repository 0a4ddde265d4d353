import { setTimeout as sleep } from 'node:timers/promises';
import { ErrorCode } from '../../protocol/errors.ts';
import { Refusal } from './raw-client.ts';

const TRIES = 6;
const PASSING = [
  ErrorCode.Unavailable,
  ErrorCode.Overloaded,
  ErrorCode.Bootstrapping,
  ErrorCode.WriteTimeout,
  ErrorCode.ReadTimeout,
  ErrorCode.Unprepared,
];

/** Tries again, ever more slowly, after errors that may pass. */
export async function patiently<T>(attempt: (isRetry: boolean) => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt(tries > 1);
    } catch (error) {
      if (tries === TRIES || !(error instanceof Refusal && PASSING.includes(error.code))) throw error;
      await sleep(250 * 2 ** tries);
    }
  }
}
