// What clients would meet at each address and port, read from the emulator's own state with none of the planner's code.
const keyOf = (link) => link.slice(link.indexOf('projects/'));

function leadsToBackend(resource, find) {
  if (!resource) return false;
  if (resource.bucketName || resource.instances?.length) return true;
  if (resource.kind === 'compute#backendService')
    return resource.backends?.some(({ group }) => find(group)) ?? false;
  const named = JSON.stringify({
    ...resource,
    usedBy: undefined,
    selfLink: undefined,
    selfLinkWithId: undefined,
  }).match(/projects\/[\w/-]+\/(target\w+|urlMaps|backendServices|backendBuckets)\/[\w-]+/g);
  return named
    ? named.every((link) => leadsToBackend(find(link), find))
    : Boolean(resource.defaultUrlRedirect);
}

function tlsOf(proxy, find) {
  if (!/Https|Ssl/.test(proxy?.kind ?? '')) return 'none';
  const isActive = (link) =>
    link.includes('certificatemanager') ||
    (find(link) && (find(link).managed?.status ?? 'ACTIVE') === 'ACTIVE');
  return proxy.certificateMap || proxy.sslCertificates?.some(isActive) ? 'active' : 'broken';
}

/** By address, protocol and port. */
export function frontendsAt(emulator) {
  const resources = new Map(emulator.exportState().entries.map(({ body }) => [keyOf(body.selfLink), body]));
  const find = (link) => link && resources.get(keyOf(link));
  return new Map(
    [...resources]
      .filter(([, { kind }]) => kind === 'compute#forwardingRule')
      .flatMap(([link, rule]) =>
        (rule.ports ?? [rule.portRange?.replace(/^(\d+)-\1$/, '$1') ?? 'all']).map((port) => [
          `${rule.IPAddress} ${rule.IPProtocol} ${port}${rule.sourceIpRanges ?? ''}`,
          { rule: link, serves: leadsToBackend(rule, find), tls: tlsOf(find(rule.target), find) },
        ]),
      ),
  );
}

/**
 * `moments` are the frontends before the first step and after each, with the steps done by then. A frontend that
 * is there at both ends may be missing only between two steps that say `interrupted`.
 */
export function brokenFrontends(moments) {
  const [first, last] = [moments[0].frontends, moments.at(-1).frontends];
  const shared = [...first.keys()].filter((key) => last.has(key));
  const faults = shared.flatMap((key) => {
    const [before, after] = [first.get(key), last.get(key)];
    const announced = (steps, method, rule) =>
      steps.some(
        (step) => step.method === method && step.resource === rule && step.traffic === 'interrupted',
      );
    const isSwapped = announced(moments.at(-1).done, 'insert', after.rule);
    return moments.flatMap(({ frontends, done }) => {
      const now = frontends.get(key);
      const when = `after step ${done.length}, ${done.at(-1)?.method} ${done.at(-1)?.resource}`;
      if (!now) return isSwapped && announced(done, 'delete', before.rule) ? [] : `${key} is gone ${when}`;
      if (before.serves && after.serves && !now.serves) return `${key} leads nowhere ${when}`;
      const needsTls = before.tls === 'active' && after.tls !== 'none';
      return needsTls && now.tls !== 'active' ? `${key} has no active certificate ${when}` : [];
    });
  });
  return { shared, faults };
}
