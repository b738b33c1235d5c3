import { findHolders } from '@/lib/db/load-balancers';
import { findLive } from '@/lib/db/snapshots';
import { asString, asStrings } from '@/lib/model/json';
import { toLink } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import { announce } from './announce';

const DAY_MS = 86_400_000;
/** Google renews its own certificates about a month ahead, so one of those is news only when that is overdue. */
const WARNING_DAYS = { own: [0, 1, 7, 30], managed: [0, 1, 7, 14] };

/** Warns, once at each stage, of the certificates that a project's load balancers serve, whoever owns them. */
export async function announceExpiringCertificates(projectId: string, now = Date.now()): Promise<void> {
  const certificates = await findLive([projectId], { collections: ['sslCertificates'] });
  const expiring = certificates.flatMap((certificate) => warningFor(certificate, now) ?? []);
  if (expiring.length === 0) return;
  const proxies = await findLive([projectId], { collections: ['targetHttpsProxies', 'targetSslProxies'] });
  const loadBalancers = await findHolders(projectId);

  for (const { resource, expiresAt, stage } of expiring) {
    const servers = new Set(
      proxies
        .filter((proxy) => asStrings(proxy.sslCertificates).some((link) => toLink(link) === resource))
        .map(linkOf),
    );
    for (const { id, name } of loadBalancers.filter(({ links }) => links.some((link) => servers.has(link))))
      await announce(projectId, `${id} ${resource} ${expiresAt} ${stage}`, {
        type: 'certificate.expiring',
        loadBalancer: { id, name },
        resource,
        expiresAt,
      });
  }
}

function warningFor(
  certificate: Resource,
  now: number,
): { resource: string; expiresAt: string; stage: number } | undefined {
  const expiry = Date.parse(asString(certificate.expireTime) ?? '');
  const stage = WARNING_DAYS[certificate.type === 'MANAGED' ? 'managed' : 'own'].find(
    (days) => expiry - now <= days * DAY_MS,
  );
  if (stage === undefined) return undefined;
  return { resource: linkOf(certificate), expiresAt: new Date(expiry).toISOString(), stage };
}
