import { onTestFinished } from 'vitest';
import { testEmulator } from '@/test/emulator';
import { openClients } from './clients';

/** The real clients on a running emulator, for the length of the running test. */
export async function clientsOn(emulator) {
  const clients = await openClients(emulator.url);
  onTestFinished(clients.close);
  return { ...clients, emulator };
}

/** The same on a new emulator that holds these resources. */
export const testClients = async (resources = []) =>
  clientsOn(await testEmulator({ resources, certificateTimeMs: 0 }));
