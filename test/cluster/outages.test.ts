import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Writer } from '../../protocol/bytes/writer.ts';
import { Consistency } from '../../protocol/consistency.ts';
import { encodeResponse } from '../../protocol/messages/encode-response.ts';
import { replyTo } from '../../server/statements/call.ts';
import { LocalClient } from '../../server/statements/local-client.ts';
import { World } from '../simulation/world/world.ts';
import { decodeResponse } from '../support/wire-responses.ts';
import { RECORDING, transcribeOutages } from './outages.ts';

// On the simulated clock, so that the timeouts take no time and no others occur.
test('with none, one and two of three nodes silent or down, every level answers as on Cassandra', async () => {
  const world = new World(1, { phi_convict_threshold: 16 });
  const transcript = await world.timeline.run(async () => {
    const nodes = await world.grow({}, {}, {});
    const { executor } = nodes[0].node;
    const client = new LocalClient(executor);

    async function query(text: string, level: string) {
      const parameters = { consistency: Consistency[level], serialConsistency: Consistency.SERIAL, values: [] };
      const [reply, head] = [replyTo(4, 0), new Writer()];
      const execute = async () =>
        executor.execute({ kind: 'query', text, parameters: { ...parameters, pageSize: -1 } }, client, reply);
      const result = encodeResponse(head, reply, await execute().catch((error) => ({ kind: 'error', error })));
      return decodeResponse((result ? head.raw(result.rows) : head).take());
    }

    return transcribeOutages({
      query,
      silence: (node) => world.addRule((from, to) => [from, to].includes(nodes[node])),
      stop: (node) => nodes[node].stop(),
      sleep: (millis) => world.timeline.sleep(millis),
    });
  });
  expect(transcript).toBe(readFileSync(RECORDING, 'utf8'));
  expect(world.errors).toEqual([]);
});
