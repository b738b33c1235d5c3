import { format } from 'node:util';
import { log } from '@/lib/log';
import { needsFirstAdministrator, setupToken } from '@/lib/services/accounts/first-administrator';
import { explainOutage } from '@/lib/services/health';
import { runningConsole, runningJobs, runningScanner, runtime } from '@/lib/services/runtime';
import { reachSandbox, runningSandbox } from '@/lib/services/sandbox/emulator';
import { checkSettings, checkStorage } from '@/lib/services/upkeep/checks';
import { settings, type Settings } from '@/lib/settings';
import { unpackError } from './packed-error';
import { watchRequests } from './requests';
import { openStorage } from './storage';
import { runningThreads, type Threads } from './threads';

const DRAIN_MS = 4_000;
/** Cloud Run and Docker kill a container 10 seconds after they ask it to stop. */
const STOP_DEADLINE_MS = 9_000;

/** Runs the console for as long as the process lives. */
export async function boot(): Promise<void> {
  if (runningConsole.peek()) return;
  try {
    const own = settings();
    log.level = own.logLevel;
    const drain = watchRequests(own);
    const threads = runningThreads.peek();
    // `next dev` has no bundle to start threads from.
    const starting = threads ? joinThreads(own, threads) : (await import('./console')).startConsole(own);
    stopOnSignals(async () => {
      const stop = await starting;
      runtime().draining = true;
      await drain(DRAIN_MS);
      await stop();
    });
    await starting;
    await announce();
    if (process.env.NODE_ENV === 'production') logConsoleErrors();
  } catch (thrown) {
    const error = explainOutage(thrown);
    // Next.js would stay up and answer every request with a 500.
    console.error(`Plumbline could not start. ${error instanceof Error ? error.message : error}`);
    process.exit(2);
  }
}

async function announce(): Promise<void> {
  const { settings } = runtime();
  for (const { name, status, message } of [
    ...checkSettings(settings, process.env),
    ...(await checkStorage()),
  ])
    if (status !== 'ok' && name !== 'Administrator') log.warn({ check: name }, message);
  console.log(`\nPlumbline is ready at ${settings.url}${settings.only ? ` (${settings.only} only)` : ''}`);
  if (!settings.signIn.iap && (await needsFirstAdministrator()))
    console.log(`Set-up token, for the first administrator: ${setupToken()}`);
  console.log();
}

/** Next.js prints a page's error over many lines, with every property that it has. */
function logConsoleErrors(): void {
  console.error = (...parts: unknown[]) => {
    const error: (Error & { digest?: string }) | undefined = parts.find((part) => part instanceof Error);
    if (error) log.error({ err: error, digest: error.digest }, 'A request failed.');
    else log.error(format(...parts));
  };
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

/** The page thread's side of a console whose jobs run on another thread. Returns what stops all of it. */
async function joinThreads(settings: Settings, threads: Threads): Promise<() => Promise<void>> {
  const { entrance, databaseConnections, jobs } = threads;
  const { sandboxUrl } = await threads.started;
  const storage = await openStorage({ ...settings, databaseConnections }, { entrance, isMigrated: true });
  runningSandbox.set(reachSandbox({ url: sandboxUrl, importState: jobs.importSandbox }));
  runningJobs.set({ queue: jobs.queue, metrics: jobs.metrics });
  runningScanner.set(async (project) => {
    const failure = await jobs.scan(project);
    if (failure) throw unpackError(failure);
  });
  return () => storage.close().finally(threads.stop);
}
