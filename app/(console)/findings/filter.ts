type Query = Record<string, string | undefined>;

/** The page's address as the service's filter. A form sends its empty fields too. */
export const findingFilter = ({
  show,
  project,
  loadBalancer,
  check,
  writer,
  severity,
  selected,
}: Query): Record<string, unknown> => ({
  state: show || undefined,
  projectId: project || undefined,
  loadBalancerId: loadBalancer || undefined,
  check: check || undefined,
  writer: writer || undefined,
  severity: severity || undefined,
  ids: selected ? selected.split('.') : undefined,
});
