import { z } from 'zod';
import { exclusively, inPiece } from '@/lib/db/client';
import { findDrift, findDrifts } from '@/lib/db/drifts';
import { findWritersExpectedEverywhere, storeWritersExpectedEverywhere } from '@/lib/db/expected-writers';
import { findHolders } from '@/lib/db/load-balancers';
import { findProject, updateProject, type ProjectRow } from '@/lib/db/projects';
import { groupBy } from '@/lib/model/group-by';
import type { User } from '@/lib/records/accounts';
import {
  demand,
  idsOf,
  isReal,
  may,
  mayAdministerConsole,
  reach,
  reachableProjects,
  reachProject,
} from '../access';
import { audit } from '../audit';
import { readInput, text } from '../input';
import { Refusal } from '../refusal';
import { trustableWritersOf } from './drift-view';
import { owns } from './ledger';
import { followExpectedWriters } from './track';

const writersSchema = z
  .array(
    text('An expected writer', 500)
      .toLowerCase()
      .regex(/^((\*|[^\s@*]+)@[^\s@*]+\.[^\s@*]+|principal:\/\/\S+)$/, {
        error: ({ input }) =>
          `“${input}” is not an account. Give its address, such as terraform@my-project.iam.gserviceaccount.com, or * and a domain, such as *@container-engine-robot.iam.gserviceaccount.com.`,
      }),
    'The expected writers must be a list of accounts.',
  )
  .max(50, 'There can be at most 50 expected writers.');

function readWriters(accounts: string[]): string[] {
  // IAM writes `serviceAccount:` or `user:` before an address, and operations do not.
  const bare = accounts.map((account) => account.trim().replace(/^(serviceAccount|user):/i, ''));
  return [...new Set(readInput(writersSchema, bare))];
}

/** What these accounts change on a watched load balancer moves its baseline, with no alert. */
export async function setExpectedWriters(user: User, id: string, accounts: string[]): Promise<void> {
  const project = await reachProject(user, id);
  demand(may(user, project, 'administrator'));
  await changeWritersOf(user, project, () => accounts);
}

/** The same in all projects but the sandbox. */
export async function setWritersExpectedEverywhere(user: User, accounts: string[]): Promise<void> {
  demand(mayAdministerConsole(user));
  await changeWritersEverywhere(user, () => accounts);
}

export async function getWritersExpectedEverywhere(user: User): Promise<string[]> {
  const isConcerned = mayAdministerConsole(user).allowed || (await reachableProjects(user)).some(isReal);
  return isConcerned ? findWritersExpectedEverywhere() : [];
}

/**
 * Makes an account that wrote a drift an expected writer, and takes in the open drift that only expected writers made.
 * `isClosed` is false where somebody else may have written that drift too.
 */
export async function trustWriter(
  user: User,
  driftId: string,
  { account, everywhere = false }: { account: string; everywhere?: boolean },
): Promise<{ closed: number; isClosed: boolean }> {
  const [drift, project] = await reach(user, 'drift', findDrift, driftId);
  demand(may(user, project, 'administrator'));
  if (everywhere) demand(mayAdministerConsole(user));
  if (everywhere && !isReal(project))
    throw new Refusal('invalid', 'The sandbox’s writers can be trusted only in the sandbox.');
  const offered = trustableWritersOf(drift);
  if (!offered.includes(account))
    throw new Refusal(
      'conflict',
      offered.length > 0
        ? `${account} did not write this. Choose ${offered.join(' or ')}.`
        : 'To make its author an expected writer, the drift must be open, have a known author and be on a watched load balancer.',
    );
  const withAccount = (accounts: string[]): string[] => [...accounts, account];
  await (everywhere
    ? changeWritersEverywhere(user, withAccount)
    : changeWritersOf(user, project, withAccount));

  const projects = everywhere ? (await reachableProjects(user)).filter(isReal) : [project];
  const open = await findDrifts({ projectIds: idsOf(projects), open: true, search: account });
  const closed: string[] = [];
  for (const [projectId, rows] of groupBy(open, (row) => row.projectId)) {
    const links = rows.map(({ link }) => link);
    const holders = await findHolders(projectId, links);
    const deciding = links.flatMap((link) => {
      const users = holders.filter(({ footprint }) => footprint.includes(link));
      return users.find((holder) => owns(holder, link)) ?? users.slice(0, 1);
    });
    for (const holder of new Set(deciding))
      closed.push(...(await inPiece(projectId, (tx) => followExpectedWriters(tx, holder, user))));
  }
  return { closed: closed.length, isClosed: closed.includes(driftId) };
}

type Edit = (accounts: string[]) => string[];

const changeWritersOf = (user: User, { id, name }: ProjectRow, edit: Edit): Promise<void> =>
  exclusively(id, async () => {
    const expectedWriters = readWriters(edit((await findProject(id))?.expectedWriters ?? []));
    await updateProject(id, { expectedWriters });
    const summary = `Set the expected writers of ${name} to ${expectedWriters.join(', ') || 'nobody'}.`;
    await audit(user, 'project.expected-writers', summary, { id, projectId: id });
  });

const changeWritersEverywhere = (user: User, edit: Edit): Promise<void> =>
  exclusively('expected writers', async () => {
    const accounts = readWriters(edit(await findWritersExpectedEverywhere()));
    await storeWritersExpectedEverywhere(accounts);
    const summary = `Set the expected writers of all projects to ${accounts.join(', ') || 'nobody'}.`;
    await audit(user, 'console.expected-writers', summary);
  });
