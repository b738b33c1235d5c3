import pLimit from 'p-limit';
import type { ResourceGraph } from '@/lib/catalog/graph/graph';
import { referencesOf, repoint } from '@/lib/catalog/graph/references';
import type { Check } from '@/lib/change/stored';
import { isComputeError } from '@/lib/gcp/errors';
import type { Gateway } from '@/lib/gcp/gateway';
import { groupBy } from '@/lib/model/group-by';
import { asString } from '@/lib/model/json';
import { formatLink, lastSegment, partsOf, type Link } from '@/lib/model/link';
import { schemeOf } from '@/lib/model/load-balancer-types';
import { valueAt } from '@/lib/model/path';
import type { Problem } from '@/lib/model/problem';
import { collectionOf, describeLink, identityOf, linkOf, nameOf, type Resource } from '@/lib/model/resource';
import { callFor } from '@/lib/plan/execution';
import {
  borrowedBy,
  needsOf,
  otherLinksTakenUp,
  permissionOn,
  roleWith,
  type Need,
} from '@/lib/plan/permissions-needed';
import { inWords, planError } from '@/lib/plan/problems';
import { bodyOf } from '@/lib/plan/request';
import type { Plan, Step } from '@/lib/plan/types';

export type Checked = Check & { problem?: Problem };

/** All that is live, and the same once the plan has run. */
export type BeforeAndAfter = { before: ResourceGraph; after: ResourceGraph };

type Verdict = Omit<Checked, 'subject'>;
type Question = [subject: string, ask: () => Promise<Verdict>];

const CALLS_AT_ONCE = 8;

const passed = (detail: string): Verdict => ({ result: 'passed', detail });
const failed = (problem: Problem): Verdict => ({ result: 'failed', detail: problem.message, problem });

/** Asks Google what no rule can tell, and writes nothing. A question that gets no answer is not a failure. */
export function askGoogle(gateway: Gateway, plan: Plan, graphs: BeforeAndAfter): Promise<Checked[]> {
  const calls = plan.steps.filter(({ method }) => method !== 'wait');
  const written = [...new Set(calls.map(({ resource }) => resource))];
  const maps = written.flatMap((link) => graphs.after.get(link) ?? []).filter(isUrlMap);
  const needs = calls.flatMap((step) => needsOf(step, graphs.after).map((need) => ({ ...need, step })));
  const questions: Question[] = [
    ...maps.map((map): Question => [`URL map ${nameOf(map)}`, () => validate(gateway, map, graphs)]),
    ...[...groupBy(needs, ({ project }) => project)].map(([project, own]): Question => [
      `Permissions in ${project}`,
      () => mayCall(gateway, project, own),
    ]),
    ...[...new Map(calls.flatMap((step) => borrowedBy(step).map((link) => [link, step] as const)))].map(
      ([link, step]): Question => [`Use of ${describeLink(link)}`, () => mayUse(gateway, link, step)],
    ),
    ...calls.flatMap((step) =>
      otherLinksTakenUp(step)
        .filter((link) => !written.includes(link))
        .flatMap((link) => aboutOther(gateway, link, step)),
    ),
    ...cloudRunServices(calls, graphs).flatMap(([link, step]) => aboutOther(gateway, link, step)),
    ...newNames(gateway, calls),
    ...policyChecks(gateway, calls),
  ];
  return pLimit(CALLS_AT_ONCE).map(questions, async ([subject, ask]) => {
    try {
      return { subject, ...(await ask()) };
    } catch (error) {
      if (!isComputeError(error)) throw error;
      return { subject, result: 'unknown' as const, detail: `This could not be checked. ${error.message}` };
    }
  });
}

const isUrlMap = (resource: Resource): boolean => collectionOf(resource) === 'urlMaps';

