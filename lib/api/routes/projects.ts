import { z } from 'zod';
import { WRITERS } from '@/lib/model/owner-signs';
import { setExpectedWriters } from '@/lib/services/drift/expected-writers';
import { adoptAll, adoptLoadBalancer } from '@/lib/services/load-balancers/adopt';
import { discoverProject } from '@/lib/services/load-balancers/discovery';
import { pushDesiredState } from '@/lib/services/load-balancers/push';
import { listAvailableProjects } from '@/lib/services/projects/available';
import {
  addProject,
  addProjects,
  removeProject,
  setWatching,
  testProject,
} from '@/lib/services/projects/connect';
import {
  getProject,
  getProjectContext,
  listProjects,
  setApprovalsNeeded,
} from '@/lib/services/projects/projects';
import { eraseProjectSecrets } from '@/lib/services/secrets/erase';
import { PageQuery, pageOf, slice } from '../paging';
import { del, get, post, put } from '../route';
import {
  Created,
  Flag,
  Link,
  NamedRef,
  oneOf,
  ProjectRef,
  Resource,
  Time,
  TypeCode,
} from '../schemas/common';
import { Scan } from '../schemas/drift';
import { Mode } from '../schemas/load-balancers';
import { Note, readSource, Source } from './source';

const Refused = z.array(z.object({ name: z.string(), message: z.string() }));

const Credentials = z.object({
  connection: z.enum(['google', 'endpoint']).default('google'),
  impersonate: z.string().optional().describe('A service account to act as.'),
});

const Terms = Credentials.extend({
  approvalsNeeded: z.int().optional(),
  watch: z
    .boolean()
    .optional()
    .describe('Unless it is false, all load balancers are watched, also later ones.'),
});

const AvailableProjects = z.object({
  projects: z.array(
    z.object({
      name: z.string().describe('Its id in Google Cloud.'),
      displayName: z.string(),
      folders: z.array(NamedRef).describe('Its folders, from the top down.'),
      labels: z.array(z.string()).describe('Each as `key=value`.'),
      isAdded: z.boolean(),
    }),
  ),
  notes: z.array(z.string()).describe('What could not be listed, and the role that it needs.'),
});

const Project = ProjectRef.extend({
  impersonate: z.string().optional(),
  approvalsNeeded: z.int(),
  expectedWriters: z.array(z.string()),
  regions: z.array(z.string()),
  removedAt: Time.optional(),
  loadBalancerCount: z.int(),
  watching: z.object({
    isOn: z.boolean().describe('New load balancers are watched automatically.'),
    isBusy: z.boolean().describe('A job is reading the project to watch what is new.'),
    done: z.int(),
    total: z.int(),
    refused: Refused.describe('The first few that could not be watched. Each scan tries again.'),
  }),
  lastScan: Scan.optional(),
  pollTrouble: z
    .object({
      status: oneOf('partial', 'failed'),
      since: Time,
      message: z.string(),
      scanIntervalSeconds: z.int().describe('How long a change that polls miss can take to show.'),
    })
    .optional()
    .describe('Present while the polls for changes between scans fail, or miss part of the project.'),
}).meta({ id: 'Project' });

const ConnectionReport = z.object({
  canRead: z.boolean(),
  canChange: z.boolean().optional(),
  summary: z.string(),
  findings: z.array(
    z.object({
      kind: oneOf('credentials', 'api-disabled', 'unknown-project', 'permissions', 'unavailable'),
      message: z.string(),
      permissions: z.array(z.string()).optional(),
      role: z.string().optional(),
    }),
  ),
});

const Discovery = z.object({
  loadBalancers: z.array(
    z.object({
      key: Link.describe('What to send as `key` to adopt or watch it.'),
      name: z.string(),
      title: z.string(),
      writer: z.enum(WRITERS),
      type: TypeCode.optional(),
      resources: z.array(Link),
      addresses: z.array(z.string()),
      shared: z.array(Link).describe('What another load balancer uses too.'),
      missing: z.array(Link).describe('What it refers to that does not exist.'),
      signs: z.array(z.looseObject({})).describe('Signs that GKE or Terraform owns it.'),
      isPushed: z.boolean().describe('It is watched, and its desired state has been pushed from code.'),
      loadBalancerId: z.string().optional().describe('Set once it is managed or watched.'),
      mode: Mode.optional(),
      isLeftOut: z.boolean().describe('Somebody forgot it, so it is watched only if somebody asks.'),
    }),
  ),
  orphans: z.array(Link),
  lastScan: Scan.optional(),
});

export const Pushed = z.object({
  loadBalancers: z.array(NamedRef.extend({ revision: z.int(), differences: z.int() })),
  unused: z.array(Link).describe('Resources that belong to no watched load balancer.'),
  notCarried: z.array(Note),
});

