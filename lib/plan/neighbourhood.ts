// The part of a project that an edit in place depends on. A check that looks further than this must either add a
// mark, or be named in `needsWholeProject`. The test compares plans made on this part with plans made on the whole.
import { referencesOf } from '@/lib/catalog/graph/references';
import { frontendAddressOf } from '@/lib/diff/frontend-address';
import { append } from '@/lib/model/group-by';
import { partsOf, type Link } from '@/lib/model/link';
import { isLoadBalancerRule } from '@/lib/model/load-balancer-types';
import { isError } from '@/lib/model/problem';
import { collectionOf, linkOf, type Resource } from '@/lib/model/resource';
import {
  hasRedirect,
  isHostMark,
  marksOf,
  NETWORK_KINDS,
  NETWORK_MARK,
  redirectMarksOf,
  sharedMarksOf,
  usersMark,
  type Mark,
} from './marks';
import type { Plan } from './types';

/** What an edit may write to: its documents' resources, and any `links` that it owns or removes besides. */
export type Edited = { resources: Resource[]; links: Link[] };

/** No request passes through these. Their other users matter only to an edit that may write to them. */
const ATTACHMENTS = [
  'healthChecks',
  'httpHealthChecks',
  'httpsHealthChecks',
  'sslCertificates',
  'sslPolicies',
  'securityPolicies',
];

const isNetworking = (link: Link): boolean => NETWORK_KINDS.includes(partsOf(link).collection);

const withUsers = (link: Link): Mark[] => (isNetworking(link) ? [link] : [link, usersMark(link)]);

function marksNextTo(resource: Resource): Mark[] {
  const links = [
    linkOf(resource),
    ...referencesOf(resource).map(({ link }) => link),
    frontendAddressOf(resource, []).link,
  ];
  return [
    ...links
      .filter((link) => link !== undefined)
      .flatMap((link) => (ATTACHMENTS.includes(partsOf(link).collection) ? link : withUsers(link))),
    ...sharedMarksOf(resource),
    ...redirectMarksOf(resource),
  ];
}

/**
 * Those of `known` that the edit depends on: what it uses, what uses that, what shares an IP or a workload with any of
 * them, what answers their redirects, and the project's networks. It is complete once `known` has every resource
 * with one of `marks`.
 */
export function neighbourhoodOf(
  { resources, links }: Edited,
  known: Iterable<Resource>,
): { resources: Resource[]; marks: Set<Mark> } {
  const byMark = new Map<Mark, Resource[]>();
  for (const resource of known) for (const mark of marksOf(resource)) append(byMark, mark, resource);
  const marks = new Set([
    NETWORK_MARK,
    ...[...links, ...resources.map(linkOf)].flatMap(withUsers),
    ...resources.flatMap(marksNextTo),
  ]);
  const found = new Set<Resource>();
  for (const mark of marks)
    for (const resource of byMark.get(mark) ?? []) {
      // A certificate answers for a host through the proxies that use it.
      if (isHostMark(mark)) marks.add(usersMark(linkOf(resource)));
      if (found.has(resource)) continue;
      found.add(resource);
      for (const next of marksNextTo(resource)) marks.add(next);
    }
  return { resources: [...found], marks };
}

/** Whether a plan that was made on a neighbourhood has to be made again on the whole project. */
export function needsWholeProject({ steps, problems }: Plan, neighbourhood: Resource[]): boolean {
  const rules = neighbourhood.filter((resource) => collectionOf(resource) === 'forwardingRules');
  return (
    // A replacement needs a free name, and a blocked plan does not show whether it has one.
    steps.some(({ method }) => method === 'insert' || method === 'delete') ||
    problems.some(isError) ||
    // A firewall rule or a subnet can affect any load balancer.
    steps.some(({ resource }) => isNetworking(resource)) ||
    // Journeys are followed differently where there is no frontend.
    !rules.some(isLoadBalancerRule) ||
    // A redirect from a rule with no address may arrive at any other.
    (rules.some(({ IPAddress }) => !IPAddress) &&
      [...neighbourhood, ...steps.flatMap(({ result }) => result ?? [])].some(hasRedirect))
  );
}
