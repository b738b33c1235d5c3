import { Webhook } from 'standardwebhooks';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { db, transaction } from '@/lib/db/client';
import { insertProject } from '@/lib/db/projects';
import { findLive } from '@/lib/db/snapshots';
import { DAY_MS } from '@/lib/model/time';
import { inSandbox, refusalOf, setting, useConsole } from '@/test/console';
import { inFull } from '@/test/depth.js';
import { mockServer } from '@/test/mock-server';
import { mockPagerDuty, ROUTING_KEY } from '@/test/pagerduty';
import { administrator, person } from '@/test/people';
import { applyInEmergency } from '../changes/start';
import { scanNow } from '../drift/scan';
import { runtime } from '../runtime';
import { ALL_TOPICS } from '../views/notifications';
import { announce } from './announce';
import { announceExpiringCertificates } from './certificates';
import { addChannel, editChannel, listChannels, removeChannel } from './channels';
import { deliverDue } from './deliver';
import { listDeliveries, resendDelivery, testChannel } from './deliveries';
import { dispatch } from './dispatch';
import { resolveEndedAlerts } from './resolve';

const app = useConsole(() => ({ PLUMBLINE_WEBHOOK_ALLOW: '127.0.0.1' }));

const drift = (severity = 'high') => ({
  type: 'drift.detected',
  loadBalancer: { id: 'lb', name: 'shop' },
  resource: 'projects/p/global/backendServices/web',
  path: 'timeoutSec',
  severity,
  suspects: [],
});
const happen = (event = drift()) => announce(app.projectId, crypto.randomUUID(), event);

/** A channel to a receiver of its own, for the length of a test. */
async function channelTo(reply = (..._request) => [200, 'ok'], { host = '127.0.0.1', ...given } = {}) {
  await dispatch(app.projectId);
  const receiver = await mockServer(reply);
  const url = `http://${host}:${receiver.port}/hooks/hush-hush`;
  const input = { name: crypto.randomUUID(), kind: 'webhook', topics: ['drift.detected'], url, ...given };
  const channel = await addChannel(app.author, app.projectId, input);
  onTestFinished(() => removeChannel(app.author, channel.id));
  const log = async () => (await listDeliveries(app.author, { channelId: channel.id })).items;
  return {
    ...channel,
    log,
    requests: receiver.requests,
    payloads: () => receiver.requests.map(({ body }) => JSON.parse(body)),
    /** Does now what the jobs would do, and waits for the newest delivery's nth attempt. */
    async attempted(count = 1) {
      await dispatch(app.projectId);
      if (count > 1)
        await db().delivery.updateMany({
          where: { channelId: channel.id, status: 'pending' },
          data: { dueAt: new Date() },
        });
      await Promise.all([deliverDue(channel.id), deliverDue(channel.id)]);
      return vi.waitUntil(async () => {
        const [newest] = await log();
        return newest?.attempts.length >= count && newest;
      }, 30_000);
    },
  };
}

