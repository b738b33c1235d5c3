import { BLUEPRINTS, buildBlueprint } from '@/lib/edit/blueprints';
import { newResource } from '@/lib/edit/site';
import { documentOf } from '@/lib/model/document';
import { toUrl } from '@/lib/model/link';
import { proposeDomainRemoval, proposeDomains } from '@/lib/services/certificates/propose';
import { proposeDocument } from '@/lib/services/changes/propose';
import { getLoadBalancer } from '@/lib/services/load-balancers/queries';
import { proposeRuleJob } from '@/lib/services/policies';
import { makeCertificate } from '../certificates';
import { DEFAULT, rule } from '../policies';
import { Skip } from './report';

const ALLOW_ALL = rule(DEFAULT, 'allow', ['*']);

/** Google's front ends take RSA keys of this size everywhere. */
const selfSigned = (domain) => makeCertificate(domain, { type: 'rsa', namedIn: 'extension' });

/**
 * Each has a title, and `plan(name)`, which gives:
 * - `document`: what is created through a change, checked and deleted;
 * - `edits`: each proposes a further change to it;
 * - `fixtures`: what must exist first, and `existing`, which only the emulator lacks;
 * - `writes`: the links of what its edits create.
 */
export function trialsFor({ project, region, bucket, certificate }, foundations) {
  const inManager = (location, path) => `projects/${project}/locations/${location}/${path}`;

  function built(blueprint, type, name, more = {}) {
    const values = { ...foundations.valuesFor(blueprint), surroundings: foundations.resources };
    return buildBlueprint(blueprint.id, { ...values, type, name, bucket, ...more });
  }

  function planBlueprint(blueprint, type, name) {
    if (blueprint.inputs.includes('bucket') && !bucket) throw new Skip('It needs --bucket.');
    if (!blueprint.inputs.includes('certificate')) return { document: built(blueprint, type, name) };
    const pair = selfSigned(`${name}.example.com`);
    const own = {
      selfLink: inManager(type === 'XA' ? 'global' : region, `certificates/${certificate ?? name}`),
      selfManaged: { pemCertificate: pair.certificate, pemPrivateKey: pair.privateKey },
      ...(type === 'XA' && { scope: 'ALL_REGIONS' }),
    };
    const document = built(blueprint, type, name, { certificate: toUrl(own.selfLink) });
    return certificate ? { document, existing: [own] } : { document, fixtures: [own] };
  }

  const policyAt = (scope, name, type) =>
    newResource(`projects/${project}/${scope}/securityPolicies/${name}`, { type, rules: [ALLOW_ALL] });

  /** Between them, its edits need addRule, patchRule and removeRule. */
  function planPolicy(scope, type, name) {
    const withRules = (edit) => async (user, id) => {
      const { document } = await getLoadBalancer(user, id);
      const [policy] = document.resources;
      const resources = [{ ...policy, rules: edit(policy.rules) }];
      return proposeDocument(user, { loadBalancerId: id }, { ...document, resources });
    };
    return {
      document: documentOf([policyAt(scope, name, type)], name, 'security-policy'),
      edits: [
        (user, id) => proposeRuleJob(user, id, { job: 'block', addresses: ['192.0.2.0/24'] }),
        withRules((rules) => [rule(1, 'deny(404)', ['2001:db8::/32'], { preview: true }), ...rules]),
        withRules((rules) => rules.map((one) => (one.priority === 1 ? { ...one, preview: false } : one))),
        (user, id) => proposeRuleJob(user, id, { job: 'remove', priorities: [1] }),
      ],
    };
  }

  function planGuarded(name) {
    const policy = policyAt('global', `${name}-guard`, 'CLOUD_ARMOR');
    const http = BLUEPRINTS.find(({ id }) => id === 'http');
    return { fixtures: [policy], document: built(http, 'GA', name, { securityPolicy: policy.selfLink }) };
  }

  function planMap(name) {
    const map = inManager('global', `certificateMaps/${name}`);
    const [kept, removed] = ['a', 'b'].map((letter) => `${name}-${letter}.example.com`);
    const uploads = [kept, removed].map((domain) => ({ domains: [domain], upload: selfSigned(domain) }));
    return {
      document: documentOf([newResource(map, {})], name, 'certificate-map'),
      writes: [`${map}/certificateMapEntries/${name}`, inManager('global', `certificates/${name}`)],
      edits: [
        ...uploads.map((upload) => (user, id) => proposeDomains(user, id, upload)),
        (user, id) => proposeDomainRemoval(user, id, { domain: removed }),
      ],
    };
  }

  return [
    ...BLUEPRINTS.flatMap((blueprint) =>
      blueprint.types.map((type) => ({
        title: `${type} ${blueprint.id}`,
        type,
        plan: (name) => planBlueprint(blueprint, type, name),
      })),
    ),
    { title: 'Cloud Armor global policy', plan: (name) => planPolicy('global', 'CLOUD_ARMOR', name) },
    { title: 'Cloud Armor edge policy', plan: (name) => planPolicy('global', 'CLOUD_ARMOR_EDGE', name) },
    {
      title: 'Cloud Armor regional policy',
      plan: (name) => planPolicy(`regions/${region}`, 'CLOUD_ARMOR', name),
    },
    { title: 'Cloud Armor on a backend service', plan: planGuarded },
    { title: 'Certificate Manager map', plan: planMap },
  ];
}
