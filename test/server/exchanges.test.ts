// Odd and malformed requests, against Cassandra's answers. To record those again:
//   RECORD_FROM=127.0.0.1:9042 npx vitest run test/server/exchanges.test.ts
import { expect, test } from 'vitest';
import { besideRecording } from '../support/recording.ts';
import { type Address, WireClient } from '../support/wire-client.ts';
import {
  Opcode,
  byte,
  bytes,
  frame,
  int,
  join,
  long,
  longString,
  queryBody,
  short,
  string,
  stringMap,
} from '../support/wire-requests.ts';

const RECORDING = 'fixtures/protocol/exchanges.out';
const LOCAL = 'SELECT key FROM system.local';
const BY_KEY = `${LOCAL} WHERE key = ?`;
const local = Buffer.from('local');

const startup = (options = {}, version = 4) =>
  frame(Opcode.Startup, stringMap({ CQL_VERSION: '3.0.0', ...options }), { version });
const options = (header = {}) => frame(Opcode.Options, join(), header);
const query = (text: string, ...parameters: Buffer[]) =>
  frame(Opcode.Query, join(longString(text), short(1), parameters));
const batch = (...body: Buffer[]) => frame(Opcode.Batch, join(body, short(1), byte(0)));
const withPayload = (version: number) =>
  frame(Opcode.Query, join(short(1), string('a'), longString('b'), queryBody(LOCAL)), { version, flags: 4 });

/** The answer to the last frame of each is compared. */
const EXCHANGES: Record<string, Buffer[]> = {
  'a beta version without the flag': [options({ version: 6 })],
  'a version from another product': [options({ version: 66 })],
  'a response where a request belongs': [startup(), options({ version: 0x84 })],
  'a response opcode': [startup(), frame(Opcode.Ready, join())],
  'an unknown opcode': [startup(), frame(0x44, join())],
  'a query before STARTUP': [query(LOCAL, byte(0))],
  'a second STARTUP': [startup(), startup()],
  'no CQL version': [frame(Opcode.Startup, stringMap({}))],
  'CQL 2': [startup({ CQL_VERSION: '2.0.0' })],
  'a CQL version that is no number': [startup({ CQL_VERSION: 'x' })],
  'a CQL version from the future': [startup({ CQL_VERSION: '9.0.0' })],
  'an unknown compression': [startup({ COMPRESSION: 'zip' })],
  'Snappy on v5': [startup({ COMPRESSION: 'snappy' }, 5)],
  'a change of version': [startup(), options({ version: 3 })],
  'a text longer than its frame': [startup(), frame(Opcode.Query, int(50))],
  'an unknown consistency level': [startup(), frame(Opcode.Query, join(longString(LOCAL), short(99), byte(0)))],
  'the least timestamp': [startup(), query(LOCAL, byte(0x20), long(-(2n ** 63n)))],
  'a value too many': [startup(), frame(Opcode.Query, queryBody(LOCAL, { values: [local] }))],
  'a value too few': [startup(), query(BY_KEY, byte(0))],
  'a value of length -3': [startup(), query(BY_KEY, byte(1), short(1), int(-3))],
  'unset on v3': [
    startup({}, 3),
    frame(Opcode.Query, join(longString(BY_KEY), short(1), byte(1), short(1), int(-2)), { version: 3 }),
  ],
  'a named value': [
    startup(),
    frame(Opcode.Query, queryBody(BY_KEY, { names: ['other', 'key'], values: [null, local] })),
  ],
  'a value with the wrong name': [startup(), frame(Opcode.Query, queryBody(BY_KEY, { names: ['k'], values: [local] }))],
  'a page size of 0': [startup(), query(LOCAL, byte(4), int(0))],
  'a negative page size': [startup(), query(LOCAL, byte(4), int(-4))],
  'a query that skips the metadata': [startup(), query(LOCAL, byte(2))],
  'a made-up paging state': [startup(), query(LOCAL, byte(12), int(4), longString('abc'))],
  'a null paging state': [startup(), query(LOCAL, byte(12), int(4), bytes(null))],
  'an unknown prepared id': [startup(), frame(Opcode.Execute, join(short(2), short(7), short(1), byte(0)))],
  'an unknown event': [startup(), frame(Opcode.Register, join(short(1), string('X')))],
  'a login that nobody asked for': [startup(), frame(Opcode.AuthResponse, longString('x'))],
  'an unknown batch type': [startup(), batch(byte(7), short(0))],
  'an unknown kind of batch part': [startup(), batch(byte(0), short(1), byte(3))],
  'an empty batch': [startup(), batch(byte(0), short(0))],
  'a SELECT in a batch': [startup(), batch(byte(0), short(1), byte(0), longString(LOCAL), short(0))],
  'a batch part short of values': [startup(), batch(byte(0), short(1), byte(0), longString(BY_KEY), short(0))],
  'a custom payload': [startup(), withPayload(4)],
  'a custom payload on v3': [startup({}, 3), withPayload(3)],
  'PREPARE on v4': [startup(), frame(Opcode.Prepare, longString(BY_KEY))],
  'PREPARE on v3': [startup({}, 3), frame(Opcode.Prepare, longString(BY_KEY), { version: 3 })],
  'PREPARE after USE': [
    startup(),
    query('USE system', byte(0)),
    frame(Opcode.Prepare, longString('SELECT key FROM local')),
  ],
  'more markers than values can number': [
    startup(),
    frame(Opcode.Prepare, longString(`${LOCAL} WHERE key IN (${Array(66_000).fill('?')})`)),
  ],
};

async function exchange(address: Address, frames: Buffer[]) {
  using client = await WireClient.open(address);
  let response: Buffer = Buffer.alloc(0);
  for (const request of frames) {
    client.socket.write(request);
    response = await client.responseOn(0);
  }
  // From the opcode on: the version of a refusal is the server's choice.
  return response.toString('latin1', 4).replace(/[^ -~]/g, (byte) => `<${byte.charCodeAt(0).toString(16)}>`);
}

test('odd requests get the bytes that Cassandra answers with', async () => {
  const { transcript, recorded } = await besideRecording(RECORDING, async (address) => {
    let text = '';
    for (const [name, frames] of Object.entries(EXCHANGES)) text += `> ${name}\n${await exchange(address, frames)}\n\n`;
    return text;
  });
  expect(transcript).toBe(recorded);
});
