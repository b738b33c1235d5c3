import type { SubjectKind } from '@/lib/model/subjects';

type Query = Record<string, string | undefined>;

function withQuery(path: string, query: Query = {}): string {
  const search = new URLSearchParams(
    Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1])),
  );
  return search.size > 0 ? `${path}?${search}` : path;
}

const SUBJECT_PAGES: Record<SubjectKind, string> = {
  'load-balancer': '/load-balancers',
  'security-policy': '/policies',
  'certificate-map': '/certificate-maps',
};

/** Every address in the console is built here. */
export const urls = {
  welcome: (next?: string): string => withQuery('/', { next }),
  /** The same as `/healthz`, which Cloud Run keeps for itself. */
  health: (): string => '/health',
  loadBalancers: (query?: Query): string => withQuery('/load-balancers', query),
  newLoadBalancer: (query?: Query): string => withQuery('/load-balancers/new', query),
  loadBalancer: (id: string, query?: Query): string => withQuery(`/load-balancers/${id}`, query),
  /** Its own page. `loadBalancer` forwards to it, which is slower, for a link that doesn't know the kind. */
  subject: (kind: SubjectKind, id: string, query?: Query): string =>
    withQuery(`${SUBJECT_PAGES[kind]}/${id}`, query),
  policies: (query?: Query): string => withQuery('/policies', query),
  certificates: (query?: Query): string => withQuery('/certificates', query),
  draft: (id: string, query?: Query): string => withQuery(`/drafts/${id}`, query),
  changes: (query?: Query): string => withQuery('/changes', query),
  reviewPlan: (): string => '/changes/review',
  change: (id: string, query?: Query): string => withQuery(`/changes/${id}`, query),
  batch: (id: string): string => `/changes/batches/${id}`,
  onCall: (query?: Query): string => withQuery('/on-call', query),
  newDrain: (query: Query): string => withQuery('/on-call/drain', query),
  drain: (id: string): string => `/on-call/drains/${id}`,
  undrain: (id: string, query?: Query): string => withQuery(`/on-call/drains/${id}/undrain`, query),
  rollout: (id: string): string => `/changes/rollouts/${id}`,
  newRollout: (loadBalancerId: string): string => `/load-balancers/${loadBalancerId}/rollout`,
  sharedChange: (token: string): string => `/share/${token}`,
  importFiles: (query?: Query): string => withQuery('/load-balancers/import', query),
  exportLoadBalancer: (id: string, query?: Query): string => withQuery(`/load-balancers/${id}/export`, query),
  migration: (id: string): string => `/load-balancers/${id}/migrate`,
  driftExport: (query?: Query): string => withQuery('/drift/export', query),
  drift: (query?: Query): string => withQuery('/drift', query),
  oneDrift: (id: string): string => `/drift/${id}`,
  findings: (query?: Query): string => withQuery('/findings', query),
  findingsExport: (query?: Query): string => withQuery('/findings/export', query),
  projects: (query?: Query): string => withQuery('/projects', query),
  newProject: (query?: Query): string => withQuery('/projects/new', query),
  project: (id: string, query?: Query): string => withQuery(`/projects/${id}`, query),
  notifications: (query?: Query): string => withQuery('/notifications', query),
  teamRules: (): string => '/team-rules',
  windows: (): string => '/windows',
  people: (query?: Query): string => withQuery('/people', query),
  invitation: (token: string): string => `/invitation/${token}`,
  account: (): string => '/account',
  operations: (): string => '/operations',
  tokens: (): string => '/tokens',
  audit: (query?: Query): string => withQuery('/audit', query),
  auditReport: (query?: Query): string => withQuery('/audit/report', query),
  auditReportExport: (query?: Query): string => withQuery('/audit/report/export', query),
  auditExport: (query?: Query): string => withQuery('/audit/export', query),
};

/** Where to go after signing in. Anything but a path on this console leads to the list of load balancers. */
export function landingFor(next: string | undefined): string {
  return next && /^\/[a-z][\w/-]*(\?[^\s\\]*)?$/.test(next) ? next : urls.loadBalancers();
}
