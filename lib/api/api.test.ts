import Ajv2020 from 'ajv/dist/2020';
import { beforeAll, describe, expect, test } from 'vitest';
import { documentToYaml } from '@/lib/formats/document-text';
import { rateLimiter } from '@/lib/db/rate-limits';
import { sha256 } from '@/lib/services/secrets/bearer';
import { createToken, revokeToken } from '@/lib/services/tokens';
import { inSandbox, setting, useConsole } from '@/test/console';
import { consentTo } from '@/test/consent';
import { api } from './app';
import { RATE_LIMIT } from './request';
import { ROUTES } from './routes';

const app = useConsole();
const tokenOf = (user, role = 'administrator') => createToken(user, { name: 'Test', role });
const ajv = new Ajv2020({ strict: false, validateFormats: false });
let openApi, author, reviewer, viewer;

/** Calls operations by name, as a generated client would, and holds each reply to the published document. */
const clientOf = ({ secret }) =>
  async function call(name, { id = app.projectId, query = {}, body = undefined, ...params } = {}) {
    const { method, path } = ROUTES.find((route) => route.name === name);
    const filled = path.replaceAll(/\{(\w+)\}/g, (_all, key) => encodeURIComponent({ id, ...params }[key]));
    const response = await api.request(`/api/v1${filled}?${new URLSearchParams(query)}`, {
      method: method.toUpperCase(),
      headers: { authorization: `Bearer ${secret}` },
      body: typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body),
    });
    const documented = openApi.paths[path][method].responses[response.ok ? response.status : 'default'];
    if (!documented.content) return { status: response.status };
    const { schema } = documented.content[response.headers.get('content-type').split(';')[0]];
    const reply = await response.json();
    const { components } = openApi;
    expect(ajv.validate({ ...schema, components }, reply) || ajv.errors).toBe(true);
    if (!response.ok) expect(reply.status).toBe(response.status);
    return reply;
  };

beforeAll(async () => {
  openApi = await (await api.request('/api/v1/openapi.json')).json();
  author = clientOf(await tokenOf(app.author));
  reviewer = clientOf(await tokenOf(app.reviewer));
  viewer = clientOf(await tokenOf(app.author, 'viewer'));
});

