// Wire values from JavaScript's, and back. Readers expect valid bytes that are not empty.

export const TRUE: Buffer = Buffer.of(1);
export const FALSE: Buffer = Buffer.of(0);

export const booleanValue = (flag: boolean): Buffer => (flag ? TRUE : FALSE);
/** Java encodes half of a surrogate pair as a question mark. */
export const encodable = (text: string): string => text.replace(/\p{Surrogate}/gu, '?');
export const textValue = (text: string): Buffer => Buffer.from(encodable(text));
export const uuidValue = (text: string): Buffer => Buffer.from(text.replaceAll('-', ''), 'hex');

// Like Java's casts, the integer makers keep the low bits of a number that does not fit.
export const tinyintValue = (number: number): Buffer => Buffer.of(number);
export const smallintValue = (number: number): Buffer => Buffer.of(number >> 8, number);

export function intValue(number: number): Buffer {
  const value = Buffer.allocUnsafe(4);
  value.writeInt32BE(number | 0);
  return value;
}

/** Also for counter, time and timestamp. */
export function bigintValue(number: bigint | number): Buffer {
  const value = Buffer.allocUnsafe(8);
  if (typeof number === 'bigint') {
    value.writeBigInt64BE(BigInt.asIntN(64, number));
  } else {
    value.writeInt32BE(Math.floor(number / 2 ** 32) | 0);
    value.writeInt32BE(number | 0, 4);
  }
  return value;
}

export function floatValue(number: number): Buffer {
  const value = Buffer.allocUnsafe(4);
  if (Number.isNaN(number)) value.writeInt32BE(0x7fc00000);
  else value.writeFloatBE(number);
  return value;
}

export function doubleValue(number: number): Buffer {
  if (Number.isNaN(number)) return bigintValue(0x7ff8n << 48n);
  const value = Buffer.allocUnsafe(8);
  value.writeDoubleBE(number);
  return value;
}

/** Two's complement in the fewest bytes. */
export function varintValue(number: bigint): Buffer {
  const magnitude = (number < 0n ? ~number : number).toString(16);
  const padding = magnitude.length % 2 === 1 ? '0' : magnitude[0] >= '8' ? '00' : '';
  const value = Buffer.from(padding + magnitude, 'hex');
  if (number < 0n) for (let at = 0; at < value.length; at++) value[at] ^= 0xff;
  return value;
}

/** From days since 1970, which the wire puts in the middle of an unsigned range. */
export const dateValue = (epochDay: number): Buffer => intValue(epochDay + 2 ** 31);

export const readBoolean = (value: Buffer): boolean => value[0] !== 0;
export const readInt = (value: Buffer): number => value.readInt32BE();
export const readBigint = (value: Buffer): bigint => value.readBigInt64BE();
export const readDate = (value: Buffer): number => value.readUInt32BE() - 2 ** 31;

/** Of any integer type. */
export function readVarint(value: Buffer): bigint {
  if (value.length <= 6) return value.length === 0 ? 0n : BigInt(value.readIntBE(0, value.length));
  if (value.length === 8) return value.readBigInt64BE();
  return BigInt.asIntN(value.length * 8, BigInt(`0x${value.toString('hex')}`));
}

export function uuidText(value: Buffer): string {
  const hex = value.toString('hex');
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
}
