import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { titled, titleOf, writerOf } from '@/lib/catalog/graph/outline';
import { findLoadBalancerHead } from '@/lib/db/load-balancers';
import type { ProjectRow } from '@/lib/db/projects';
import { findMatches, findResourcesNamed, findTaking } from '@/lib/db/search';
import { Footprint } from '@/lib/journey/footprint';
import { listensFor, trailOf, type Trail } from '@/lib/journey/journey';
import { termsTaking } from '@/lib/journey/search-terms';
import { isService, type Verdict } from '@/lib/model/health';
import { parseLink, partsOf, type Link } from '@/lib/model/link';
import type { User } from '@/lib/records/accounts';
import { fixedStatusOf } from '@/lib/routing/effects';
import { formatUrl, RouteError } from '@/lib/routing/request';
import { idsOf, listedProjects, projectRef, withProjects } from './access';
import { overallHealthOf, storedHealthOf } from './backend-health/stored';
import { listChanges } from './changes/queries';
import { readInput, text } from './input';
import { footprintOf } from './load-balancers/footprint';
import { FOUND_KINDS, LONGEST_SEARCH, type Found, type FoundRoute } from './views/search';

const MOST = 8;
const MOST_ROUTES = 5;
const LONGEST_NAME = 200;
const LONGEST_HOST = 253;

const FOUND_BY_NAME = [
  'backendServices',
  'backendBuckets',
  'targetPools',
  'sslCertificates',
  'certificates',
  'certificateMaps',
  'securityPolicies',
];

const ENDINGS: Record<Trail['end'], string | undefined> = {
  arrives: undefined,
  loops: 'The redirects form a loop.',
  'no-listener': 'No frontend listens at the redirect’s target.',
  elsewhere: 'It redirects to a host that this load balancer does not serve.',
};

const ONLY_A_WILDCARD_CERTIFICATE =
  'This is a guess: only a wildcard certificate covers this host. To be sure, search for the address that it resolves to.';

