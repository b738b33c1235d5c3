import { z } from 'zod';
import { decide, type Client, type Decision } from '@/lib/armor/decide';
import { JobError, withJob, type RuleJob, type WafSet } from '@/lib/armor/jobs';
import { explainRanges } from '@/lib/armor/ranges';
import { pathOfRule, priorityOf, rulesOf, type PolicyRule } from '@/lib/armor/rules';
import { WAF_SETS } from '@/lib/armor/words';
import { DEFAULT_RULE } from '@/lib/catalog/fields/security-policy';
import { OPEN } from '@/lib/change/life';
import { findChange, findChangeHeads } from '@/lib/db/changes';
import { findLoadBalancerHead, isNameTaken } from '@/lib/db/load-balancers';
import type { ProjectRow } from '@/lib/db/projects';
import { findLive } from '@/lib/db/snapshots';
import type { FieldChange } from '@/lib/diff/diff';
import { normalItem } from '@/lib/diff/normalise';
import { isValidName, NAME_RULE, newResource } from '@/lib/edit/site';
import { isComputeError } from '@/lib/gcp/errors';
import { documentOf, type LoadBalancerDocument } from '@/lib/model/document';
import { asObject, sameJson, type JsonObject } from '@/lib/model/json';
import { formatLink, parseLink, type Link } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import { DAY_MS } from '@/lib/model/time';
import type { User } from '@/lib/records/accounts';
import { RouteError, type RouteRequest } from '@/lib/routing/request';
import { demand, may, reach, reachProject } from './access';
import { proposeWithFollowUps, type FollowUp } from './batches/propose';
import { followUpsOf } from './batches/queries';
import { nameTaken } from './changes/ownership';
import type { Intent } from './changes/work-out';
import { createDraft } from './drafts';
import { gatewayFor } from './gateways';
import { readInput, text } from './input';
import { reachEditable } from './load-balancers/editable';
import { readByName } from './projects/read-now';
import { Refusal } from './refusal';
import type { FollowUpView } from './views/batches';

const LONGEST_BLOCK_DAYS = 366;

const common = {
  preview: z.boolean().optional().describe('The new rules only log.'),
  note: text('The note', 200)
    .optional()
    .describe('Goes into the description of each rule, and to the reviewer.'),
};
const addresses = z.array(z.string()).describe('Addresses and ranges, IPv4 or IPv6.');

export const RuleJobSchema = z.discriminatedUnion(
  'job',
  [
    z.strictObject({
      job: z.literal('block'),
      addresses,
      until: z.iso
        .datetime({
          offset: true,
          error: 'Give the end as a time with its zone, such as 2026-01-31T09:00:00Z.',
        })
        .optional()
        .describe('Plumbline then lifts the block, under the same approval.'),
      ...common,
    }),
    z.strictObject({ job: z.literal('allow-only'), addresses, ...common }),
    z.strictObject({
      job: z.literal('rate-limit'),
      path: z.string().max(500, 'The path can have at most 500 characters.'),
      count: z
        .int('Give the number of requests as a whole number.')
        .min(1, 'Allow at least 1 request.')
        .max(1_000_000, 'Google counts up to 1,000,000 requests.'),
      intervalSec: z.int('Give the interval in whole seconds.'),
      ...common,
    }),
    z.strictObject({ job: z.literal('block-countries'), countries: z.array(z.string()).max(300), ...common }),
    z.strictObject({
      job: z.literal('waf'),
      sets: z.array(z.enum(Object.keys(WAF_SETS) as WafSet[])),
      sensitivity: z.literal([1, 2, 3, 4], 'The sensitivity must be 1, 2, 3 or 4.').default(1),
      ...common,
    }),
    z.strictObject({
      job: z.enum(['enforce', 'remove']),
      priorities: z
        .array(z.int())
        .min(1, 'Name at least one rule.')
        .max(1000)
        .refine((all) => new Set(all).size === all.length, 'Name each rule once.'),
      note: common.note,
    }),
  ],
  'The job must be block, allow-only, rate-limit, block-countries, waf, enforce or remove.',
);

function readJob(given: unknown): RuleJob {
  const job = readInput(RuleJobSchema, given);
  if (job.job !== 'block') return job;
  const until = job.until ? new Date(job.until) : undefined;
  const left = until && until.getTime() - Date.now();
  if (left !== undefined && (left <= 0 || left > LONGEST_BLOCK_DAYS * DAY_MS))
    throw new Refusal('invalid', 'A block must end in the future, and within a year.');
  return { ...job, until };
}

const noPolicy = (name: string): Refusal => new Refusal('not-found', `${name} is not a Cloud Armor policy.`);

