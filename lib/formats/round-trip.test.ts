import fs from 'node:fs';
import Ajv from 'ajv';
import { load, loadAll } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { documentOf, withResource } from '@/lib/model/document';
import { corpusPath, describeCorpus, readCorpus } from '@/test/corpus';
import { fullResources } from '@/test/full-resources';
import { allBlueprints, unexplained } from '@/test/round-trip';
import { kindsOf, mismatches } from '@/test/tool-schemas';
import { exportDocument } from './export';
import { importTexts } from './import';
import { KCC, kindNameOf } from './kcc/dialect';
import { IDENTITY_KEYS } from './kcc/read';
import { readDocument } from './read-document';

function lostOnTheWay(document, target) {
  const { text, fileName, warnings } = exportDocument(document, target);
  const imported = importTexts([{ name: fileName, text }]);
  expect(imported.format).toBe(target);
  return unexplained(document.resources, imported.document.resources, warnings);
}

const validCases = () =>
  readCorpus('domain/verdicts.json')
    .filter(({ valid }) => valid)
    .map(({ resources, id }) => documentOf(resources, id));

describe.each(['kcc', 'ansible'])('through %s and back, only what a warning named changes', (target) => {
  test('in each blueprint', () => {
    expect(allBlueprints().flatMap((document) => lostOnTheWay(document, target))).toEqual([]);
  });

  test('with every field set', () => {
    expect(lostOnTheWay(documentOf(fullResources()), target)).toEqual([]);
  });

  describeCorpus('in the valid cases', () => {
    test('of the verdicts', () => {
      expect(validCases().flatMap((document) => lostOnTheWay(document, target))).toEqual([]);
    });
  });
});

test.each([
  ['kcc', true],
  ['ansible', true],
  ['terraform', false],
  ['gcloud', false],
])('%s does not write a resource that is valid only with a field that it lacks', (target, isLeftOut) => {
  const plain = allBlueprints().find(({ name }) => name === 'ga-http');
  const service = plain.resources.find(({ kind }) => kind === 'compute#backendService');
  const cookie = { sessionAffinity: 'STRONG_COOKIE_AFFINITY', strongSessionAffinityCookie: { name: 'cart' } };
  const { text, warnings } = exportDocument(withResource(plain, { ...service, ...cookie }), target);
  expect(text.includes('STRONG_COOKIE_AFFINITY')).toBe(!isLeftOut);
  expect(warnings.filter(({ subject, path }) => subject === service.selfLink && path === '')).toMatchObject(
    isLeftOut ? [{ message: expect.stringMatching(/Create it first.*its cookie/) }] : [],
  );
});

describe('what a read returns and a write is refused for', () => {
  const at = (path) => `projects/demo/${path}`;
  const group = at('regions/a-b1/networkEndpointGroups/run');
  const document = readDocument([
    { selfLink: at('regions/a-b1/addresses/vip'), addressType: 'INTERNAL', networkTier: 'PREMIUM' },
    {
      selfLink: at('global/forwardingRules/web'),
      IPAddress: '2001:db8::1',
      ipVersion: 'IPV6',
      target: at('global/targetHttpProxies/web'),
    },
    { selfLink: at('global/backendServices/web'), portName: 'http', backends: [{ group }] },
    { selfLink: group, networkEndpointType: 'SERVERLESS', cloudRun: { service: 'web' } },
  ]);

  test.each(['terraform', 'gcloud', 'kcc', 'ansible'])('is not in the export to %s', (target) => {
    const { text } = exportDocument(document, target);
    expect(text).toContain('2001:db8::1');
    expect(text).not.toMatch(/IPV6|port.?name/i);
    expect(exportDocument(documentOf([document.resources[0]]), target).text).not.toContain('PREMIUM');
  });

  test('does not make Terraform replace what it imports', () => {
    expect(exportDocument(document, 'terraform').text).toContain('ignore_changes = [ip_version]');
  });
});

test("a service's cdn_policy holds one of the two fields that the provider insists on", () => {
  const service = { selfLink: 'projects/demo/global/backendServices/web', cdnPolicy: { defaultTtl: 600 } };
  expect(exportDocument(readDocument(service), 'terraform').text).toMatch(
    /signed_url_cache_max_age_sec += 0/,
  );
});

test('max_stream_duration gets the second setting that the provider insists on, and nothing is lost', () => {
  const document = readDocument({
    selfLink: 'projects/demo/global/urlMaps/web',
    defaultRouteAction: { maxStreamDuration: { seconds: '60' } },
  });
  expect(exportDocument(document, 'terraform').text).toMatch(
    /seconds += "?60[^]*cors_policy \{[^]*ignore_changes/,
  );
});

describeCorpus("Config Connector's CRDs", () => {
  const folder = corpusPath('peers/samples/config-connector/crds');
  const schemas = new Map(
    fs.readdirSync(folder).map((file) => {
      const { spec } = load(fs.readFileSync(`${folder}/${file}`, 'utf8'));
      return [
        spec.names.kind,
        spec.versions.find(({ name }) => name === 'v1beta1').schema.openAPIV3Schema.properties.spec,
      ];
    }),
  );

  /** Kubernetes drops an unknown field without a word, so here it is a fault. */
  const closed = (schema) => ({
    ...schema,
    ...(schema.items && { items: closed(schema.items) }),
    ...(schema.properties && {
      additionalProperties: false,
      properties: Object.fromEntries(
        Object.entries(schema.properties).map(([key, one]) => [key, closed(one)]),
      ),
    }),
  });

  test('accept the manifests', () => {
    const ajv = new Ajv({ strict: false, allErrors: true, validateFormats: false });
    const checks = new Map([...schemas].map(([kind, schema]) => [kind, ajv.compile(closed(schema))]));
    const manifests = [...allBlueprints(), ...validCases(), documentOf(fullResources())]
      .flatMap((document) => loadAll(exportDocument(document, 'kcc').text))
      .filter(({ kind }) => checks.has(kind));
    const faults = manifests.flatMap(({ kind, spec }) =>
      checks.get(kind)(spec)
        ? []
        : checks
            .get(kind)
            .errors.map(
              ({ instancePath, message, params }) =>
                `${kind}${instancePath} ${message} ${Object.values(params)}`,
            ),
    );
    expect([...new Set(faults)]).toEqual([]);
    expect(new Set(manifests.map(({ kind }) => kind)).size).toBe(
      schemas.size - ['ComputeInstanceGroup'].length,
    );
  });

  test('match the tables', () => {
    const shapeOf = ({ items, properties, required = [] }) =>
      items
        ? shapeOf(items)
        : properties &&
          Object.fromEntries(
            Object.entries(properties).map(([key, one]) => [
              key,
              { required: required.includes(key), inner: shapeOf(one) },
            ]),
          );
    // connectTimeout is not in Compute v1.
    const isOwn = (name) =>
      [...IDENTITY_KEYS, 'certificateManagerCertificates', 'connectTimeout'].includes(name);
    const found = kindsOf(KCC)
      .filter((kind) => schemas.has(kindNameOf(kind)))
      .flatMap((kind) =>
        mismatches(KCC, kind, shapeOf(schemas.get(kindNameOf(kind))), isOwn, [
          '{labels,iap.enabled,healthChecks.type,sslCertificates.*}',
        ]),
      );
    expect(found).toEqual([]);
  });
});
