import { createHash } from 'node:crypto';
import { discover } from '@/lib/catalog/graph/discover';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { outlineOf } from '@/lib/catalog/graph/outline';
import { inProject } from '@/lib/db/client';
import { beginCheck, storeFindings, type NewFinding } from '@/lib/db/findings';
import { byHeldLink, findHolders, type Holder } from '@/lib/db/load-balancers';
import { findProject, findProjects, type ProjectRow } from '@/lib/db/projects';
import { findLastScan } from '@/lib/db/scans';
import { findLive } from '@/lib/db/snapshots';
import { FINDING_SEVERITIES, isFinding, type Finding, type Gap } from '@/lib/findings/checks';
import { checkFootprint } from '@/lib/findings/find';
import { remedyFor } from '@/lib/findings/remedy';
import { snippetFor } from '@/lib/findings/snippets';
import { Footprint } from '@/lib/journey/footprint';
import { sameJson } from '@/lib/model/json';
import { parseLink, partsOf, type Link } from '@/lib/model/link';
import { toolOf, type Writer } from '@/lib/model/owner-signs';
import { collectionOf, linkOf, type Resource } from '@/lib/model/resource';
import { isOptional } from '@/lib/model/unread';
import type { FindingDetails } from '@/lib/records/findings';
import { endpointsOf, foreignLinksIn } from '../load-balancers/footprint';
import { findReferredTo } from '../projects/surroundings';

/** A load balancer as a finding names it. */
type Served = { id?: string; name: string; writer: Writer };

/** The findings job. It reads what the scans have stored, and asks Google nothing. */
export async function checkProject(projectId: string): Promise<void> {
  const project = await findProject(projectId);
  if (!project || project.removedAt) return;
  const began = await inProject(projectId, beginCheck);
  const [own, holders, { unread, unreadCertificates }] = [
    await findLive([projectId]),
    await findHolders(projectId),
    await whyUnread(project),
  ];
  const abroad = foreignLinksIn(own);
  const uses = [...new Set(abroad.map((link) => partsOf(link).project))].sort();
  const neighbours = (uses.length > 0 ? await findProjects() : []).filter(
    ({ connection, name }) => connection === project.connection && uses.includes(name),
  );
  const borrowed = await Promise.all(neighbours.map(({ id }) => borrowedFrom(id, abroad)));
  const endpoints = Object.fromEntries(await endpointsOf(projectId, own));
  const footprint = new Footprint(new ResourceGraph([...own, ...borrowed.flat()]), { endpoints });

  const { findings, gaps } = checkFootprint(footprint, {
    isWhole: !unread,
    usedElsewhere: holders.flatMap(({ standsForId, footprint: links }) => (standsForId ? links : [])),
  });
  const ownLinks = new Set(own.map(linkOf));
  const results = [
    ...findings.filter(({ rules, resource }) => rules.length > 0 || ownLinks.has(resource)),
    ...gaps,
    ...[unread ?? [], unreadCertificates ?? []]
      .flat()
      .map((message) => ({ resource: '', rules: [], message })),
  ];
  const rows = results.map(rowMaker(project, footprint, holders, neighbours));
  // If the neighbouring projects differ from those that the sum covered, the next round checks again.
  const checkedInputs = sameJson(uses, began.uses) ? began.inputs : null;
  await inProject(projectId, (tx) => storeFindings(tx, rows, { checkedInputs, uses }));
}

/** Certificate Manager is optional, so without it only the checks of certificates are in doubt. */
async function whyUnread({
  id,
  name,
}: ProjectRow): Promise<{ unread?: string; unreadCertificates?: string }> {
  const scan = await findLastScan(id);
  if (!scan) return { unread: `${name} has not been scanned yet.` };
  const failure = scan.failures.find((one) => !isOptional(one));
  const optional = scan.failures.find(isOptional);
  return {
    unread:
      failure &&
      `The last scan could not read all of ${name}, so its findings may be out of date. ${failure.message}`,
    unreadCertificates:
      optional &&
      `The last scan could not read Certificate Manager in ${name}, so its certificates were not checked. ${optional.message}`,
  };
}

async function borrowedFrom(projectId: string, links: Link[]): Promise<Resource[]> {
  const start = await findLive([projectId], { links });
  return [...start, ...(await findReferredTo(projectId, start))];
}

function servedByRule({ graph }: Footprint, holders: Holder[]): Map<Link, Served> {
  const holderOf = new Map(
    holders.flatMap((holder) => [...holder.attached, ...holder.links].map((link) => [link, holder] as const)),
  );
  return new Map(
    discover(graph.resources).loadBalancers.flatMap(({ name, resources }) => {
      const parts = resources.flatMap((link) => graph.at(link) ?? []);
      const { title, writer = 'Unknown' } = outlineOf(parts);
      const rules = parts.filter((part) => collectionOf(part) === 'forwardingRules').map(linkOf);
      return rules.map((rule): [Link, Served] => {
        const holder = holderOf.get(rule);
        const served = { id: holder?.id, name: title ?? holder?.name ?? name };
        return [rule, { ...served, writer: holder?.mode === 'managed' ? 'Plumbline' : writer }];
      });
    }),
  );
}

const digestOf = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 32);

function rowMaker(
  project: ProjectRow,
  footprint: Footprint,
  holders: Holder[],
  neighbours: ProjectRow[],
): (result: Finding | Gap) => NewFinding {
  const [served, owners] = [servedByRule(footprint, holders), byHeldLink(holders)];
  return (result) => {
    const { check = '', resource, rules, message } = result;
    const finding = isFinding(result) ? result : undefined;
    const [body, rule] = [footprint.graph.at(resource), footprint.graph.at(rules[0] ?? '')];
    const users = rules.flatMap((link) => served.get(link) ?? []);
    const remedy = finding && remedyFor(finding, footprint);
    const owner = owners.get(remedy?.target ?? resource);
    const isManaged = owner?.mode === 'managed';
    const others = users.map((user) => user.writer).find((writer) => writer !== 'Plumbline');
    const writer = isManaged ? 'Plumbline' : (others ?? (body && toolOf([body])) ?? 'Unknown');
    const details: FindingDetails = {
      message,
      fix: finding?.fix,
      loadBalancers: [...new Map(users.map(({ id, name }) => [id ?? name, { id, name }])).values()],
      remedy,
      ownerId: isManaged ? owner.id : undefined,
      adoptable:
        remedy && owner?.kind === 'load-balancer' && writer === 'Unknown'
          ? { id: owner.id, name: owner.name }
          : undefined,
      snippet: finding && body && rule && snippetFor(finding, remedy, { writer, rule, resource: body }),
    };
    const row = {
      id: digestOf([project.id, check, resource, finding ? finding.from : message]),
      check,
      severity: finding?.severity ?? 'unchecked',
      rank: finding ? FINDING_SEVERITIES.indexOf(finding.severity) : FINDING_SEVERITIES.length,
      resource,
      foreignProjectId:
        (finding && neighbours.find(({ name }) => name === parseLink(resource)?.project)?.id) ?? null,
      writer,
      loadBalancerIds: details.loadBalancers.flatMap(({ id }) => id ?? []),
      details,
      from: finding?.from ? new Date(finding.from) : undefined,
      until: finding?.until ? new Date(finding.until) : null,
    } as const;
    return { ...row, digest: digestOf(row) };
  };
}