describe('the API', () => {
  test('publishes every route, and the document’s schema, to anybody', async () => {
    const operations = Object.values(openApi.paths).flatMap((methods) => Object.values(methods));
    expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(ROUTES.length);
    expect(await (await api.request('/api/v1/document.schema.json')).json()).toMatchObject({
      title: 'Plumbline document',
    });
  });

  test('answers no route without a live token', async () => {
    const revoked = await tokenOf(app.author);
    await revokeToken(app.author, revoked.id);
    for (const { method, path } of ROUTES)
      for (const headers of [{}, { authorization: `Bearer ${revoked.secret}` }]) {
        const response = await api.request(`/api/v1${path.replaceAll(/\{\w+\}/g, '1')}`, {
          method: method.toUpperCase(),
          headers,
        });
        expect([path, response.status, response.headers.get('www-authenticate')]).toEqual([
          path,
          401,
          'Bearer',
        ]);
      }
  });

  test('holds a token to its role and its rate', async () => {
    expect(await viewer('draftLoadBalancer', { body: { document: [] } })).toMatchObject({
      status: 403,
      detail: expect.stringContaining('viewer'),
    });
    const busy = await tokenOf(app.author);
    await rateLimiter(RATE_LIMIT.name, RATE_LIMIT.most, RATE_LIMIT.seconds).set(
      sha256(busy.secret),
      RATE_LIMIT.most,
      3_600,
    );
    expect((await clientOf(busy)('listProjects')).status).toBe(429);
  });

  test('tells an unknown path from a wrong method', async () => {
    const [unknown, wrong] = await Promise.all(
      ['nothing', 'projects'].map((path) => api.request(`/api/v1/${path}`, { method: 'PUT' })),
    );
    expect([unknown.status, unknown.headers.get('content-type')]).toEqual([404, 'application/problem+json']);
    expect([wrong.status, wrong.headers.get('allow')]).toEqual([405, 'GET, POST']);
  });

  test.each([
    ['listChanges', { query: { opne: 'true' } }, 400, 'opne'],
    ['listChanges', { query: { limit: '501' } }, 400, 'query.limit'],
    ['listChanges', { query: 'open=true&open=false' }, 400, 'open more than once'],
    ['listProjects', { query: { cursor: 'abc' } }, 400, 'query.cursor'],
    ['proposeDeletion', { body: { titel: 'Oops' } }, 400, 'titel'],
    ['proposeDeletion', { body: { overrides: [{ rule: 1 }] } }, 400, 'body.overrides[0].rule'],
    ['proposeDeletion', { body: { overrides: [{}] } }, 400, 'The field overrides[0].rule is required.'],
    ['proposeDeletion', { body: '{"title": ' }, 400, 'must be a JSON object'],
    ['proposeDeletion', { body: '{"title": "a", "title": "b"}' }, 400, 'no key given twice'],
    ['proposeDeletion', { body: { title: 'a\0' } }, 400, 'NUL'],
    ['proposeDeletion', { body: { title: 'a'.repeat(1 << 20) } }, 413, 'at most 1 MB'],
    ['draftLoadBalancer', { body: '['.repeat(1 << 22) }, 400, '80 levels'],
    ['draftLoadBalancer', { body: { document: { resources: [{}] } } }, 422, 'selfLink'],
    ['previewImport', { body: {} }, 400, 'either files or document'],
    ['previewImport', { body: { files: [{ name: 'a.yaml', text: 'resources:\n  - [' }] } }, 422, 'a.yaml:'],
    ['proposeDeletion', { body: Buffer.from('{"title": "café"}', 'latin1') }, 400, 'not valid UTF-8'],
    ['proposeDeletion', { body: Buffer.from('\ufeff{}', 'utf16le') }, 400, 'not valid UTF-8'],
    ['listChanges', { query: { search: 'a\0' } }, 400, 'query of this address is malformed'],
    ['getRevision', { number: '1e3' }, 400, 'path.number'],
    ['getChange', { id: 'no-such' }, 404, 'no such change'],
  ])('refuses bad input to %s, case %#', async (name, request, status, words) => {
    expect(await author(name, request)).toMatchObject({ status, detail: expect.stringContaining(words) });
  });

  test('refuses a malformed id in each place of each path, and names it', async () => {
    const headers = { authorization: `Bearer ${(await tokenOf(app.author)).secret}` };
    const places = ROUTES.flatMap((route) =>
      [...route.path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({ ...route, name })),
    );
    const malformed = ['a%00b', '%E0%A4%A', '%zz', '%ff', 'a'.repeat(201)];
    for (const [index, { method, path, name }] of places.entries()) {
      const filled = path
        .replace(`{${name}}`, malformed[index % malformed.length])
        .replaceAll(/\{\w+\}/g, '1');
      const response = await api.request(`/api/v1${filled}`, { method: method.toUpperCase(), headers });
      expect(await response.json(), filled).toMatchObject({
        status: 400,
        errors: [{ field: `path.${name}` }],
      });
    }
  });
});

