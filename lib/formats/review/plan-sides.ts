import { graphOf } from '@/lib/catalog/graph/document-graph';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import type { FieldAddress } from '@/lib/diff/diff';
import { Footprint } from '@/lib/journey/footprint';
import { some } from '@/lib/journey/finding';
import { documentOf } from '@/lib/model/document';
import {
  asList,
  asObject,
  asObjects,
  asString,
  isObject,
  sameJson,
  type Json,
  type JsonObject,
} from '@/lib/model/json';
import { lastSegment, type Link } from '@/lib/model/link';
import { formatPath, valueAt, type Path } from '@/lib/model/path';
import { collectionOf, linkOf, nameOf, type Resource } from '@/lib/model/resource';
import { noteText } from '../format';
import type { Imported } from '../import';
import { hasUnknown } from '../terraform/instances';
import { inferLinks, keptCertificates, withInference } from './infer-links';
import { sensitiveFieldsOf } from './sensitive';
import type { SourceFindings } from './source-links';

/** The two sides of a change, and what their source leaves in doubt. */
export type Sides = {
  before: Footprint;
  after: Footprint;
  successors?: Map<Link, Link>;
  /** The fields with a sensitive number or switch, which no mask would find in a sentence. */
  withheld?: FieldAddress[];
  inferred: string[];
  unchecked: string[];
};

type Change = {
  address: string;
  type: string;
  actions: string;
  before: JsonObject;
  after: JsonObject;
  unknown: JsonObject;
};

/** What shapes a request's journey, and is not read. */
const UNREAD_TYPES =
  /^google_(compute_\w*(firewall_policy|network_endpoints?$|instance$|instance_from|group_membership|autoscaler|service_attachment|target_instance)|certificate_manager_|network_(security|services)_|iap_|cloud_run_|storage_bucket(_iam|$)|dns_record_set)/;

const ARMOR_RULE = /^google_compute_(region_)?security_policy_rule$/;

const IDLE =
  /^(name|description|labels|privateKey|sessionAffinity|timeoutSec|localityLbPolicy|compressionMode|network|stackType|\w*Ipv6\w*)$/;

const shapesJourneys = (link: Link, [key]: Path): boolean =>
  !IDLE.test(String(key)) && !link.includes('/networks/');

/** What a Terraform plan starts from, and what it ends with. */
export function sidesOfPlan(imported: Imported, source?: SourceFindings): Sides {
  const { json, addresses } = imported.plan!;
  const all = asObjects(json.resource_changes)
    .filter(({ mode, deposed }) => mode !== 'data' && !deposed)
    .map(({ address, type, change }): Change => {
      const { actions, before, after, after_unknown: unknown } = asObject(change);
      return {
        address: String(address),
        type: String(type),
        actions: String(actions),
        before: asObject(before),
        after: asObject(after),
        unknown: asObject(unknown),
      };
    });
  const changes = new Map(
    all.filter(({ actions }) => actions !== 'no-op').map((change) => [change.address, change]),
  );
  const newLinks = new Map([...addresses.after].map(([link, address]) => [address, link]));
  const successors = new Map(
    [...addresses.before].flatMap(([link, address]): [Link, Link][] =>
      changes.get(address)?.actions.includes(',') && newLinks.has(address)
        ? [[link, newLinks.get(address) as Link]]
        : [],
    ),
  );

  const inferences = [...(source?.inferences ?? []), ...inferLinks(imported, successors, source)];
  const place = (resource: Link, path: Path): string => {
    const found = imported.inTerraform({ resource, path: formatPath(path) });
    return `${found?.resource}: ${found?.path}`;
  };
  const inferred = inferences.map(
    ({ resource, path, links, reason }) =>
      `${place(resource, path)} is assumed to be ${some(links.map((link) => addresses.after.get(link) ?? link))}, because ${reason}.`,
  );
  const unknown = new Map(
    [...imported.unknown.awaited]
      .map(([link, paths]): [Link, Path[]] => [
        link,
        paths.filter((path) => shapesJourneys(link, path) && !inferences.some((one) => one.path === path)),
      ])
      .filter(([, paths]) => paths.length > 0),
  );

  const doubts = imported.notCarried.filter(
    (note) =>
      note.doubt === 'dynamic-block' &&
      !source?.needless.has(note) &&
      (note.path !== 'cdn_policy' || changes.get(note.subject)?.after.enable_cdn === true),
  );
  const mayHaveRules = (link: Link): boolean =>
    doubts.some(({ subject, path }) => /^rules?$/.test(path) && subject === addresses.after.get(link));

  const prior = imported.prior?.document ?? documentOf([]);
  const before = graphOf(prior).resources.map((one) => withArmorRules(one, addresses.before, all, 'before'));
  const after = graphOf(imported.document).resources.flatMap((original) => {
    const link = linkOf(original);
    const resource = inferences.filter((one) => one.resource === link).reduce(withInference, original);
    const isListed = source?.inferences.some(
      (one) => one.resource === link && one.path[0] === 'sslCertificates',
    );
    const kept =
      resource.sslCertificates && !isListed ? keptCertificates(resource, imported, successors) : [];
    if (kept.length > 0) {
      inferred.push(
        `${place(link, ['sslCertificates'])} is assumed to keep ${some(kept.map(lastSegment))}, which the plan does not delete.`,
      );
      return { ...resource, sslCertificates: [...asList(resource.sslCertificates), ...kept] };
    }
    // Half a policy would be judged as a weaker one. Left out, it is not checked.
    const isPartial =
      unknown.has(link) ||
      (mayHaveRules(link) && ownRules(resource, all, 'after').length === 0) ||
      ownRules(resource, all, 'after').some((rule) =>
        hasUnknown(['match', 'network_match', 'action'].map((key) => rule.unknown[key] ?? null)),
      );
    return collectionOf(resource).endsWith('Policies') && isPartial
      ? []
      : withArmorRules(resource, addresses.after, all, 'after');
  });
  // What Terraform only forgets goes on serving.
  const forgotten = before.filter(
    (one) => changes.get(addresses.before.get(linkOf(one)) ?? '')?.actions === 'forget',
  );

  const policies = [...before, ...after].filter((one) => collectionOf(one) === 'securityPolicies');
  const readRules = new Set(
    policies.flatMap((policy) => [...ownRules(policy, all, 'before'), ...ownRules(policy, all, 'after')]),
  );
  const isRead = ({ type, before: old, after: next }: Change): boolean =>
    /^google_compute_(global|region)_network_endpoint$/.test(type) && Boolean(old.port ?? next.port);
  const unread = [...changes.values()].filter((change) =>
    ARMOR_RULE.test(change.type) ? !readRules.has(change) : UNREAD_TYPES.test(change.type) && !isRead(change),
  );
  return {
    before: new Footprint(new ResourceGraph(before), prior),
    after: new Footprint(new ResourceGraph([...after, ...forgotten]), imported.document, unknown),
    successors,
    withheld: sensitiveFieldsOf(imported, ['number', 'boolean']),
    inferred,
    unchecked: [
      ...[...unknown].flatMap(([link, paths]) =>
        paths.map((path) => `${place(link, path)} is known only after apply.`),
      ),
      ...imported.notCarried
        .filter(
          (note) => !note.unrelated && changes.has(note.subject) && (!note.doubt || note.doubt === 'part'),
        )
        .concat(doubts)
        .map((note) => noteText({ ...note, file: undefined })),
      ...[...changes.values()].flatMap(changedMachines),
      ...[...changes.values()]
        .filter(({ type, actions }) => type.endsWith('_forwarding_rule') && actions === 'delete,create')
        .map(
          ({ address }) =>
            `Terraform deletes ${address} before it creates the new one. Nothing listens there in between, and a plan does not say for how long.`,
        ),
      ...(unread.length > 0
        ? [
            `Plumbline does not read ${some(
              unread.map(({ address }) => address),
              10,
            )}, which the plan changes.`,
          ]
        : []),
      ...(json.complete === false
        ? ['The plan is not complete: it was targeted, or defers some changes.']
        : []),
    ],
  };
}

