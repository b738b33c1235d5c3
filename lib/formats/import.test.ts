import fs from 'node:fs';
import { dump } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { discover } from '@/lib/catalog/graph/discover';
import { routeDocument } from '@/lib/routing/entry';
import { corpusPath, describeCorpus } from '@/test/corpus';
import { unexplained } from '@/test/round-trip';
import { CHECK, manifestOf, SERVICE, SOURCES, stateOf } from '@/test/source-files';
import { checkImport } from './check-import';
import { importTexts } from './import';

const read = (text, options?) => importTexts([{ name: 'file', text }], options);

describe.each(Object.entries(SOURCES))('%s', (format, text) => {
  test('is recognised and read', () => {
    expect(read(text)).toMatchObject({
      format,
      notCarried: [],
      document: {
        resources: [
          { selfLink: CHECK, type: 'TCP', tcpHealthCheck: { port: 80 } },
          { selfLink: SERVICE, timeoutSec: 45, healthChecks: [expect.stringContaining(CHECK)] },
        ],
      },
    });
  });

  test.each([
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['a byte order mark', `\uFEFF${text}`],
    ['blank lines and trailing spaces', `\n\n${text.replaceAll('\n', '  \n\n')}`],
    ['a comment and a document mark', `# Ours\n---\n${text}`],
    ['an empty last document', `${text}\n---\n`],
  ])('reads the same with %s', (_, variant) => {
    expect(read(variant).document).toEqual(read(text).document);
  });

  test('gives the line and column of a syntax error', () => {
    const line = text.split('\n').length + 1;
    expect(() => read(`${text}\n]`)).toThrow(
      new RegExp(`^file:${line}:\\d+: This is not valid YAML or JSON`),
    );
  });
});

test.each([
  '{"@level":"info","@message":"Terraform 1.9.0"}\n{"@level":"info","@message":"Plan: 1 to add"}\n',
  'OpenTofu will perform the following actions:\n\n  ~ resource "google_compute_url_map" "shop" {\n  }\n\nPlan: 0 to add: 1 to change.\n',
])('says how to get a plan’s JSON when it is given the output of a plan: %#', (text) => {
  expect(() => read(text)).toThrow(/what "terraform plan" prints.*terraform show -json plan/);
});

describe('what is not carried over is listed', () => {
  test('from a state: other resources and unknown attributes, without their values', () => {
    const imported = read(
      stateOf(
        ['google_sql_user', { password: 'hunter2' }],
        ['google_compute_backend_service', { id: SERVICE, warp_drive: 'hunter2', idle: false }],
      ),
    );
    expect(imported.notCarried).toMatchObject([
      { subject: 'google_compute_backend_service.this', path: 'warp_drive' },
      { subject: 'google_sql_user.this', unrelated: true },
    ]);
    expect(JSON.stringify(imported)).not.toContain('hunter2');
  });

  test('from a manifest: a misspelt field', () => {
    expect(read(manifestOf('ComputeBackendService', 'web', { timeoutSecs: 45 })).notCarried).toMatchObject([
      { line: 1, path: 'timeoutSecs', message: expect.stringContaining('Did you mean timeoutSec?') },
    ]);
  });

  test('from a manifest: a misspelt kind', () => {
    expect(read(manifestOf('ComputeUrlMap', 'web', {})).notCarried).toMatchObject([
      { path: 'kind', message: expect.stringContaining('Did you mean ComputeURLMap?') },
    ]);
  });

  test('from a playbook: what only Ansible can evaluate, by task and line', () => {
    const { document, notCarried } = read(SOURCES.ansible.replace('{{ seconds }}', '{{ seconds * 2 }}'));
    expect(document.resources[1]).not.toHaveProperty('timeoutSec');
    expect(notCarried).toMatchObject([{ subject: 'Task “Service”', line: 11, path: 'timeout_sec' }]);
  });
});

test("a state's 0 is unset where the provider cannot send one, and a value where it can", () => {
  const attributes = {
    id: SERVICE,
    outlier_detection: [{ consecutive_errors: 3, enforcing_success_rate: 0 }],
    backend: [{ group: 'projects/demo/zones/a-b1-c/instanceGroups/web', capacity_scaler: 0, max_rate: 0 }],
  };
  const [service] = read(stateOf(['google_compute_backend_service', attributes])).document.resources;
  expect(service.outlierDetection).toEqual({ consecutiveErrors: 3 });
  expect(service.backends).toEqual([{ group: expect.any(String), capacityScaler: 0 }]);
});

