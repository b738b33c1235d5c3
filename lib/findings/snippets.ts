import { kubernetesObjectOf, type KubernetesObject } from '@/lib/model/kubernetes';
import { lastSegment, partsOf, regionOf, type Link } from '@/lib/model/link';
import type { Writer } from '@/lib/model/owner-signs';
import { nameOf, type Resource } from '@/lib/model/resource';
import type { CheckName, Finding } from './checks';
import type { Remedy } from './remedy';

/** The fix in the language of whatever writes the load balancer. */
export type Snippet = { language: 'Terraform' | 'Ingress' | 'Gateway' | 'gcloud'; text: string };

/** `target` is what the fix edits, and `policy` names what it attaches, in capitals where the reader has to choose. */
type Job = { target: Link; policy: string; isNew: boolean };

type Fixable = Extract<CheckName, 'old-tls' | 'no-logging' | 'no-cloud-armor' | 'plain-http'>;

type Writers<Given> = Record<Fixable, (given: Given) => string>;

const TERRAFORM_TYPES: Record<string, string> = {
  targetHttpProxies: 'target_http_proxy',
  targetHttpsProxies: 'target_https_proxy',
  targetSslProxies: 'target_ssl_proxy',
  backendServices: 'backend_service',
  sslPolicies: 'ssl_policy',
  urlMaps: 'url_map',
};

const regionAt = (link: Link): string | undefined => regionOf(partsOf(link).scope);

const terraformType = (link: Link, collection = partsOf(link).collection): string =>
  `google_compute_${regionAt(link) ? 'region_' : ''}${TERRAFORM_TYPES[collection]}`;

const within = (target: Link, lines: string): string =>
  `# In the ${terraformType(target)} whose name is "${lastSegment(target)}":\n${lines}`;

const linkBeside = ({ target, policy }: Job, collection: string): string =>
  `projects/${partsOf(target).project}/${partsOf(target).scope}/${collection}/${policy}`;

function making(job: Job, collection: string, body: string, argument: string): string {
  const { target, policy, isNew } = job;
  if (!isNew) return within(target, `${argument} = "${linkBeside(job, collection)}"`);
  const [type, label, region] = [
    terraformType(target, collection),
    policy.replaceAll('-', '_'),
    regionAt(target),
  ];
  return `resource "${type}" "${label}" {
  project = "${partsOf(target).project}"
  name    = "${policy}"${region ? `\n  region  = "${region}"` : ''}

${body}
}

${within(target, `${argument} = ${type}.${label}.id`)}`;
}

const TERRAFORM: Writers<Job> = {
  'old-tls': (job) =>
    making(job, 'sslPolicies', '  profile         = "MODERN"\n  min_tls_version = "TLS_1_2"', 'ssl_policy'),
  'no-logging': ({ target }) => within(target, 'log_config {\n  enable      = true\n  sample_rate = 1.0\n}'),
  'no-cloud-armor': (job) => within(job.target, `security_policy = "${linkBeside(job, 'securityPolicies')}"`),
  'plain-http': (job) =>
    making(
      job,
      'urlMaps',
      `  default_url_redirect {
    https_redirect         = true
    redirect_response_code = "PERMANENT_REDIRECT"
    strip_query            = false
  }`,
      'url_map',
    ),
};

function gcloud(group: string, verb: string, name: string, { target }: Job, flags: string): string {
  const region = regionAt(target);
  const scope = region ? ` --region=${region}` : group === 'target-ssl-proxies' ? '' : ' --global';
  return `gcloud compute ${group} ${verb} ${name} --project=${partsOf(target).project}${scope} \\\n  ${flags}`;
}

const newSslPolicy = (job: Job): string =>
  gcloud('ssl-policies', 'create', job.policy, job, '--profile=MODERN --min-tls-version=1.2');

const updating = (group: string, job: Job, flags: string): string =>
  gcloud(group, 'update', lastSegment(job.target), job, flags);

const GCLOUD: Writers<Job> = {
  'old-tls': (job) => {
    const group = job.target.includes('/targetSslProxies/') ? 'target-ssl-proxies' : 'target-https-proxies';
    return `${job.isNew ? `${newSslPolicy(job)}\n` : ''}${updating(group, job, `--ssl-policy=${job.policy}`)}`;
  },
  'no-logging': (job) => updating('backend-services', job, '--enable-logging --logging-sample-rate=1.0'),
  'no-cloud-armor': (job) => updating('backend-services', job, `--security-policy=${job.policy}`),
  'plain-http': (job) => `${gcloud('url-maps', 'import', job.policy, job, "<<'END'")}
name: ${job.policy}
defaultUrlRedirect:
  httpsRedirect: true
  redirectResponseCode: PERMANENT_REDIRECT
END
${updating('target-http-proxies', job, `--url-map=${job.policy}`)}`,
};

type Named = { namespace: string; name: string };

/** `front` is the Ingress or the Gateway. */
type KubernetesJob = Job & { front: Named; service: Named };

function manifest(api: string, kind: string, { namespace, name }: Named, spec: string): string {
  return `apiVersion: ${api}
kind: ${kind}
metadata:
  name: ${name}
  namespace: ${namespace}
spec:
${spec}`;
}