describe('sending', () => {
  test('events arrive once, grouped, worst first and signed', async () => {
    const channel = await channelTo();
    await transaction(async () => {
      await announce(app.projectId, 'one', drift('low'));
      await announce(app.projectId, 'one', drift('low'));
      await announce(app.projectId, 'two', drift('critical'));
    });
    await channel.attempted();
    await announce(app.projectId, 'one', drift('low'));
    await channel.attempted();

    expect(channel.requests).toHaveLength(1);
    const [{ body, headers }] = channel.requests;
    expect(new Webhook(channel.signingSecret).verify(body, headers)).toMatchObject({
      type: 'drift.detected',
      data: { project: { id: app.projectId }, events: [{ severity: 'critical' }, { severity: 'low' }] },
    });
  });

  test('an event whose transaction rolls back is never sent', async () => {
    const channel = await channelTo();
    await expect(transaction(() => happen().then(() => Promise.reject(new Error('No'))))).rejects.toThrow(
      'No',
    );
    await dispatch(app.projectId);
    expect(await channel.log()).toEqual([]);
  });

  test('a channel hears only of its topics and severities, and nothing while it is paused', async () => {
    const channel = await channelTo(undefined, { leastSeverity: 'high' });
    await editChannel(app.author, channel.id, { paused: true });
    await happen(drift('critical'));
    await dispatch(app.projectId);
    await editChannel(app.author, channel.id, { paused: false });
    await happen(drift('medium'));
    await happen({
      type: 'apply.failed',
      change: { id: 'c', title: 'T' },
      loadBalancerName: 'shop',
      message: 'No.',
    });
    await happen(drift('high'));
    await channel.attempted();
    expect(channel.payloads()).toMatchObject([{ data: { events: [{ severity: 'high' }] } }]);
  });

  test('a failure is retried under the same id, no sooner than the receiver asks', async () => {
    const channel = await channelTo((_request, count) =>
      count === 1 ? [429, '', { 'retry-after': '600' }] : [204, ''],
    );
    await happen();
    const first = await channel.attempted();
    expect(first.status).toBe('pending');
    expect(Date.parse(first.nextAttemptAt) - Date.parse(first.attempts[0].at)).toBeGreaterThanOrEqual(
      600_000,
    );
    expect(await channel.attempted(2)).toMatchObject({
      status: 'delivered',
      attempts: [{ status: 429 }, { status: 204 }],
    });
    expect(channel.requests.map(({ headers }) => headers['webhook-id'])).toEqual([first.id, first.id]);
  });

  test('after the last retry a delivery has failed, and can be sent again by hand', async () => {
    const channel = await channelTo((_request, count) =>
      count <= 9 ? [500, '', { 'retry-after': '600' }] : [200, ''],
    );
    await happen();
    for (let count = 1; count < 9; count++) expect((await channel.attempted(count)).status).toBe('pending');
    const { id, status } = await channel.attempted(9);
    expect(status).toBe('failed');
    expect((await resendDelivery(app.author, id)).status).toBe('delivered');
    expect((await refusalOf(resendDelivery(app.author, id))).kind).toBe('conflict');
  });

  test('410 pauses the channel, and Slack’s refusals are not retried', async () => {
    const gone = await channelTo(() => [410, '']);
    const slack = await channelTo(() => [404, 'channel_not_found'], { kind: 'slack' });
    await happen();
    expect([(await gone.attempted()).status, (await slack.attempted()).status]).toEqual(['failed', 'failed']);
    await vi.waitUntil(
      async () => (await listChannels(app.author)).find(({ id }) => id === gone.id).pausedBecause,
      30_000,
    );
    expect(slack.requests[0].headers['webhook-signature']).toBeUndefined();
  });

  test('a certificate is announced once at each stage before it expires', async () => {
    const channel = await channelTo(undefined, { topics: ['certificate.expiring'] });
    await scanNow(app.author, app.projectId);
    const certificates = await findLive([app.projectId], { collections: ['sslCertificates'] });
    const { name, expireTime } = certificates.find((one) => one.expireTime && one.name.startsWith('shop'));
    const warningsAt = async (daysLeft) => {
      await announceExpiringCertificates(app.projectId, Date.parse(expireTime) - daysLeft * DAY_MS);
      return db().announcement.count({ where: { key: { contains: `/sslCertificates/${name} ` } } });
    };
    const counts = [];
    for (const daysLeft of [40, 13, 12, 6, 5, 0.5, -1, -9]) counts.push(await warningsAt(daysLeft));
    expect(counts).toEqual([0, 1, 1, 2, 2, 3, 4, 4]);
    await channel.attempted();
    expect(channel.requests.map(({ body }) => body).join()).toContain(
      `shop: the certificate ${name} expires on`,
    );
  });

  inFull(test)(
    'a warning says so when its date is from a certificate that can no longer be read',
    async () => {
      const channel = await channelTo(undefined, { topics: ['certificate.expiring'] });
      await db().announcement.deleteMany({ where: { key: { startsWith: 'certificate.' } } });
      app.emulator.injectFault({ kind: 'missing-permission', path: 'sslCertificates' });
      await scanNow(app.author, app.projectId);
      app.emulator.clearFaults();
      await announceExpiringCertificates(app.projectId, Date.now() + 5_000 * DAY_MS);
      await channel.attempted();
      expect(channel.payloads()[0].data.events[0]).toMatchObject({
        summary: expect.stringMatching(
          /from Plumbline’s last read, so the certificate may have been renewed/,
        ),
        unread: expect.stringMatching(/sslCertificates/),
      });
    },
  );
});

