import type { Draft } from '../draft';
import { isObject, own, text, type Body } from '../json';

const TIMING = { checkIntervalSec: 5, timeoutSec: 5, healthyThreshold: 2, unhealthyThreshold: 2 };
const STREAM = { proxyHeader: 'NONE' };
const HTTP = { ...STREAM, requestPath: '/' };

type Probe = { field: string; port?: number; defaults?: Body };

/** Each type of check, with the block that configures it. */
export const PROBES: Record<string, Probe> = {
  TCP: { field: 'tcpHealthCheck', port: 80, defaults: STREAM },
  SSL: { field: 'sslHealthCheck', port: 443, defaults: STREAM },
  HTTP: { field: 'httpHealthCheck', port: 80, defaults: HTTP },
  HTTPS: { field: 'httpsHealthCheck', port: 443, defaults: HTTP },
  HTTP2: { field: 'http2HealthCheck', port: 443, defaults: HTTP },
  GRPC: { field: 'grpcHealthCheck' },
  GRPC_WITH_TLS: { field: 'grpcTlsHealthCheck' },
};

export const probeOf = (check: Body): Probe | undefined => own(PROBES, text(check.type));

export function healthCheckDefaults({ body }: Draft): Body {
  const probe = probeOf(body);
  const block = probe && body[probe.field];
  if (!probe || !isObject(block)) return { ...TIMING, ...body };
  const hasFixedPort = block.portSpecification
    ? block.portSpecification === 'USE_FIXED_PORT'
    : !block.portName;
  const port = hasFixedPort ? probe.port : undefined;
  return { ...TIMING, ...body, [probe.field]: { port, ...probe.defaults, ...block } };
}

export function legacyHealthCheckDefaults({ place, body }: Draft): Body {
  const port = place.collection === 'httpHealthChecks' ? 80 : 443;
  return { description: '', host: '', requestPath: '/', port, ...TIMING, ...body };
}