const afterSslPolicy = (job: Job, text: string): string =>
  job.isNew ? `# First create the SSL policy:\n${newSslPolicy(job).replace(/^/gm, '#   ')}\n${text}` : text;

const MERGE = '# If it has one already, add these settings to that one.';

const frontendConfig = ({ front }: KubernetesJob, spec: string): string =>
  `# Annotate the Ingress ${front.name} with:
#   networking.gke.io/v1beta1.FrontendConfig: ${front.name}
${MERGE}
${manifest('networking.gke.io/v1beta1', 'FrontendConfig', front, spec)}`;

function backendConfig({ front, service }: KubernetesJob, spec: string): string {
  if (service.namespace === 'kube-system')
    return `# This is GKE's own 404 backend, which takes no BackendConfig of yours.
# In the Ingress ${front.namespace}/${front.name}, send other requests to a Service that has one:
spec:
  defaultBackend:
    service:
      name: SERVICE
      port:
        number: PORT`;
  return `# Annotate the Service ${service.name} with:
#   cloud.google.com/backend-config: '{"default": "${service.name}"}'
${MERGE}
${manifest('cloud.google.com/v1', 'BackendConfig', service, spec)}`;
}

const INGRESS: Writers<KubernetesJob> = {
  'old-tls': (job) => afterSslPolicy(job, frontendConfig(job, `  sslPolicy: ${job.policy}`)),
  'no-logging': (job) => backendConfig(job, '  logging:\n    enable: true\n    sampleRate: 1.0'),
  'no-cloud-armor': (job) => backendConfig(job, `  securityPolicy:\n    name: ${job.policy}`),
  'plain-http': (job) =>
    frontendConfig(job, '  redirectToHttps:\n    enabled: true\n    responseCodeName: PERMANENT_REDIRECT'),
};

function gatewayPolicy(kind: 'Gateway' | 'Service', target: Named, settings: string): string {
  const [policy, group] =
    kind === 'Gateway' ? ['GCPGatewayPolicy', 'gateway.networking.k8s.io'] : ['GCPBackendPolicy', '""'];
  const spec = `  default:\n${settings}\n  targetRef:\n    group: ${group}\n    kind: ${kind}\n    name: ${target.name}`;
  return `# A ${kind} takes one ${policy}.\n${MERGE}\n${manifest('networking.gke.io/v1', policy, target, spec)}`;
}

const GATEWAY: Writers<KubernetesJob> = {
  'old-tls': (job) =>
    afterSslPolicy(job, gatewayPolicy('Gateway', job.front, `    sslPolicy: ${job.policy}`)),
  'no-logging': ({ service }) =>
    gatewayPolicy('Service', service, '    logging:\n      enabled: true\n      sampleRate: 1000000'),
  'no-cloud-armor': ({ service, policy }) =>
    gatewayPolicy('Service', service, `    securityPolicy: ${policy}`),
  'plain-http': ({
    front,
  }) => `# Use the name of the Gateway's HTTP listener, and attach the other routes only to its HTTPS listener.
${manifest(
  'gateway.networking.k8s.io/v1',
  'HTTPRoute',
  { ...front, name: `${front.name}-redirect` },
  `  parentRefs:
    - name: ${front.name}
      sectionName: http
  rules:
    - filters:
        - type: RequestRedirect
          requestRedirect:
            scheme: https`,
)}`,
};

/** A description is anybody's text, so only a name that Kubernetes could have made goes into a snippet. */
function namedIn(object: KubernetesObject | undefined, otherwise: Named): Named {
  const [, namespace, name] = /^([a-z0-9-]+)\/([a-z0-9.-]+)$/.exec(object?.name ?? '') ?? [];
  return name ? { namespace, name } : otherwise;
}

/** `rule` is a forwarding rule of the load balancer, and `resource` the finding's own. */
export function snippetFor(
  { check }: Finding,
  remedy: Remedy | undefined,
  { writer, rule, resource }: { writer: Writer; rule: Resource; resource: Resource },
): Snippet | undefined {
  const needsAnyPolicy = check === 'no-cloud-armor' && !resource.securityPolicy;
  if (!remedy && !needsAnyPolicy) return undefined;
  const job: Job = {
    target: remedy?.target ?? resource.selfLink,
    policy: remedy?.needs
      ? nameOf(remedy.needs)
      : lastSegment(String(remedy?.values.securityPolicy ?? 'POLICY')),
    isNew: remedy?.isNew ?? false,
  };
  const fixable = check as Fixable;
  if (writer === 'Terraform') return { language: 'Terraform', text: TERRAFORM[fixable](job) };
  if (writer === 'Unknown') return { language: 'gcloud', text: GCLOUD[fixable](job) };
  const [maker, own] = [rule, resource].map(kubernetesObjectOf);
  if (writer !== 'GKE' || !maker || maker.kind === 'Service') return undefined;
  const front = namedIn(maker, { namespace: 'NAMESPACE', name: 'NAME' });
  const service = namedIn(own?.kind === 'Service' ? own : undefined, {
    namespace: front.namespace,
    name: 'SERVICE',
  });
  const write = (maker.kind === 'Ingress' ? INGRESS : GATEWAY)[fixable];
  return { language: maker.kind, text: write({ ...job, front, service }) };
}