export const PROJECT_ROUTES = {
  listProjects: get('/projects', {
    summary: 'List projects',
    needs: 'viewer',
    query: PageQuery.extend({
      removed: Flag.optional().describe('List only removed projects.'),
    }),
    reply: pageOf(Project),
    run: async ({ user, query }) => slice(await listProjects(user, query), query),
  }),
  addProject: post('/projects', {
    summary: 'Connect a project',
    needs: 'console administrator',
    body: Terms.extend({ name: z.string().describe('The project’s id in Google Cloud.') }).strict(),
    reply: Project,
    status: 201,
    run: async ({ user, body }) => getProject(user, (await addProject(user, body)).id),
  }),
  addProjects: post('/added-projects', {
    summary: 'Connect many projects',
    description:
      'Jobs then scan them: each project’s `watching` shows the progress. If one project is refused, the others are still added.',
    needs: 'console administrator',
    body: Terms.extend({
      names: z.array(z.string()).describe('Their ids in Google Cloud, at most 500.'),
    }).strict(),
    reply: z.object({
      added: z.array(ProjectRef),
      known: z.array(ProjectRef).describe('Those that had been added already. They are left as they are.'),
      refused: Refused,
    }),
    run: ({ user, body }) => addProjects(user, body),
  }),
  listAvailableProjects: get('/available-projects', {
    summary: 'List the projects that the console’s credentials can see',
    needs: 'console administrator',
    query: Credentials,
    reply: AvailableProjects,
    run: ({ user, query }) => listAvailableProjects(user, query),
  }),
  setWatching: put('/projects/{id}/watching', {
    summary: 'Set whether every load balancer in a project is watched',
    needs: 'administrator',
    body: z.strictObject({ watch: z.boolean() }),
    run: ({ user, params, body }) => setWatching(user, params.id, body.watch),
  }),
  getProject: get('/projects/{id}', {
    summary: 'Read a project',
    needs: 'viewer',
    reply: Project,
    run: ({ user, params }) => getProject(user, params.id),
  }),
  removeProject: post('/projects/{id}/remove', {
    summary: 'Stop reading a project, and keep its history',
    description: 'It writes nothing to Google. Its drafts and stored secrets are deleted.',
    needs: 'console administrator',
    body: z.strictObject({ confirmation: z.string().describe('The project’s id in Google Cloud.') }),
    run: ({ user, params, body }) => removeProject(user, params.id, body.confirmation),
  }),
  setApprovalsNeeded: put('/projects/{id}/approvals', {
    summary: 'Set how many approvals a change needs',
    needs: 'administrator',
    body: z.strictObject({ approvalsNeeded: z.int() }),
    run: ({ user, params, body }) => setApprovalsNeeded(user, params.id, body.approvalsNeeded),
  }),
  setExpectedWriters: put('/projects/{id}/expected-writers', {
    summary: 'Name the accounts whose edits to watched load balancers are not drift',
    needs: 'administrator',
    body: z.strictObject({ accounts: z.array(z.string()) }),
    run: ({ user, params, body }) => setExpectedWriters(user, params.id, body.accounts),
  }),
  testProject: post('/projects/{id}/test', {
    summary: 'Test a project’s credentials and permissions',
    needs: 'editor',
    reply: ConnectionReport,
    run: ({ user, params }) => testProject(user, params.id),
  }),
  listResources: get('/projects/{id}/resources', {
    summary: 'List what a document may refer to, as last seen',
    needs: 'viewer',
    query: PageQuery,
    reply: pageOf(Resource),
    run: async ({ user, params, query }) =>
      slice((await getProjectContext(user, params.id)).surroundings, query),
  }),
  discoverProject: get('/projects/{id}/discovery', {
    summary: 'Find a project’s load balancers, as of its last scan',
    needs: 'viewer',
    reply: Discovery,
    run: ({ user, params }) => discoverProject(user, params.id),
  }),
  adoptLoadBalancer: post('/projects/{id}/load-balancers', {
    summary: 'Manage or watch a load balancer that exists',
    description: 'It writes nothing to Google.',
    needs: 'editor',
    body: z.strictObject({ key: Link, mode: Mode }),
    reply: Created,
    status: 201,
    run: ({ user, params, body }) => adoptLoadBalancer(user, params.id, body.key, body.mode),
  }),
  adoptAll: post('/projects/{id}/adopt-all', {
    summary: 'Manage or watch all that were found',
    description:
      'It skips load balancers whose mode somebody has chosen. It does not manage those that GKE owns, and lists them in `refused`.',
    needs: 'editor',
    body: z.strictObject({
      mode: Mode,
      keys: z.array(Link).optional().describe('Only these, by the `key` that discovery gives.'),
    }),
    reply: z.object({
      ids: z.array(z.string()),
      refused: Refused,
    }),
    run: ({ user, params, body }) => adoptAll(user, params.id, body.mode, body.keys),
  }),
  pushDesiredState: put('/projects/{id}/desired-state', {
    summary: 'Set the desired state of watched load balancers from their code',
    needs: 'editor',
    body: Source,
    bodyLimit: 'files',
    reply: Pushed,
    run: async ({ user, params, body }) => {
      const { document, notCarried } = readSource(body, (await getProject(user, params.id)).name);
      return { ...(await pushDesiredState(user, { projectId: params.id }, document)), notCarried };
    },
  }),
  eraseProjectSecrets: del('/projects/{id}/secrets', {
    summary: 'Erase the stored secrets that no load balancer or draft uses any more',
    needs: 'administrator',
    run: ({ user, params }) => eraseProjectSecrets(user, params.id),
  }),
};