test.each(['resource "google_compute_url_map" "web" {\n  name = "web"\n}\n', '{"resource": {"a": {}}}'])(
  'Terraform configuration gets the command to run',
  (text) => expect(() => read(text)).toThrow('terraform show -json'),
);

test("gcloud's export with no name is refused for that", () => {
  expect(() => read(`defaultService: ${SERVICE}`)).toThrow('neither a name nor a selfLink');
});

test.each([
  [
    'ComputeTargetPool',
    { region: 'a-b1', instances: [{ name: 'it' }] },
    'ComputeInstance',
    { zone: 'a-b1-c' },
    'projects/demo/zones/a-b1-c/instances/it',
  ],
  [
    'ComputeForwardingRule',
    { target: { targetVPNGatewayRef: { name: 'it' } } },
    'ComputeTargetVPNGateway',
    { region: 'a-b1' },
    'projects/demo/regions/a-b1/targetVpnGateways/it',
  ],
  [
    'ComputeTargetHTTPSProxy',
    { certificateMapRef: { name: 'it' } },
    'CertificateManagerCertificateMap',
    {},
    '//certificatemanager.googleapis.com/projects/demo/locations/global/certificateMaps/it',
  ],
  [
    'ComputeTargetHTTPSProxy',
    { serverTlsPolicyRef: { name: 'it' } },
    'NetworkSecurityServerTLSPolicy',
    { resourceID: 'mtls' },
    'projects/demo/locations/global/serverTlsPolicies/mtls',
  ],
  [
    'ComputeFirewall',
    { targetServiceAccounts: [{ name: 'it' }] },
    'IAMServiceAccount',
    {},
    'it@demo.iam.gserviceaccount.com',
  ],
  [
    'ComputeBackendBucket',
    { bucketRef: { external: 'projects/demo/buckets/files' } },
    'StorageBucket',
    {},
    'files',
  ],
])('a %s with %j keeps its reference to a %s', (kind, spec, otherKind, otherSpec, expected) => {
  const other = manifestOf(otherKind, 'it', { location: undefined, ...otherSpec });
  const { document, notCarried } = read([manifestOf(kind, 'web', spec), other].join('---\n'));
  expect(Object.values(document.resources[0]).flat()).toContain(expected);
  expect(notCarried.filter(({ unrelated }) => !unrelated)).toEqual([]);
});

describe('a bare path matcher', () => {
  const matcher = (service) => ({
    name: 'matcher-1',
    defaultService: service,
    routeRules: [{ priority: 1, matchRules: [{ prefixMatch: '/api' }], service: 'api' }],
  });

  test.each([
    ['web', 'projects/given/global'],
    ['backendServices/web', 'projects/given/global'],
    ['global/backendServices/web', 'projects/given/global'],
    ['regions/a-b1/backendServices/web', 'projects/given/regions/a-b1'],
    [`https://www.googleapis.com/compute/v1/${SERVICE}`, 'projects/demo/global'],
  ])('with the service %s is a valid URL map for every host', (service, place) => {
    for (const text of [dump(matcher(service)), JSON.stringify([matcher(service)])]) {
      const imported = read(text, { project: 'given' });
      const serving = (url) => routeDocument(imported.document, { url }).destinations[0].service;
      expect(checkImport(imported)).toEqual([]);
      expect(imported.document.resources).toMatchObject([{ selfLink: `${place}/urlMaps/matcher-1` }]);
      expect(serving('http://a.example/')).toBe(`${place}/backendServices/web`);
      expect(serving('http://a.example/api')).toBe(`${place}/backendServices/api`);
    }
  });

  test('takes the place of its namesake in the URL map of another file, and finds a bucket there', () => {
    const map = {
      selfLink: 'projects/demo/global/urlMaps/site',
      hostRules: [{ hosts: ['a.example'], pathMatcher: 'matcher-1' }],
      pathMatchers: [{ name: 'matcher-1', defaultService: SERVICE }],
    };
    const bucket = { selfLink: 'projects/demo/global/backendBuckets/api' };
    const { document } = importTexts(
      [matcher('web'), [map, bucket]].map((one) => ({ name: 'file', text: dump(one) })),
    );
    expect(document.resources).toMatchObject([
      { ...map, pathMatchers: [{ defaultService: SERVICE, routeRules: [{ service: bucket.selfLink }] }] },
      bucket,
    ]);
  });
});

