import { nounOf } from '@/lib/model/collections';
import {
  isLoadBalancerRule,
  schemeOf,
  targetCollectionOf,
  typeOfRule,
  TYPES,
} from '@/lib/model/load-balancer-types';
import { collectionOf } from '@/lib/model/resource';
import { error, exclusive, moving, removing, setTo, warning, type Findings } from '../finding';
import { parsePortRange } from '../port-ranges';
import { describeTypes, isOnly, type Rule, type Subject } from '../subject';
import { isInUse } from '../values';

const KNOWN_SCHEMES = new Set<string>(Object.values(TYPES).map(({ scheme }) => scheme));

function* hasOneTarget({ resource }: Subject): Findings {
  if (!resource.target && !resource.backendService)
    yield error(
      'rule-one-target',
      [schemeOf(resource) === 'INTERNAL' ? 'backendService' : 'target'],
      'The forwarding rule has no target or backend service.',
      'Choose a proxy or target pool as the target, or a backend service for a passthrough load balancer.',
    );
  if (resource.target && resource.backendService) {
    const surplus = schemeOf(resource) === 'INTERNAL' ? 'target' : 'backendService';
    yield error(
      'rule-one-target',
      [surplus],
      'A forwarding rule can have a target or a backend service, but not both.',
      'Keep backendService for a passthrough load balancer, and target for any other.',
      removing(`Remove ${surplus}`, [surplus]),
    ).against([surplus === 'target' ? 'backendService' : 'target']);
  }
}

function* targetIsInItsField({ resource }: Subject): Findings {
  const [written, proper] = resource.target ? ['target', 'backendService'] : ['backendService', 'target'];
  const namesService = targetCollectionOf(resource) === 'backendServices';
  if (!typeOfRule(resource) || resource[proper] || namesService === (written === 'backendService')) return;
  yield error(
    'rule-one-target',
    [written],
    'A backend service goes in backendService, and a proxy or target pool in target.',
    `Move it to ${proper}.`,
    moving(`Move it to ${proper}`, [written], [proper], resource[written]),
  ).against([proper]);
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
    yield error('no-such-type', path, message, `Use the scheme ${intended}.`, setTo(path, intended)).against(
      target,
    );
  else
    yield error(
      'no-such-type',
      target,
      message,
      'Choose another kind of target, or change the scheme or scope of the rule.',
    ).against(path);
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

const PORT_FIELDS = ['allPorts', 'ports', 'portRange'];

function* portsAreGivenOneWay({ resource, types }: Subject): Findings {
  const given = PORT_FIELDS.filter((key) => isInUse(resource[key]));
  if (given.length > 1) yield exclusive('ports-one-way', [], given);
  if (given.length === 0 && isOnly(types, 'IN') && resource.IPProtocol !== 'L3_DEFAULT')
    yield error(
      'ports-needed',
      ['ports'],
      'An internal passthrough rule must say which ports it forwards.',
      'List up to five ports, or choose all ports.',
    );
}

function* proxyHasOnePort({ resource }: Subject): Findings {
  const type = typeOfRule(resource);
  if (!type || TYPES[type].family === 'passthrough') return;
  const path = ['portRange'];
  const range = parsePortRange(resource.portRange);
  const message = `A frontend of ${describeTypes([type])} listens on exactly one port.`;
  if (!PORT_FIELDS.some((key) => isInUse(resource[key])))
    yield error('single-port', path, message, 'Give the port.');
  else if (range && range.from !== range.to)
    yield error(
      'single-port',
      path,
      message,
      'Give one port, and add a frontend for each further port.',
      setTo(path, String(range.from), `Use port ${range.from}`),
    );
}

function* everyProtocolNeedsAllPorts({ resource, types }: Subject): Findings {
  if (resource.IPProtocol !== 'L3_DEFAULT' || resource.allPorts === true || !isOnly(types, 'EN', 'IN'))
    return;
  yield error(
    'l3-default-all-ports',
    ['allPorts'],
    'L3_DEFAULT forwards protocols that have no ports, so it needs all ports.',
    'Choose all ports, or use TCP or UDP.',
    {
      label: 'Use all ports',
      edits: [{ path: ['allPorts'], value: true }, { path: ['ports'] }, { path: ['portRange'] }],
    },
  ).against(['IPProtocol'], ...PORT_FIELDS.filter((key) => isInUse(resource[key])).map((key) => [key]));
}

export const PORT_RULES: Rule[] = [portsAreGivenOneWay, proxyHasOnePort, everyProtocolNeedsAllPorts];
