import { asObject, asString } from './json';
import type { Link } from './link';
import { collectionOf, linkOf, nameOf, type Resource } from './resource';

export const WRITERS = ['Plumbline', 'GKE', 'Terraform', 'Config Connector', 'Pulumi', 'Unknown'] as const;

/** Who writes a load balancer. `Unknown` is a person, or a tool that leaves no sign. */
export type Writer = (typeof WRITERS)[number];

export type Tool = Exclude<Writer, 'Plumbline' | 'Unknown'>;

/** Why a tool seems to write a load balancer. `evidence` follows the resource's name in a sentence. */
export type OwnerSign = { tool: Tool; resource: Link; evidence: string };

const TOOLS_BY_LABEL: Record<string, Tool> = {
  'goog-terraform-provisioned': 'Terraform',
  'managed-by-cnrm': 'Config Connector',
  'goog-pulumi-provisioned': 'Pulumi',
};

const GKE_DESCRIPTION = /"(kubernetes\.io\/|networking\.gke\.io\/|k8sResource"|cluster-uid")/;
const GKE_NAME = /^(k8s\d?-|gkegw\d?-|gkemcg\d?-|mci-)/;
const TERRAFORM_DESCRIPTION =
  /\b(managed|created|provisioned) (by|with) terraform\b|\bterraform[- ]managed\b/i;
/** What the provider makes of a `name_prefix`. */
const TERRAFORM_NAME = /20\d{24}$/;

function signsOn(resource: Resource): OwnerSign[] {
  const [name, description] = [nameOf(resource), asString(resource.description) ?? ''];
  const sign = (tool: Tool, evidence: string): OwnerSign => ({ tool, resource: linkOf(resource), evidence });
  const labels = asObject(resource.labels);
  return [
    ...Object.entries(TOOLS_BY_LABEL).map(
      ([label, tool]) => label in labels && sign(tool, `has the label ${label}`),
    ),
    GKE_DESCRIPTION.test(description) && sign('GKE', 'names a Kubernetes object in its description'),
    GKE_NAME.test(name) && sign('GKE', 'has a name in GKE’s format'),
    TERRAFORM_DESCRIPTION.test(description) && sign('Terraform', 'says so in its description'),
    TERRAFORM_NAME.test(name) && sign('Terraform', 'has a name that Terraform generated'),
  ].filter((found) => found !== false);
}

/** GKE makes, fills and deletes such a group, whoever writes the load balancer in front of it. */
export const isControllersGroup = (resource: Resource): boolean =>
  collectionOf(resource) === 'networkEndpointGroups' && signsOn(resource).some(({ tool }) => tool === 'GKE');

/** The first sign of each tool. */
export function ownerSignsOf(resources: Resource[]): OwnerSign[] {
  const signs = resources.filter((resource) => !isControllersGroup(resource)).flatMap(signsOn);
  return signs.filter((sign) => sign === signs.find(({ tool }) => tool === sign.tool));
}

const FRONT = /^(forwardingRules|target\w+Proxies|urlMaps)$/;
/** Often made by one tool, for a load balancer that another writes. */
const MADE_APART = ['addresses', 'sslCertificates', 'sslPolicies'];

/** The frontend's resources decide. A GKE service behind another tool's URL map doesn't make it GKE's. */
export function toolOf(resources: Resource[]): Tool | undefined {
  const front = ownerSignsOf(resources.filter((resource) => FRONT.test(collectionOf(resource))));
  if (front.length > 0) return (front.find(({ tool }) => tool === 'GKE') ?? front[0]).tool;
  const own = resources.filter((resource) => !MADE_APART.includes(collectionOf(resource)));
  return ownerSignsOf(own).find(({ tool }) => tool !== 'GKE')?.tool;
}
