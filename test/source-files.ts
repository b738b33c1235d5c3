import { dump } from 'js-yaml';

// One small load balancer, as each tool writes it.

export const SERVICE = 'projects/demo/global/backendServices/web';
export const CHECK = 'projects/demo/global/healthChecks/web';

const instance = (type, attributes, more = {}) => ({
  mode: 'managed',
  type,
  name: 'this',
  instances: [{ attributes }],
  ...more,
});

export const stateOf = (...resources) =>
  JSON.stringify({
    version: 4,
    terraform_version: '1.11.5',
    resources: resources.map((one) => instance(...one)),
  });

export const manifestOf = (kind, name, spec) =>
  dump({
    apiVersion: 'compute.cnrm.cloud.google.com/v1beta1',
    kind,
    metadata: { name, annotations: { 'cnrm.cloud.google.com/project-id': 'demo' } },
    spec: { location: 'global', ...spec },
  });

export const SOURCES = {
  'terraform-state': stateOf(
    [
      'google_compute_health_check',
      { id: CHECK, name: 'web', tcp_health_check: [{ port: 80, request: '' }] },
    ],
    [
      'google_compute_backend_service',
      { id: SERVICE, name: 'web', timeout_sec: 45, health_checks: [CHECK], affinity_cookie_ttl_sec: 0 },
      { module: 'module.site' },
    ],
  ),
  kcc: [
    manifestOf('ComputeHealthCheck', 'web', { tcpHealthCheck: { port: 80 } }),
    manifestOf('ComputeBackendService', 'web', {
      timeoutSec: 45,
      healthChecks: [{ healthCheckRef: { name: 'web' } }],
    }),
  ].join('---\n'),
  ansible: `- hosts: localhost
  vars: { site: web, seconds: 45 }
  module_defaults:
    group/google.cloud.gcp: { project: demo }
  tasks:
    - name: Check
      google.cloud.gcp_compute_health_check:
        name: "{{ site }}"
        tcp_health_check: { port: 80 }
      register: check
    - name: Service
      google.cloud.gcp_compute_backend_service:
        name: "{{ site }}"
        timeout_sec: "{{ seconds }}"
        health_checks: ["{{ check.selfLink }}"]
`,
  gcloud: [
    dump({ name: 'web', type: 'TCP', tcpHealthCheck: { port: 80 } }),
    dump({ name: 'web', timeoutSec: 45, healthChecks: [`https://www.googleapis.com/compute/v1/${CHECK}`] }),
  ].join('---\n'),
};
