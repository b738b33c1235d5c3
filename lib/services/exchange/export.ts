import { toDesired } from '@/lib/diff/writable';
import { exportDocument, type Exported, type ExportOptions } from '@/lib/formats/export';
import type { Target } from '@/lib/formats/format';
import { documentOf, type LoadBalancerDocument } from '@/lib/model/document';
import { linkOf } from '@/lib/model/resource';
import { getLoadBalancer } from '../load-balancers/queries';
import type { User } from '../views/accounts';
import type { ExportSource } from '../views/exchange';
import type { LoadBalancerView } from '../views/load-balancers';
import { extrasOf } from './split';

export interface ExportRequest extends ExportOptions {
  target: Target;
  source?: ExportSource;
}

export async function exportLoadBalancer(
  user: User,
  id: string,
  { target, source = 'desired', ...options }: ExportRequest,
): Promise<Exported & { name: string; resourceCount: number }> {
  const loadBalancer = await getLoadBalancer(user, id);
  const document = documentFrom(loadBalancer, source);
  return {
    ...exportDocument(document, target, options),
    name: loadBalancer.name,
    resourceCount: document.resources.length,
  };
}

function documentFrom(
  { name, document, live, openDrift }: LoadBalancerView,
  source: ExportSource,
): LoadBalancerDocument {
  if (source === 'desired') return document;
  const drifted = new Set(openDrift.map(({ resource }) => resource));
  const resources = live.filter((resource) => source === 'live' || drifted.has(linkOf(resource)));
  // A scan lists neither endpoints nor the values of keys.
  const { endpoints, signedUrlKeys } = document;
  return {
    ...documentOf(resources.map(toDesired), name),
    ...extrasOf({ endpoints, signedUrlKeys }, new Set(resources.map(linkOf))),
  };
}
