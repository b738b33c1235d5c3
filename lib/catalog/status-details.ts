/** A field of the failing service, of its health check, of the URL map or of the target proxy. */
export type Suspect = readonly [of: 'service' | 'check' | 'map' | 'proxy', path: string];

export type Explanation = { meaning: string; advice: string; suspects: Suspect[] };

const service = (...paths: string[]): Suspect[] => paths.map((path) => ['service', path]);

/** By Google's `statusDetails`, and by both parts of the `proxyStatus` that Envoy-based types write instead. */
const EXPLANATIONS: [details: RegExp, meaning: string, advice: string, suspects?: Suspect[]][] = [
  [
    /^(failed_to_pick_backend|destination_unavailable)$/,
    'The service had no healthy backend.',
    'Check that the backends answer the health check on its port and path, that a firewall rule lets the probes in, and that they are not all drained.',
    [...service('backends'), ['check', 'type']],
  ],
  [
    /^(failed_to_connect_to_backend|connection_refused|connection_timeout)$/,
    'The load balancer could not connect to a backend that counted as healthy.',
    'Check that the application listens on the serving port, and that a firewall rule lets the load balancer reach it. A backend that was stopping also does this, until its health check fails.',
    [...service('portName'), ['check', 'unhealthyThreshold']],
  ],
  [
    /^(backend_timeout|http_response_timeout)$/,
    'The backend did not finish its answer within the timeout.',
    'Find out why the application is slow, or raise the timeout. A route’s own timeout overrides the service’s.',
    service('timeoutSec'),
  ],
  [
    /^(backend_connection_closed.*|connection_terminated)$/,
    'The backend closed the connection before its answer was complete.',
    'Set the web server’s keep-alive timeout above the load balancer’s 600 seconds. If it happens during releases, let connections drain for longer.',
    service('connectionDraining.drainingTimeoutSec'),
  ],
  [
    /^(response_sent_by_backend|aborted_request_due_to_backend_early_response)$/,
    'The application itself sent this status.',
    'The load balancer passed it on. Look at the application’s own logs, and check that the URL map sends these URLs to the right service.',
    [['map', 'pathMatchers']],
  ],
  [
    /^(denied|banned|throttled)_by_security_policy/,
    'A Cloud Armor rule refused the request.',
    'The log entry names the rule’s priority. If these clients should get in, change that rule.',
    service('securityPolicy'),
  ],
  [
    /^(handled_by_identity_aware_proxy|multiple_iap_policies)$/,
    'Identity-Aware Proxy answered, and the request did not reach the backend.',
    'Check who has access, and that IAP is not on for both the service and its serverless backend.',
    service('iap.enabled'),
  ],
  [/_by_authz_/, 'An authorization policy refused the request.', 'The log entry names the policy.'],
  [
    /^fault_filter_abort$/,
    'The URL map answered with this status on purpose, by fault injection.',
    'A GKE Gateway does this for requests that match no route. Otherwise, remove the route’s fault injection.',
    [['map', 'pathMatchers']],
  ],
  [
    /^(serverless_neg_routing_failed|destination_not_found)$/,
    'The backend that the service names was not found, or could not be reached.',
    'Check that the Cloud Run service or function exists under that name, in the endpoint group’s region.',
    service('backends'),
  ],
  [
    /^(invalid_external_origin_endpoint|dns_error)$/,
    'The address of an external backend is not valid, or its name could not be resolved.',
    'Check the internet endpoint group’s host name, address and port.',
    service('backends'),
  ],
  [
    /^(server_cert_|ssl_certificate_)/,
    'The backend’s certificate was not accepted.',
    'Check its chain, its names and its expiry against what the service trusts.',
    service('tlsSettings'),
  ],
  [
    /^(failed_to_negotiate_alpn|http_protocol_error(_from_backend_response)?|backend_(response_|interim_|early_).*|error_uncompressing_gzipped_body|websocket_handshake_failed)$/,
    'The backend’s answer was not valid in the service’s protocol.',
    'Check that the backend speaks that protocol, and that its headers are not too long.',
    service('protocol'),
  ],
  [
    /^connection_limit_reached$/,
    'The service had reached its limit of connections or requests.',
    'Raise the circuit breakers, or add backends.',
    service('circuitBreakers'),
  ],
  [
    /^request_loop_detected$/,
    'The backend sent the request back to this load balancer.',
    'Check where the backend forwards requests, and the host that the URL map sends it.',
    [['map', 'pathMatchers']],
  ],
  [
    /^client_cert_/,
    'The client’s certificate was missing or not accepted.',
    'Check the client’s certificate against the trust config of the server TLS policy.',
    [['proxy', 'serverTlsPolicy']],
  ],
  [
    /^(tls_|no_sni$|client_hello_|invalid_sni)/,
    'The TLS handshake failed.',
    'Check that the client supports a TLS version and a cipher that the SSL policy allows.',
    [['proxy', 'sslPolicy']],
  ],
  [
    /^early_data_rejected$/,
    'The request came as TLS early data, which is not allowed for it.',
    'Clients should send it again after the handshake.',
    [['proxy', 'tlsEarlyData']],
  ],
  [
    /^client_(disconnected_|timed_out)/,
    'The client left, or stopped sending, before the answer was complete.',
    'A few are normal. Many mean that answers take longer than clients wait, so look at the latency.',
    [['proxy', 'httpKeepAliveTimeoutSec']],
  ],
  [
    /^(config_not_found|retriable_error)$/,
    'A new configuration had not yet reached all of Google’s front ends, or Google had an internal error.',
    'It should stop within minutes of a change. If it lasts, contact Google Cloud support.',
  ],
  [
    /^(internal_error|proxy_internal_error|proxy_configuration_error|proxy_restart)$/,
    'Google’s load balancer had an internal error.',
    'No setting causes it. If it lasts, check Google Cloud’s status page and contact support.',
  ],
  [
    /^(direct_response|proxy_internal_response)$/,
    'The load balancer answered without asking a backend.',
    'Check the route for a fixed response. Status 410 means that the project’s billing has a problem.',
    [['map', 'pathMatchers']],
  ],
  [
    /^service_extension_error$/,
    'A service extension failed, or was too slow.',
    'Look at the extension’s own logs.',
  ],
  [
    /^(invalid_(request|http2|chunk)|malformed_|unsupported_|http_(request_error|version_|protocol_error_from_request)|headers_too_long|body_not_allowed|required_body_|request_body_too_large|failed_parsing_client_headers|secure_url_rejected|upgrade_header_rejected)/,
    'The client’s request was not valid HTTP, or was too large.',
    'No setting changes this. Scanners send many of these. If it is your own client, correct its request.',
  ],
];

export function explainDetail(detail: string): Explanation {
  const [, meaning, advice, suspects = []] = EXPLANATIONS.find(([details]) => details.test(detail)) ?? [];
  if (meaning && advice) return { meaning, advice, suspects };
  return detail
    ? {
        meaning: 'Plumbline doesn’t know this status detail.',
        advice: 'Look it up in Google’s documentation of load balancer logging.',
        suspects: [],
      }
    : {
        meaning: 'Google gave no reason. Usually the application itself sent this status.',
        advice: 'Look at the application’s own logs, and at the service’s health.',
        suspects: [],
      };
}
