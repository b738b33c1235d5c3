import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { build, chainNames, editByHand, inProject, PROJECT } from './estate';
import { atMost, measure, peakMbSinceStart, percentile, residentMb, spreadOf, timed } from './measure';
import { ON_DEMAND, postgres, startConsole, startEmulator, stopLater } from './processes';

const PROJECTS = Array.from({ length: 20 }, (_, index) => `project-${index}`);
const PEOPLE = 20;
const READING_MS = 5_000;
const DASHBOARD_REFRESH_MS = 3_000;
const DRIFTED = chainNames(5);
const EVENTS_EACH = 500;
const CROWD = 1_000;
const VISIT_EVERY_MS = 1_000;

/** Projects of 500 resources: two make 1,000 resources and 200 load balancers, and twenty make ten times that. */
export async function* atScale() {
  const resources = await build(await startEmulator([], { latencyMs: 0 }), 100);
  const emulator = await startEmulator(PROJECTS.flatMap((project) => inProject(resources, project)));
  yield* on('PostgreSQL', emulator, await postgres());
  yield* on('the embedded database', emulator);
}

let edits = 30;

async function* on(engine, emulator, databaseUrl?) {
  const server = await startConsole(emulator, {
    ...ON_DEMAND,
    ...(databaseUrl && { DATABASE_URL: databaseUrl }),
  });
  const sql = databaseUrl && (await connect(databaseUrl));
  const projects = [];
  const scan = () => server.api('POST', '/scans');
  async function drift() {
    edits += 1;
    await Promise.all(projects.map(({ name }) => editByHand(emulator, DRIFTED, edits, name)));
  }
  // A scan that cannot read a project ends early, and answers all the same.
  async function expectScanned() {
    const { items } = await server.api('GET', '/drift?open=true&limit=500');
    assert.equal(items.filter(({ after }) => after === edits).length, projects.length * DRIFTED.length);
    const unknown = await server.api('GET', '/load-balancers?state=unknown');
    assert.equal(unknown.items.length, 0);
  }

  async function growTo(count) {
    for (const name of PROJECTS.slice(projects.length, count))
      projects.push({ name, ...(await server.adopt(name)) });
    await server.start();
    await scan();
    const measured = await measure(scan, { emulator, server, before: drift, after: expectScanned });
    return { ...measured, peakMb: peakMbSinceStart(server.pid) };
  }
  const thousand = await growTo(2);
  const open = await browserOf(server);
  const pages = (turn) => [
    '/drift',
    '/load-balancers',
    `/load-balancers/${projects[0].loadBalancerIds[turn % 100]}?tab=history`,
  ];
  if (sql) {
    const row = await unchanged(server, sql, scan);
    await expectScanned();
    yield row;
  }
  const tenth = sql && (await pageTimes(sql, open, pages, 200));

  const tenThousand = await growTo(20);
  yield {
    work: `Scan of 10,000 resources in 20 projects, on ${engine}`,
    targets: [
      atMost('Times the time of 1,000', tenThousand.ms / thousand.ms, 12),
      atMost('Peak memory', tenThousand.peakMb, sql ? 500 : 900, ' MB'),
    ],
    measured: { '1,000': thousand, '10,000': tenThousand },
  };

  if (sql) {
    const full = await pageTimes(sql, open, pages, 2_000);
    const names = ['Dashboard', 'List', 'Timeline'];
    yield {
      work: 'Pages with 2,000 load balancers and 1,000,000 drift events, on PostgreSQL',
      targets: names.flatMap((name, index) => [
        atMost(`${name}, 95%`, percentile(full[index], 0.95), 200, ' ms'),
        atMost(
          `${name}, times the median at a tenth of the data`,
          spreadOf(full[index]).ms / spreadOf(tenth[index]).ms,
          2,
        ),
      ]),
      measured: Object.fromEntries(names.map((name, index) => [name, spreadOf(full[index])])),
    };
  }

  const {
    times,
    errors,
    result: scans,
  } = await browsingDuring(() => measure(scan, { server, before: drift, after: expectScanned }), open, pages);
  yield {
    work: `${PEOPLE} people browsing during scans of 10,000 resources, on ${engine}`,
    targets: [
      atMost('Errors', errors, 0),
      sql
        ? atMost('95%', percentile(times, 0.95), 500, ' ms')
        : atMost('Slowest', Math.max(...times), 500, ' ms'),
    ],
    measured: { [`${times.length} pages`]: spreadOf(times), 'A scan meanwhile': scans },
  };
  await server.stop();
}

