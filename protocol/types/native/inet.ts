import { BYTE_ORDER, malformed, nativeType } from './native-type.ts';

export const inet = nativeType('inet', {
  ...BYTE_ORDER,
  quoted: 'always',
  empty: 'null',
  validate(value) {
    if (value.length === 0 || value.length === 4 || value.length === 16) return;
    malformed(`Expected 4 or 16 byte inetaddress; got ${value.toString('hex')}`);
  },
  // Cassandra also looks host names up. A statement here causes no traffic, so only the one fixed name is known.
  parse: (text) =>
    parseIpv4(text === 'localhost' ? '127.0.0.1' : text) ??
    parseIpv6(text) ??
    malformed(`Unable to make inet address from '${text}'`),
  toText(value) {
    if (value.length === 4 || isMapped(value)) return value.subarray(-4).join('.');
    return Array.from({ length: 8 }, (_, group) => value.readUInt16BE(group * 2).toString(16)).join(':');
  },
});

/** With fewer than four parts, the last one fills the bytes that are left. */
function parseIpv4(text: string): Buffer | undefined {
  if (text.length > 15 || !/^\d+(\.\d+){0,3}$/.test(text)) return undefined;
  const parts = text.split('.').map(Number);
  const value = Buffer.alloc(4);
  for (const [at, part] of parts.entries()) {
    const size = at === parts.length - 1 ? 4 - at : 1;
    if (part >= 256 ** size) return undefined;
    value.writeUIntBE(part, at, size);
  }
  return value;
}

function parseIpv6(text: string): Buffer | undefined {
  const address = text
    .replace(/^\[(.*)\]$/, '$1')
    .replace(/%\d+$/, '')
    .replace(/(?<=:)\d+(\.\d+){3}$/, (tail) => parseIpv4(tail)?.toString('hex').replace(/.{4}/, '$&:') ?? tail);
  const halves = address.split('::').map((half) => (half === '' ? [] : half.split(':')));
  const [head, tail = []] = halves;
  const missing = 8 - head.length - tail.length;
  if (halves.length > 2 || (halves.length === 2 ? missing < 1 : missing !== 0)) return undefined;
  const groups = [...head, ...new Array<string>(missing).fill('0'), ...tail];
  if (!groups.every((group) => /^0*[\da-f]{1,4}$/i.test(group))) return undefined;
  const value = Buffer.from(groups.map((group) => group.padStart(4, '0').slice(-4)).join(''), 'hex');
  return isMapped(value) ? value.subarray(12) : value;
}

const MAPPED_PREFIX = Buffer.from('00000000000000000000ffff', 'hex');

export const asIpv6 = (value: Buffer): Buffer => (value.length === 4 ? Buffer.concat([MAPPED_PREFIX, value]) : value);

/** Java turns ::ffff:a.b.c.d into the IPv4 address. */
function isMapped(value: Buffer): boolean {
  return value.subarray(0, 12).equals(MAPPED_PREFIX);
}
