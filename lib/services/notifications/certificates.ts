import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { titleOf } from '@/lib/catalog/graph/outline';
import { CERTIFICATE_COLLECTIONS, hasFailed } from '@/lib/catalog/rules/frontend/certificate-facts';
import { findHolders } from '@/lib/db/load-balancers';
import { findLastScan } from '@/lib/db/scans';
import { findLive } from '@/lib/db/snapshots';
import { warningDaysOf } from '@/lib/journey/host-certificates';
import { certificateOf } from '@/lib/journey/tls';
import { partsOf, type Link } from '@/lib/model/link';
import { collectionOf, identityOf, linkOf, type Resource } from '@/lib/model/resource';
import { DAY_MS } from '@/lib/model/time';
import { covers } from '@/lib/model/unread';
import { certificateTrouble, usersOf } from '@/lib/plan/certificate-trouble';
import { announce } from './announce';

/** The stages that follow the first warning. */
const LAST_DAYS = [0, 1, 7];

/** Warns, once at each stage, of the certificates that a project's load balancers serve, whoever owns them. */
export async function announceExpiringCertificates(projectId: string, now = Date.now()): Promise<void> {
  const certificates = await findLive([projectId], { collections: CERTIFICATE_COLLECTIONS });
  const expiring = certificates.flatMap((certificate) => warningFor(certificate, now) ?? []);
  if (expiring.length === 0) return;
  const { toTell } = await frontendsIn(projectId);
  const failures = (await findLastScan(projectId))?.failures ?? [];
  for (const { certificate, resource, expiresAt, stage } of expiring)
    for (const loadBalancer of toTell(certificate))
      await announce(projectId, `${loadBalancer.id} ${resource} ${expiresAt} ${stage}`, {
        type: 'certificate.expiring',
        loadBalancer,
        resource,
        expiresAt,
        unread: failures.find((failed) => covers(failed, partsOf(resource)))?.message,
      });
}

/** Announces each domain that blocks a certificate: once for each cause, and once more if Google gives up. */
export async function announceFailedCertificates(projectId: string): Promise<void> {
  const certificates = await findLive([projectId], { collections: CERTIFICATE_COLLECTIONS });
  const failed = certificates.filter(hasFailed);
  if (failed.length === 0) return;
  const { graph, toTell } = await frontendsIn(projectId);
  for (const certificate of failed) {
    const resource = linkOf(certificate);
    const { title, isFinal, causes } = certificateTrouble(certificate, graph)!;
    // A renewal that fails is news again, and each renewal has its own expiry to beat.
    const attempt = [resource, certificate.id, certificate.expireTime, isFinal];
    for (const loadBalancer of toTell(certificate))
      for (const cause of causes.length > 0 ? causes : [undefined])
        await announce(projectId, [loadBalancer.id, ...attempt, cause?.subject, cause?.code].join(' '), {
          type: 'certificate.failed',
          loadBalancer,
          resource,
          title,
          isFinal,
          cause,
        });
  }
}

/** `toTell` gives the load balancers that serve a certificate. */
async function frontendsIn(
  projectId: string,
): Promise<{ graph: ResourceGraph; toTell: (certificate: Resource) => { id: string; name: string }[] }> {
  const collections = [
    'forwardingRules',
    'targetHttpsProxies',
    'targetSslProxies',
    'certificateMapEntries',
    'certificates',
    'dnsAuthorizations',
  ];
  const graph = new ResourceGraph(await findLive([projectId], { collections }));
  const loadBalancers = await findHolders(projectId);
  return {
    graph,
    toTell(certificate) {
      const users = usersOf(certificate, graph);
      const proxies = users.filter((user) => collectionOf(user).endsWith('Proxies'));
      // One that a change is waiting for is in no entry yet.
      const held = new Set(
        (proxies.length > 0 || !identityOf(certificate).api ? proxies : [certificate]).map(linkOf),
      );
      const all = loadBalancers.filter(({ links }) => links.some((link) => held.has(link)));
      // A map is shared, so a certificate in it is announced only once: to its owner, or else to the first that serves it.
      const isShared = users.some((user) => collectionOf(user) === 'certificateMapEntries');
      const owner = all.find(({ links }) => links.includes(linkOf(certificate)));
      const told = isShared
        ? [owner ?? all.toSorted((a, b) => a.id.localeCompare(b.id)).slice(0, 1)].flat()
        : all;
      return told.map((one) => ({ id: one.id, name: titleOf(one) }));
    },
  };
}

function warningFor(
  certificate: Resource,
  now: number,
): { certificate: Resource; resource: Link; expiresAt: string; stage: number } | undefined {
  const facts = certificateOf(certificate);
  const { link: resource, expiresAt } = facts;
  const first = warningDaysOf(facts);
  if (!expiresAt) return undefined;
  const stage = [...LAST_DAYS.filter((days) => days < first), first].find(
    (days) => Date.parse(expiresAt) - now <= days * DAY_MS,
  );
  return stage === undefined ? undefined : { certificate, resource, expiresAt, stage };
}
