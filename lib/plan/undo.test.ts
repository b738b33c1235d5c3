import { expect, test } from 'vitest';
import { diffResources } from '@/lib/diff/diff';
import { toDesired } from '@/lib/diff/writable';
import { documentOf } from '@/lib/model/document';
import { certificateFor } from '@/test/certificates';
import { testEmulator } from '@/test/emulator';
import { callsOf, edit, find, group, link, NETWORK, resource, rulesOf, shop } from '@/test/plan-fixtures';
import { expectSettled, NO_ISSUING, planRunner } from '@/test/plan-runner';
import { documentFrom, ESTATE } from '@/test/random-documents';
import { lossesOf } from './losses';
import { withAddressReserved } from './reserve';

const [SERVICE, RULE, CERTIFICATE] = ['backendServices/shop', 'forwardingRules/shop', 'sslCertificates/shop'];
const NOTHING = documentOf([]);

const withService = (fields) => edit(shop(), { [SERVICE]: fields });
const withOwnCertificate = (host) =>
  edit(shop(), {
    [CERTIFICATE]: { type: 'SELF_MANAGED', managed: undefined, ...certificateFor(host) },
  });
const ephemeral = edit(shop(), { 'addresses/shop': null, [RULE]: { IPAddress: undefined } });
const lossesIn = ({ risks }) =>
  risks.filter(({ kind }) => kind === 'cannot-restore').map(({ message }) => message);

/** With `adopted`, the desired state is what a read returns: literal IPs and no secrets. */
async function start(first, { adopted = false } = {}) {
  const emulator = await testEmulator({ resources: [...ESTATE, group('shop')], ...NO_ISSUING });
  const runner = planRunner(emulator);
  await runner.apply(first);
  if (adopted) runner.state.desired = documentOf(runner.state.applied.map(toDesired));
  return {
    ...runner,
    emulator,
    live: (name) => find(runner.state.applied, name),
    change: async (draft, options) => runner.run(await runner.plan(draft), options),
    async undo(ran) {
      const back = await runner.planBack(ran);
      await runner.run(back);
      return back;
    },
  };
}

test('a released IP is named beforehand, and the load balancer comes back on another', async () => {
  const runner = await start(shop(), { adopted: true });
  const ip = runner.live(RULE).IPAddress;
  const ran = await runner.change(NOTHING);
  expect(lossesOf(ran.plan.steps, ran.before)).toMatchObject([{ resource: link('addresses/shop') }]);
  expect(lossesIn(await runner.undo(ran))).toEqual([
    expect.stringContaining(`The IP ${ip} is released`),
    expect.stringContaining('Google must issue it again'),
  ]);
  expect(runner.live(RULE).IPAddress).toBe(runner.live('addresses/shop').address);
  expect(runner.live(RULE).IPAddress).not.toBe(ip);
  await expectSettled(runner);
});

test('an internal IP is asked for again', async () => {
  const variety = { groups: [0], variations: [], renamed: [] };
  const runner = await start(
    documentFrom({ id: 'tcp-passthrough', type: 'IN' }, variety, { port: 443, addressing: 'ephemeral' }),
  );
  const ipNow = () => runner.state.applied.find(({ IPAddress }) => IPAddress).IPAddress;
  const ip = ipNow();
  expect(lossesIn(await runner.undo(await runner.change(NOTHING)))).toEqual([]);
  expect(ipNow()).toBe(ip);
});

test('an IP that was reserved to keep it stays reserved', async () => {
  const runner = await start(ephemeral);
  const ip = runner.live(RULE).IPAddress;
  const draft = withAddressReserved(
    edit(ephemeral, { [RULE]: { description: 'New' } }),
    link(RULE),
    runner.state.surroundings,
  );
  expect(lossesIn(await runner.undo(await runner.change(draft)))).toEqual([
    expect.stringContaining('stays reserved'),
  ]);
  expect(runner.live(RULE)).toMatchObject({ IPAddress: ip, description: '' });
  await expectSettled(runner);
});

