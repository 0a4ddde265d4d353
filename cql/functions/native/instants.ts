// Timestamps, dates and time UUIDs as milliseconds since 1970, and durations applied to those.
import {
  DAY_MILLIS,
  epochDayOfHistoric,
  historicDateOf,
  joinMillis,
  splitMillis,
} from '../../../protocol/types/calendar.ts';
import type { NativeType } from '../../../protocol/types/cql-type.ts';
import type { Duration } from '../../../protocol/types/duration.ts';
import { natives } from '../../../protocol/types/natives.ts';
import { bigintValue, dateValue, readBigint, readDate } from '../../../protocol/types/values.ts';

export interface InstantType {
  readonly type: NativeType;
  millisOf(value: Buffer): bigint;
  make(millis: bigint): Buffer;
}

export const TIMESTAMP: InstantType = { type: natives.timestamp, millisOf: readBigint, make: bigintValue };

export const DATE: InstantType = {
  type: natives.date,
  millisOf: (value) => joinMillis(readDate(value), 0),
  // Cassandra rounds down to a second and then towards 1970, so the hours before that fall on the day after their own.
  make: (millis) => dateValue(Number((millis < 0n ? millis - 999n : millis) / 1000n / BigInt(DAY_MILLIS / 1000))),
};

/** A UUID counts tenths of a microsecond from the start of the Gregorian calendar. */
const UUID_EPOCH_MILLIS = -12_219_292_800_000n;
const TICKS_PER_MILLI = 10_000n;

export function uuidTicks(value: Buffer): bigint {
  // Only the bit of version 1 is cleared, so that what `timeUuid` spills comes back.
  const high = ((value.readUInt16BE(6) & ~0x1000) << 16) | value.readUInt16BE(4);
  return (BigInt(high) << 32n) | BigInt(value.readUInt32BE());
}

/** `make` gives the least UUID of that millisecond. */
export const TIMEUUID: InstantType = {
  type: natives.timeuuid,
  // Down to a microsecond, and then towards 1970.
  millisOf: (value) => (uuidTicks(value) / 10n + UUID_EPOCH_MILLIS * 1000n) / 1000n,
  make: (millis) => timeUuid(millis, 0n, 0x80),
};

export const greatestTimeUuid = (millis: bigint): Buffer => timeUuid(millis, TICKS_PER_MILLI - 1n, 0x7f);

function timeUuid(millis: bigint, extraTicks: bigint, tailByte: number): Buffer {
  const ticks = bigintValue((millis - UUID_EPOCH_MILLIS) * TICKS_PER_MILLI + extraTicks);
  const value = Buffer.alloc(16, tailByte);
  value.writeUInt32BE(ticks.readUInt32BE(4));
  value.writeUInt16BE(ticks.readUInt16BE(2), 4);
  // As in Cassandra, a time that is out of range spills into the version.
  value.writeUInt16BE(ticks.readUInt16BE() | 0x1000, 6);
  return value;
}

const NANOS_PER_MILLI = 1_000_000n;

export const hasMillisecondPrecision = ({ nanos }: Duration): boolean => nanos % NANOS_PER_MILLI === 0n;

/** The part of a duration whose length is fixed. */
const fixedMillis = ({ days, nanos }: Duration): bigint => joinMillis(days, 0) + nanos / NANOS_PER_MILLI;

/** A day that the new month lacks becomes its last. */
function addMonths(millis: bigint, months: number): bigint {
  if (months === 0) return millis;
  const { epochDay, millisOfDay } = splitMillis(millis);
  const { year, month, day } = historicDateOf(epochDay);
  const lastDay = epochDayOfHistoric({ year, month: month + months + 1, day: 1 }) - 1;
  return joinMillis(Math.min(epochDayOfHistoric({ year, month: month + months, day }), lastDay), millisOfDay);
}

export function addDuration(millis: bigint, duration: Duration, sign: number): bigint {
  const { months, days, nanos } = duration;
  const rest = (BigInt(sign) * nanos) / NANOS_PER_MILLI;
  // Beside months, Cassandra keeps only 32 bits of the milliseconds, so 1mo1000h is shorter than 1mo.
  const kept = months === 0 ? rest : BigInt.asIntN(32, rest);
  return BigInt.asIntN(64, addMonths(millis, sign * months) + joinMillis(sign * days, 0) + kept);
}

/** The last of `start`, `start + step`, `start + 2 * step`… that is not after `millis`. */
export function floorMillis(millis: bigint, step: Duration, start: bigint): bigint {
  const fixed = fixedMillis(step);
  if (step.months === 0) return fixed === 0n ? millis : millis - ((millis - start) % fixed);
  const [from, to] = [start, millis].map((instant) => historicDateOf(splitMillis(instant).epochDay));
  const after = (steps: number): bigint => addMonths(start, steps * step.months) + BigInt(steps) * fixed;
  let most = Math.floor(((to.year - from.year) * 12 + to.month - from.month) / step.months);
  // For whole months Cassandra goes by the month alone, even if the day of `start` is later in it.
  if (fixed === 0n) return after(most);
  let least = 0;
  while (least < most) {
    const middle = Math.ceil((least + most) / 2);
    if (after(middle) <= millis) least = middle;
    else most = middle - 1;
  }
  return after(least);
}