test('approval, an emergency and the end of an apply are each announced once', async () => {
  const channel = await channelTo(undefined, { topics: ['approved', 'applied', 'emergency'] });
  const edit = (seconds) =>
    app.proposeEdit('blog', setting(inSandbox('backendServices', 'blog'), 'timeoutSec', seconds));
  await app.land(await edit(41));
  const urgent = await edit(42);
  await applyInEmergency(app.author, urgent, 'The blog is down.');
  await app.ended(urgent);
  await channel.attempted();
  const events = channel.payloads().flatMap(({ data }) => data.events);
  expect(events.toSorted((a, b) => a.id.localeCompare(b.id))).toMatchObject([
    { type: 'approved', approver: app.reviewer.name },
    { type: 'applied', appliedBy: app.author.name },
    { type: 'emergency', reason: 'The blog is down.', change: { id: urgent } },
    { type: 'applied', change: { id: urgent } },
  ]);
});

describe('PagerDuty', () => {
  const health = (type, service = 'web') => ({
    type,
    loadBalancer: { id: 'lb', name: 'shop' },
    resource: `projects/p/global/backendServices/${service}`,
    healthy: type === 'recovered' ? 3 : 0,
    total: 3,
  });
  async function pager(given = {}) {
    const pagerDuty = await mockPagerDuty();
    const input = {
      kind: 'pagerduty',
      url: pagerDuty.url,
      routingKey: ROUTING_KEY,
      topics: undefined,
      ...given,
    };
    const open = () => [...pagerDuty.open.values()].map(({ summary }) => summary);
    return { pagerDuty, open, channel: await channelTo(undefined, input) };
  }

  test('a recovery resolves its own alert and no other, also after a pause', async () => {
    const { channel, open } = await pager();
    for (const event of [health('unhealthy'), health('unhealthy', 'api'), drift('critical')])
      await happen(event);
    await channel.attempted();
    expect(open()).toHaveLength(2);
    await editChannel(app.author, channel.id, { paused: true });
    await happen(health('recovered', 'api'));
    await dispatch(app.projectId);
    await editChannel(app.author, channel.id, { paused: false });
    await channel.attempted();
    expect(open()).toEqual(['plumbline-sandbox: shop: web is unhealthy. Healthy endpoints: 0 of 3.']);
    const stored = JSON.stringify([channel, await db().delivery.findMany(), await db().secret.findMany()]);
    expect(stored).not.toContain(ROUTING_KEY);
  });

  inFull(test)('a drift alert is resolved once, when its own drift ends', async () => {
    const { channel, open } = await pager({ topics: ['drift.detected'] });
    const web = inSandbox('backendServices', 'shop-web');
    const { timeoutSec } = await app.emulator.get(web);
    async function alertsAfter(fields) {
      await app.emulator.patch(web, fields);
      await scanNow(app.author, app.projectId);
      await dispatch(app.projectId);
      await Promise.all([resolveEndedAlerts(app.projectId), resolveEndedAlerts(app.projectId)]);
      await deliverDue(channel.id);
      await vi.waitUntil(
        async () => (await channel.log()).every(({ status }) => status === 'delivered'),
        30_000,
      );
      return open();
    }
    expect(await alertsAfter({ timeoutSec: 77, sessionAffinity: 'CLIENT_IP' })).toHaveLength(2);
    expect(await alertsAfter({ sessionAffinity: 'NONE' })).toEqual([expect.stringContaining('Timeout')]);
    expect(await alertsAfter({ timeoutSec })).toEqual([]);
    expect(await channel.log()).toHaveLength(4);
  });

  inFull(test)('the alert of a superseded drift lasts as long as its successor, however old', async () => {
    const { channel } = await pager({ topics: ['drift.detected'] });
    const web = inSandbox('backendServices', 'shop-web');
    const { timeoutSec } = await app.emulator.get(web);
    async function resolvesAfter(fields) {
      await app.emulator.patch(web, fields);
      await scanNow(app.author, app.projectId);
      await dispatch(app.projectId);
      await resolveEndedAlerts(app.projectId);
      return (await channel.log()).filter(({ summary }) => summary.startsWith('Resolved')).length;
    }
    await resolvesAfter({ timeoutSec: 77 });
    // As if another drift had opened the alert, and retention had deleted that one since.
    await db().delivery.updateMany({ where: { channelId: channel.id }, data: { driftId: 'deleted' } });
    expect([await resolvesAfter({}), await resolvesAfter({ timeoutSec })]).toEqual([0, 1]);
  });

  test('a resolve waits for a trigger that is about to be retried, and ends one that is not', async () => {
    const { channel, open, pagerDuty } = await pager();
    pagerDuty.failure = 503;
    await happen(health('unhealthy'));
    const { id } = await channel.attempted();
    const retryIn = (ms) =>
      db().delivery.update({ where: { id }, data: { dueAt: new Date(Date.now() + ms) } });
    await retryIn(60_000);
    pagerDuty.failure = undefined;
    await happen(health('recovered'));
    await dispatch(app.projectId);
    await deliverDue(channel.id);
    expect((await channel.log())[0]).toMatchObject({ status: 'pending', attempts: [] });

    await retryIn(DAY_MS);
    await vi.waitUntil(async () => {
      await db().delivery.updateMany({
        where: { channelId: channel.id, id: { gt: id }, status: 'pending' },
        data: { dueAt: new Date() },
      });
      return (await channel.attempted()).status === 'delivered';
    });
    await retryIn(0);
    await deliverDue(channel.id);
    await expect.poll(async () => (await channel.log())[1].status, { timeout: 30_000 }).toBe('failed');
    expect(open()).toEqual([]);
  });

  test('every topic is an event that it accepts, and only problems are alerts', async () => {
    const { channel, pagerDuty } = await pager({ topics: ALL_TOPICS });
    const all = {
      ...drift(),
      ...health('unhealthy'),
      change: { id: 'c', title: 'T'.repeat(2_000) },
      addresses: ['203.0.113.7'],
      expiresAt: '2030-01-01T00:00:00Z',
    };
    for (const type of ALL_TOPICS.filter((topic) => topic !== 'recovered')) await happen({ ...all, type });
    await channel.attempted();
    await expect
      .poll(async () => new Set((await channel.log()).map(({ status }) => status)), { timeout: 30_000 })
      .toEqual(new Set(['delivered']));
    expect(pagerDuty.changes.map(({ custom_details }) => custom_details.type)).toEqual([
      'review.requested',
      'approved',
      'applied',
      'rollout.waiting',
      'rollout.finished',
    ]);
    expect(pagerDuty.triggered.size).toBe(ALL_TOPICS.length - 6);
    // No drift is behind the drift alert, so the job resolves that one, and no other.
    await resolveEndedAlerts(app.projectId);
    await channel.attempted();
    const alerts = [...pagerDuty.open.values()].map((payload) => payload.class);
    expect([alerts.length, alerts.includes('drift.detected')]).toEqual([pagerDuty.triggered.size - 1, false]);
    expect((await testChannel(app.author, channel.id)).status).toBe('delivered');
  });
});

