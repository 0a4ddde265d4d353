// Dates, times and timestamps as Cassandra reads and prints them. Parsers give undefined for text in no known form.
import { DAY_MILLIS, calendarDateOf, daysInMonth, epochDayOf } from '../calendar.ts';
import { joinMillis, splitMillis, type CalendarDate } from '../calendar.ts';
import { zoneOffsetMillis } from './time-zones.ts';

/** A year of more than four digits takes a sign, and only such a year takes a plus. */
const DATE = String.raw`(\d{4}|\+\d{5,9}|-(?!0000-)\d{4,9})-(\d\d)-(\d\d)`;
const DATE_ONLY = new RegExp(`^${DATE}$`);
const TIMESTAMP = new RegExp(
  String.raw`^${DATE}(?:[T ](\d+):(\d+)(?::(\d+)(?:\.(\d{0,9}))?)?)?(?:(?: |(?=[Z+-]))(\S.*))?$`,
);

/** A bound time can be negative, and Cassandra pads such a part as if it had one digit. */
const pad = (number: number | bigint, width = 2): string =>
  number < 0 ? '0'.repeat(width - 1) + String(number) : String(number).padStart(width, '0');

function calendarText({ year, month, day }: CalendarDate): string {
  return `${year < 0 ? '-' : year > 9999 ? '+' : ''}${pad(Math.abs(year), 4)}-${pad(month)}-${pad(day)}`;
}

export const dateText = (epochDay: number): string => calendarText(calendarDateOf(epochDay));

/** Gives days since 1970. */
export function parseDate(text: string): number | undefined {
  const match = DATE_ONLY.exec(text);
  if (!match) return undefined;
  const [year, month, day] = match.slice(1).map(Number);
  return month >= 1 && month <= 12 && day >= 1 && day <= daysInMonth(year, month)
    ? epochDayOf({ year, month, day })
    : undefined;
}

export function timeText(nanos: bigint): string {
  const seconds = nanos / 1_000_000_000n;
  const [millis, micros] = [nanos / 1_000_000n, nanos / 1000n];
  const fraction = `${pad(millis % 1000n, 3)}${pad(micros % 1000n, 3)}${pad(nanos % 1000n, 3)}`;
  return `${pad((seconds / 3600n) % 24n)}:${pad((seconds / 60n) % 60n)}:${pad(seconds % 60n)}.${fraction}`;
}

/** Gives nanoseconds since midnight. */
export function parseTime(text: string): number | undefined {
  const match = /^(\+?\d+):(\+?\d+):(\+?\d+)(?:\.(\d{1,9}))?$/.exec(text.trim());
  if (!match) return undefined;
  const [hour, minute, second] = match.slice(1, 4).map(Number);
  if (hour > 23 || minute > 59 || second > 59) return undefined;
  return ((hour * 60 + minute) * 60 + second) * 1e9 + Number((match[4] ?? '').padEnd(9, '0'));
}

/** `separator` stands between the date and the time. Years before 1 count upwards again, with no era shown. */
export function timestampText(millis: bigint, separator: 'T' | ' '): string {
  const { epochDay, millisOfDay } = splitMillis(millis);
  const date = calendarDateOf(epochDay);
  const time = new Date(millisOfDay).toISOString().slice(11);
  return calendarText({ ...date, year: date.year > 0 ? date.year : 1 - date.year }) + separator + time;
}

/** Gives milliseconds since 1970. Without a zone, the time is in UTC. */
export function parseTimestamp(text: string): bigint | undefined {
  const match = TIMESTAMP.exec(text);
  if (!match) return undefined;
  const [year, month, day, hour, minute, second] = match.slice(1, 7).map((part) => Number(part ?? 0));
  const [fraction = '', zone = 'Z'] = match.slice(7);
  const millisOfDay = ((hour * 60 + minute) * 60 + second) * 1000 + Number(fraction.padEnd(3, '0').slice(0, 3));
  if (month < 1 || month > 12 || day < 1 || day > 31) return undefined;
  if (minute > 59 || second > 59 || millisOfDay > DAY_MILLIS) return undefined;
  // A day past the end of a short month means its last day.
  const local = joinMillis(epochDayOf({ year, month, day: Math.min(day, daysInMonth(year, month)) }), millisOfDay);
  const offset = zoneOffsetMillis(zone, Number(local));
  const millis = offset === undefined ? undefined : local - BigInt(offset);
  return millis !== undefined && BigInt.asIntN(64, millis) === millis ? millis : undefined;
}
