import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { insertProject } from '@/lib/db/projects';
import { checkImport } from '@/lib/formats/check-import';
import { importTexts } from '@/lib/formats/import';
import { isError } from '@/lib/model/problem';
import { proposeDraft } from '@/lib/services/changes/propose';
import { draftFromLoadBalancer } from '@/lib/services/drafts';
import { scanNow } from '@/lib/services/drift/scan';
import { adoptAll } from '@/lib/services/load-balancers/adopt';
import { pushDesiredState } from '@/lib/services/load-balancers/push';
import { getLoadBalancer } from '@/lib/services/load-balancers/queries';
import { refusalOf, useConsole } from '@/test/console';
import { corpusPath, describeCorpus } from '@/test/corpus';
import { unexplainedIn } from '@/test/round-trip';
import { clientsOn } from './test-clients';

const app = useConsole();

/** Applies a configuration in a project of its own, and takes in the one load balancer that is found there. */
async function appliedAndAdopted(folder, project, mode) {
  const clients = await clientsOn(app.emulator);
  for (const file of fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.tf')))
    clients.write(file, fs.readFileSync(path.join(folder, file), 'utf8').replaceAll('demo-project', project));
  await clients.tofu('get');
  await clients.tofu('plan', '-out=plan');
  const plan = importTexts([{ name: 'plan', text: await clients.tofu('show', '-json', 'plan') }]);
  await clients.tofu('apply', 'plan');
  const state = importTexts([{ name: 'state', text: clients.read('terraform.tfstate') }]);
  for (const imported of [plan, state]) expect(checkImport(imported).filter(isError)).toEqual([]);
  expect(state.notCarried.filter(({ unrelated }) => !unrelated)).toEqual([]);

  const { id: projectId } = await insertProject({ connection: 'sandbox', name: project });
  const { ids, refused } = await adoptAll(app.author, projectId, mode);
  expect({ found: ids.length, refused }).toEqual({ found: 1, refused: [] });
  return {
    id: ids[0],
    state,
    gcloud: (command) => clients.run('gcloud', ['compute', ...command.split(' '), `--project=${project}`]),
    async drift() {
      await scanNow(app.author, projectId);
      return (await getLoadBalancer(app.author, ids[0])).openDrift;
    },
  };
}

describeCorpus('what tofu apply makes of a sample', () => {
  test.for([
    ['global-external-https', 'shop-web --global', 'global/backendServices/shop-web', 30],
    [
      'regional-internal',
      'orders-canary --region=us-central1',
      'regions/us-central1/backendServices/orders-canary',
      15,
    ],
  ])(
    '%s is adopted with an empty plan, and drifts by a gcloud update',
    async ([sample, service, link, before]) => {
      const folder = corpusPath(`peers/samples/terraform/${sample}`);
      const { id, state, gcloud, drift } = await appliedAndAdopted(folder, sample, 'managed');
      expect(await unexplainedIn(app.emulator, state.document.resources)).toEqual([]);
      const draft = await draftFromLoadBalancer(app.author, id);
      expect((await refusalOf(proposeDraft(app.author, draft.id))).message).toMatch(/nothing to change/);
      expect(await drift()).toEqual([]);

      await gcloud(`backend-services update ${service} --timeout=77`);
      expect(await drift()).toMatchObject([
        { resource: `projects/${sample}/${link}`, path: 'timeoutSec', before, after: 77 },
      ]);
    },
  );
});

test("a watched load balancer takes a module's state, and shows where the cloud differs from it", async () => {
  const folder = path.join(import.meta.dirname, 'modules');
  const { id, state, gcloud, drift } = await appliedAndAdopted(folder, 'modules', 'watched');
  await gcloud('health-checks update http shop-files --request-path=/ready');
  await pushDesiredState(app.author, { loadBalancerId: id }, state.document);
  expect(await drift()).toMatchObject([
    {
      resource: 'projects/modules/global/healthChecks/shop-files',
      path: 'httpHealthCheck.requestPath',
      before: '/',
      after: '/ready',
    },
  ]);
});