test('a channel for all projects hears of each real one, and shows a member only their own', async () => {
  const root = await administrator();
  const receiver = await mockServer(() => [200, 'ok']);
  const input = { name: 'Everywhere', kind: 'webhook', url: receiver.url };
  expect((await refusalOf(addChannel(app.author, null, input))).kind).toBe('forbidden');
  const { id } = await addChannel(root, null, input);
  onTestFinished(() => removeChannel(root, id));
  expect((await refusalOf(addChannel(root, null, input))).kind).toBe('conflict');

  // No endpoint is set, so nothing can be asked about these.
  const [one, other] = [
    await insertProject({ connection: 'endpoint', name: 'one' }),
    await insertProject({ connection: 'endpoint', name: 'other' }),
  ];
  for (const projectId of [one.id, other.id, app.projectId]) {
    await announce(projectId, 'for all', drift());
    await dispatch(projectId);
    // It has heard of this from the other project.
    await announce(projectId, 'an echo', { ...drift(), isAbroad: true });
    await dispatch(projectId);
  }
  await deliverDue(id);
  expect((await testChannel(root, id)).status).toBe('delivered');
  const seenBy = async (user) =>
    (await listDeliveries(user, { channelId: id })).items.map(({ project }) => project?.name);
  expect(await seenBy(root)).toEqual([undefined, 'other', 'one']);

  const member = await person({ [one.id]: 'administrator' });
  expect(await seenBy(member)).toEqual(['one']);
  expect(await listChannels(member)).toMatchObject([
    { id, project: undefined, mayManage: { allowed: false } },
  ]);
  expect((await refusalOf(editChannel(member, id, { paused: true }))).kind).toBe('forbidden');
  expect(await listChannels(app.author)).toEqual([]);
  expect((await refusalOf(testChannel(app.author, id))).kind).toBe('not-found');
});

