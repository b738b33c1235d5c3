// npm run test:live -- --project ID: see docs/google-cloud.md.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline/promises';
import { parseArgs } from 'node:util';
import { findProjects, insertProject } from '@/lib/db/projects';
import { linkOf } from '@/lib/model/resource';
import { roleWith } from '@/lib/plan/permissions-needed';
import { startConsole } from '@/lib/server/console';
import { gatewayFor } from '@/lib/services/gateways';
import { addProject } from '@/lib/services/projects/connect';
import { runningSandbox } from '@/lib/services/sandbox/emulator';
import { settings } from '@/lib/settings';
import { computeApi } from '../compute-api';
import { administrator } from '../people';
import { copyEmptyDatabase } from '../templates';
import { cleanUp, write } from './clean-up';
import { foundationsFor } from './foundations';
import { takeReadings } from './readings';
import { attempt, conclude, demandRoles, report, skipIfClosed } from './report';
import { differences, tryOut } from './trial';
import { trialsFor } from './trials';

const text = { type: 'string' } as const;
const { values: options } = parseArgs({
  options: {
    project: text,
    zone: { ...text, default: 'us-central1-a' },
    bucket: text,
    certificate: text,
    only: { ...text, multiple: true, default: [''] },
    yes: { type: 'boolean' },
  },
});
const { project, zone, bucket, certificate } = options;
const endpoint = process.env.PLUMBLINE_COMPUTE_ENDPOINT;
// The clean-up deletes all that starts with it, so no other run may have the same.
const prefix = `plumbline-live-${crypto.randomUUID().slice(0, 6)}`;

function refuse(reason) {
  console.error(reason);
  process.exit(2);
}

if (!project) refuse('Name a scratch project: npm run test:live -- --project ID');
const place = { project, zone, region: zone.replace(/-[a-z]$/, ''), prefix };
const foundations = foundationsFor(place);
const isWanted = (title) => options.only.some((part) => title.includes(part));
const trials = trialsFor({ ...place, bucket, certificate }, foundations).filter(({ title }) =>
  isWanted(title),
);
const SEARCH = 'Project search';
const isSearched = isWanted(SEARCH);
if (trials.length === 0 && !isSearched)
  refuse(`No trial matches "${options.only}". Give part of a name, such as "GA http".`);

console.log(
  `This creates and deletes a network and up to ${trials.length} load balancers, policies and certificate maps, named ${prefix}-…, in ${project} at ${endpoint ?? 'Google Cloud, which costs money'}.`,
);
if (!options.yes) {
  console.log('Type the project’s id to go on:');
  const typed = await createInterface({ input: process.stdin })[Symbol.asyncIterator]().next();
  if (typed.value?.trim() !== project) refuse('Nothing was created.');
}

let isInterrupted = false;
process.once('SIGINT', () => {
  isInterrupted = true;
  console.log('Cleaning up after this trial. Interrupt again to leave it all behind.');
});

const dataDir = fs.mkdtempSync(path.join(os.tmpdir(), 'plumbline-live-'));
await copyEmptyDatabase(dataDir);
const stop = await startConsole(
  settings({
    PLUMBLINE_DATA_DIR: dataDir,
    PLUMBLINE_COMPUTE_ENDPOINT: endpoint,
    PLUMBLINE_SANDBOX_OPERATION_MS: '0',
    PLUMBLINE_SANDBOX_STORY: 'false',
    PLUMBLINE_WATCH_MINUTES: '0',
  }),
);
const user = await administrator();
const connection = endpoint ? 'endpoint' : 'google';
const gateway = gatewayFor({ connection, impersonate: null });
const made = [];

async function searchProjects() {
  const found = await gateway.searchProjects().catch(skipIfClosed('cloudresourcemanager', 'roles/browser'));
  await gateway.searchFolders().catch(skipIfClosed('cloudresourcemanager', 'roles/browser'));
  return found.some(({ projectId }) => projectId === project) ? [] : [`It does not list ${project}.`];
}

/** Makes the same resources at both sides. */
async function lay(emulated, resources) {
  for (const resource of resources) {
    await write(gatewayFor(emulated), 'insert', resource);
    // Noted first, since a call whose reply is lost may have arrived.
    made.push(resource.selfLink);
    await write(gateway, 'insert', resource);
  }
}

async function run({ type, plan }, name, { real, emulated }) {
  const planned = plan(name);
  const { document, fixtures = [], existing = [], writes = [] } = planned;
  await demandRoles(gateway, project, [...[...document.resources, ...fixtures].map(linkOf), ...writes]);
  await lay(emulated, fixtures);
  for (const resource of existing)
    if (!(await gatewayFor(emulated).get(resource.selfLink)))
      await write(gatewayFor(emulated), 'insert', resource);
  const read = (found) => type && takeReadings(type, { ...found, user, project: real });
  const theirs = await tryOut(user, real.id, planned, read);
  const ours = await tryOut(user, emulated.id, planned);
  const faults = [...theirs.faults, ...ours.faults.map((fault) => `At the emulator: ${fault}`)];
  return faults.length > 0 ? faults : differences(ours.live, theirs.live);
}

try {
  const { id } = await addProject(user, { watch: false, name: project, connection, approvalsNeeded: 0 });
  const real = (await findProjects()).find((one) => one.id === id);
  // The same project in the sandbox's emulator, so that both sides have the same links.
  const emulated = await insertProject({ name: project, connection: 'sandbox', approvalsNeeded: 0 });
  await computeApi(runningSandbox.get().emulator.url).control('project', {
    project,
    enabledApis: ['certificatemanager'],
  });
  if (trials.length > 0) await lay(emulated, foundations.resources);
  if (isSearched) await attempt(SEARCH, searchProjects);
  for (const [index, trial] of trials.entries())
    if (isInterrupted) report('skipped', trial.title, ['The run was interrupted.']);
    else await attempt(trial.title, () => run(trial, `${prefix}-${index}`, { real, emulated }));
} catch (error) {
  const remedy = error.permission ? [`It needs ${roleWith(error.permission)}.`] : [];
  report('FAILED', 'Preparing the project', [wordsOf(error), ...remedy]);
} finally {
  if (made.length > 0) await attempt('Cleaning up', () => cleanUp(gateway, place, made));
  await stop();
  fs.rmSync(dataDir, { recursive: true });
}
process.exit(conclude());
