import { expect } from '@playwright/test';
import { inProject, PROJECT, site, untilChange } from './team-steps';

const DAY_MS = 86_400_000;
let made = 0;

/**
 * Fills in the <words> of an entry in the access table, making each subject at its first mention.
 * The console's administrator, `root`, makes them, except that drafts and "own" changes are the `owner`'s.
 */
export function subjects({ root, endpoint, receiver, projectId, lasting }, owner) {
  const name = `site-${(made += 1)}`;
  const inIt = `/projects/${projectId}`;
  const service = inProject('backendServices', 'site');
  const scan = () => root.api('POST /scans', { projectId });
  const idOf = async (reply) => (await reply).id;
  const propose = (author) => idOf(author.api(`POST ${inIt}/changes`, { document: site(name) }));
  const allDrift = async () =>
    (await root.api(`GET /drift?open=true&loadBalancerId=${await get('loadBalancer')}`)).items;

  async function adopt(document) {
    await endpoint.create(document);
    await scan();
    const key = document.resources.at(-1).selfLink;
    return idOf(root.api(`POST ${inIt}/load-balancers`, { key, mode: 'managed' }));
  }
  async function run(status) {
    const id = await get('change');
    await root.api(`POST /changes/${id}/emergency-apply`, { reason: 'To have one.' });
    await untilChange(root, id, status);
    return id;
  }
  async function findingOn(loadBalancerId) {
    const read = async () =>
      (await root.api(`GET /findings?check=no-logging&loadBalancerId=${loadBalancerId}`)).items[0];
    await expect.poll(read, { timeout: 60_000 }).toBeDefined();
    return (await read()).id;
  }
  const batchFor = (finding, author) => idOf(author.api('POST /batches', { findingIds: [finding] }));
  /** A finding is in one open batch at a time. */
  async function onlyBatch(author) {
    for (const { id } of (await root.api('GET /batches?open=true')).items)
      await root.api(`POST /batches/${id}/withdraw`);
    return batchFor(await get('finding'), author);
  }
  async function certificateMap() {
    const { name: project } = await root.api(`GET ${inIt}`);
    await endpoint.control('POST', 'project', { project, enabledApis: ['certificatemanager'] });
    const id = await idOf(root.api(`POST ${inIt}/certificate-maps`, { name: 'public' }));
    await root.api(`POST /changes/${id}/emergency-apply`, { reason: 'To have one.' });
    await untilChange(root, id, 'applied');
    return (await root.api(`GET /changes/${id}`)).loadBalancerId;
  }
  const groupIn = (scope) => idOf(root.api(`POST ${scope}/groups`, { name, members: ['root@example.com'] }));
  /** The first of two groups behind one service. */
  async function drainable() {
    const groups = ['a', 'b'].map(
      (zone) => `projects/${PROJECT}/zones/us-central1-${zone}/instanceGroups/pair`,
    );
    await endpoint.create({ resources: groups.map((selfLink) => ({ selfLink, name: 'pair' })) });
    await adopt(site('pair', { backends: groups.map((group) => ({ group, balancingMode: 'UTILIZATION' })) }));
    return groups[0];
  }
  async function drained() {
    const asked = { place: await get('backend'), atOnce: true, reason: 'To have one.' };
    const { id } = await root.api('POST /drains', {
      ...asked,
      evenIfDown: [inProject('backendServices', 'pair')],
    });
    await expect
      .poll(async () => (await root.api(`GET /drains/${id}`)).state, { timeout: 60_000 })
      .toBe('drained');
    return id;
  }
  async function rolloutSite() {
    await endpoint.create({ resources: site('next').resources.slice(0, 2) });
    return adopt(site('rolling'));
  }
  /** It is withdrawn, so that its route stays free. A role is checked before a status is. */
  async function rollout() {
    const path = `/load-balancers/${await get('rolloutSite')}/rollouts`;
    for (const { id } of (await root.api('GET /rollouts?open=true')).items)
      await root.api(`POST /rollouts/${id}/withdraw`);
    const id = await idOf(
      root.api(`POST ${path}`, { route: '', service: 'next', stages: [{ percent: 100 }] }),
    );
    return idOf(root.api(`POST /rollouts/${id}/withdraw`));
  }
  const classic = () =>
    JSON.parse(JSON.stringify(site('classic')).replaceAll('EXTERNAL_MANAGED', 'EXTERNAL'));

  const makers = {
    name: () => name,
    now: () => new Date().toISOString(),
    tomorrow: () => new Date(Date.now() + DAY_MS).toISOString(),
    tomorrowsDate: () => makers.tomorrow().slice(0, 10),
    project: () => projectId,
    receiver: () => receiver.url,
    service: () => service,
    document: () => site(name),
    documentKey: () => inProject('urlMaps', name),
    rule: () => inProject('forwardingRules', name),
    edited: () => site('site', { description: name }),
    loadBalancer: () => (lasting.site ??= adopt(site('site'))),
    classic: () => (lasting.classic ??= adopt(classic())),
    rolloutSite: () => (lasting.rolloutSite ??= rolloutSite()),
    rollout: () => (lasting.rollout ??= rollout()),
    certificateMap: () => (lasting.certificateMap ??= certificateMap()),
    async sandboxLoadBalancer() {
      const { id } = (await root.api('GET /projects')).items.find((one) => one.name === 'plumbline-sandbox');
      return (await root.api(`GET /load-balancers?search=blog&projectId=${id}`)).items[0].id;
    },
    async freePolicy() {
      const selfLink = inProject('securityPolicies', name);
      await endpoint.create({ resources: [{ kind: 'compute#securityPolicy', selfLink, name }] });
      return selfLink;
    },
    policy: async () => idOf(root.api(`POST ${inIt}/subjects`, { link: await get('freePolicy') })),
    spare: () => adopt(site(name)),
    unadopted: () => endpoint.create(site(name)).then(scan).then(makers.rule),
    draft: () => idOf(owner.api(`POST ${inIt}/drafts`, { document: site(name) })),
    draftVersion: async () => (await owner.api(`GET /drafts/${await get('draft')}`)).version,
    change: () => propose(root),
    ownChange: () => propose(owner),
    approved: async () => idOf(root.api(`POST /changes/${await get('ownChange')}/approve`)),
    applied: () => run('applied'),
    async failed() {
      await endpoint.control('POST', 'faults', { kind: 'failed-operation', path: 'forwardingRules' });
      return run('failed').finally(() => endpoint.control('DELETE', 'faults'));
    },
    shareLink: async () => idOf(root.api(`POST /changes/${await get('change')}/share-links`)),
    async drift() {
      await get('loadBalancer');
      await endpoint.patch(service, { timeoutSec: 100 + made });
      await scan();
      return (await allDrift())[0].id;
    },
    async ignoreRule() {
      const rule = { resource: service, path: 'customResponseHeaders', reason: name };
      // A field has one rule, and the last is still there if nobody was allowed to remove it.
      if (lasting.ignoreRule) await root.tryApi(`DELETE /ignore-rules/${lasting.ignoreRule}`);
      const path = `/load-balancers/${await get('loadBalancer')}/ignore-rules`;
      return (lasting.ignoreRule = await idOf(root.api(`POST ${path}`, rule)));
    },
    finding: () => (lasting.finding ??= adopt(site('unlogged')).then(findingOn)),
    async waiver() {
      await root.api('POST /waivers', {
        findingIds: [await get('finding')],
        reason: name,
        expiresAt: makers.tomorrow(),
      });
      return (await root.api('GET /findings?state=waived')).items[0].waiver.id;
    },
    batch: () => onlyBatch(root),
    ownBatch: () => onlyBatch(owner),
    approvedBatch: async () =>
      idOf(root.api(`POST /batches/${await batchFor(await findingOn(await get('spare')), owner)}/approve`)),
    async stoppedBatch() {
      const id = await get('approvedBatch');
      await root.api(`PUT /load-balancers/${await get('spare')}/mode`, { mode: 'watched' });
      await root.api(`POST /batches/${id}/apply`);
      await expect
        .poll(async () => (await root.api(`GET /batches/${id}`)).status, { timeout: 60_000 })
        .toBe('failed');
      return id;
    },
    group: () => groupIn(inIt),
    groupForAll: () => groupIn(''),
    async teamRule() {
      const rule = { kind: 'approval', risks: ['cannot-restore'], groupId: await get('group') };
      return idOf(root.api(`POST ${inIt}/team-rules`, rule));
    },
    freeze: () => idOf(root.api(`POST ${inIt}/freezes`, { reason: name, startsAt: '2099-01-01T00:00Z' })),
    window() {
      const days = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
      const allWeek = { name: `Was ${name}`, days, opens: '00:00', closes: '00:00', timeZone: 'UTC' };
      return idOf(root.api(`POST ${inIt}/windows`, allWeek));
    },
    backend: () => (lasting.backend ??= drainable()),
    drain: () => (lasting.drain ??= drained()),
    async emergency() {
      const id = await get('applied');
      return (await root.api('GET /emergencies?open=true')).items.find((one) => one.subjectId === id).id;
    },
    channel: () => idOf(root.api(`POST ${inIt}/channels`, { name, kind: 'webhook', url: receiver.url })),
    delivery: async () => idOf(root.api(`POST /channels/${await get('channel')}/test`)),
    person: async () =>
      (await root.api('POST /people', { name, email: `${name}@example.com`, role: 'member' })).userId,
    async token() {
      await root.act('createTokenAction', { name, role: 'viewer', days: '7' });
      return (await root.api('GET /tokens')).items.find((token) => token.name === name).id;
    },
  };

  const known = {};
  const get = (word) => (known[word] ??= makers[word]());

  return async function fill(template) {
    let json = JSON.stringify(template);
    for (const [, word] of json.matchAll(/<(\w+)>/g)) {
      const value = await get(word);
      json = json.replaceAll(`"<${word}>"`, JSON.stringify(value)).replaceAll(`<${word}>`, value);
    }
    return JSON.parse(json);
  };
}
