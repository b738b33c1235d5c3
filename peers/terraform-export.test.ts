import { expect, test } from 'vitest';
import { insertProject } from '@/lib/db/projects';
import { exportDocument } from '@/lib/formats/export';
import { importTexts } from '@/lib/formats/import';
import { readDocument } from '@/lib/formats/read-document';
import { regionOf, toUrl } from '@/lib/model/link';
import { identityOf, linkOf, nameOf } from '@/lib/model/resource';
import { proposeDraft } from '@/lib/services/changes/propose';
import { createDraft } from '@/lib/services/drafts';
import { scanNow } from '@/lib/services/drift/scan';
import { exportLoadBalancer } from '@/lib/services/exchange/export';
import { useUnscheduledConsole } from '@/test/console';
import { describeCorpus } from '@/test/corpus';
import { unexplained, unexplainedIn } from '@/test/round-trip';
import { awkwardCase } from './awkward-case';
import { blueprintCases, covering, fieldsIn, groundFor, isThorough, validCases } from './cases';
import { clientsOn, testClients } from './test-clients';
import { zerosCase } from './zeros-case';

// Nothing here waits for drift, and each blueprint adds a project to poll.
const app = useUnscheduledConsole();

const usesManager = ({ document }) => document.resources.some((one) => identityOf(one).api);

/** Each export is a module, so that one run of the provider serves them all. */
async function exportedAsModules(cases) {
  const exports = cases.map((one) => ({ ...one, ...exportDocument(one.document, 'terraform') }));
  const clients = await testClients(exports.flatMap((one) => groundFor(one, one.warnings)));
  const modules = exports.map(({ text, variables = {} }, index) => {
    clients.write(`m${index}/main.tf`, text);
    const secrets = [...text.matchAll(/^variable "(\w+)"/gm)].map(([, name]) => [
      name,
      variables[name] ?? 'c2VjcmV0c2VjcmV0c2VjcmV0',
    ]);
    return [`m${index}`, { source: `./m${index}`, ...Object.fromEntries(secrets) }];
  });
  clients.write('main.tf.json', JSON.stringify({ module: Object.fromEntries(modules) }));
  for (const { project } of cases.filter(usesManager))
    clients.emulator.setProject({ project, enabledApis: ['certificatemanager'] });
  await clients.tofu('get');
  return { clients, exports };
}

async function expectValid(cases) {
  const { clients } = await exportedAsModules(cases);
  const { stdout } = await clients.attempt('tofu', ['validate', '-json']);
  const faults = JSON.parse(stdout)
    .diagnostics.filter(({ severity }) => severity === 'error')
    .map(({ summary, detail, range }) => `${range?.filename}:${range?.start.line} ${summary}: ${detail}`);
  expect(faults).toEqual([]);
  expect(await clients.tofu('fmt', '-recursive', '-write=false', '-diff')).toBe('');
}

async function expectRoundTrip(cases) {
  const { clients, exports } = await exportedAsModules(cases);
  await clients.tofu('apply', '-auto-approve', '-parallelism=30');
  const wanted = exports.flatMap(({ document }) => document.resources);
  const warnings = exports.flatMap((one) => one.warnings);
  expect.soft(await unexplainedIn(clients.emulator, wanted, warnings)).toEqual([]);
  for (const text of [clients.read('terraform.tfstate'), await clients.tofu('show', '-json')]) {
    const { document, notCarried } = importTexts([{ name: 'state', text }]);
    expect.soft(notCarried).toEqual([]);
    expect(unexplained(wanted, document.resources, warnings)).toEqual([]);
  }
}

test('each blueprint is valid, and laid out as tofu fmt would', () =>
  expectValid([...blueprintCases(), awkwardCase]));

test('each blueprint is built by its export, and comes back the same from the state', () =>
  expectRoundTrip([...blueprintCases(), awkwardCase, zerosCase]));

describeCorpus('the valid cases', () => {
  test('are each valid', () => expectValid(validCases()));

  test('are built by their exports, and come back the same from the state', () =>
    expectRoundTrip(isThorough ? validCases() : covering(validCases(), fieldsIn)));
});

test('for each blueprint that Plumbline has applied, the export plans imports and no change', async () => {
  const clients = await clientsOn(app.emulator);
  const cases = blueprintCases();
  for (const { document, context, project } of cases) {
    if (usesManager({ document })) app.emulator.setProject({ project, enabledApis: ['certificatemanager'] });
    for (const resource of context) await app.emulator.insert(linkOf(resource), resource);
    const { id: projectId } = await insertProject({ connection: 'sandbox', name: project });
    await scanNow(app.author, projectId);
    const draft = await createDraft(app.author, projectId, document);
    const { loadBalancerId } = await app.land((await proposeDraft(app.author, draft.id)).id);
    const exported = await exportLoadBalancer(app.author, loadBalancerId, {
      target: 'terraform',
      importBlocks: true,
    });
    clients.write(exported.fileName, exported.text);
  }
  const shown = await clients.tofu('plan', '-out=plan');
  const count = cases.flatMap(({ document }) => document.resources).length;
  const changes = shown.split('\n').filter((line) => /^Plan: |^ {2,}[-+~] /.test(line));
  expect(changes).toEqual([`Plan: ${count} to import, 0 to add, 0 to change, 0 to destroy.`]);
});

test('what Google returns and refuses in a write, or leaves out, imports with no change', async () => {
  const at = (path) => `projects/demo-project/${path}`;
  const group = at('regions/us-central1/networkEndpointGroups/run');
  const document = readDocument([
    {
      selfLink: at('global/addresses/vip'),
      address: '203.0.113.9',
      purpose: 'GCE_ENDPOINT',
      addressType: 'EXTERNAL',
    },
    { selfLink: at('regions/us-central1/addresses/inner'), addressType: 'INTERNAL', networkTier: 'PREMIUM' },
    {
      selfLink: at('global/forwardingRules/web'),
      loadBalancingScheme: 'EXTERNAL',
      IPAddress: '203.0.113.9',
      ipVersion: 'IPV4',
      portRange: '80-80',
      networkTier: 'PREMIUM',
      target: at('global/targetHttpProxies/web'),
    },
    {
      selfLink: at('global/backendServices/web'),
      loadBalancingScheme: 'EXTERNAL',
      portName: 'http',
      backends: [{ group: toUrl(group), balancingMode: 'UTILIZATION', capacityScaler: 1 }],
      connectionDraining: { drainingTimeoutSec: 0 },
      enableCDN: true,
      cdnPolicy: { cacheMode: 'CACHE_ALL_STATIC', defaultTtl: 600, requestCoalescing: true },
    },
    { selfLink: group, networkEndpointType: 'SERVERLESS', cloudRun: { service: 'web' } },
    {
      selfLink: at('global/urlMaps/streams'),
      defaultService: toUrl(at('global/backendServices/web')),
      defaultRouteAction: { maxStreamDuration: { seconds: '60' } },
    },
  ]);
  const clients = await testClients(
    document.resources.map((one) => ({ ...one, name: nameOf(one), region: regionOf(identityOf(one).scope) })),
  );
  clients.write('main.tf', exportDocument(document, 'terraform', { importBlocks: true }).text);
  expect(await clients.tofu('plan')).toContain('Plan: 6 to import, 0 to add, 0 to change, 0 to destroy.');
});
