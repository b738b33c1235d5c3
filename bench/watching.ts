import { setTimeout as sleep } from 'node:timers/promises';
import { build, editByHand, PROJECT } from './estate';
import { atMost, measure } from './measure';
import { startConsole, startEmulator } from './processes';

/** A console with its default settings, and a dashboard that nobody reloads. */
export async function* watching() {
  const emulator = await startEmulator(await build(await startEmulator([], { latencyMs: 0 }), 200));
  const server = await startConsole(emulator);
  await server.adopt(PROJECT);
  const page = await server.signIn();
  await page.goto('/drift');

  const before = await emulator.requests();
  await sleep(60_000);
  const idle = (await emulator.requests()) - before;

  const appears = await measure(
    (run) => page.getByRole('link', { name: `site-${run}`, exact: true }).waitFor({ timeout: 60_000 }),
    {
      server,
      // Each edit falls at another point between two polls.
      before: (run) => sleep(run * 1_400).then(() => editByHand(emulator, [`site-${run}`], 99)),
    },
  );
  yield {
    work: 'A hand edit appears on the dashboard',
    targets: [
      atMost('Slowest', appears.most / 1000, 15, ' s'),
      atMost('Requests in an idle minute', idle, 10),
    ],
    measured: { Plumbline: appears },
  };
}