/** Proposes one of the common jobs. A block with an end brings its own removal along, under the same approval. */
export async function proposeRuleJob(user: User, id: string, given: unknown): Promise<{ id: string }> {
  const { intent, notes, later } = await placeRuleJob(user, id, given);
  return proposeWithFollowUps(user, intent, notes, later);
}

type PlacedJob = {
  intent: Intent & { loadBalancerId: string };
  notes: { title: string; description: string };
  later: FollowUp[];
};

/** Gives a job's rules their priorities in the policy as Google has it now. `again` is the change that is planned again. */
export async function placeRuleJob(
  user: User,
  id: string,
  given: unknown,
  again?: { id: string; base?: LoadBalancerDocument },
): Promise<PlacedJob> {
  const { loadBalancer, project, desired: latest } = await reachEditable(user, id);
  demand(may(user, project, 'editor'));
  const { name, kind, links } = loadBalancer;
  if (kind !== 'security-policy') throw noPolicy(name);
  const job = readJob(given);
  // A priority names the rule that its author saw there, so a later edit of that rule must still be a conflict.
  const desired = ('priorities' in job && again?.base) || latest;
  const [current, followUps] = [desired.resources[0], await followUpsOf(user, id)];
  const live = await readLive(project, links);
  const reserved = await reservedRules(project.id, id, followUps, again?.id);
  const around = [
    ...[...live, ...(desired === latest ? [] : latest.resources)].flatMap(rulesOf),
    ...reserved,
  ];
  const ends = job.job === 'enforce' ? endsOf(job.priorities, liftingsIn(current, followUps)) : undefined;
  const { policy, title } = refusing(() => withJob(current, { ...job, ...ends }, around));
  const dueAt = job.job === 'block' ? job.until : ends?.dueAt;
  const earlier = new Set(rulesOf(current).map(priorityOf));
  const lifting = {
    title: ends?.title ?? title.replace(/^.*?Block (.*) until .*$/, 'Lift the block of $1'),
    document: {
      ...desired,
      resources: [{ ...policy, rules: rulesOf(policy).filter((rule) => earlier.has(priorityOf(rule))) }],
    },
    // A call that seemed to fail may have added its rule, which then is in no revision.
    revert: rulesOf(policy)
      .filter((rule) => !earlier.has(priorityOf(rule)))
      .map((rule) => ({ resource: linkOf(policy), path: pathOfRule(rule) })),
    purpose: { kind: 'protection-removed' as const, resource: linkOf(policy) },
  };
  const ranges = 'addresses' in job && explainRanges(job.addresses);
  return {
    intent: {
      kind: 'edit',
      project,
      loadBalancerId: id,
      name,
      base: desired,
      document: { ...desired, resources: [policy] },
      job: given as JsonObject,
    },
    notes: { title: title.slice(0, 200), description: [job.note, ranges].filter(Boolean).join('\n\n') },
    later: dueAt ? [{ ...lifting, dueAt }] : [],
  };
}

/** The last scan may have missed a rule that was just added by hand. If Google does not answer, the plan says so. */
async function readLive(project: ProjectRow, links: Link[]): Promise<Resource[]> {
  const { found, unread } = await readByName(gatewayFor(project).brief(), links);
  return unread.length === 0 ? found : findLive([project.id], { links });
}

/** What open changes add, and what is still to be lifted, even if it has gone already. A new rule takes neither's priority. */
async function reservedRules(
  projectId: string,
  loadBalancerId: string,
  followUps: FollowUpView[],
  exceptId?: string,
): Promise<PolicyRule[]> {
  const open = await findChangeHeads({ projectIds: [projectId], loadBalancerId, statuses: OPEN });
  const changes = await Promise.all(open.filter(({ id }) => id !== exceptId).map(({ id }) => findChange(id)));
  const lifted = followUps.flatMap(({ preview }) => preview.changes);
  return changes
    .flatMap((change) => change?.proposal.plan.steps ?? [])
    .flatMap(({ method, request }) => (method === 'addRule' && request?.body ? [request.body] : []))
    .concat(lifted.map(({ before }) => asObject(before)))
    .map((rule) => ({ priority: priorityOf(rule), action: rule.action, preview: true }));
}

/** `isEdited`: one of the block's rules is no longer as its approver saw it, so none of them will be lifted. */
export type Lifting = FollowUpView & { isEdited: boolean };

/** What is to lift each live rule, by its priority. */
export function liftingsIn(policy: Resource, followUps: FollowUpView[]): Map<number, Lifting> {
  const live = new Map(rulesOf(policy).map((rule) => [pathOfRule(rule), rule]));
  const differs = (change: FieldChange): boolean =>
    !sameJson(normalItem(change, change.before), normalItem(change, live.get(change.path)));
  return new Map(
    followUps.flatMap((followUp) => {
      const left = followUp.preview.changes.filter(({ path }) => live.has(path));
      const lifting = { ...followUp, isEdited: left.some(differs) };
      return left.map(({ path }) => [priorityOf(live.get(path)!), lifting] as const);
    }),
  );
}

