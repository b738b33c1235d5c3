import { typeOfDocument } from '@/lib/catalog/graph/document-graph';
import { findRevisedChange } from '@/lib/db/changes';
import { transaction } from '@/lib/db/client';
import {
  deleteDraft,
  findDraft,
  findDrafts,
  findDraftsOf,
  insertDraft,
  updateDraft,
  type DraftRow,
  type NewDraft,
} from '@/lib/db/drafts';
import { isNameTaken, loadLoadBalancer } from '@/lib/db/load-balancers';
import type { ProjectRow } from '@/lib/db/projects';
import { findRevision } from '@/lib/db/revisions';
import { isLaterInRun, isUnfinished, type SaveStamp } from '@/lib/edit/draft-work';
import { DocumentError } from '@/lib/formats/document-error';
import { readDocument } from '@/lib/formats/read-document';
import { subjectOf, type LoadBalancerDocument } from '@/lib/model/document';
import { sameJson } from '@/lib/model/json';
import { linkOf } from '@/lib/model/resource';
import type { User } from '@/lib/records/accounts';
import {
  demand,
  idsOf,
  may,
  mayAdminister,
  projectRef,
  reach,
  reachableProjects,
  reachProject,
  withProjects,
} from './access';
import { audit } from './audit';
import { nameTaken } from './changes/ownership';
import { besideOf, storeBeside } from './draft-beside';
import { reachEditable } from './load-balancers/editable';
import { getRevision } from './load-balancers/queries';
import { contextOf } from './projects/surroundings';
import { Refusal } from './refusal';
import { runtime } from './runtime';
import { sealDocument } from './secrets/sealing';
import { browserKeyOf } from './secrets/vault';
import type { DraftSummary, DraftView, OwnDraftView } from './views/drafts';

export const draftMovedOn = (): Refusal =>
  new Refusal(
    'conflict',
    'This draft has been changed in another window. Reload the page to see the latest.',
  );

/** A draft of a new load balancer. It need not be valid. */
export async function createDraft(user: User, projectId: string, document: unknown): Promise<{ id: string }> {
  const project = await reachProject(user, projectId);
  demand(may(user, project, 'editor'));
  return start(user, { projectId, document: await accept(project, document) });
}

/** Refuses at the start a name that the proposal would be refused for. */
export async function demandFreeName(user: User, projectId: string, name: string): Promise<void> {
  const project = await reachProject(user, projectId);
  if (await isNameTaken(project.id, 'load-balancer', name))
    throw new Refusal('conflict', nameTaken(project, 'load-balancer', name));
}

/** With an older `revision`, the draft is the change that would restore it. */
export async function draftFromLoadBalancer(
  user: User,
  loadBalancerId: string,
  revision?: number,
): Promise<{ id: string }> {
  const { loadBalancer, project, desired } = await reachEditable(user, loadBalancerId);
  demand(may(user, project, 'editor'));
  const document =
    revision === undefined ? desired : (await getRevision(user, loadBalancerId, revision)).document;
  const baseRevision = loadBalancer.revision;
  return start(user, { projectId: project.id, loadBalancerId, baseRevision, document });
}

/** Reopens the person's latest draft that has edits, so that browsing doesn't pile up empty drafts. */
export async function openForEditing(user: User, loadBalancerId: string): Promise<{ id: string }> {
  const { loadBalancer, project, desired } = await reachEditable(user, loadBalancerId);
  demand(may(user, project, 'editor'));
  const origin = { loadBalancerId, baseRevision: loadBalancer.revision };
  let blank: DraftRow | undefined;
  for (const draft of await findDraftsOf(loadBalancerId, user.id)) {
    // Proposing the next version of a change would replace that change, which Edit doesn't mean.
    if (await findRevisedChange(draft.id)) continue;
    const isWorkedOn = await hasWork(draft);
    // One that differs and was never saved restores a revision, which Edit doesn't mean either.
    if (isWorkedOn && draft.version > 1) return { id: draft.id };
    if (!isWorkedOn && draft.baseRevision === loadBalancer.revision) blank ??= draft;
  }
  return blank ? { id: blank.id } : start(user, { ...origin, projectId: project.id, document: desired });
}

async function hasWork(draft: DraftRow): Promise<boolean> {
  if (!sameJson(draft.document, await baseOf(draft))) return true;
  const { beside } = await besideOf(draft);
  return isUnfinished(beside) || beside.comments.length > 0;
}

/** The drafts of one load balancer that have work in them, whoever's they are. */
export async function listDraftsOf(user: User, loadBalancerId: string): Promise<DraftSummary[]> {
  const drafts = withProjects(await findDraftsOf(loadBalancerId), await reachableProjects(user));
  const worked = await Promise.all(drafts.map(([draft]) => hasWork(draft)));
  return drafts
    .filter((_, index) => worked[index])
    .map(([draft, project]) => draftSummary(user, draft, project));
}

