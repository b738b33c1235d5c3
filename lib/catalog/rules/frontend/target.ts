import { nounOf } from '@/lib/model/collections';
import {
  isLoadBalancerRule,
  schemeOf,
  targetCollectionOf,
  typeOfRule,
  TYPES,
} from '@/lib/model/load-balancer-types';
import { collectionOf } from '@/lib/model/resource';
import { clash, error, removing, setTo, warning, type Findings } from '../finding';
import type { Rule, Subject } from '../subject';

const KNOWN_SCHEMES = new Set<string>(Object.values(TYPES).map(({ scheme }) => scheme));

function* hasOneTarget({ resource }: Subject): Findings {
  if (!resource.target && !resource.backendService)
    yield error(
      'rule-one-target',
      [schemeOf(resource) === 'INTERNAL' ? 'backendService' : 'target'],
      'The forwarding rule sends its traffic nowhere.',
      'Choose a proxy or target pool as the target, or a backend service for a passthrough load balancer.',
    );
  if (resource.target && resource.backendService) {
    const surplus = schemeOf(resource) === 'INTERNAL' ? 'target' : 'backendService';
    yield clash(
      error(
        'rule-one-target',
        [surplus],
        'A forwarding rule has a target or a backend service, not both.',
        'Keep backendService for a passthrough load balancer, and target for any other.',
        removing(`Remove ${surplus}`, [surplus]),
      ),
      [surplus === 'target' ? 'backendService' : 'target'],
    );
  }
}

function* targetIsInItsField({ resource }: Subject): Findings {
  const [written, proper] = resource.target ? ['target', 'backendService'] : ['backendService', 'target'];
  const namesService = targetCollectionOf(resource) === 'backendServices';
  if (!typeOfRule(resource) || resource[proper] || namesService === (written === 'backendService')) return;
  yield clash(
    error(
      'rule-one-target',
      [written],
      'A backend service goes in backendService, and a proxy or target pool in target.',
      `Move it to ${proper}.`,
      {
        label: `Move it to ${proper}`,
        edits: [{ path: [proper], value: resource[written] }, { path: [written] }],
      },
    ),
    [proper],
  );
}

function* makesAType({ resource, graph, level }: Subject): Findings {
  const scheme = schemeOf(resource);
  if (!isLoadBalancerRule(resource) || typeOfRule(resource) || !KNOWN_SCHEMES.has(scheme)) return;
  const message = `No load balancer has a ${level} ${scheme} forwarding rule in front of this ${nounOf(targetCollectionOf(resource) ?? '')}.`;
  // Where the service's scheme would make a type, the rule's scheme is the odd one out.
  const service = graph.downstreamOf(resource).find((found) => collectionOf(found) === 'backendServices');
  const intended = service ? schemeOf(service) : 'EXTERNAL';
  const path = ['loadBalancingScheme'];
  const target = [resource.target ? 'target' : 'backendService'];
  if (
    (service || targetCollectionOf(resource) === 'targetPools') &&
    typeOfRule({ ...resource, loadBalancingScheme: intended })
  )
    yield clash(
      error('no-such-type', path, message, `Use the scheme ${intended}.`, setTo(path, intended)),
      target,
    );
  else
    yield clash(
      error(
        'no-such-type',
        target,
        message,
        'Choose another kind of target, or change the scheme or scope of the rule.',
      ),
      path,
    );
}

export function* proxyHasAService({ resource }: Subject): Findings {
  if (!resource.service)
    yield warning(
      'proxy-without-service',
      ['service'],
      'The proxy names no backend service. That works only with TLS routes, which are in Preview and which Plumbline cannot see.',
      'Choose a backend service, unless a TLS route does.',
    );
}

export const TARGET_RULES: Rule[] = [hasOneTarget, targetIsInItsField, makesAType];
