type Query = Record<string, string | undefined>;

/** What narrows the list: each key of the page's address, and the service's name for it. */
const NARROWING = {
  project: 'projectId',
  loadBalancer: 'loadBalancerId',
  check: 'check',
  writer: 'writer',
  severity: 'severity',
  selected: 'ids',
};

/** A form sends its empty fields too. */
export const narrowingIn = (query: Query): Query =>
  Object.fromEntries(Object.keys(NARROWING).map((key) => [key, query[key] || undefined]));

/** The page's address as the service's filter. */
export const findingFilter = (query: Query): Record<string, unknown> => ({
  ...Object.fromEntries(Object.entries(NARROWING).map(([key, name]) => [name, query[key] || undefined])),
  state: query.show || undefined,
  ids: query.selected ? query.selected.split('.') : undefined,
});
