import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { PGlite } from '@electric-sql/pglite';
import { databaseFolder } from '../lib/db/embedded/connection';
import { copyProject, projectName, PROJECTS } from './copies';
import { build, inProject } from './estate';
import { atLeast, atMost, cpuMs, spreadOf, timed } from './measure';
import { startConsole, startEmulator } from './processes';

const SCAN_INTERVAL_MS = 300_000;
const START_MS = 30_000;

/** With the default settings, for as long as it takes each project to be scanned once. */
export async function* idling({ projects = PROJECTS }) {
  const names = Array.from({ length: projects }, (_, index) => projectName(index));
  const resources = await build(await startEmulator([], { latencyMs: 0 }), 1);
  const emulator = await startEmulator(names.flatMap((name) => inProject(resources, name)));
  const server = await startConsole(emulator);
  const original = { name: names[0], ...(await server.adopt(names[0])) };
  // For the first findings, and the first round of health checks.
  await sleep(START_MS);
  await server.stop();

  const database = await PGlite.create(databaseFolder(server.env.PLUMBLINE_DATA_DIR));
  const sql = async (text, values?) => (await database.query(text, values)).rows[0];
  await copyProject(sql, original, names.slice(1));
  // The scans fall due evenly, which is the dearest way. The first few load Google's client before the clock starts.
  await sql(`DELETE FROM pgboss.job WHERE name = 'scan'`);
  await sql(`
    UPDATE "Scan" s SET "startedAt" = (now() AT TIME ZONE 'UTC') - due.share * interval '${SCAN_INTERVAL_MS} ms'
    FROM (SELECT id, cume_dist() OVER (ORDER BY id) AS share FROM "Scan") AS due WHERE due.id = s.id`);
  await database.close();
  await server.start();
  await sleep(START_MS);

  const before = { at: Date.now(), cpu: cpuMs(server), requests: await emulator.requests() };
  // A scan is queued up to five seconds after it falls due.
  const ms = await timed(() => sleep(SCAN_INTERVAL_MS + 10_000));
  const idle = {
    ...spreadOf([ms]),
    cpuMs: cpuMs(server) - before.cpu,
    requests: (await emulator.requests()) - before.requests,
  };
  // A console that had stopped looking would be cheap too.
  assert.ok(idle.requests > (projects * ms) / 15_000);
  const { counts } = await server.api('GET', '/drift-summary');
  assert.deepEqual(counts, { 'in-sync': projects, drifted: 0, unknown: 0 });
  const { items } = await server.api('GET', '/projects?limit=500');
  const scanned = items.filter(
    ({ name, lastScan }) => names.includes(name) && Date.parse(lastScan.at) > before.at,
  );
  yield {
    work: `${projects} idle projects, on the embedded database`,
    targets: [
      atMost('Share of a core', (100 * idle.cpuMs) / ms, 5, '%'),
      atLeast('Projects that were scanned meanwhile', scanned.length, PROJECTS),
    ],
    measured: { 'One interval': idle },
  };
}