describe('past a limit', () => {
  const many = (make) => Array.from({ length: 50_001 }, (_, index) => make(index));
  const bomb = Array.from({ length: 30 }, (_, n) => `  a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join('\n');
  const doubling = Array.from({ length: 30 }, (_, n) => `a${n + 1}: "{{ a${n} }}{{ a${n} }}"`).join(', ');

  test.each([
    ['state', () => stateOf(...many(() => ['null_resource', {}])), '50,000 resources'],
    ['manifests', () => many((n) => `apiVersion: v1\nkind: K${n}\n`).join('---\n'), '50,000 resources'],
    ['playbook', () => many((n) => `- gcp_compute_address: {name: a${n}}\n`).join(''), '50,000 resources'],
    ['list', () => JSON.stringify(many(() => ({}))), '50,000 resources'],
    ['values', () => `a: [${'1,'.repeat(4_000_001)}]`, '4 million values'],
    ['nesting', () => `{"terraform_version": ${'['.repeat(100_000)}`, '80 levels'],
    ['aliases', () => `apiVersion: v1\nkind: K\nspec:\n  a0: &a0 text\n${bomb}`, 'aliases'],
    [
      'variables',
      () => SOURCES.ansible.replace('site: web', `site: "{{ a30 }}", a0: x, ${doubling}`),
      'expand',
    ],
  ])('%s: refused in words', (_, text, message) => expect(() => read(text())).toThrow(message));
});

describeCorpus('the samples', () => {
  const inFolder = (folder) =>
    fs.readdirSync(corpusPath(`peers/samples/${folder}`)).map((name) => `${folder}/${name}`);
  const readAll = (names) =>
    importTexts(
      names.map((name) => ({ name, text: fs.readFileSync(corpusPath(`peers/samples/${name}`), 'utf8') })),
      { project: 'demo-project' },
    );
  const typesIn = ({ document }) => discover(document.resources).loadBalancers.map(({ type }) => type);
  const lost = ({ notCarried }) => notCarried.filter(({ unrelated }) => !unrelated).map(({ path }) => path);

  describe.each([
    ['global-external-https', 'GA', 14],
    ['regional-internal', 'IA', 9],
  ])('of Terraform for %s', (folder, type, count) => {
    const sample = (name) => readAll([`terraform/${folder}/${name}`]);

    test.each(['terraform.tfstate', 'show-state.json', 'plan-create.json', 'plan-update.json'])(
      '%s is one valid load balancer',
      (name) => {
        const imported = sample(name);
        expect(imported.document.resources).toHaveLength(count);
        expect(typesIn(imported)).toEqual([type]);
        expect(checkImport(imported).filter(({ severity }) => severity === 'error')).toEqual([]);
      },
    );

    test('agree with each other, but for the planned timeout', () => {
      const [state, shown, updated] = ['terraform.tfstate', 'show-state.json', 'plan-update.json'].map(
        (name) => sample(name).document.resources,
      );
      expect(unexplained(state, shown)).toEqual([]);
      expect(unexplained(state, updated).filter((change) => !change.includes(' timeoutSec: '))).toEqual([]);
    });
  });

  test.each(['export', 'describe', 'list'])('of gcloud %s read singly and together', (command) => {
    const files = inFolder(`gcloud/${command}`);
    for (const file of files) expect(readAll([file]).document.resources, file).not.toEqual([]);
    const listed = readAll(inFolder('gcloud/list')).document.resources;
    const differences = unexplained(listed, readAll(files).document.resources);
    expect(differences.filter((change) => !/^\S+ : \{/.test(change))).toEqual([]);
  });

  test.each(inFolder('config-connector').filter((name) => !/crds|LICENSE/.test(name)))('%s', (folder) => {
    const imported = readAll(inFolder(folder));
    expect(imported.document.resources).not.toEqual([]);
    // Compute v1 has no such field.
    expect(lost(imported).filter((path) => path !== 'circuitBreakers.connectTimeout')).toEqual([]);
  });

  test('of Ansible is a classic load balancer', () => {
    const imported = readAll(['ansible/playbook.yml']);
    expect([typesIn(imported), lost(imported), imported.document.resources.length]).toEqual([['CA'], [], 7]);
  });
});

test.each([
  ['[{"name": "web"}]', 'other: Not a plan.'],
  ['Some notes: a: b', 'other: Not a plan.'],
  ['{"format_version": "1.2", "planned_values": {', 'not valid YAML or JSON'],
  ['resource "google_compute_url_map" "web" {\n}', 'This is Terraform configuration'],
])('where only a plan will do, %s is refused as what it is', (text, words) => {
  expect(() => importTexts([{ name: 'other', text }], { unlessPlan: 'Not a plan.' })).toThrow(words);
});
