import { onTestFinished } from 'vitest';
import { startEmulator } from '@/lib/emulator/server';
import { computeApi } from './compute-api';

export { computeApi };

/** Starts an emulator that closes when the running test ends. */
export async function testEmulator(options = {}) {
  const emulator = await startEmulator(options);
  onTestFinished(() => emulator.close());
  return { ...emulator, ...computeApi(emulator.url) };
}