function changedMachines({ address, type, actions, before, after }: Change): string[] {
  if (!/instance_group(_manager)?$/.test(type) || actions === 'create' || actions === 'delete') return [];
  const keys = ['instances', 'target_size', 'version'].filter((key) => !sameJson(before[key], after[key]));
  return keys.length > 0
    ? [`${address} changes its ${some(keys)}. The machines of a group are not checked.`]
    : [];
}

/** The rules of a policy that are resources of their own. */
const ownRules = (policy: Resource, changes: Change[], side: 'before' | 'after'): Change[] =>
  collectionOf(policy) === 'securityPolicies'
    ? changes.filter(
        (change) =>
          ARMOR_RULE.test(change.type) &&
          lastSegment(asString(change[side].security_policy) ?? '') === nameOf(policy),
      )
    : [];

/** An import reads only part of a Cloud Armor rule, and none that is a resource of its own. A review needs all. */
function withArmorRules(
  policy: Resource,
  addresses: Map<Link, string>,
  changes: Change[],
  side: 'before' | 'after',
): Resource {
  if (collectionOf(policy) !== 'securityPolicies') return policy;
  const values = changes.find(({ address }) => address === addresses.get(linkOf(policy)))?.[side];
  const separate = [...ownRules(policy, changes, 'before'), ...ownRules(policy, changes, 'after')];
  const taken = new Set(separate.flatMap(({ before, after }) => [before.priority, after.priority]));
  const rules = [
    ...asObjects(values?.rule ?? values?.rules).filter(({ priority }) => !taken.has(priority)),
    ...ownRules(policy, changes, side).map((rule) => rule[side]),
  ];
  const read = [
    'priority',
    'action',
    'preview',
    'match',
    'network_match',
    'rate_limit_options',
    'redirect_options',
    'preconfigured_waf_config',
  ];
  return rules.length > 0
    ? {
        ...policy,
        rules: rules.map((rule) =>
          inApiForm(Object.fromEntries(read.map((key) => [key, valueAt(rule, [key])]))),
        ),
      }
    : policy;
}

/** Terraform writes names in snake case, and a single block as a list of one. */
function inApiForm(value: Json): Json {
  if (Array.isArray(value))
    return value.length === 1 && isObject(value[0]) ? inApiForm(value[0]) : value.map(inApiForm);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, inner]) => inner === 0 || (Array.isArray(inner) ? inner.length > 0 : inner))
      .map(([key, inner]) =>
        key === 'exclusion'
          ? ['exclusions', asList(inner).map(inApiForm)]
          : [key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()), inApiForm(inner ?? null)],
      ),
  );
}
