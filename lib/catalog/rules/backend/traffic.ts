import { asObject, asString } from '@/lib/model/json';
import { toNumber } from '../../values';
import { error, exclusive, removing, setTo, warning, type Findings } from '../finding';
import { isOnly, type Rule, type Subject } from '../subject';
import { isGiven, isInUse } from '../values';

const LONGEST_EFFECTIVE_TIMEOUT = 86_400;

function* consecutiveErrorsAreEnforced({ resource }: Subject): Findings {
  const { consecutiveErrors, enforcingConsecutiveErrors } = asObject(resource.outlierDetection);
  if (isInUse(consecutiveErrors) && !isGiven(enforcingConsecutiveErrors))
    yield warning(
      'consecutive-errors-not-enforced',
      ['outlierDetection', 'consecutiveErrors'],
      'consecutiveErrors alone ejects nothing, because enforcingConsecutiveErrors defaults to 0%.',
      'Set enforcingConsecutiveErrors to 100%.',
      setTo(['outlierDetection', 'enforcingConsecutiveErrors'], 100, 'Enforce at 100%'),
    );
}

function* serverlessOutliersExcludeIap({ resource, backendKinds }: Subject): Findings {
  if (
    resource.outlierDetection &&
    asObject(resource.iap).enabled === true &&
    backendKinds.includes('serverless')
  )
    yield error(
      'outlier-detection-with-iap',
      ['outlierDetection'],
      'With serverless backends, outlier detection cannot be used together with Identity-Aware Proxy.',
      'Turn one of them off.',
      removing('Remove outlier detection', ['outlierDetection']),
    ).against(['iap']);
}

function* affinityHasItsKey({ resource, types }: Subject): Findings {
  if (!isOnly(types, 'GA', 'RA', 'IA', 'XA', 'SM')) return;
  const hash = asObject(resource.consistentHash);
  if (resource.sessionAffinity === 'HEADER_FIELD' && !hash.httpHeaderName)
    yield error(
      'affinity-header',
      ['consistentHash', 'httpHeaderName'],
      'Header affinity needs the name of the header.',
      'Name the header, or choose another affinity.',
    ).against(['sessionAffinity']);
  if (/\s/.test(asString(hash.httpHeaderName) ?? ''))
    yield warning(
      'affinity-header',
      ['consistentHash', 'httpHeaderName'],
      'A header name cannot contain a space, so this affinity would match no header.',
      'Correct the name of the header.',
    );
  if (resource.sessionAffinity === 'HTTP_COOKIE' && !isInUse(hash.httpCookie))
    yield warning(
      'affinity-cookie',
      ['consistentHash', 'httpCookie'],
      'Cookie affinity needs the name of the cookie.',
      'Name the cookie, or use a generated one.',
    );
}

function* statefulCookieIsSet({ resource }: Subject): Findings {
  if (resource.sessionAffinity === 'STRONG_COOKIE_AFFINITY' && !isInUse(resource.strongSessionAffinityCookie))
    yield error(
      'affinity-stateful-cookie',
      ['strongSessionAffinityCookie'],
      'Stateful cookie affinity needs the settings of its cookie.',
      'Name the cookie, or choose another affinity.',
    ).against(['sessionAffinity']);
}

function* affinityTakesEffect({ resource, types }: Subject): Findings {
  const affinity = asString(resource.sessionAffinity) ?? 'NONE';
  const policy = asString(resource.localityLbPolicy) ?? 'MAGLEV';
  if (affinity === 'NONE' || affinity === 'STRONG_COOKIE_AFFINITY' || isOnly(types, 'EN', 'IN')) return;
  if (policy !== 'RING_HASH' && policy !== 'MAGLEV')
    yield warning(
      'affinity-needs-hashing',
      ['localityLbPolicy'],
      `${affinity} affinity has no effect with ${policy}.`,
      'Use RING_HASH or MAGLEV, or turn affinity off.',
      setTo(['localityLbPolicy'], 'RING_HASH'),
    );
}

function* timeoutTakesEffect({ resource, types }: Subject): Findings {
  if (isOnly(types, 'GA', 'CA') && (toNumber(resource.timeoutSec) ?? 0) > LONGEST_EFFECTIVE_TIMEOUT)
    yield warning(
      'timeout-over-a-day',
      ['timeoutSec'],
      'Google accepts this timeout, but ends a request after one day at most.',
      'Use a day or less, and have clients reconnect.',
      setTo(['timeoutSec'], LONGEST_EFFECTIVE_TIMEOUT, 'Set to one day'),
    );
}

function* protocolIsStated({ resource, behind, types }: Subject): Findings {
  if (resource.protocol) return;
  if (behind.forwardingRule && isOnly(types, 'EN'))
    yield warning(
      'protocol-unset',
      ['protocol'],
      'With no protocol, Google may give this service HTTP, which its forwarding rule cannot use.',
      'Set the protocol to that of the forwarding rule, or to UNSPECIFIED.',
      setTo(['protocol'], 'UNSPECIFIED', 'Set to UNSPECIFIED'),
    );
  if (behind.grpcProxy)
    yield (behind.grpcFrontend ? error : warning)(
      'grpc-protocol',
      ['protocol'],
      'A service behind a gRPC proxy speaks GRPC, and with no protocol it would speak HTTP.',
      'Set the protocol to GRPC.',
      setTo(['protocol'], 'GRPC'),
    );
}

function* schemeSuitsTheProtocol({ resource, types }: Subject): Findings {
  if (types.includes('EN') && types.includes('RA'))
    yield warning(
      'scheme-for-protocol',
      ['loadBalancingScheme'],
      `Google stores a regional EXTERNAL service that speaks ${resource.protocol}, but no load balancer can use it.`,
      'Use EXTERNAL_MANAGED for an Application load balancer, or the protocol TCP or UDP for a passthrough one.',
    );
}

function* bindingsReplaceBackends({ resource }: Subject): Findings {
  const others = ['backends', 'healthChecks'].filter((key) => isInUse(resource[key]));
  if (isInUse(resource.serviceBindings) && others.length > 0)
    yield exclusive(
      'bindings-or-backends',
      [],
      ['serviceBindings', ...others],
      'Use bindings, or backends with a health check.',
    );
}

function* identityReplacesTlsSettings({ resource }: Subject): Findings {
  const settings = asObject(resource.tlsSettings);
  const others = ['sni', 'subjectAltNames', 'authenticationConfig'].filter((key) => isInUse(settings[key]));
  // Google fills in an authentication config for the identity, so a read-back holds both.
  if (settings.identity && others.some((key) => key !== 'authenticationConfig'))
    yield exclusive(
      'identity-or-names',
      ['tlsSettings'],
      ['identity', ...others],
      'Use either the managed identity or the other TLS settings.',
    );
}

export const TRAFFIC_RULES: Rule[] = [
  protocolIsStated,
  schemeSuitsTheProtocol,
  bindingsReplaceBackends,
  identityReplacesTlsSettings,
  consecutiveErrorsAreEnforced,
  serverlessOutliersExcludeIap,
  affinityHasItsKey,
  statefulCookieIsSet,
  affinityTakesEffect,
  timeoutTakesEffect,
];
