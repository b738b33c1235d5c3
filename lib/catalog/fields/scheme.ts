import { schemeOf } from '@/lib/model/load-balancer-types';
import type { Resource } from '@/lib/model/resource';
import { choice, hidden, oneOf } from './build';
import { isGlobal } from './common';
import { always, needs } from './conditions';

export const SCHEME = oneOf(
  choice('EXTERNAL_MANAGED', 'External, managed'),
  choice('EXTERNAL', 'External, classic or passthrough'),
  choice('INTERNAL_MANAGED', 'Internal, managed'),
  choice(
    'INTERNAL',
    'Internal passthrough',
    needs({ level: ['regional'] }, 'Internal passthrough load balancers are regional.'),
  ),
  choice(
    'INTERNAL_SELF_MANAGED',
    'Service mesh',
    needs({ level: ['global'] }, 'The resources of a service mesh are global.'),
  ),
  hidden(
    'EXTERNAL_PASSTHROUGH',
    'Global external passthrough',
    always('warn', 'This scheme is in Preview and not in the v1 API, so Plumbline can only show it.'),
  ),
);

export const isPassthroughService = (service: Resource): boolean =>
  schemeOf(service) === 'INTERNAL' || (schemeOf(service) === 'EXTERNAL' && !isGlobal(service));
