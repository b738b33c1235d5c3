type Query = Record<string, string | undefined>;

function withQuery(path: string, query: Query = {}): string {
  const search = new URLSearchParams(
    Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1])),
  );
  return search.size > 0 ? `${path}?${search}` : path;
}

/** Every address in the console is built here. */
export const urls = {
  welcome: (next?: string): string => withQuery('/', { next }),
  loadBalancers: (query?: Query): string => withQuery('/load-balancers', query),
  newLoadBalancer: (query?: Query): string => withQuery('/load-balancers/new', query),
  loadBalancer: (id: string, query?: Query): string => withQuery(`/load-balancers/${id}`, query),
  draft: (id: string, query?: Query): string => withQuery(`/drafts/${id}`, query),
  changes: (query?: Query): string => withQuery('/changes', query),
  change: (id: string): string => `/changes/${id}`,
  drift: (query?: Query): string => withQuery('/drift', query),
  projects: (): string => '/projects',
  newProject: (): string => '/projects/new',
  project: (id: string): string => `/projects/${id}`,
  people: (): string => '/people',
};

/** Where to go after signing in. Anything but a path on this console leads to the list of load balancers. */
export function landingFor(next: string | undefined): string {
  return next && /^\/[a-z][\w/-]*(\?[^\s\\]*)?$/.test(next) ? next : urls.loadBalancers();
}
