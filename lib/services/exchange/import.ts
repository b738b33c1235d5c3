import { graphOf, typeOfDocument } from '@/lib/catalog/graph/document-graph';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { exclusively } from '@/lib/db/client';
import { findOwners, type Holder } from '@/lib/db/load-balancers';
import type { ProjectRow } from '@/lib/db/projects';
import { findRevision } from '@/lib/db/revisions';
import { diffResources } from '@/lib/diff/diff';
import { toDesired } from '@/lib/diff/writable';
import { DocumentError } from '@/lib/formats/document-error';
import { checkPlainData } from '@/lib/formats/limits';
import { homesOf, isPathMatcher, mapAround, withMatcher } from '@/lib/formats/path-matcher';
import { readDocument } from '@/lib/formats/read-document';
import {
  documentOf,
  subjectOf,
  withoutResource,
  withResource,
  withRootsOwned,
  type LoadBalancerDocument,
} from '@/lib/model/document';
import type { JsonObject } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import type { Problem } from '@/lib/model/problem';
import { collectionOf, identityOf, linkOf, nameOf, type Resource } from '@/lib/model/resource';
import type { User } from '@/lib/records/accounts';
import type { Unknowns, UnknownValue } from '@/lib/model/unknown';
import { checkDespite } from '@/lib/validation/uncertain';
import { validateDocument } from '@/lib/validation/validate';
import { demand, may, reachProject } from '../access';
import { createDraft, draftFromLoadBalancer, getDraft, saveDraft } from '../drafts';
import { contextOf } from '../projects/surroundings';
import { Refusal } from '../refusal';
import type { Permission } from '../views/common';
import type { ImportCandidate, ImportPreview, LeftOut } from '../views/exchange';
import type { ProjectContext } from '../views/projects';
import { homeOf, moveToProject, splitByLoadBalancer, type Part } from './split';
import { unknownsIn, whyNotReady } from './unknown-values';

interface Placed {
  key: Link;
  /** All of the load balancer, as it would be after the import. */
  document: LoadBalancerDocument;
  standing: ImportCandidate['standing'];
  existing?: Holder;
  desired?: LoadBalancerDocument;
  leftOut: LeftOut[];
}

/** What importing a document into a project would give. It stores nothing. */
export async function previewImport(
  user: User,
  projectId: string,
  value: unknown,
  unknown: UnknownValue[] = [],
): Promise<ImportPreview> {
  const project = await reachProject(user, projectId);
  const { placed, context, ...rest } = await placeAll(user, project, value);
  const values = movedWith(unknown, rest.movedFrom, project);
  return {
    ...rest,
    candidates: placed.map(({ key, document, standing, existing, desired }) => {
      const unknowns = unknownsIn(document, values);
      const check = (one: LoadBalancerDocument): Problem[] => validateDocument(one, context);
      return {
        key,
        name: document.name ?? '',
        kind: subjectOf(document),
        type: typeOfDocument(document),
        resources: document.resources.map(linkOf),
        standing,
        loadBalancerId: existing?.id,
        differences: desired && diffResources(desired.resources, document.resources).length,
        problems: checkDespite(unknowns, document, check),
        mayDraft: mayDraft(user, project, { document, standing }, unknowns, context),
      };
    }),
  };
}

/** Opens one of the preview's candidates as a draft: a new load balancer, or an edit of the one that it is. */
export async function draftFromImport(
  user: User,
  projectId: string,
  value: unknown,
  key: Link,
  unknown: UnknownValue[] = [],
): Promise<{ id: string }> {
  const project = await reachProject(user, projectId);
  const { placed, context, movedFrom } = await placeAll(user, project, value);
  const found = placed.find((one) => one.key === key);
  if (!found) throw new Refusal('not-found', `The files contain no load balancer with the key ${key}.`);
  const { document, existing } = found;
  demand(
    mayDraft(user, project, found, unknownsIn(document, movedWith(unknown, movedFrom, project)), context),
  );
  if (!existing) return createDraft(user, projectId, document);
  // A document that is refused must leave no draft behind.
  return exclusively(projectId, async () => {
    const { id } = await draftFromLoadBalancer(user, existing.id);
    await saveDraft(user, id, { document, version: (await getDraft(user, id)).version });
    return { id };
  });
}

const movedWith = (values: UnknownValue[], from: string | undefined, to: ProjectRow): UnknownValue[] =>
  from
    ? values.map((one) => ({
        ...one,
        resource: one.resource.replace(`projects/${from}/`, `projects/${to.name}/`),
      }))
    : values;