async function validate(
  gateway: Gateway,
  map: Resource,
  { before, after }: BeforeAndAfter,
): Promise<Verdict> {
  const backends = [...new Set(referencesOf(map).flatMap(({ link }) => after.get(link) ?? []))];
  const unborn = backends.filter((backend) => !before.get(backend.selfLink));
  const names = inWords(unborn.map(nameOf));
  // Google validates only against what exists, so a backend of the same sort stands in for a new one.
  const standIns = new Map<Link, Link>();
  for (const backend of unborn) {
    const twin = before.all(collectionOf(backend)).find((other) => sortOf(other) === sortOf(backend));
    if (!twin) return { result: 'unknown', detail: `Google can validate it only once ${names} exists.` };
    standIns.set(linkOf(backend), linkOf(twin));
  }

  const rules = after.upstreamOf(map).filter((user) => collectionOf(user) === 'forwardingRules');
  const schemes = [...new Set(rules.map(schemeOf))].filter((scheme) => scheme.startsWith('EXTERNAL'));
  const asked = { ...bodyOf(repoint(map, standIns)), kind: map.kind, selfLink: map.selfLink };
  const { loadSucceeded, loadErrors, testFailures } = await gateway.validateUrlMap(asked, schemes);
  if (loadSucceeded && testFailures.length === 0)
    return passed(`Google accepts it${names && `, with an existing backend used in place of ${names}`}.`);

  const tests = testFailures.map(({ host, path }) => `Its test of ${host}${path} fails.`);
  const objection = [...loadErrors, ...tests].join(' ');
  // The stand-in may be what is at fault, as may a backend that this change is yet to alter.
  if (backends.some((backend) => backend !== before.get(backend.selfLink)))
    return { result: 'unknown', detail: `With its current backends, Google reports an error: ${objection}` };
  const message = `Google would refuse ${describeLink(linkOf(map))}: ${objection}`;
  return failed(planError('google-refuses-url-map', linkOf(map), message, 'Correct the routing.'));
}

function sortOf(backend: Resource): string {
  const { project, scope } = identityOf(backend);
  const speaksHttp = /^(HTTP|H2C)/.test(String(backend.protocol ?? 'HTTP'));
  return String([project, scope, schemeOf(backend), speaksHttp]);
}

async function mayCall(
  gateway: Gateway,
  project: string,
  needs: (Need & { step: Step })[],
): Promise<Verdict> {
  const needed = [...new Set(needs.map(({ permission }) => permission))].sort();
  const held = await gateway.heldPermissions(project, needed);
  const lacking = needed.filter((permission) => !held.includes(permission));
  const blocked = needs.find(({ permission }) => lacking.includes(permission))?.step;
  if (!blocked) return passed(`Plumbline’s account has ${inWords(needed)}.`);
  const message = `Plumbline’s account lacks ${inWords(lacking)} in ${project}.`;
  const fix = `Grant it ${inWords([...new Set(lacking.map(roleWith))])}, or another role with those permissions. A new role can take five minutes to work.`;
  return failed(planError('permission-missing', blocked.resource, message, fix));
}

async function mayUse(gateway: Gateway, link: Link, user: Step): Promise<Verdict> {
  const permission = permissionOn(link, 'use');
  const { project, collection } = partsOf(link);
  // Testing a subnet's permissions takes the right to list subnets, which a role on single ones lacks.
  const usable =
    collection === 'subnetworks' && (await gateway.usableSubnets(project, partsOf(user.resource).project));
  const isAllowed = usable
    ? usable.subnets.some((subnet) => linkOf(subnet) === link)
    : (await gateway.heldPermissionsOn(link, [permission])).includes(permission);
  if (isAllowed) return passed(`${project} lets Plumbline’s account use it.`);
  if (usable && !usable.isWhole)
    return { result: 'unknown', detail: `Google listed only some of the subnets of ${project}.` };
  const message = `Plumbline’s account lacks ${permission} on ${describeLink(link)} in ${project}.`;
  const fix = `Ask that project to grant it roles/compute.${usable ? 'networkUser' : 'loadBalancerServiceUser'}.`;
  return failed(planError('permission-missing', user.resource, message, fix));
}