/** A block that began in preview keeps its end when it is enforced. */
function endsOf(
  priorities: number[],
  liftings: Map<number, Lifting>,
): { timed: number[]; title: string; dueAt: Date } | undefined {
  const timed = priorities.filter((priority) => liftings.get(priority)?.isEdited === false);
  const [first, ...others] = timed.map((priority) => liftings.get(priority)!);
  if (others.some(({ batchId }) => batchId !== first.batchId))
    throw new Refusal('invalid', 'These blocks end at different times. Enforce each block separately.');
  return first?.dueAt ? { timed, title: first.title, dueAt: new Date(first.dueAt) } : undefined;
}

function refusing<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof JobError || error instanceof RouteError
      ? new Refusal('invalid', error.message)
      : error;
  }
}

/** Which rule of a policy takes a request, as the policy was last seen. */
export async function tryRequest(
  user: User,
  id: string,
  request: RouteRequest,
  client: Client,
): Promise<Decision> {
  const [{ name, kind, links }, project] = await reach(user, 'policy', findLoadBalancerHead, id);
  if (kind !== 'security-policy') throw noPolicy(name);
  const [policy] = await findLive([project.id], { links });
  if (!policy) throw new Refusal('conflict', `${name} no longer exists in ${project.name}.`);
  return refusing(() => decide(policy, request, client));
}

export type GoogleVerdict = { verdict: 'accepted' | 'refused' | 'unknown'; message?: string };

const trialSchema = z.object({
  link: z.string(),
  type: z.enum(['CLOUD_ARMOR', 'CLOUD_ARMOR_EDGE']).default('CLOUD_ARMOR'),
  expression: text('The expression', 2048),
});

/** Has Google try an expression with `validateOnly`, in a policy that exists or is still to be made. */
export async function checkExpression(user: User, projectId: string, given: unknown): Promise<GoogleVerdict> {
  const project = await reachProject(user, projectId);
  demand(may(user, project, 'editor'));
  const { type, expression, ...asked } = readInput(trialSchema, given);
  const parts = parseLink(asked.link);
  if (parts?.project !== project.name || parts.collection !== 'securityPolicies')
    throw new Refusal('invalid', `Give the link of a Cloud Armor policy in ${project.name}.`);
  const link = formatLink(parts);
  const [live] = await findLive([projectId], { links: [link] });
  const taken = new Set(live ? rulesOf(live).map(priorityOf) : []);
  let priority = DEFAULT_RULE.priority - 1;
  while (taken.has(priority)) priority--;
  const rule = { priority, action: 'deny(403)', preview: true, match: { expr: { expression } } };
  const trial = live
    ? { method: 'addRule', link, body: rule }
    : { method: 'insert', link, body: { name: parts.name, type, rules: [rule, DEFAULT_RULE] } };
  try {
    const message = await gatewayFor(project).brief().validateOnly(trial);
    return message ? { verdict: 'refused', message } : { verdict: 'accepted' };
  } catch (error) {
    if (!isComputeError(error)) throw error;
    return { verdict: 'unknown', message: error.message };
  }
}

const newPolicySchema = z.object({
  name: z.string().trim().refine(isValidName, NAME_RULE),
  place: z.string(),
  defaultAction: z.enum(['allow', 'deny(403)']),
});

/** A draft of a policy with only its default rule. `place` is `global`, `edge` or a region. */
export async function draftPolicy(
  user: User,
  projectId: string,
  given: Record<'name' | 'place' | 'defaultAction', string>,
): Promise<{ id: string }> {
  const project = await reachProject(user, projectId);
  demand(may(user, project, 'editor'));
  const { name, place, defaultAction } = readInput(newPolicySchema, given);
  const isGlobal = place === 'global' || place === 'edge';
  if (!isGlobal && !project.regions.includes(place))
    throw new Refusal('invalid', `${project.name} has no region ${place.slice(0, 80)}.`);
  const scope = isGlobal ? 'global' : `regions/${place}`;
  const link = formatLink({ project: project.name, scope, collection: 'securityPolicies', name });
  const [existing] = await findLive([projectId], { links: [link] });
  if (existing || (await isNameTaken(projectId, 'security-policy', name)))
    throw new Refusal('conflict', nameTaken(project, 'security-policy', name));
  const policy = newResource(link, {
    type: place === 'edge' ? 'CLOUD_ARMOR_EDGE' : 'CLOUD_ARMOR',
    rules: [{ ...DEFAULT_RULE, action: defaultAction }],
  });
  return createDraft(user, projectId, documentOf([policy], name, 'security-policy'));
}
