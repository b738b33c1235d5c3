import pLimit from 'p-limit';
import { z } from 'zod';
import { OPEN } from '@/lib/change/life';
import { findChangeHeads } from '@/lib/db/changes';
import { exclusively, inProject } from '@/lib/db/client';
import { markUsersOf } from '@/lib/db/load-balancers';
import {
  findProject,
  findProjects,
  insertProject,
  isAdded,
  storeWatchReport,
  updateProject,
  type ProjectRow,
} from '@/lib/db/projects';
import { markProjectRemoved } from '@/lib/db/remove-project';
import { deleteRetiredSecrets } from '@/lib/db/secrets';
import { testConnection, type ConnectionReport } from '@/lib/gcp/connection-test';
import { isComputeError } from '@/lib/gcp/errors';
import type { User } from '@/lib/records/accounts';
import type { Refused } from '@/lib/records/projects';
import { demand, may, mayAdminister, projectRef, reachProject } from '../access';
import { audit } from '../audit';
import { decidedBy } from '../drift/ledger';
import { readAndRecord } from '../drift/scan';
import { gatewayFor } from '../gateways';
import { readInput, text } from '../input';
import { asRefusal, Refusal } from '../refusal';
import { jobs, runtime } from '../runtime';
import type { ProjectRef } from '../views/projects';
import { approvalsSchema } from './projects';

type RealConnection = 'google' | 'endpoint';

const MOST_AT_ONCE = 500;
const TESTED_AT_ONCE = 8;

const nameSchema = text('The project id', 100).regex(
  /^([a-z][a-z0-9.-]*:)?[a-z][a-z0-9-]*$/,
  'Give the project’s id, such as my-project-123: not its display name or its number.',
);

const credentialsSchema = z.object({
  connection: z.enum(['google', 'endpoint'], 'Choose a connection.'),
  impersonate: text('The service account', 254)
    .regex(
      /^([\w.-]+@[\w.-]+\.gserviceaccount\.com)?$/,
      'Give the service account’s address, such as plumbline@my-project.iam.gserviceaccount.com.',
    )
    .optional(),
});

const termsSchema = z.object({
  approvalsNeeded: approvalsSchema.default(1),
  watch: z.boolean('“watch” must be true or false.').default(true),
});

export type Credentials = { connection: RealConnection; impersonate?: string };

/** `watch` is on unless it says: every load balancer is watched, also those that appear later. */
type Terms = Credentials & { approvalsNeeded?: number; watch?: boolean };

type Wanted = Pick<ProjectRow, 'name' | 'connection' | 'impersonate'>;

/** Empty for someone who may not add a project. */
export function availableConnections(user: User): RealConnection[] {
  const offered: RealConnection[] = runtime().settings.computeEndpoint ? ['endpoint', 'google'] : ['google'];
  return offered.filter((connection) => mayAdminister(user, { connection }));
}

/** Only for somebody who may add a project. */
export function readCredentials(user: User, input: Credentials): Omit<Wanted, 'name'> {
  if (availableConnections(user).length === 0)
    throw new Refusal('forbidden', 'Only an administrator can add a project.');
  const { connection, impersonate } = readInput(credentialsSchema, input);
  if (impersonate && connection !== 'google')
    throw new Refusal(
      'invalid',
      'Only the Google connection can impersonate a service account. Leave it empty.',
    );
  return { connection, impersonate: impersonate || null };
}

/** Refuses a project that cannot be read. It is scanned before this returns. `findings` are the connection test's. */
export async function addProject(
  user: User,
  input: Terms & { name: string },
): Promise<{ id: string; findings: string }> {
  const wanted = { ...readCredentials(user, input), name: readInput(nameSchema, input.name) };
  const terms = readInput(termsSchema, input);
  const findings = await demandReadable(wanted);
  const project = await store(user, wanted, terms);
  await readAndRecord(project);
  if (terms.watch) await jobs().queue('watch', project.id);
  return { id: project.id, findings };
}