describe('where a message may go', () => {
  test('a redirect is not followed', async () => {
    const elsewhere = await mockServer(() => [200, '']);
    const channel = await channelTo(() => [307, '', { location: elsewhere.url }]);
    const { status, attempts } = await testChannel(app.author, channel.id);
    expect([status, attempts[0].error]).toEqual([
      'failed',
      expect.stringContaining('Redirects are not followed'),
    ]);
    expect(elsewhere.requests).toEqual([]);
  });

  test('a private address needs the operator’s leave, also where a name resolves to it', async () => {
    const byName = await channelTo(undefined, { host: 'localhost' });
    expect((await testChannel(app.author, byName.id)).status).toBe('delivered');

    const { settings } = runtime();
    const allowed = settings.webhookAllowed;
    onTestFinished(() => void (settings.webhookAllowed = allowed));
    settings.webhookAllowed = [];
    expect((await testChannel(app.author, byName.id)).attempts[0].error).toMatch(
      /Nothing was sent.*not a public address/,
    );
    expect(byName.requests).toHaveLength(1);
    const url = `https://${byName.host.replace('localhost', '127.0.0.1')}/`;
    const refusal = await refusalOf(
      addChannel(app.author, app.projectId, { name: 'Local', kind: 'webhook', url }),
    );
    expect(refusal.message).toContain('PLUMBLINE_WEBHOOK_ALLOW');
  });
});

describe('channels', () => {
  test('the address and the signing secret are in no reply and no table after creation', async () => {
    const channel = await channelTo(() => 'drop');
    const replies = [
      await testChannel(app.author, channel.id),
      await editChannel(app.author, channel.id, { name: 'New' }),
    ];
    const tables = ['channel', 'delivery', 'secret', 'auditEntry'].map((table) => db()[table].findMany());
    const everything = JSON.stringify([replies, await listChannels(app.author), await Promise.all(tables)]);
    expect(everything).toContain('closed the connection');
    expect(everything).not.toContain('hush-hush');
    expect(everything).not.toContain(channel.signingSecret.slice('whsec_'.length));
  });

  test('deleting one erases its secret and leaves another’s for the same address', async () => {
    const kept = await channelTo(undefined, { kind: 'slack' });
    const secrets = await db().secret.count();
    const url = `http://${kept.host}/hooks/hush-hush`;
    const twin = await addChannel(app.author, app.projectId, { name: 'Twin', kind: 'slack', url });
    await removeChannel(app.author, twin.id);
    expect(await db().secret.count()).toBe(secrets);
    expect((await testChannel(app.author, kept.id)).status).toBe('delivered');
  });

  test.each([
    [{ url: 'localhost/hook' }, 'must be a URL'],
    [{ url: 'ftp://localhost/hook' }, 'must be a URL'],
    [{ name: '  ' }, 'Give the channel a name'],
    [{ kind: 'pagerduty', routingKey: 'short' }, 'has 32 letters and digits'],
    [{ kind: 'pagerduty', routingKey: ROUTING_KEY }, 'must end in /v2/enqueue'],
    [{ topics: [] }, 'Choose at least one'],
  ])('%j is refused', async (given, message) => {
    const input = { name: 'Bad', kind: 'slack', url: 'https://localhost/hook', ...given };
    expect((await refusalOf(addChannel(app.author, app.projectId, input))).message).toContain(message);
  });

  test('the log is paged, newest first', async () => {
    const { id: channelId } = await channelTo();
    const sent = [];
    for (let count = 0; count < 3; count++) sent.unshift((await testChannel(app.author, channelId)).id);
    const first = await listDeliveries(app.author, { channelId, limit: 2 });
    const second = await listDeliveries(app.author, { channelId, limit: 2, cursor: first.next });
    expect([...first.items, ...second.items].map(({ id }) => id)).toEqual(sent);
    expect(second.next).toBeUndefined();
  });
});
