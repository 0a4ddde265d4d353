import { readFileSync, writeFileSync } from 'node:fs';
import { testServer } from './servers.ts';
import type { Address } from './wire-client.ts';

/** Gives tscql's transcript and the recorded one. With RECORD_FROM=HOST:PORT, it records that server's instead. */
export async function besideRecording(path: string, transcribe: (address: Address) => Promise<string>) {
  const [host, port] = process.env.RECORD_FROM?.split(':') ?? [];
  const transcript = await transcribe(host ? { host, port: Number(port) } : await testServer());
  if (host) writeFileSync(path, transcript);
  return { transcript, recorded: readFileSync(path, 'utf8') };
}
