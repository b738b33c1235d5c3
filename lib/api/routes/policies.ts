import { z } from 'zod';
import { priorityOf, type PolicyRule } from '@/lib/armor/rules';
import { ruleInWords } from '@/lib/armor/words';
import { adoptSubject } from '@/lib/services/load-balancers/adopt';
import { listSubjects } from '@/lib/services/load-balancers/subjects';
import { checkExpression, proposeRuleJob, RuleJobSchema, tryRequest } from '@/lib/services/policies';
import { countIn, PageQuery, pageOf } from '../paging';
import { get, post } from '../route';
import { Created, Id, Link, named, oneOf, ProjectRef, Resource, Titled } from '../schemas/common';
import { LoadBalancerSummary, Mode } from '../schemas/load-balancers';

const Listing = named('SubjectListing', {
  link: Link,
  project: ProjectRef,
  live: Resource.optional().describe('As last seen.'),
  subject: LoadBalancerSummary.optional().describe(
    'Present once it is adopted or watched. Its id works wherever a load balancer’s does.',
  ),
  users: z.array(Titled).describe('The load balancers that use it.'),
});

const Rule = named('PolicyRule', { priority: z.int(), action: z.string(), inWords: z.string() });

const ruleView = (rule: PolicyRule): z.input<typeof Rule> => ({
  priority: priorityOf(rule),
  action: String(rule.action),
  inWords: ruleInWords(rule),
});

export const POLICY_ROUTES = {
  listPolicies: get('/policies', {
    summary: 'List Cloud Armor policies, by name',
    needs: 'viewer',
    query: PageQuery.extend({ projectId: Id.optional() }),
    reply: pageOf(Listing),
    run: async ({ user, query: { cursor, limit, projectId } }) => {
      const [skip, all] = [countIn(cursor) ?? 0, await listSubjects(user, 'security-policy', { projectId })];
      return {
        items: all.slice(skip, skip + limit),
        next: all.length > skip + limit ? String(skip + limit) : undefined,
      };
    },
  }),
  adoptSubject: post('/projects/{id}/subjects', {
    summary: 'Adopt or watch a Cloud Armor policy or a certificate map',
    description: 'It writes nothing to Google.',
    needs: 'editor',
    body: z.strictObject({ link: Link, mode: Mode.optional() }),
    reply: Created,
    status: 201,
    run: ({ user, params, body }) => adoptSubject(user, params.id, body.link, body.mode),
  }),
  proposeRuleJob: post('/policies/{id}/changes', {
    summary: 'Propose one of the common jobs, such as a block or a rate limit',
    needs: 'editor',
    body: RuleJobSchema,
    reply: Created,
    status: 201,
    run: ({ user, params, body }) => proposeRuleJob(user, params.id, body),
  }),
  checkExpression: post('/projects/{id}/expression-checks', {
    summary: 'Ask Google whether an expression is valid in a policy',
    description: 'It uses `validateOnly`, and changes nothing.',
    needs: 'editor',
    body: z.strictObject({ link: Link, type: z.string().optional(), expression: z.string() }),
    reply: z.object({ verdict: oneOf('accepted', 'refused', 'unknown'), message: z.string().optional() }),
    run: ({ user, params, body }) => checkExpression(user, params.id, body),
  }),
  tryRequest: post('/policies/{id}/decision', {
    summary: 'Find the rule that decides a request',
    description: 'It uses the policy as last seen, and changes nothing.',
    needs: 'viewer',
    body: z.strictObject({
      address: z.string().describe('Of the client that sends the request.'),
      country: z.string().optional(),
      url: z.string().default('https://example.com/'),
      method: z.string().optional(),
      headers: z.record(z.string(), z.string()).optional(),
    }),
    reply: z.object({
      rule: Rule,
      doubts: z
        .array(Rule.extend({ needs: z.array(z.string()) }))
        .describe('Earlier rules that could not be evaluated. If one matches, it decides.'),
      previews: z.array(Rule).describe('Earlier rules that match and only log.'),
    }),
    run: async ({ user, params, body: { address, country, ...request } }) => {
      const { rule, doubts, previews } = await tryRequest(user, params.id, request, { address, country });
      return {
        rule: ruleView(rule),
        doubts: doubts.map((doubt) => ({ ...ruleView(doubt.rule), needs: doubt.needs })),
        previews: previews.map(ruleView),
      };
    },
  }),
};