function mayDraft(
  user: User,
  project: ProjectRow,
  { document, standing }: Pick<Placed, 'document' | 'standing'>,
  unknowns: Unknowns,
  context: ProjectContext,
): Permission {
  if (standing === 'watched')
    return { allowed: false, reason: 'Plumbline only watches it. Adopt it to change it here.' };
  if (standing === 'unadopted')
    return {
      allowed: false,
      reason: `It is live in ${project.name} already. Adopt it there, then import again.`,
    };
  const reason = unknowns.awaited.size > 0 && whyNotReady(unknowns, validateDocument(document, context));
  return reason ? { allowed: false, reason } : may(user, project, 'editor');
}

async function placeAll(
  user: User,
  project: ProjectRow,
  value: unknown,
): Promise<Omit<ImportPreview, 'candidates'> & { placed: Placed[]; context: ProjectContext }> {
  const context = await contextOf(user, project);
  const { surroundings } = context;
  const live = new Set(surroundings.map(linkOf));
  const owners = await findOwners(project.id);
  if (isPathMatcher(value)) {
    refusing(() => checkPlainData([value]));
    const placed = await placeMatcher(value, project, owners, surroundings);
    if (placed.length > 0) return { placed, context, leftOut: [] };
  }
  const source = isPathMatcher(value)
    ? documentOf([mapAround(value, () => project.name, ResourceGraph.of(surroundings))])
    : withRootsOwned(refusing(() => readDocument(value)));
  const home = homeOf(source);
  const movedFrom = home === project.name ? undefined : home;
  const { parts, leftOut } = splitByLoadBalancer(
    movedFrom ? moveToProject(source, movedFrom, project.name) : source,
  );
  const placed: Placed[] = [];
  for (const part of parts) placed.push(await place(part, owners, live));
  return { movedFrom, placed, context, leftOut: [...leftOut, ...placed.flatMap((one) => one.leftOut)] };
}

/** One candidate for each URL map of the project that a bare path matcher may belong to. */
async function placeMatcher(
  matcher: JsonObject,
  project: ProjectRow,
  owners: Map<Link, Holder>,
  surroundings: Resource[],
): Promise<Placed[]> {
  const known = ResourceGraph.of(surroundings);
  const maps = known.all('urlMaps').filter((map) => identityOf(map).project === project.name);
  const placed: Placed[] = [];
  for (const home of homesOf(matcher, maps, known)) {
    const key = linkOf(home);
    const owner = owners.get(key);
    // The rest of the map comes from the desired state, so that the import takes up no drift.
    const desired = owner && (await findRevision(owner.id, owner.revision))?.document;
    const map = withMatcher((desired && graphOf(desired).at(key)) ?? toDesired(home), matcher, known);
    const document = { ...documentOf([map]), name: nameOf(map) };
    placed.push(await place({ key, document }, owners, new Set([key])));
  }
  return placed;
}

async function place(
  { key, document: part }: Part,
  owners: Map<Link, Holder>,
  live: Set<Link>,
): Promise<Placed> {
  const links = part.resources.map(linkOf);
  const rules = part.resources.filter((resource) => collectionOf(resource) === 'forwardingRules').map(linkOf);
  const identifying = rules.length > 0 ? [key, ...rules] : links;
  const existing = identifying.map((link) => owners.get(link)).find(Boolean);
  const leftOut = links.flatMap((link) => {
    const owner = owners.get(link);
    return owner && owner.id !== existing?.id
      ? [{ resource: link, reason: `It belongs to ${owner.name}, and is used as it is there.` }]
      : [];
  });
  const own = leftOut.map(({ resource }) => resource).reduce<LoadBalancerDocument>(withoutResource, part);
  if (!existing)
    return {
      key,
      leftOut,
      document: own,
      standing: identifying.some((link) => live.has(link)) ? 'unadopted' : 'new',
    };

  const desired = (await findRevision(existing.id, existing.revision))?.document;
  const document = rules.length > 0 || !desired ? { ...own, name: existing.name } : laidOver(desired, own);
  return {
    key,
    leftOut,
    document,
    existing,
    desired,
    standing: existing.mode === 'watched' ? 'watched' : 'managed',
  };
}

/** A file with no frontend holds only some of a load balancer, so the rest stays. */
function laidOver(desired: LoadBalancerDocument, part: LoadBalancerDocument): LoadBalancerDocument {
  return {
    ...part.resources.reduce(withResource, desired),
    ...(part.endpoints && { endpoints: { ...desired.endpoints, ...part.endpoints } }),
    ...(part.signedUrlKeys && { signedUrlKeys: { ...desired.signedUrlKeys, ...part.signedUrlKeys } }),
    ...(part.setAside && { setAside: [...(desired.setAside ?? []), ...part.setAside] }),
  };
}

function refusing<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof DocumentError ? new Refusal('invalid', error.message) : error;
  }
}
