import { storeSandboxState } from '@/lib/db/sandbox-state';
import { startEmulator, type Emulator, type EmulatorState } from '@/lib/emulator/server';
import { createGateway, type Gateway } from '@/lib/gcp/gateway';
import { processWide } from '@/lib/process-wide';
import { runtime } from '../runtime';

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
  let unsaved = false;
  let saving = Promise.resolve();
  const emulator = await startEmulator({
    state,
    operationTimeMs: settings.sandboxOperationTimeMs,
    certificateTimeMs: settings.sandboxOperationTimeMs * CERTIFICATE_TIME_IN_OPERATIONS,
    onChange: () => (unsaved = true),
  });

  const saveIfChanged = async (): Promise<void> => {
    if (!unsaved) return;
    unsaved = false;
    await storeSandboxState(emulator.exportState()).catch((error: unknown) => {
      unsaved = true;
      throw error;
    });
  };
  const save = (): Promise<void> => (saving = saving.then(saveIfChanged, saveIfChanged));
  const gatewayAs = (user: string): Gateway =>
    afterEachCall(
      createGateway({ endpoint: emulator.url, headers: { 'x-emulator-user': user } }, { signal: stopping }),
      save,
    );

  return {
    emulator,
    gateway: gatewayAs(CONSOLE_ACCOUNT),
    gatewayAs,
    async stop() {
      await emulator.close();
      await save();
    },
  };
}

/** The emulator is saved before any answer of its is acted on, so a kill cannot leave the database ahead of it. */
function afterEachCall(gateway: Gateway, save: () => Promise<void>): Gateway {
  const calls = Object.entries(gateway) as [string, (...parameters: unknown[]) => Promise<unknown>][];
  return Object.assign(
    { ...gateway },
    Object.fromEntries(
      calls.map(([name, call]) => [name, (...parameters: unknown[]) => call(...parameters).finally(save)]),
    ),
  );
}
