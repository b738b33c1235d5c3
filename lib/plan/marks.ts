// A mark says how a resource can matter to another: "uses this link", "is on this IP", "answers for this host".
// Marks are stored with each snapshot. If `marksOf` changes, add a migration that resets the stored ones to '{0}'.
import { hostsOfCertificate, isCertificate } from '@/lib/catalog/rules/frontend/certificate-facts';
import { frontendAddressOf } from '@/lib/diff/frontend-address';
import { spellIp } from '@/lib/diff/spelling';
import { hostsOf, patternsFor } from '@/lib/journey/journey';
import { bucketWorkloadOf, workloadOf } from '@/lib/journey/service';
import { asString, isObject, type Json } from '@/lib/model/json';
import { parentOf, partsOf, toLink, type Link } from '@/lib/model/link';
import { remembered } from '@/lib/model/remembered';
import { collectionOf, identityOf, linkOf, type Resource } from '@/lib/model/resource';

export type Mark = string;

/** Checks search these by network, region and purpose, not by link. So every plan gets all of them. */
export const NETWORK_KINDS = ['networks', 'subnetworks', 'firewalls'];
export const NETWORK_MARK = 'network';

/** A redirect may arrive at any forwarding rule whose address is not known. */
const NO_ADDRESS_MARK = 'no address';

const REDIRECT_KEYS = ['urlRedirect', 'defaultUrlRedirect'];
const GROUP_KINDS = ['instanceGroups', 'networkEndpointGroups'];

export const usersMark = (link: Link): Mark => `uses ${link}`;

const hostMark = (host: string): Mark => `host ${host.replace(/:\d+$/, '')}`;

export const isHostMark = (mark: Mark): boolean => mark.startsWith('host ');

/** Any text that reads as a link counts, so the marks stay true when the catalog learns a new reference. */
const contentsOf = remembered((resource: Resource): { links: Link[]; redirects: string[] } => {
  const identity = identityOf(resource);
  const texts = new Set<string>();
  const redirects = new Set<string>();
  const visit = (value: Json | undefined, key: string): void => {
    // An empty host is a redirect to the same one.
    if (REDIRECT_KEYS.includes(key) && isObject(value)) redirects.add(asString(value.hostRedirect) ?? '');
    else if (Array.isArray(value)) for (const item of value) visit(item, key);
    else if (isObject(value)) for (const child in value) visit(value[child], child);
    else if (typeof value === 'string' && key !== 'selfLink' && value.includes('/')) texts.add(value);
  };
  visit(resource, '');
  const written = [...texts].map((text) => toLink(text, identity.project));
  const links = [...written, frontendAddressOf(resource, []).link, parentOf(identity)];
  return { links: links.filter((link) => link !== undefined), redirects: [...redirects] };
});

/** What ties it to others that it does not refer to: an IP, or the application that its backends run. */
export function sharedMarksOf(resource: Resource): Mark[] {
  const collection = collectionOf(resource);
  const address = asString(collection === 'addresses' ? resource.address : resource.IPAddress);
  const workloads = [
    ...contentsOf(resource)
      .links.filter((link) => GROUP_KINDS.includes(partsOf(link).collection))
      .map((link) => workloadOf(link, undefined)),
    ...(GROUP_KINDS.includes(collection) ? [workloadOf(linkOf(resource), resource)] : []),
    ...(collection === 'backendBuckets' ? [bucketWorkloadOf(resource)] : []),
  ];
  return [
    ...(address ? [`on ${spellIp(address) ?? address}`] : []),
    ...workloads.map((workload) => `runs ${workload}`),
  ];
}

export const hasRedirect = (resource: Resource): boolean => contentsOf(resource).redirects.length > 0;

/** The marks of the rules, URL maps and certificates that may answer its redirects. */
export const redirectMarksOf = (resource: Resource): Mark[] =>
  contentsOf(resource).redirects.flatMap((host) => {
    const url = `https://${host}`;
    return [NO_ADDRESS_MARK, ...(URL.canParse(url) ? patternsFor(new URL(url).hostname).map(hostMark) : [])];
  });

/** All the marks by which a resource is found. Its link is one. */
export const marksOf = remembered((resource: Resource): Mark[] => {
  const collection = collectionOf(resource);
  const hosts = isCertificate(resource) ? (hostsOfCertificate(resource) ?? []) : [...hostsOf(resource)];
  return [
    ...new Set([
      linkOf(resource),
      ...contentsOf(resource).links.map(usersMark),
      ...sharedMarksOf(resource),
      ...hosts.map(hostMark),
      ...(NETWORK_KINDS.includes(collection) ? [NETWORK_MARK] : []),
      ...(collection === 'forwardingRules' && !resource.IPAddress ? [NO_ADDRESS_MARK] : []),
    ]),
  ];
});