/** One project on the embedded database: all its load balancers are adopted, and then all drift at once. */
export async function* allAtOnce() {
  const names = chainNames(CROWD);
  const emulator = await startEmulator(await build(await startEmulator([], { latencyMs: 0 }), CROWD));
  const server = await startConsole(emulator, ON_DEMAND);
  const open = await browserOf(server, /./);
  const project = await server.api('POST', '/projects', {
    name: PROJECT,
    connection: 'endpoint',
    watch: false,
  });
  const counts = async () => (await server.api('GET', `/drift-summary?projectId=${project.id}`)).counts;

  async function rowFor(work, request) {
    const addresses = ['/healthz', '/drift', '/load-balancers'];
    for (const address of addresses) await open(address);
    let isOver = false;
    const visits = addresses.map(async (address) => {
      const times = [];
      do times.push(await timed(() => open(address)));
      while (await sleep(VISIT_EVERY_MS).then(() => !isOver));
      return times;
    });
    const [ms, ...times] = await Promise.all([timed(request).finally(() => (isOver = true)), ...visits]);
    return {
      work: `Pages while ${CROWD.toLocaleString('en')} load balancers ${work}, on the embedded database`,
      targets: addresses.map((address, index) =>
        atMost(`Slowest ${address}`, Math.max(...times[index]), 1000, ' ms'),
      ),
      measured: {
        'The work': spreadOf([ms]),
        ...Object.fromEntries(addresses.map((address, index) => [address, spreadOf(times[index])])),
      },
    };
  }

  const adopted = await rowFor('are adopted', () =>
    server.api('POST', `/projects/${project.id}/adopt-all`, { mode: 'managed' }),
  );
  assert.deepEqual(await counts(), { 'in-sync': CROWD, drifted: 0, unknown: 0 });
  yield adopted;

  for (let first = 0; first < CROWD; first += 50)
    await editByHand(emulator, names.slice(first, first + 50), 31);
  const drifted = await rowFor('drift at once', () =>
    server.api('POST', '/scans', { projectId: project.id }),
  );
  assert.deepEqual(await counts(), { 'in-sync': 0, drifted: CROWD, unknown: 0 });
  yield drifted;
}

export async function connect(connectionString) {
  const client = new pg.Client({ connectionString });
  await client.connect();
  stopLater(() => client.end());
  return async (text, values?) => (await client.query(text, values)).rows?.[0];
}

/** Fetches whole pages as a signed-in browser does, without spending this machine's cores on drawing them. */
export async function browserOf(server, expected = /site-\d/) {
  const page = await server.signIn();
  const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join('; ');
  await page.context().browser().close();
  return async (address, headers = {}) => {
    const reply = await fetch(server.url + address, { headers: { cookie, ...headers }, redirect: 'manual' });
    assert.equal(reply.status, 200);
    assert.match(await reply.text(), expected);
  };
}

