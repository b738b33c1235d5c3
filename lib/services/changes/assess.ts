import { ResourceGraph } from '@/lib/catalog/graph/graph';
import type { Proposal, SharedResource } from '@/lib/change/stored';
import { findOwners } from '@/lib/db/load-balancers';
import type { ProjectRow } from '@/lib/db/projects';
import { findingsIntroduced, type Introduced } from '@/lib/findings/introduced';
import { Footprint } from '@/lib/journey/footprint';
import { asObjects, asString } from '@/lib/model/json';
import { parseLink, type Link } from '@/lib/model/link';
import type { Problem } from '@/lib/model/problem';
import { collectionOf, describeLink, linkOf } from '@/lib/model/resource';
import { isOptional, type Unread } from '@/lib/model/unread';
import { graphAfter, journeysOf, successorsIn } from '@/lib/plan/journeys';
import type { Plan } from '@/lib/plan/types';
import type { StateBefore } from '@/lib/validation/verdict';
import { gatewayFor } from '../gateways';
import { rulesOf } from '../team-rules/judge';
import type { Surroundings } from './fresh-surroundings';
import { askGoogle } from './google-checks';
import { checkLive } from './live';

type Assessment = Required<Pick<Proposal, 'impact' | 'shared' | 'checks' | 'questions' | 'live'>> & {
  objections: Problem[];
} & Pick<Proposal, 'introduced'>;

/** A plan's effects beyond its own calls: on requests and on other load balancers, and whether Google accepts it. */
export async function assess(
  project: ProjectRow,
  loadBalancerId: string | null,
  plan: Plan,
  { surroundings, base, unread, whole }: StateBefore & Surroundings,
): Promise<Assessment> {
  const live = new ResourceGraph(surroundings);
  const graphs = { before: live, after: graphAfter(plan.steps, live) };
  const { impact, questions } = journeysOf(plan.steps, live, base && [base, plan.revision]);
  const [checked, answers, rules, shared] = await Promise.all([
    askGoogle(gatewayFor(project).brief(), plan, graphs),
    checkLive(project, questions),
    rulesOf([project]),
    sharedResources(project, loadBalancerId, plan, live),
  ]);
  return {
    impact,
    questions,
    live: answers,
    // Whether something is left unused depends on the whole project.
    introduced: rules.some(({ kind }) => kind === 'findings')
      ? introducedBy(plan, whole ? new ResourceGraph(await whole()) : live, base, unread)
      : undefined,
    shared,
    checks: checked.map(({ problem, ...check }) => check),
    objections: checked.flatMap(({ problem }) => problem ?? []),
  };
}

function introducedBy(
  { steps, revision }: Plan,
  live: ResourceGraph,
  base: StateBefore['base'],
  unread: Unread[],
): Introduced {
  return findingsIntroduced(
    new Footprint(live, { endpoints: base?.endpoints }),
    new Footprint(graphAfter(steps, live), { endpoints: revision.endpoints }),
    {
      written: steps.map(({ resource }) => resource),
      successors: successorsIn(steps),
      isWhole: unread.every(isOptional),
      now: new Date().toISOString(),
    },
  );
}

async function sharedResources(
  project: ProjectRow,
  loadBalancerId: string | null,
  { steps }: Plan,
  live: ResourceGraph,
): Promise<SharedResource[]> {
  const written = new Set<Link>(
    steps.filter(({ method }) => method !== 'wait').map(({ resource }) => resource),
  );
  const upstreams = [...written].map((link) => {
    const resource = live.get(link);
    return { link, upstream: resource ? live.upstreamOf(resource) : [] };
  });
  const rules = upstreams.flatMap(({ upstream }) =>
    upstream.filter((user) => collectionOf(user) === 'forwardingRules'),
  );
  const owners = await findOwners(project.id, rules.map(linkOf));
  return upstreams.flatMap(({ link, upstream }) => {
    const here = upstream
      .filter((user) => collectionOf(user) === 'forwardingRules' && !written.has(linkOf(user)))
      .flatMap((rule) => {
        const owner = owners.get(linkOf(rule));
        if (!owner) return { name: describeLink(linkOf(rule)) };
        return owner.id === loadBalancerId
          ? []
          : { name: owner.name, title: owner.facts?.title, loadBalancerId: owner.id };
      });
    // A service lists the URL maps that use it, in projects that Plumbline cannot see too.
    const elsewhere = upstream
      .flatMap(({ usedBy }) => asObjects(usedBy))
      .flatMap(({ reference }) => parseLink(asString(reference) ?? '') ?? [])
      .filter((user) => user.project !== project.name)
      .map((user) => ({ name: `URL map ${user.name} in ${user.project}` }));
    const users = [...new Map([...here, ...elsewhere].map((user) => [user.name, user])).values()];
    return users.length > 0 ? { resource: link, users } : [];
  });
}
