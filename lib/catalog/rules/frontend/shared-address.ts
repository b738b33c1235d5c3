import { groupBy } from '@/lib/model/group-by';
import { asString, canonicalJson } from '@/lib/model/json';
import { schemeOf, typeOfRule, type TypeCode } from '@/lib/model/load-balancer-types';
import { collectionOf, identityOf, linkOf, nameOf, type Resource } from '@/lib/model/resource';
import { INTERNAL } from '../../fields/conditions';
import type { ResourceGraph } from '../../graph/graph';
import { error, setTo, warning, type Finding, type Findings } from '../finding';
import { portsOf } from '../port-ranges';
import { isOnly, isUnread, perRun, type RuleInputs, type Rule, type Subject } from '../subject';
import { isInUse } from '../values';
import { linkAt, networkOf, parseIp } from './addressing';

const MAX_INTERNAL_RULES = 10;
const SHARED_PURPOSE = 'SHARED_LOADBALANCER_VIP';
const CHAIN = /Proxies$|^urlMaps$|^targetPools$/;

/** The rules on one address. Live ones come first, so that a clash is charged to the newcomer. */
interface Sharers {
  rules: Resource[];
  /** For a rule whose protocol and ports are taken, the rule that has them. */
  clashes: Map<Resource, Resource>;
  /** What the rules without source ranges listen on. */
  parents: Set<string>;
}

const protocolOf = (rule: Resource): string => asString(rule.IPProtocol) ?? 'TCP';

const listenerOf = (rule: Resource): string =>
  canonicalJson([protocolOf(rule), portsOf(rule).toSorted((a, b) => a.from - b.from)]);

function addressKeyOf(rule: Resource, graph: ResourceGraph): string | undefined {
  const written = asString(rule.IPAddress);
  const type = written && typeOfRule(rule);
  if (!type || !written) return undefined;
  const { project, scope } = identityOf(rule);
  const address = type === 'SM' ? undefined : graph.addressOf(rule);
  if (address) return linkOf(address);
  const ip = parseIp(written)?.toString();
  if (!ip) return linkAt(rule, 'IPAddress') ?? `projects/${project}/${scope}/addresses/${written}`;
  if (type === 'SM') return `mesh ${project} ${networkOf(rule, graph)} ${ip}`;
  return INTERNAL.includes(type) ? `${networkOf(rule, graph) ?? linkAt(rule, 'subnetwork')} ${ip}` : ip;
}

/** A live rule of this very load balancer that the document no longer holds is on its way out. */
function isDropped(rule: Resource, { graph, own, live }: RuleInputs): boolean {
  if (own.has(rule) || live?.graph.get(rule.selfLink) !== rule) return false;
  const target = graph.get(linkAt(rule, 'target') ?? linkAt(rule, 'backendService'));
  const next =
    target &&
    CHAIN.test(collectionOf(target)) &&
    graph.get(linkAt(target, 'urlMap') ?? linkAt(target, 'service'));
  return [target, next].some((resource) => resource && own.has(resource));
}

const sharersByAddress = perRun((inputs) => {
  const { graph, own } = inputs;
  const keyOf = (rule: Resource): string | undefined => addressKeyOf(rule, graph);
  const all = graph.all('forwardingRules');
  const ours = groupBy(
    all.filter((rule) => own.has(rule)),
    keyOf,
  );
  const theirs = groupBy(ours.size === 0 ? [] : all.filter((rule) => !own.has(rule)), keyOf);
  const staying = (key: string): Resource[] =>
    (theirs.get(key) ?? []).filter((rule) => !isDropped(rule, inputs));
  return new Map([...ours].map(([key, rules]) => [key, describeSharers([...staying(key), ...rules])]));
});

function describeSharers(rules: Resource[]): Sharers {
  // Source ranges and metadata filters divide one listener's clients between several rules.
  const plain = rules.filter((rule) => !isInUse(rule.sourceIpRanges) && !isInUse(rule.metadataFilters));
  const clashes = new Map<Resource, Resource>();
  for (const sameProtocol of groupBy(plain, protocolOf).values()) {
    const spans = sameProtocol
      .flatMap((rule, order) => portsOf(rule).map((range) => ({ ...range, rule, order })))
      .sort((a, b) => a.from - b.from);
    let furthest = spans[0];
    for (const span of spans) {
      if (span.rule !== furthest.rule && span.from <= furthest.to) {
        const [earlier, later] = span.order < furthest.order ? [span, furthest] : [furthest, span];
        clashes.set(later.rule, earlier.rule);
      }
      if (span.to > furthest.to) furthest = span;
    }
  }
  return { rules, clashes, parents: new Set(plain.map(listenerOf)) };
}

const sharersOf = ({ resource, graph, inputs }: Subject): Sharers | undefined =>
  sharersByAddress(inputs).get(addressKeyOf(resource, graph) ?? '');

