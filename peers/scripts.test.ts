import { hash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { exportDocument } from '@/lib/formats/export';
import { linkOf } from '@/lib/model/resource';
import { describeCorpus } from '@/test/corpus';
import { unexplainedIn } from '@/test/round-trip';
import { awkwardCase } from './awkward-case';
import {
  blueprintCases,
  covering,
  fieldsIn,
  groundFor,
  isThorough,
  kindsIn,
  narrowed,
  validCases,
} from './cases';
import { testClients } from './test-clients';
import { zerosCase } from './zeros-case';

const RUNNERS = {
  gcloud: (clients, file, variables) =>
    clients.run(
      'bash',
      [file],
      Object.fromEntries(Object.entries(variables).map(([name, value]) => [name.toUpperCase(), value])),
    ),
  ansible(clients, file, variables) {
    const lines = Object.entries(variables).map(
      ([name, value]) => `${name}: !unsafe ${JSON.stringify(value)}`,
    );
    clients.write('secrets.yml', ['unused: true', ...lines].join('\n'));
    return clients.run('ansible-playbook', [file, '-e', '@secrets.yml']);
  },
};

const named = (cases) => cases.map((one) => [one.document.name, one]);

describe.each(['gcloud', 'ansible'])('the export for %s', (target) => {
  async function runExport(clients, { document, variables = {} }, options = {}) {
    const { fileName, text } = exportDocument(document, target, options);
    clients.write(fileName, text);
    await RUNNERS[target](clients, fileName, variables);
  }

  async function expectBuilt(one) {
    const { warnings } = exportDocument(one.document, target);
    const clients = await testClients(groundFor(one, warnings));
    await runExport(clients, one);
    expect(await unexplainedIn(clients.emulator, one.document.resources, warnings)).toEqual([]);
    return clients;
  }

  const blueprints = isThorough ? blueprintCases() : covering(blueprintCases(), kindsIn);

  test.for(named([...blueprints, zerosCase]))('builds %s', ([, one]) => expectBuilt(one));

  test('keeps text as text, takes secrets from variables, and removes what it built', async () => {
    const clients = await expectBuilt(awkwardCase);
    const links = awkwardCase.document.resources.map(linkOf);
    const { iap } = await clients.emulator.get(links.find((link) => link.includes('backendServices')));
    expect(iap.oauth2ClientSecretSha256).toBe(hash('sha256', awkwardCase.variables.web_oauth2_client_secret));

    await runExport(clients, { document: awkwardCase.document }, { state: 'absent' });
    for (const link of links) expect((await clients.emulator.call('GET', link)).status).toBe(404);
  });

  if (isThorough)
    describeCorpus('with every field of the valid cases', () => {
      test.for(named(narrowed(validCases(), fieldsIn)))('builds %s', ([, one]) => expectBuilt(one));
    });
});