async function unchanged(server, sql, scan) {
  const state = async () => ({
    ...(await sql(
      'SELECT pg_database_size(current_database())::float AS bytes, count(*)::int AS snapshots FROM "Snapshot"',
    )),
  });
  const before = await state();
  const memory = [];
  for (let count = 0; count < 100; count++) memory.push(await scan().then(() => residentMb(server.pid)));
  const after = await state();
  return {
    work: '100 scans with no change',
    targets: [
      atMost('New snapshots', after.snapshots - before.snapshots, 0),
      atMost('The database grows by', (after.bytes - before.bytes) / 2 ** 20, 1, ' MB'),
      atMost(
        'Peak memory in the second half, over that in the first',
        Math.max(...memory.slice(50)) / Math.max(...memory.slice(0, 50)),
        1.1,
      ),
    ],
  };
}

/** Gives each load balancer 250 closed drifts of two events, over a year, and then times each page 40 times. */
async function pageTimes(sql, open, pages, loadBalancers) {
  await sql(`
    CREATE TEMPORARY TABLE past AS
      SELECT gen_random_uuid()::text AS id, l."projectId", l.id AS "loadBalancerId", l.links[1] AS link, l.name,
             now() - random() * interval '365 days' - interval '1 hour' AS at
      FROM "LoadBalancer" l, generate_series(1, ${EVENTS_EACH / 2})
      WHERE l.name LIKE 'site-%' AND NOT EXISTS (SELECT FROM "DriftShowing" s JOIN "Drift" d ON d.id = s."driftId" WHERE s."loadBalancerId" = l.id AND d."closedAt" IS NOT NULL)
      ORDER BY at;
    INSERT INTO "Drift" (id, "projectId", link, path, field, "values", severity, "searchText", "openedAt", "closedAt")
      SELECT id, "projectId", link, 'description', 'backendServices description', '{"after": "x"}', 'medium', name, at, at + interval '1 hour' FROM past;
    INSERT INTO "DriftShowing" ("driftId", "loadBalancerId", owns) SELECT id, "loadBalancerId", true FROM past;
    INSERT INTO "DriftEvent" (id, "driftId", "projectId", kind, details, at)
      SELECT gen_random_uuid(), id, "projectId", kind, details::json, at + later
      FROM past, (VALUES ('opened', '{"after": "x", "suspects": []}', interval '0'),
                         ('closed', '{"after": "x", "suspects": [], "reason": "restored-by-hand"}', interval '1 hour')) AS event (kind, details, later);
    INSERT INTO "DriftTally" (day, "projectId", field, opened, closed)
      SELECT at::date, "projectId", 'backendServices description', count(*), count(*) FROM past GROUP BY 1, 2;
    DROP TABLE past`);
  // A year's rows would be at rest by now, and not being vacuumed while the pages are timed.
  await sql('VACUUM ANALYZE');
  const { events } = await sql('SELECT count(*)::int AS events FROM "DriftEvent"');
  assert.ok(events >= loadBalancers * EVENTS_EACH);
  const times = [[], [], []];
  for (let turn = -5; turn < 40; turn++)
    for (const [index, address] of pages(Math.abs(turn)).entries()) {
      const ms = await timed(() => open(address));
      if (turn >= 0) times[index].push(ms);
    }
  return times;
}

/** Each person opens a page, reads it for five seconds, and opens the next. A dashboard refreshes itself meanwhile. */
async function browsingDuring(work, open, pages) {
  const times = [];
  let [errors, isOver] = [0, false];
  for (const address of pages(0)) await open(address);
  const visit = async (...request) => times.push(await timed(() => open(...request).catch(() => errors++)));
  const people = Array.from({ length: PEOPLE }, async (_, person) => {
    await sleep((person / PEOPLE) * READING_MS);
    for (let turn = person; !isOver; turn++) {
      const address = pages(turn)[turn % 3];
      await visit(address);
      const refresh = () => visit('/drift?_rsc', { rsc: '1' });
      await Promise.all([
        sleep(READING_MS),
        address === '/drift' && sleep(DASHBOARD_REFRESH_MS).then(refresh),
      ]);
    }
  });
  const result = await work().finally(() => (isOver = true));
  await Promise.all(people);
  return { times, errors, result };
}
