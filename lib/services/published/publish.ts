import type { z } from 'zod';
import { discover } from '@/lib/catalog/graph/discover';
import type { PlanPart, Published } from '@/lib/change/published';
import type { Proposal } from '@/lib/change/stored';
import { appendVersion, findChange, insertChange, updateChange, type ChangeRow } from '@/lib/db/changes';
import { inProject } from '@/lib/db/client';
import { now } from '@/lib/db/clock';
import { findHolders } from '@/lib/db/load-balancers';
import type { ProjectRow } from '@/lib/db/projects';
import { findPublished } from '@/lib/db/published-reviews';
import { sha256Of } from '@/lib/diff/secrets';
import { withoutSecrets } from '@/lib/diff/writable';
import { DocumentError } from '@/lib/formats/document-error';
import { readDocument } from '@/lib/formats/read-document';
import { some } from '@/lib/journey/finding';
import type { LiveQuestion } from '@/lib/journey/questions';
import { isOwnable } from '@/lib/model/collections';
import { documentOf } from '@/lib/model/document';
import { canonicalJson } from '@/lib/model/json';
import { lastSegment, partsOf, type Link } from '@/lib/model/link';
import { collectionOf, linkOf, type Resource } from '@/lib/model/resource';
import { DAY_MS } from '@/lib/model/time';
import type { User } from '@/lib/records/accounts';
import { demand, idsOf, may, projectRef, reachableProjects, reachProject } from '../access';
import { audit } from '../audit';
import { checkLive } from '../changes/live';
import { transition } from '../changes/transition';
import { versionDifference } from '../changes/version-difference';
import { readInput } from '../input';
import { Refusal } from '../refusal';
import type { PublishResult } from '../views/changes';
import { closedTo } from '../visibility';
import { Publication } from './input';

/** After this long, what changes the same fields is unlikely to be its apply. */
const WATCHED_MS = 30 * DAY_MS;

const NOTHING: PlanPart = {
  summary: ['The plan no longer changes a load balancer in this project.'],
  risks: [],
  unchecked: [],
  inferred: [],
  problems: [],
  impact: [],
  questions: [],
  urlMaps: [],
  addresses: [],
  changes: [],
  before: [],
  after: [],
  uncompared: [],
};

type Heading = Omit<z.output<typeof Publication>, 'parts'>;

const keyOf = ({ pullRequest, name }: Pick<Published, 'pullRequest' | 'name'>): string =>
  sha256Of(canonicalJson([pullRequest, name || 'default']));

/** Stores the review of a Terraform plan as one change in each project, or as the next version of that change. */
export async function publishReview(user: User, given: z.input<typeof Publication>): Promise<PublishResult> {
  const { parts, ...heading } = readInput(Publication, given);
  const asked: [ProjectRow, PlanPart][] = [];
  for (const { projectId, ...part } of parts)
    asked.push([await reachProject(user, projectId), checked(part)]);
  const mayEdit = (project: ProjectRow): boolean => may(user, project, 'editor').allowed;
  const allowed = asked.filter(([project]) => mayEdit(project));
  if (asked.length > 0 && allowed.length === 0) demand(may(user, asked[0][0], 'editor'));

  // If the plan no longer changes this project, its earlier version must not look current.
  const others = (await reachableProjects(user)).filter(
    (project) => mayEdit(project) && !parts.some(({ projectId }) => projectId === project.id),
  );
  for (const { projectId, status } of await findPublished(idsOf(others), keyOf(heading)))
    if (status === 'published') allowed.push([others.find(({ id }) => id === projectId)!, NOTHING]);

  const reviews = [];
  for (const [project, part] of allowed)
    reviews.push({ ...(await record(user, project, heading, part)), project: projectRef(project) });
  return {
    reviews,
    refused: asked.flatMap(([project]) => {
      const permission = may(user, project, 'editor');
      return permission.allowed ? [] : { project: projectRef(project), reason: permission.reason };
    }),
  };
}

function checked(part: PlanPart): PlanPart {
  const read = (resources: Resource[]): Resource[] =>
    readDocument({ resources }).resources.map(withoutSecrets);
  try {
    return { ...part, before: read(part.before), after: read(part.after) };
  } catch (error) {
    throw error instanceof DocumentError ? new Refusal('invalid', error.message) : error;
  }
}