test('a certificate whose key was never held leaves its successor in place, and the rest goes back', async () => {
  const runner = await start(withOwnCertificate('old'), { adopted: true });
  const draft = edit(runner.state.desired, {
    [CERTIFICATE]: { ...certificateFor('new'), selfManaged: undefined },
    [SERVICE]: { timeoutSec: 99 },
  });
  const ran = await runner.change(draft);
  expect(lossesIn(ran.plan)).toEqual([expect.stringContaining('does not have the private key')]);
  const back = await runner.undo(ran);
  expect(callsOf(back)).toEqual([`update ${SERVICE}`]);
  expect(lossesIn(back)).toEqual(lossesIn(ran.plan));
});

test('a frontend that would have no certificate is named, and all else comes back', async () => {
  const runner = await start(withOwnCertificate('old'), { adopted: true });
  const back = await runner.undo(await runner.change(NOTHING));
  expect(lossesIn(back)).toContainEqual(expect.stringMatching(/forwarding rule shop is not recreated/));
  expect(runner.state.applied.map(({ kind }) => kind).sort()).toEqual(
    ['address', 'backendService', 'healthCheck', 'urlMap'].map((kind) => `compute#${kind}`),
  );
});

test('a certificate whose key is held is made again', async () => {
  const runner = await start(withOwnCertificate('old'));
  expect(lossesIn(await runner.undo(await runner.change(withOwnCertificate('new'))))).toEqual([]);
  expect(runner.live(CERTIFICATE).certificate).toBe(certificateFor('old').certificate);
});

test('a hand edit that was overwritten comes back, as drift', async () => {
  const runner = await start(shop());
  await runner.emulator.patch(link(SERVICE), { timeoutSec: 77 });
  const back = await runner.undo(await runner.change(withService({ timeoutSec: 60 })));
  expect(back.restoredDrift).toEqual([{ resource: link(SERVICE), path: 'timeoutSec' }]);
  expect(diffResources(back.revision.resources, runner.state.applied)).toMatchObject([
    { before: 30, after: 77 },
  ]);
});

test('a later change stays, unless it set the same field', async () => {
  const runner = await start(shop());
  const first = await runner.change(withService({ timeoutSec: 60 }));
  await runner.change(withService({ timeoutSec: 60, description: 'Later' }));
  await runner.undo(first);
  expect(runner.live(SERVICE)).toMatchObject({ timeoutSec: 30, description: 'Later' });
  await runner.change(withService({ timeoutSec: 90 }));
  expect(rulesOf(await runner.planBack(first))).toEqual(['error edit-conflict']);
});

test('what was kept for another user is taken back, not made again', async () => {
  const runner = await start(shop());
  await runner.emulator.insert(link('backendServices/theirs'), { healthChecks: [link('healthChecks/shop')] });
  const back = await runner.undo(await runner.change(NOTHING));
  expect(callsOf(back)).not.toContain('insert healthChecks/shop');
  expect(runner.live('healthChecks/shop')).toBeDefined();
  await expectSettled(runner);
});

test('endpoints and signed URL keys go back from halfway', async () => {
  const hybrid = resource(
    'networkEndpointGroups/hybrid',
    { networkEndpointType: 'NON_GCP_PRIVATE_IP_PORT', network: NETWORK.selfLink },
    'zones/europe-west2-a',
  );
  const version = (ipAddress, keyName) => ({
    ...edit(withService({ enableCDN: true }), {}, hybrid),
    endpoints: { [hybrid.selfLink]: [{ ipAddress, port: 80 }] },
    signedUrlKeys: { [link(SERVICE)]: [{ keyName, keyValue: `${'x'.repeat(21)}A==` }] },
  });
  for (const stopAfter of [1, 2, 3]) {
    const runner = await start(version('192.168.0.1', 'a'));
    await runner.undo(await runner.change(version('192.168.0.2', 'b'), { stopAfter }));
    expect(await runner.gateway.listEndpoints(hybrid.selfLink)).toMatchObject([{ ipAddress: '192.168.0.1' }]);
    expect(runner.live(SERVICE).cdnPolicy.signedUrlKeyNames).toEqual(['a']);
  }
});
