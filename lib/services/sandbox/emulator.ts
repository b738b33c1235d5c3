import { startEmulator, type Emulator, type EmulatorState } from '@/lib/emulator/server';
import { createGateway, type Gateway } from '@/lib/gcp/gateway';
import { processWide } from '@/lib/process-wide';
import { runtime } from '../runtime';
import { shareState } from './shared-state';

export interface Sandbox {
  emulator: Emulator;
  /** Plumbline's own. */
  gateway: Gateway;
  /** For calls that Compute operations put down to somebody else. */
  gatewayAs(user: string): Gateway;
  stop(): Promise<void>;
}

export const runningSandbox = processWide<Sandbox>('sandbox');

export const CONSOLE_ACCOUNT = 'plumbline@plumbline-sandbox.iam.gserviceaccount.com';
const CERTIFICATE_TIME_IN_OPERATIONS = 10;

export async function startSandbox(state: EmulatorState): Promise<Sandbox> {
  const { settings, stopping } = runtime();
  const { onChange, inTurn } = shareState(() => emulator, { withReplicas: Boolean(settings.databaseUrl) });
  const emulator: Emulator = await startEmulator({
    state,
    port: settings.sandboxPort,
    operationTimeMs: settings.sandboxOperationTimeMs,
    certificateTimeMs: settings.sandboxOperationTimeMs * CERTIFICATE_TIME_IN_OPERATIONS,
    onChange,
    inTurn,
  });
  const gatewayAs = (user: string): Gateway =>
    createGateway({ endpoint: emulator.url, headers: { 'x-emulator-user': user } }, { signal: stopping });

  return {
    emulator,
    gateway: gatewayAs(CONSOLE_ACCOUNT),
    gatewayAs,
    async stop() {
      // An empty turn saves what the emulator's clock has done since the last request.
      await inTurn(async () => undefined).finally(emulator.close);
    },
  };
}
