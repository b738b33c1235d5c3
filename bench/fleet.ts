// A large company: 200 projects of 500 resources, and two consoles on PostgreSQL with their default settings.
import assert from 'node:assert/strict';
import os from 'node:os';
import { startEmulator as startEmulatorHere } from '../lib/emulator/server';
import { browserOf, connect } from './at-scale';
import { copyProject, projectName, PROJECTS } from './copies';
import { build, chainNames, inProject } from './estate';
import { atLeast, atMost, cpuMs, peakMbSinceStart, percentile, spreadOf, timed } from './measure';
import { LATENCY_MS, postgres, startConsole, startEmulator, stopLater, until } from './processes';

const SITES = 100;
const EDITED = chainNames(5);
const VISITS = 40;

const hostOf = (site, project) => `${site}.${project}.example.com`;
const loadNote = () => `The load average was ${os.loadavg()[0].toFixed(1)}.`;
const isEdited = (index) => index % 10 === 1;

/** Each site has a host of its own. A tenth of the projects differ from the first, as after hand edits. */
const resourcesOf = (chains, index) =>
  inProject(chains, projectName(index)).map((resource) => {
    const { name, selfLink, defaultService } = resource;
    if (selfLink.includes('/urlMaps/'))
      return {
        ...resource,
        hostRules: [{ hosts: [hostOf(name, projectName(index))], pathMatcher: 'all' }],
        pathMatchers: [{ name: 'all', defaultService }],
      };
    const differs = isEdited(index) && selfLink.includes('/backendServices/') && EDITED.includes(name);
    return differs ? { ...resource, timeoutSec: 99 } : resource;
  });

export async function* largeFleet({ projects = PROJECTS }) {
  const indexes = Array.from({ length: projects }, (_, index) => index);
  const chains = await build(await startEmulator([], { latencyMs: 0 }), SITES);
  // In this process, since no file that `--load` takes is so large.
  const emulator = await startEmulatorHere({
    resources: indexes.flatMap((index) => resourcesOf(chains, index)),
    latencyMs: LATENCY_MS,
  });
  stopLater(emulator.close);
  const databaseUrl = await postgres();
  const sql = await connect(databaseUrl);
  const count = async (rows) => (await sql(`SELECT count(*)::int AS count FROM ${rows}`)).count;
  const real = `IN (SELECT id FROM "Project" WHERE connection = 'endpoint')`;
  const checked = () =>
    until(
      async () =>
        (await count(`"FindingCheck" WHERE "projectId" ${real} AND "checkedInputs" = inputs`)) ===
        (await count(`"Project" WHERE id ${real}`)),
      500,
    );

  const first = await startConsole(emulator, { DATABASE_URL: databaseUrl });
  const original = { name: projectName(0), ...(await first.adopt(projectName(0))) };
  const open = await browserOf(first);
  await checked();
  await until(async () => (await count(`"ServiceHealth" WHERE "projectId" ${real}`)) === SITES, 500);
  await first.stop();
  await copyProject(sql, original, indexes.slice(1).map(projectName));
  await sql(`UPDATE "Scan" SET "startedAt" = now()`);
  await first.start();
  const consoles = [first, await first.startAnother()];

  // Each scan asks for the project's Shared VPC host once, and nothing else does.
  const scans = () => emulator.calls().getXpnHost;
  const cpu = () => consoles.reduce((sum, server) => sum + cpuMs(server), 0);
  const snapshots = () => count(`"Snapshot" WHERE "projectId" ${real}`);
  const before = { scans: scans(), cpu: cpu(), snapshots: await snapshots() };
  const scanned = () =>
    count(
      `"Scan" WHERE "projectId" ${real} AND "startedAt" > now() - interval '1 hour' AND status = 'complete'`,
    );
  const ms = await timed(async () => {
    // As if the interval had passed for all at once. The consoles find that out by themselves.
    await sql(`DELETE FROM pgboss.job WHERE name = 'scan'`);
    await sql(`UPDATE "Scan" SET "startedAt" = now() - interval '2 hours' WHERE "projectId" ${real}`);
    await until(
      async () => scans() - before.scans >= projects && (await scanned()) === projects,
      250,
      600_000,
    );
    await until(async () => (await count('"LoadBalancer" WHERE "uncomparedSince" IS NOT NULL')) === 0, 250);
  });
  const round = { ...spreadOf([ms]), cpuMs: cpu() - before.cpu };
  const notes = [loadNote()];
  await checked();
  const edits = indexes.filter(isEdited).length * EDITED.length;
  assert.equal(before.snapshots, projects * chains.length);
  assert.equal((await snapshots()) - before.snapshots, edits);
  assert.deepEqual((await first.api('GET', '/drift-summary')).counts, {
    'in-sync': projects * SITES - edits,
    drifted: edits,
    unknown: 0,
  });
  const extraScans = scans() - before.scans - projects;

  const times = await readingTimes(first, open, projects);
  const size = `${before.snapshots.toLocaleString('en')} resources in ${projects} projects`;
  yield {
    work: `A round of scans of ${size}, by two consoles on PostgreSQL`,
    targets: [
      atLeast('Projects', projects, PROJECTS),
      atMost('The round', ms / 1000, 60, ' s'),
      atMost('Scans beyond one for each project', extraScans, 0),
      ...consoles.map(({ pid }, index) =>
        atMost(`Peak memory of console ${index + 1}`, peakMbSinceStart(pid), 1000, ' MB'),
      ),
    ],
    notes,
    measured: { 'One round': round },
  };
  yield {
    work: `The list, the findings and search with ${size}`,
    targets: times.map(([name, all]) => atMost(`${name}, 95%`, percentile(all, 0.95), 300, ' ms')),
    notes: [loadNote()],
    measured: Object.fromEntries(times.map(([name, all]) => [name, spreadOf(all)])),
  };
}

/** Each is asked in turn for its first page, for later ones and with filters. Polls go on meanwhile. */
async function readingTimes(server, open, projects) {
  const oneOf = (turn, choices) => choices[turn % choices.length];
  async function search(text, kind) {
    const found = await server.api('GET', `/search?q=${encodeURIComponent(text)}`);
    assert.ok(found[kind].length > 0, `Nothing was found for ${text}.`);
  }
  const readings = {
    List: (turn) =>
      open(`/load-balancers${oneOf(turn, ['', '?page=3', '?sort=name', '?group=project', '?q=site-1'])}`),
    Findings: (turn) => open(`/findings${oneOf(turn, ['', '?page=2', '?check=no-logging'])}`),
    Search(turn) {
      const host = hostOf(`site-${turn}`, projectName(turn % projects));
      return search(
        ...oneOf(turn, [
          [`https://${host}/cart`, 'routes'],
          [host, 'routes'],
          [`site-${turn}`, 'resources'],
          // The first letters that somebody types match everything.
          ['si', 'loadBalancers'],
        ]),
      );
    },
  };
  const times = Object.keys(readings).map((name) => [name, []]);
  for (let turn = -5; turn < VISITS; turn++)
    for (const [name, all] of times) {
      const ms = await timed(() => readings[name](Math.abs(turn)));
      if (turn >= 0) all.push(ms);
    }
  return times;
}
