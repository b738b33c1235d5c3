import pLimit from 'p-limit';
import { findLoadBalancer } from '@/lib/db/load-balancers';
import { findLive } from '@/lib/db/snapshots';
import { asList } from '@/lib/model/json';
import { referencesOf } from '@/lib/model/references';
import { linkOf } from '@/lib/model/resource';
import { reach } from '../access';
import { describeFailure } from '../failure';
import { gatewayFor } from '../gateways';
import type { User } from '../views/accounts';
import type { BackendHealth } from '../views/load-balancers';

const CALLS_AT_ONCE = 6;

/** Asks Google now. Backends with no health check, such as Cloud Run, have no health to report. */
export async function getBackendHealth(user: User, id: string): Promise<BackendHealth[]> {
  const [{ links }, project] = await reach(user, 'load balancer', findLoadBalancer, id);
  const services = await findLive([project.id], { links, collections: ['backendServices', 'targetPools'] });
  const backends = services
    .filter(({ healthChecks }) => asList(healthChecks).length > 0)
    .flatMap((service) =>
      referencesOf(service)
        .filter(({ path }) => path[0] === 'backends' || path[0] === 'instances')
        .map(({ link }) => ({ service: linkOf(service), member: link })),
    );
  return pLimit(CALLS_AT_ONCE).map(backends, async (backend) => {
    try {
      const endpoints = await gatewayFor(project).getHealth(backend.service, backend.member);
      const healthy = endpoints.filter(({ healthState }) => healthState === 'HEALTHY').length;
      return { ...backend, healthy, total: endpoints.length };
    } catch (error) {
      return { ...backend, healthy: 0, total: 0, error: describeFailure(error).message };
    }
  });
}