function* portsAreFree(subject: Subject): Findings {
  const { resource } = subject;
  const other = sharersOf(subject)?.clashes.get(resource);
  if (!other) return;
  const everyProtocol = protocolOf(resource) === 'L3_DEFAULT';
  const field = everyProtocol
    ? 'IPProtocol'
    : (['ports', 'allPorts'].find((key) => isInUse(resource[key])) ?? 'portRange');
  yield error(
    'shared-address-ports',
    [field],
    everyProtocol
      ? `Forwarding rule ${nameOf(other)} is already the one L3_DEFAULT rule that this address may have.`
      : `Forwarding rule ${nameOf(other)} already takes ${protocolOf(resource)} on this address and port.`,
    'Use another port or another address.',
  ).against(['IPAddress']);
}

function* addressCanBeShared(subject: Subject): Findings {
  const { resource, graph, inputs } = subject;
  const rules = sharersOf(subject)?.rules ?? [];
  const [first] = rules;
  if (!first || first.selfLink === resource.selfLink || typeOfRule(resource) === 'SM') return;
  const types = [first, resource].flatMap((rule) => typeOfRule(rule) ?? []);
  const address = graph.addressOf(resource);
  const path = ['IPAddress'];
  const shared = `This address is also used by forwarding rule ${nameOf(first)}`;
  const maySpanSchemes =
    isOnly(types, 'GA', 'CA', 'GP', 'CP') ||
    isOnly(types, 'EN', 'RA', 'RP') ||
    isOnly(types, 'IN', 'IA', 'IP');

  if (identityOf(first).scope !== identityOf(resource).scope)
    yield error(
      'shared-address-scope',
      path,
      `${shared}, which is in another scope.`,
      'Use another address.',
    );
  else if (schemeOf(first) !== schemeOf(resource) && !maySpanSchemes)
    yield error(
      'shared-address-scheme',
      path,
      `${shared}, whose scheme is ${schemeOf(first)}. These two types cannot share one.`,
      'Use another address, or the same scheme on both.',
    );
  else if (
    !address &&
    first.networkTier &&
    resource.networkTier &&
    first.networkTier !== resource.networkTier
  )
    yield error(
      'shared-address-tier',
      ['networkTier'],
      `${shared}, which is in another tier.`,
      'Use one tier on both.',
    );
  else if (!address && knowsAll('addresses', resource, inputs) && parseIp(resource.IPAddress))
    yield error(
      'shared-address-reserved',
      path,
      `${shared}, and only a reserved address can be shared.`,
      'Reserve it first.',
    );
  else if (address?.addressType === 'INTERNAL' && address.purpose !== SHARED_PURPOSE)
    yield wrongPurpose(address, types, shared, inputs);
  else if (isOnly(types, ...INTERNAL) && rules.length > MAX_INTERNAL_RULES && rules.at(-1) === resource)
    yield error(
      'shared-address-limit',
      path,
      `${rules.length} internal rules use this address, and the limit is ${MAX_INTERNAL_RULES}.`,
      'Move some to another address, or let one rule take more ports.',
    );
}

function wrongPurpose(address: Resource, types: TypeCode[], shared: string, inputs: RuleInputs): Finding {
  const isOurs = inputs.own.has(address);
  const found = (isOnly(types, 'IN', 'IA', 'IP') ? error : warning)(
    'shared-address-purpose',
    ['IPAddress'],
    isOurs
      ? `Several rules use this address, which needs the purpose ${SHARED_PURPOSE}.`
      : `${shared}. An internal address can be shared only with the purpose ${SHARED_PURPOSE}.`,
    'Reserve the address with that purpose.',
  );
  return isOurs ? found.chargedTo(address, ['purpose'], setTo(['purpose'], SHARED_PURPOSE)) : found;
}

function knowsAll(collection: string, beside: Resource, inputs: RuleInputs): boolean {
  const { project, scope } = identityOf(beside);
  return inputs.live !== undefined && !isUnread(inputs, { project, scope, collection });
}

function* sourceRangesHaveAParent(subject: Subject): Findings {
  const { resource, graph, inputs } = subject;
  if (typeOfRule(resource) !== 'EN' || !isInUse(resource.sourceIpRanges)) return;
  if (sharersOf(subject)?.parents.has(listenerOf(resource))) return;
  const address = graph.addressOf(resource);
  const certain =
    knowsAll('forwardingRules', resource, inputs) ||
    !resource.IPAddress ||
    (address && inputs.own.has(address));
  yield (certain ? error : warning)(
    'source-ranges-parent',
    ['sourceIpRanges'],
    'A rule with source ranges needs a parent: a rule without them on the same address, protocol and ports.',
    'Add the parent rule, or remove the source ranges.',
  );
}

export const SHARED_ADDRESS_RULES: Rule[] = [portsAreFree, addressCanBeShared, sourceRangesHaveAParent];
