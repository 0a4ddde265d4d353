// The classes of the other native CQL types: timestamp, date, duration, uuid, inet and blob. Also the clock.
import { calendarDateOf, historicDateOf, splitMillis } from '../../../../protocol/types/calendar.ts';
import { readDuration } from '../../../../protocol/types/duration.ts';
import { natives } from '../../../../protocol/types/natives.ts';
import { dateText } from '../../../../protocol/types/text/time-text.ts';
import { bigintValue, uuidValue } from '../../../../protocol/types/values.ts';
import { uuidTicks } from '../../native/instants.ts';
import type { Moment } from '../runtime/cql-values.ts';
import type { JavaClass, JavaClasses, Members } from '../runtime/java-class.ts';
import type { Machine } from '../runtime/machine.ts';
import { raise } from '../runtime/values.ts';
import { longHash } from './boxes.ts';
import { byteBuffer } from './byte-buffer.ts';
import { DRIVER_PACKAGE } from './fields.ts';

const compareLongs = (a: bigint, b: bigint): number => Number(a > b) - Number(a < b);

const nowMillis = ({ environment }: Machine): bigint => BigInt(Math.floor(environment.sources.nowMillis()));

function momentText({ millis }: Moment): string {
  const { epochDay, millisOfDay } = splitMillis(millis);
  const { year, month, day } = historicDateOf(epochDay);
  const weekday = new Date(Date.UTC(1970, 0, 1 + (epochDay % 7))).toUTCString().slice(0, 3);
  const [, , monthName, , time] = new Date(Date.UTC(1970, month - 1) + millisOfDay).toUTCString().split(' ');
  return `${weekday} ${monthName} ${String(day).padStart(2, '0')} ${time} UTC ${year > 0 ? year : 1 - year}`;
}

const date: JavaClass = {
  package: 'java.util',
  parents: ['Comparable<Date>'],
  text: momentText,
  key: ({ millis }: Moment) => `timestamp ${millis}`,
  hash: ({ millis }: Moment) => longHash(millis),
  compare: (a: Moment, b: Moment) => compareLongs(a.millis, b.millis),
  members: () => ({
    'new()': (machine: Machine): Moment => ({ millis: nowMillis(machine) }),
    'new(long)': (millis: bigint): Moment => ({ millis }),
    'long getTime()': ({ millis }: Moment) => millis,
    'void setTime(long)': (moment: Moment, millis: bigint) => (moment.millis = millis),
    'boolean before(Date)': (a: Moment, b: Moment) => a.millis < b.millis,
    'boolean after(Date)': (a: Moment, b: Moment) => a.millis > b.millis,
  }),
};

const localDate: JavaClass = {
  package: DRIVER_PACKAGE,
  text: dateText,
  key: (day: number) => `date ${day}`,
  members: () => ({
    'static LocalDate fromDaysSinceEpoch(int)': (day: number) => day,
    'int getDaysSinceEpoch()': (day: number) => day,
    'int getYear()': (day: number) => calendarDateOf(day).year,
    'int getMonth()': (day: number) => calendarDateOf(day).month,
    'int getDay()': (day: number) => calendarDateOf(day).day,
  }),
};

const UUID_GROUP_DIGITS = [8, 4, 4, 4, 12];

/** Java pads a group that is short, and keeps the end of one that is long. */
function parseUuid(text: string): Buffer {
  if (text.length > 36) raise('IllegalArgumentException', 'UUID string too large');
  const groups = text.split('-');
  if (groups.length !== UUID_GROUP_DIGITS.length) raise('IllegalArgumentException', `Invalid UUID string: ${text}`);
  const padded = groups.map((group, at) => {
    const valid = /^(\+?[\da-f]+)?/i.exec(group)?.[0] ?? '';
    if (group === '') raise('NumberFormatException', '');
    if (valid !== group) raise('NumberFormatException', `Error at index ${valid.length} in: "${group}"`);
    return group.replace('+', '').padStart(UUID_GROUP_DIGITS[at], '0').slice(-UUID_GROUP_DIGITS[at]);
  });
  return uuidValue(padded.join('-'));
}

const uuidMembers = (): Members => ({
  'new(long, long)': (high: bigint, low: bigint) => Buffer.concat([bigintValue(high), bigintValue(low)]),
  'static UUID randomUUID()': ({ environment }: Machine) => environment.sources.randomUuid(),
  'static UUID fromString(String)': parseUuid,
  'long getMostSignificantBits()': (uuid: Buffer) => uuid.readBigInt64BE(),
  'long getLeastSignificantBits()': (uuid: Buffer) => uuid.readBigInt64BE(8),
  'long timestamp()': (uuid: Buffer) =>
    uuid[6] >> 4 === 1 ? uuidTicks(uuid) : raise('UnsupportedOperationException', 'Not a time-based UUID'),
  'int version()': (uuid: Buffer) => uuid[6] >> 4,
});

export const nativeValueClasses = (): JavaClasses => ({
  System: { package: 'java.lang', members: () => ({ 'static long currentTimeMillis()': nowMillis }) },
  Date: date,
  LocalDate: localDate,
  Duration: {
    package: DRIVER_PACKAGE,
    text: natives.duration.toText,
    key: (value: Buffer) => `duration ${natives.duration.toText(value)}`,
    members: () => ({
      'int getMonths()': (value: Buffer) => readDuration(value).months,
      'int getDays()': (value: Buffer) => readDuration(value).days,
      'long getNanoseconds()': (value: Buffer) => readDuration(value).nanos,
    }),
  },
  UUID: {
    package: 'java.util',
    parents: ['Comparable<UUID>'],
    members: uuidMembers,
    text: natives.uuid.toText,
    key: (uuid: Buffer) => `uuid ${uuid.toString('hex')}`,
    hash: (uuid: Buffer) => longHash(uuid.readBigInt64BE() ^ uuid.readBigInt64BE(8)),
    compare: (a: Buffer, b: Buffer) =>
      compareLongs(a.readBigInt64BE(), b.readBigInt64BE()) || compareLongs(a.readBigInt64BE(8), b.readBigInt64BE(8)),
  },
  InetAddress: {
    package: 'java.net',
    text: (address: Buffer) => `/${natives.inet.toText(address)}`,
    key: (address: Buffer) => `inet ${address.toString('hex')}`,
    members: () => ({
      'String getHostAddress()': natives.inet.toText,
      'byte[] getAddress()': (address: Buffer) => [...new Int8Array(address)],
    }),
  },
  ByteBuffer: byteBuffer,
});