async function start(user: User, draft: Omit<NewDraft, 'authorId'>): Promise<{ id: string }> {
  const { id } = await insertDraft({ ...draft, authorId: user.id });
  await audit(user, 'draft.create', `Started a draft of ${nameOf(draft)}.`, {
    id,
    projectId: draft.projectId,
  });
  return { id };
}

const nameOf = ({ document }: Pick<DraftRow, 'document'>): string => document.name || 'Unnamed';

export async function getDraft(user: User, id: string): Promise<DraftView> {
  const [draft, project] = await reach(user, 'draft', findDraft, id);
  const context = await contextOf(user, project);
  const owned = new Set(draft.loadBalancerId ? (await loadLoadBalancer(draft.loadBalancerId)).links : []);
  const revised = await findRevisedChange(id);
  return {
    ...draftSummary(user, draft, project),
    revises: revised
      ? { title: revised.title, description: revised.description, autoUndo: revised.proposal.autoUndo }
      : undefined,
    watchMinutes: runtime().settings.watchMinutes,
    ...context,
    live: context.surroundings.filter((resource) => owned.has(linkOf(resource))),
    document: draft.document,
    base: await baseOf(draft),
    version: draft.version,
    mayOverride: mayAdminister(user, project),
  };
}

/** Adds what stands beside the document, which may hold a secret that its author was typing. */
export async function withOwnWork(user: User, view: DraftView): Promise<OwnDraftView> {
  return transaction(async () => {
    const [draft] = await reach(user, 'draft', findDraft, view.id);
    demandAuthor(user, draft);
    const { document, version } = draft;
    return { ...view, document, version, ...(await besideOf(draft)), browserKey: browserKeyOf(user) };
  });
}

/** Returns the document as stored, with references in the place of its secrets. */
export async function saveDraft(
  user: User,
  id: string,
  input: { document: unknown; version: number; beside?: unknown; stamp?: SaveStamp },
): Promise<{ version: number; document: LoadBalancerDocument }> {
  const [draft, project] = await reachOwnDraft(user, id);
  const isCurrent =
    input.version === draft.version || isLaterInRun(input.stamp, (await besideOf(draft)).stamp);
  if (!isCurrent) throw draftMovedOn();
  const document = await accept(project, input.document);
  const version = draft.version + 1;
  await transaction(async () => {
    if (!(await updateDraft(id, draft.version, document))) throw draftMovedOn();
    await storeBeside(id, version, input);
  });
  return { version, document };
}

/** The most recently edited. */
export async function listDrafts(user: User): Promise<DraftSummary[]> {
  const projects = await reachableProjects(user);
  const drafts = await findDrafts(idsOf(projects));
  return withProjects(drafts, projects).map(([draft, project]) => draftSummary(user, draft, project));
}

export async function discardDraft(
  user: User,
  id: string,
): Promise<Pick<DraftSummary, 'loadBalancerId' | 'kind'>> {
  const [draft, project] = await reach(user, 'draft', findDraft, id);
  if (draft.authorId !== user.id && !mayAdminister(user, project))
    throw new Refusal('forbidden', `Only ${draft.author.name} or an administrator can discard this draft.`);
  if (await deleteDraft(id))
    await audit(user, 'draft.discard', `Discarded a draft of ${nameOf(draft)}.`, draft);
  return { loadBalancerId: draft.loadBalancerId ?? undefined, kind: subjectOf(draft.document) };
}

/** Only its author edits a draft, or someone could write a change and then approve it. */
export async function reachOwnDraft(user: User, id: string): Promise<[DraftRow, ProjectRow]> {
  const [draft, project] = await reach(user, 'draft', findDraft, id);
  demandAuthor(user, draft);
  demand(may(user, project, 'editor'));
  return [draft, project];
}

function demandAuthor(user: User, draft: DraftRow): void {
  if (draft.authorId !== user.id)
    throw new Refusal('forbidden', `Only ${draft.author.name} can edit or propose this draft.`);
}

export async function baseOf({
  loadBalancerId,
  baseRevision,
}: Pick<DraftRow, 'loadBalancerId' | 'baseRevision'>): Promise<LoadBalancerDocument | undefined> {
  return loadBalancerId && baseRevision
    ? (await findRevision(loadBalancerId, baseRevision))?.document
    : undefined;
}

async function accept(project: ProjectRow, value: unknown): Promise<LoadBalancerDocument> {
  try {
    return await sealDocument(project.id, readDocument(value));
  } catch (error) {
    throw error instanceof DocumentError ? new Refusal('invalid', error.message) : error;
  }
}

function draftSummary(user: User, draft: DraftRow, project: ProjectRow): DraftSummary {
  return {
    id: draft.id,
    name: nameOf(draft),
    kind: subjectOf(draft.document),
    project: projectRef(project),
    type: typeOfDocument(draft.document),
    loadBalancerId: draft.loadBalancerId ?? undefined,
    baseRevision: draft.baseRevision ?? undefined,
    authorName: draft.author.name,
    mine: draft.authorId === user.id,
    updatedAt: draft.updatedAt.toISOString(),
  };
}
