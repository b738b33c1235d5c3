import { asList, asObject, asString, isObject } from '@/lib/model/json';
import type { Path } from '@/lib/model/path';
import { BACKEND_KINDS } from '../../backend-kinds';
import { toNumber } from '../../values';
import { error, removing, setTo, type Finding, type Findings } from '../finding';
import { isOnly, type Rule, type Subject } from '../subject';
import { isInUse } from '../values';
import { KIND_FACTS } from './groups';

export const CHECK_BLOCKS: ReadonlyMap<string, string> = new Map([
  ['TCP', 'tcpHealthCheck'],
  ['SSL', 'sslHealthCheck'],
  ['HTTP', 'httpHealthCheck'],
  ['HTTPS', 'httpsHealthCheck'],
  ['HTTP2', 'http2HealthCheck'],
  ['GRPC', 'grpcHealthCheck'],
  ['GRPC_WITH_TLS', 'grpcTlsHealthCheck'],
]);

const DEFAULT_SECONDS = 5;

export function* timeoutFitsTheInterval({ resource }: Subject): Findings {
  const interval = toNumber(resource.checkIntervalSec) ?? DEFAULT_SECONDS;
  const given = toNumber(resource.timeoutSec);
  const timeout = given ?? DEFAULT_SECONDS;
  if (interval >= 1 && timeout > interval)
    yield error(
      'timeout-within-interval',
      ['timeoutSec'],
      `The timeout (${timeout}s${given === undefined ? ' by default' : ''}) is longer than the interval between checks (${interval}s).`,
      'Shorten the timeout or lengthen the interval.',
      setTo(['timeoutSec'], interval, `Set the timeout to ${interval}s`),
    ).against(['checkIntervalSec']);
}

function* blockMatchesTheType({ resource }: Subject): Findings {
  const type = asString(resource.type) ?? '';
  const block = CHECK_BLOCKS.get(type);
  if (!block) return;
  const others = [...CHECK_BLOCKS].filter(([, key]) => key !== block && isObject(resource[key]));
  if (isObject(resource[block])) {
    for (const [, key] of others)
      yield error(
        'health-check-block',
        [key],
        `A check of type ${type} has no ${key}.`,
        'Remove it, or change the type.',
        removing(`Remove ${key}`, [key]),
      ).against(['type']);
    return;
  }
  const [otherType, other] = others.at(0) ?? [];
  yield error(
    'health-check-block',
    ['type'],
    `A check of type ${type} has its settings in ${block}, and this one has ${other ?? 'none'}.`,
    `Add ${block}${otherType ? ` in place of ${other}, or set the type to ${otherType}` : ''}.`,
    otherType ? setTo(['type'], otherType) : setTo([block], {}, 'Use the default settings'),
  ).against([other ?? block]);
}

function* grpcCheckHasAPort({ resource }: Subject): Findings {
  const block = CHECK_BLOCKS.get(asString(resource.type) ?? '');
  if (!block?.startsWith('grpc') || !isObject(resource[block])) return;
  const { port, portName, portSpecification = 'USE_FIXED_PORT' } = asObject(resource[block]);
  if (!port && !portName && portSpecification === 'USE_FIXED_PORT')
    yield error(
      'grpc-check-port',
      [block, 'port'],
      'A gRPC check has no default port.',
      'Give a port, or use the serving port.',
    ).against([block, 'portSpecification']);
}

/** A check that names its source regions serves Cloud DNS, and has limits of its own. */
function* sourceRegionsFit({ resource }: Subject): Findings {
  if (!isInUse(resource.sourceRegions)) return;
  const refuse = (path: Path, what: string, fix: string): Finding =>
    error('source-regions', path, `A check with source regions ${what}.`, fix).against(['sourceRegions']);
  const block = CHECK_BLOCKS.get(asString(resource.type) ?? '') ?? '';
  if (asList(resource.sourceRegions).length < 3)
    yield error(
      'source-regions',
      ['sourceRegions'],
      'Source regions must be exactly three regions.',
      'List three regions.',
    );
  if (block && !['TCP', 'HTTP', 'HTTPS'].includes(String(resource.type)))
    yield refuse(['type'], 'supports only TCP, HTTP or HTTPS', 'Use one of those.');
  if ((toNumber(resource.checkIntervalSec) ?? DEFAULT_SECONDS) < 30)
    yield refuse(
      ['checkIntervalSec'],
      'needs an interval of at least 30 seconds',
      'Set the interval to 30s or more.',
    );
  for (const key of ['request', 'proxyHeader'].filter((name) => isInUse(asObject(resource[block])[name])))
    yield refuse([block, key], `takes no ${key}`, 'Remove it.');
}

export function* serviceHasTheCheckItNeeds({ resource, backendKinds, types }: Subject): Findings {
  const path = ['healthChecks'];
  const kinds = backendKinds.filter((kind) => types.some((type) => KIND_FACTS[kind].types.includes(type)));
  const needing = kinds.find((kind) => KIND_FACTS[kind].healthCheck === 'required');
  const barring = kinds.find((kind) => KIND_FACTS[kind].healthCheck === 'forbidden' && !isOnly(types, 'SM'));
  // A service with both sorts has a mixing error already.
  if (resource.haPolicy || (needing && barring)) return;
  if (needing && !isInUse(resource.healthChecks))
    yield error(
      'health-check-needed',
      path,
      `A service with ${BACKEND_KINDS[needing]} needs a health check.`,
      'Choose or add one.',
    );
  if (barring && isInUse(resource.healthChecks))
    yield error(
      'health-check-not-allowed',
      path,
      `A service with ${BACKEND_KINDS[barring]} cannot have a health check.`,
      'Remove it from the service.',
      removing('Remove the health check', path),
    );
}

export const HEALTH_CHECK_RULES: Rule[] = [
  timeoutFitsTheInterval,
  blockMatchesTheType,
  grpcCheckHasAPort,
  sourceRegionsFit,
];
