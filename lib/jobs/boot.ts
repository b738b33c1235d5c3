import { log } from '@/lib/log';
import { needsFirstAdministrator } from '@/lib/services/accounts';
import { runningConsole, runtime } from '@/lib/services/runtime';
import { settings } from '@/lib/settings';
import { startConsole } from './lifecycle';

const STOP_DEADLINE_MS = 20_000;

/** Runs the console for as long as the process lives. */
export async function boot(): Promise<void> {
  if (runningConsole.peek()) return;
  try {
    stopOnSignals(await startConsole(settings()));
    await announce();
  } catch (error) {
    // Next.js would stay up and answer every request with a 500.
    console.error(`Plumbline could not start. ${error instanceof Error ? error.message : error}`);
    process.exit(2);
  }
}

async function announce(): Promise<void> {
  const { settings, setupToken } = runtime();
  console.log(`\nPlumbline is ready at ${settings.url}`);
  if (await needsFirstAdministrator())
    console.log(`Set-up token, for the first administrator: ${setupToken}`);
  console.log();
}

function stopOnSignals(stop: () => Promise<void>): void {
  let stopping: Promise<void> | undefined;
  const onSignal = (): void => {
    setTimeout(() => process.exit(1), STOP_DEADLINE_MS);
    // Under npm, one Ctrl-C arrives twice.
    stopping ??= stop().then(
      () => process.exit(0),
      (error: unknown) => {
        log.error(error, 'Plumbline did not stop cleanly.');
        process.exit(1);
      },
    );
  };
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
}