/** The same for many, which jobs then scan. One that is refused stops no other. */
export async function addProjects(
  user: User,
  input: Terms & { names: string[] },
): Promise<{ added: ProjectRef[]; known: ProjectRef[]; refused: Refused[] }> {
  const credentials = readCredentials(user, input);
  const terms = readInput(termsSchema, input);
  const names = [...new Set(input.names.map((name) => name.trim().toLowerCase()))];
  if (names.length === 0) throw new Refusal('invalid', 'Choose a project, or give its id.');
  if (names.length > MOST_AT_ONCE)
    throw new Refusal('invalid', `At most ${MOST_AT_ONCE} projects can be added at once. Add them in parts.`);
  const known = (await findProjects()).filter(
    ({ name, connection }) => connection === credentials.connection && names.includes(name),
  );
  const fresh = names.filter((name) => !known.some((project) => project.name === name));
  const outcomes = await pLimit(TESTED_AT_ONCE).map(fresh, async (name): Promise<ProjectRef | Refused> => {
    try {
      const wanted = { ...credentials, name: readInput(nameSchema, name) };
      if (!(await answers(wanted))) await demandReadable(wanted);
      return projectRef(await store(user, wanted, terms));
    } catch (error) {
      return { name, message: asRefusal(error).message };
    }
  });
  const added = outcomes.filter((outcome) => 'id' in outcome);
  for (const { id } of added) await jobs().queue(terms.watch ? 'watch' : 'scan', id);
  return { added, known: known.map(projectRef), refused: outcomes.filter((outcome) => 'message' in outcome) };
}

/** One request, where the whole test takes thirty. */
const answers = (project: Wanted): Promise<boolean> =>
  gatewayFor(project)
    .brief()
    .list({ project: project.name, scope: 'global', collection: 'forwardingRules' })
    .then(
      () => true,
      (error: unknown) => (isComputeError(error) ? false : Promise.reject(error)),
    );

async function demandReadable(project: Wanted): Promise<string> {
  const test = await testConnection(gatewayFor(project), project.name);
  const findings = [test.summary, ...test.findings.map(({ message }) => message)].join(' ');
  if (!test.canRead) throw new Refusal('unavailable', findings);
  return findings;
}

const watchingFromNow = (watch: boolean): Pick<ProjectRow, 'watchingSince' | 'watchAskedAt'> => {
  const since = watch ? new Date() : null;
  return { watchingSince: since, watchAskedAt: since };
};

const store = (
  user: User,
  wanted: Wanted,
  { approvalsNeeded, watch }: z.output<typeof termsSchema>,
): Promise<ProjectRow> =>
  exclusively('projects', async () => {
    if (await isAdded(wanted)) throw new Refusal('conflict', `${wanted.name} has been added already.`);
    const added = await insertProject({ ...wanted, approvalsNeeded, ...watchingFromNow(watch) });
    await markUsersOf(added);
    await audit(user, 'project.add', `Added ${added.name}.`, { id: added.id, projectId: added.id });
    return added;
  });

/** Switching it off leaves those that are watched as they are. */
export async function setWatching(user: User, id: string, watch: boolean): Promise<void> {
  const project = await reachProject(user, id);
  demand(may(user, project, 'administrator'));
  if (watch === Boolean(project.watchingSince)) return;
  await inProject(id, async () => {
    await updateProject(id, watchingFromNow(watch));
    await storeWatchReport(id, null);
    const summary = `${watch ? 'Started' : 'Stopped'} watching new load balancers in ${project.name}.`;
    await audit(user, 'project.watching', summary, { id, projectId: id });
  });
  if (watch) await jobs().queue('watch', id);
}

/** Plumbline stops reading it and keeps its history. Nothing is written to Google. `confirmation` is its name. */
export async function removeProject(user: User, id: string, confirmation: string): Promise<void> {
  const project = await reachProject(user, id);
  const { name, connection } = project;
  if (availableConnections(user).length === 0)
    throw new Refusal('forbidden', 'Only an administrator of the console can remove a project.');
  if (connection === 'sandbox') throw new Refusal('conflict', 'The sandbox cannot be removed.');
  if (confirmation.trim() !== name)
    throw new Refusal('invalid', `To remove the project, give its id: ${name}.`);
  await inProject(id, async () => {
    if ((await findProject(id))?.removedAt)
      throw new Refusal('conflict', `${name} has been removed already.`);
    const [open] = await findChangeHeads({ projectIds: [id], statuses: OPEN, limit: 1 });
    if (open)
      throw new Refusal('conflict', `The change “${open.title}” is open. Apply or withdraw it first.`);
    await markProjectRemoved(id, decidedBy(user));
    await deleteRetiredSecrets(id);
    await markUsersOf(project);
    await audit(user, 'project.remove', `Removed ${name}.`, { id, projectId: id });
  });
}

/** What the project's credentials can do now. It only reads. */
export async function testProject(user: User, id: string): Promise<ConnectionReport> {
  const project = await reachProject(user, id);
  demand(may(user, project, 'editor'));
  return testConnection(gatewayFor(project), project.name);
}