describe('a load balancer’s life', () => {
  let id, service;

  async function land(change) {
    const { version, acknowledge } = consentTo(change, 'approve');
    await reviewer('approveChange', { id: change.id, body: { version, acknowledge } });
    expect(
      await author('applyChange', { id: change.id, body: { confirmation: change.confirmation } }),
    ).toHaveProperty('plan');
    await app.ended(change.id);
    const ended = await viewer('getChange', change);
    expect(ended.status).toBe('applied');
    return ended;
  }

  test('is previewed, imported, proposed, reviewed and applied', async () => {
    const files = [{ name: 'till.yaml', text: documentToYaml(await app.site('till')) }];
    const { candidates } = await viewer('previewImport', { body: { files } });
    expect(candidates).toMatchObject([{ name: 'till', standing: 'new', mayDraft: { allowed: false } }]);
    const draft = await author('importLoadBalancer', { body: { files, key: candidates[0].key } });
    const change = await author('proposeDraft', { id: draft.id, body: { title: 'Open the till' } });
    expect(change).toMatchObject({ status: 'proposed', url: `http://127.0.0.1:3000/changes/${change.id}` });
    expect((await author('approveChange', { id: change.id })).status).toBe(403);
    expect((await author('applyChange', { id: change.id })).status).toBeGreaterThanOrEqual(403);
    id = (await land(change)).loadBalancerId;
    const { live } = await viewer('getLoadBalancer', { id });
    service = inSandbox('backendServices', live.find(({ kind }) => kind === 'compute#backendService').name);
    expect(await app.emulator.get(service)).toMatchObject({ timeoutSec: 30 });
  });

  test('is edited from its own document, and a broken edit comes back with its problems', async () => {
    const { document } = await viewer('getLoadBalancer', { id });
    const propose = (timeout) =>
      author('proposeEdit', { id, body: { document: setting(service, 'timeoutSec', timeout)(document) } });
    expect(await author('proposeEdit', { id, body: { document } })).toMatchObject({
      status: 422,
      code: 'nothing-to-change',
    });
    expect(await propose(-1)).toMatchObject({
      status: 422,
      problems: [{ resource: service, path: 'timeoutSec' }],
    });
    await land(await propose(45));
    expect((await viewer('exportLoadBalancer', { id })).text).toContain('timeoutSec: 45');
    expect((await viewer('getRevision', { id, number: 2 })).changes).toMatchObject([
      { path: 'timeoutSec', after: 45 },
    ]);
  });

  test('drifts, and each field is snoozed, accepted, ignored or reverted', async () => {
    await app.emulator.patch(
      service,
      { timeoutSec: 5, description: 'By hand', enableCDN: true },
      'eve@example.com',
    );
    await author('scan');
    const open = async () =>
      Object.fromEntries(
        (await viewer('listDrift', { query: { open: 'true', loadBalancerId: id } })).items.map((one) => [
          one.path,
          one,
        ]),
      );
    const { timeoutSec, description } = await open();
    expect(timeoutSec).toMatchObject({ before: 45, after: 5, suspects: [{ user: 'eve@example.com' }] });

    const tomorrow = new Date(Date.now() + 86_400_000).toISOString();
    await author('snoozeDrift', { id: timeoutSec.id, body: { until: tomorrow } });
    expect((await viewer('getDrift', { id: timeoutSec.id })).snoozedUntil).toBe(tomorrow);
    await author('acceptDrift', { id, body: { driftIds: [description.id] } });
    await author('ignoreField', { id, body: { resource: service, path: 'enableCDN', reason: 'A trial.' } });
    await land(await author('proposeRevert', { id, body: { driftIds: [timeoutSec.id] } }));
    expect(await app.emulator.get(service)).toMatchObject({
      timeoutSec: 45,
      description: 'By hand',
      enableCDN: true,
    });
    expect(await open()).not.toHaveProperty('timeoutSec');
  });

  test('has its changes paged with none lost or repeated', async () => {
    for (const name of ['listChanges', 'listLoadBalancers', 'listDrift']) {
      const paged = [];
      for (let page = { next: undefined, items: [] }, first = true; first || page.next; first = false) {
        page = await viewer(name, { query: { limit: '2', ...(page.next && { cursor: page.next }) } });
        paged.push(...page.items);
      }
      expect(paged.length).toBeGreaterThan(2);
      expect(paged).toEqual((await viewer(name)).items);
    }
  });
});