/** The first few of each kind, in the reader's projects. It asks Google nothing. */
export async function search(user: User, typed: string): Promise<Found> {
  // Logs and mail put quotes round a URL, and a WebSocket's is routed as HTTP.
  const pasted = readInput(text('The search', LONGEST_SEARCH), typed)
    .replace(/^["'`<](.+)["'`>]$/, '$1')
    .replace(/^ws(s?):\/\//i, 'http$1://');
  // A resource's link, as gcloud and Terraform print it, stands for its name.
  const given = parseLink(pasted)?.name ?? pasted;
  const projects = (await listedProjects(user)).filter(({ removedAt }) => !removedAt);
  const { routes, hasMore } = await findRoutes(given, projects);
  const url = /^https?:\/\//i.test(given) ? URL.parse(given) : null;
  // A URL that nothing serves may still be near a host that is.
  const sought = (url?.hostname ?? given).toLowerCase();
  if (!sought || sought.length > LONGEST_NAME || (url && routes.length > 0))
    return { routes, loadBalancers: [], resources: [], changes: [], more: hasMore ? ['routes'] : [] };
  // One more than is shown tells whether there are more.
  const [loadBalancers, resources, changes] = await Promise.all([
    findLoadBalancers(user, sought, projects),
    /^[\w-]{2,}$/.test(sought) ? findResourcesNamed(idsOf(projects), FOUND_BY_NAME, sought, MOST + 1) : [],
    listChanges(user, { search: sought, limit: MOST + 1 }),
  ]);
  const named = { loadBalancers, resources, changes };
  return {
    routes,
    loadBalancers: loadBalancers.slice(0, MOST),
    resources: withProjects(resources.slice(0, MOST), projects).map(([{ link, holder }, project]) => ({
      link,
      project: projectRef(project),
      usedBy: holder ? titled(holder) : undefined,
    })),
    changes: changes.slice(0, MOST),
    more: FOUND_KINDS.filter((kind) => (kind === 'routes' ? hasMore : named[kind].length > MOST)),
  };
}

async function findLoadBalancers(
  user: User,
  sought: string,
  projects: ProjectRow[],
): Promise<Found['loadBalancers']> {
  const named = projects.filter(({ name }) => name.includes(sought));
  const rows = await findMatches(idsOf(projects), sought, idsOf(named), MOST + 1);
  const health = await overallHealthOf(user, idsOf(rows));
  return withProjects(rows, projects).map(([row, project]) => ({
    ...titled(row),
    writer: writerOf(row),
    project: projectRef(project),
    matches: row.searchText
      .split('\n')
      .filter((term) => term.includes(sought) && term !== titleOf(row).toLowerCase())
      .sort((a, b) => a.length - b.length)
      .slice(0, 2),
    health: health.get(row.id)!,
  }));
}

/** What a text may mean as a URL, the likeliest first. A host or an address needs no scheme. */
function urlsIn(given: string): URL[] {
  const hasScheme = /^https?:\/\//i.test(given);
  const urls = (hasScheme ? [given] : [`https://${given}`, `http://${given}`]).flatMap(
    (one) => URL.parse(one) ?? [],
  );
  // The parser completes 34.120.10 to an address, which is not what somebody who is still typing means.
  const isMeant = ({ hostname }: URL): boolean =>
    hasScheme || (/^[\d.]+$/.test(hostname) ? given.split(/[:/]/)[0] === hostname : /[.:]/.test(hostname));
  return urls.filter((url) => url.hostname.length <= LONGEST_HOST && isMeant(url));
}

async function findRoutes(
  given: string,
  projects: ProjectRow[],
): Promise<{ routes: FoundRoute[]; hasMore: boolean }> {
  const urls = urlsIn(given);
  if (urls.length === 0) return { routes: [], hasMore: false };
  const tiers = termsTaking(urls[0]);
  const { ids, tier } = await findTaking(idsOf(projects), tiers, MOST_ROUTES + 1);
  const doubt = tier === tiers.length - 1 ? ONLY_A_WILDCARD_CERTIFICATE : undefined;
  const rows = (await Promise.all(ids.slice(0, MOST_ROUTES).map(findLoadBalancerHead))).flatMap(
    (row) => row ?? [],
  );
  const routes = withProjects(rows, projects).map(async ([row, project]): Promise<FoundRoute[]> => {
    const footprint = new Footprint(new ResourceGraph(await footprintOf(row)));
    const found = {
      loadBalancer: { ...titled(row), writer: writerOf(row) },
      project: projectRef(project),
      doubt,
    };
    const url = urls.find(({ href }) => listensFor(footprint, href)) ?? urls[0];
    try {
      return [
        { ...found, ...(await describeTrail(trailOf(footprint, { url: url.href }), project, projects)) },
      ];
    } catch (error) {
      if (!(error instanceof RouteError)) throw error;
      return urls.length > 1 ? [] : [{ ...found, urls: [url.href], services: [], ending: error.message }];
    }
  });
  return { routes: (await Promise.all(routes)).flat(), hasMore: ids.length > MOST_ROUTES };
}

async function describeTrail(
  { journeys, end }: Trail,
  home: ProjectRow,
  projects: ProjectRow[],
): Promise<Omit<FoundRoute, 'loadBalancer' | 'project'>> {
  const { route, action, shares } = journeys[journeys.length - 1];
  const urls = [
    ...journeys.map(({ request }) => formatUrl(request)),
    ...(route?.redirect ? [route.redirect.url] : []),
  ];
  const status = fixedStatusOf(action);
  const services = await Promise.all(
    (status ? [] : shares).map(async ({ service: { link }, percent }) => ({
      link,
      percent,
      health: isService(link) ? await healthOf(link, home, projects) : undefined,
    })),
  );
  const ending = status
    ? `The load balancer itself answers ${status}.`
    : (ENDINGS[end] ?? (services.length === 0 ? 'Where it goes from here is not known.' : undefined));
  return { urls, rule: route?.rule, services, ending };
}

async function healthOf(link: Link, home: ProjectRow, projects: ProjectRow[]): Promise<Verdict> {
  const { project: name } = partsOf(link);
  const project = projects.find((one) => one.connection === home.connection && one.name === name);
  if (!project) return { state: 'unknown', detail: `It is in ${name}, which you cannot see in Plumbline.` };
  const { state, detail, checkedAt } = (await storedHealthOf(project, [link])).get(link)!;
  return { state, detail, checkedAt };
}