/** A resource of another API that a step starts to use. A scan may not have read it. */
function aboutOther(gateway: Gateway, link: Link, user: Step): Question[] {
  const { project, scope, collection } = partsOf(link);
  const where = collection === 'services' ? `${lastSegment(scope)} of ${project}` : project;
  const named = describeLink(link);
  const exists = async (): Promise<Verdict> => {
    if (await gateway.get(link)) return passed(`It exists in ${where}.`);
    const fix = 'Correct the name, or create it first.';
    return failed(planError('reference-missing', user.resource, `There is no ${named} in ${where}.`, fix));
  };
  // IAM has no permission to use a service policy, so there is nothing to ask.
  const detail = `Plumbline cannot test this. roles/compute.loadBalancerAdmin has no permission on service policies. If Google refuses, grant roles/compute.networkAdmin in ${project}.`;
  const use: Question = [`Use of ${named}`, async () => ({ result: 'unknown', detail })];
  return [[`The ${named}`, exists], ...(collection === 'serviceLbPolicies' ? [use] : [])];
}

/** Those that the plan starts to send traffic to. Google makes and attaches a group whether or not its service exists. */
function cloudRunServices(calls: Step[], { after }: BeforeAndAfter): [Link, Step][] {
  const groupsOf = (resource: Resource | undefined): Link[] =>
    resource ? [linkOf(resource), ...referencesOf(resource).map(({ link }) => link)] : [];
  const found = calls.flatMap((step) =>
    groupsOf(step.result)
      .filter((link) => !groupsOf(step.expected).includes(link))
      .flatMap((link): [Link, Step][] => {
        const name = asString(valueAt(after.at(link), ['cloudRun', 'service']));
        return name
          ? [[formatLink({ ...partsOf(link), api: 'run', collection: 'services', name }), step]]
          : [];
      }),
  );
  // A service is asked for once, on behalf of the first step that needs it.
  return [...new Map(found.toReversed())];
}

/** Each is asked for by name: a scan sees only its own project, and a list can lag. */
function newNames(gateway: Gateway, calls: Step[]): Question[] {
  const freed = new Set(calls.filter(({ method }) => method === 'delete').map(({ resource }) => resource));
  const links = calls.flatMap(({ method, resource }) =>
    method === 'insert' && !freed.has(resource) ? [resource] : [],
  );
  const ask = async (): Promise<Verdict> => {
    const found = await pLimit(CALLS_AT_ONCE).map(links, (link) => gateway.get(link));
    const taken = links.find((_link, index) => found[index]);
    if (!taken) return passed(`These names are free: ${inWords([...new Set(links.map(lastSegment))])}.`);
    return failed(
      planError('name-taken', taken, `A ${describeLink(taken)} exists already.`, 'Choose another name.'),
    );
  };
  return links.length > 0 ? [['New names', ask]] : [];
}

/** A long list of addresses is many calls that differ only in them, and those are checked here already. */
const MOST_RULES_TRIED = 12;

/** Google tries a new policy, or each new or changed rule, with `validateOnly`. */
function policyChecks(gateway: Gateway, calls: Step[]): Question[] {
  const removed = new Set(
    calls.filter(({ method }) => method === 'removeRule').map(({ request }) => request?.query?.priority),
  );
  const written = calls.filter(
    ({ method, resource, request }) =>
      partsOf(resource).collection === 'securityPolicies' &&
      /^(insert|addRule|patchRule)$/.test(method) &&
      // Until the old rule has gone, Google refuses another at its priority.
      !removed.has(String(request?.body?.priority)),
  );
  const isPlain = ({ request }: Step): number => Number(Boolean(valueAt(request?.body, ['match', 'config'])));
  const tried = written.toSorted((a, b) => isPlain(a) - isPlain(b)).slice(0, MOST_RULES_TRIED);
  async function ask(): Promise<Verdict> {
    for (const step of tried) {
      const refusal = await gateway.validateOnly(callFor(step, undefined));
      if (!refusal) continue;
      const what = step.request ? `rule ${step.request.body?.priority}` : describeLink(step.resource);
      return failed(
        planError(
          'google-refuses-policy',
          step.resource,
          `Google would refuse ${what}: ${refusal}`,
          'Correct it.',
        ),
      );
    }
    return tried.length < written.length
      ? {
          result: 'unknown',
          detail: `Google accepts ${tried.length} of the ${written.length} rules. It was not asked about the rest.`,
        }
      : passed(tried[0].request ? 'Google accepts each new or changed rule.' : 'Google accepts the policy.');
  }
  return tried.length > 0 ? [['Cloud Armor rules', ask]] : [];
}