async function record(
  user: User,
  project: ProjectRow,
  heading: Heading,
  part: PlanPart,
): Promise<{ id: string; version: number }> {
  const proposal = await proposalOf(user, project, part);
  const changed = [...new Set(part.changes.map(({ resource }) => resource))];
  const holders = (await findHolders(project.id, changed)).filter(({ standsForId }) => !standsForId);
  const names = [holders, discover(part.after).loadBalancers, discover(part.before).loadBalancers]
    .map((found) => found.map(({ name }) => name))
    .find((found) => found.length > 0);
  const { pullRequest, name, title, commit } = heading;
  const publishedAt = now();

  return inProject(project.id, async () => {
    const [found] = await findPublished([project.id], keyOf(heading));
    const earlier = found && ((await findChange(found.id)) as ChangeRow);
    const { inferred, urlMaps, addresses, uncompared } = part;
    const terraform: Published = {
      ...{ pullRequest, name, commit, inferred, urlMaps, addresses, uncompared },
      publishedAt: publishedAt.toISOString(),
      touched: [...new Set([...(earlier?.links ?? []), ...changed])],
    };
    const content = {
      kind: 'terraform' as const,
      title: title || earlier?.title || `Terraform plan of ${pullRequest}`.slice(0, 200),
      description: '',
      loadBalancerName:
        some(names ?? changed.map(lastSegment)).replaceAll('\0', '') ||
        earlier?.loadBalancerName ||
        project.name,
      proposal: { ...proposal, terraform },
    };
    const loadBalancerId = holders.length === 1 ? holders[0].id : null;
    const watchedUntil = new Date(publishedAt.getTime() + WATCHED_MS);

    if (!earlier) {
      const { id } = await insertChange({
        ...content,
        ...{ projectId: project.id, authorId: user.id, loadBalancerId },
        publishedAs: keyOf(heading),
      });
      await updateChange(id, { watchedUntil });
      await audit(user, 'change.publish', `Published “${content.title}”.`, { id, projectId: project.id });
      return { id, version: 1 };
    }
    const { id, version, status, proposal: last } = earlier;
    const isRerun =
      status === 'published' &&
      last.plan.checksum === proposal.plan.checksum &&
      (part === NOTHING || (last.terraform?.commit === commit && earlier.title === content.title));
    if (isRerun) {
      await updateChange(id, { watchedUntil });
      return { id, version };
    }
    const sinceLast = versionDifference(last.plan, proposal.plan);
    await appendVersion(earlier, { ...content, proposal: { ...content.proposal, sinceLast } });
    await transition(user, earlier, 'publish', { loadBalancerId, watchedUntil });
    return { id, version: version + 1 };
  });
}

const linksIn = (question: LiveQuestion): Link[] =>
  question.about === 'backends'
    ? [question.resource, ...question.groups.flatMap(({ link, probedBy }) => [link, probedBy ?? link])]
    : [question.resource, ...question.certificates];

/** It has no steps, so there is nothing that an apply could run. */
async function proposalOf(user: User, project: ProjectRow, part: PlanPart): Promise<Proposal> {
  const { summary, risks, problems, changes, impact, before, after } = part;
  // A document is shown whole, so it holds nothing of another project.
  const isOwn = (resource: Resource): boolean =>
    partsOf(linkOf(resource)).project === project.name && isOwnable(collectionOf(resource));
  const isClosed = await closedTo(user, project);
  // An answer is shown to whoever may see the resource that it is about.
  const mayAsk = (question: LiveQuestion): boolean =>
    linksIn(question).every(
      (link) =>
        !isClosed(link) && [project.name, partsOf(question.resource).project].includes(partsOf(link).project),
    );
  const questions = part.questions.filter(mayAsk);
  const unasked = part.questions
    .filter((question) => !mayAsk(question))
    .map(({ resource }) => lastSegment(resource));
  return {
    plan: {
      version: 2,
      steps: [],
      revision: documentOf(after.filter(isOwn)),
      checksum: sha256Of(canonicalJson(part)),
      summary,
      risks,
      problems,
      changes,
      unchecked: [
        ...part.unchecked,
        ...(unasked.length > 0
          ? [`What is live was not checked for ${some(unasked)}: that needs a role in another project.`]
          : []),
      ],
      setAside: [],
      kept: [],
      untouchedDrift: [],
      premises: [],
    },
    before: documentOf(before.filter(isOwn)),
    surroundings: after.filter((resource) => !isOwn(resource)),
    warnings: [],
    alreadyLive: [],
    overrides: [],
    impact,
    questions,
    live: questions.length > 0 ? await checkLive(project, questions) : undefined,
  };
}
