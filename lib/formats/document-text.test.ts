import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { describeCorpus, readCorpus, readCorpusFolder } from '@/test/corpus';
import { documentToYaml, parseDocumentText } from './document-text';
import { MAX_BYTES, MAX_RESOURCES } from './limits';
import { readDocument } from './read-document';

const LINK = 'projects/p/global/backendServices/shop';
const service = { kind: 'compute#backendService', selfLink: LINK };
const check = { kind: 'compute#healthCheck', selfLink: 'projects/p/global/healthChecks/shop' };
const resourcesIn = (text) => parseDocumentText(text).resources;
const json = (value) => JSON.stringify(value, null, '\t');

describe('forms of input', () => {
  test.each([
    ['a document', json({ version: 1, resources: [service, check] })],
    ['a bare list', json([service, check])],
    ['a list reply', json({ kind: 'compute#backendServiceList', items: [service, check] })],
    [
      'an aggregated list reply',
      json({ items: { global: { backendServices: [service, check] }, 'regions/r': { warning: {} } } }),
    ],
    [
      'several YAML documents with no kinds',
      `---\nselfLink: ${LINK}\n---\n- selfLink: ${check.selfLink}\n---\n`,
    ],
    ['a BOM, CRLF and blank lines', `\uFEFF\r\n- selfLink: ${LINK}\r\n\r\n- selfLink: ${check.selfLink}\r\n`],
    ['JSON with a BOM', `\uFEFF${json([service, check])}`],
    ['lists that overlap', json([service, check, service])],
  ])('%s', (_, text) => {
    expect(resourcesIn(text)).toEqual([service, check]);
  });

  test('an empty list reply has no resources', () => {
    expect(resourcesIn('{"kind": "compute#urlMapList", "selfLink": "projects/p/global/urlMaps"}')).toEqual(
      [],
    );
  });

  test('anchors and merge keys', () => {
    const text = `- &base {selfLink: ${LINK}, timeoutSec: 9}\n- <<: *base\n  selfLink: ${LINK}-2`;
    expect(resourcesIn(text)[1]).toMatchObject({ selfLink: `${LINK}-2`, timeoutSec: 9 });
  });

  test('what is kept beside the resources is keyed by plain links', () => {
    const group = 'projects/p/global/networkEndpointGroups/origin';
    const rest = {
      name: 'shop',
      resources: [service],
      context: [check],
      signedUrlKeys: { [LINK]: [{ keyName: 'k' }] },
      setAside: [{ resource: LINK, path: 'enableCDN', value: false, reason: 'Not here.' }],
    };
    const endpoints = [{ fqdn: 'example.com' }];
    expect(
      readDocument({ ...rest, endpoints: { [`https://www.googleapis.com/compute/v1/${group}`]: endpoints } }),
    ).toEqual({
      version: 1,
      ...rest,
      endpoints: { [group]: endpoints },
    });
  });
});

describe('values', () => {
  test.each([
    `{"selfLink": "${LINK}", "id": 9223372036854775807}`,
    `selfLink: ${LINK}\nid: 9223372036854775807`,
  ])('a big integer stays exact in %j', (text) =>
    expect(resourcesIn(text)[0].id).toBe('9223372036854775807'),
  );

  test('words and dates stay text', () => {
    expect(resourcesIn(`selfLink: ${LINK}\nlabels: {a: no, b: 2026-01-02, c: 1:30}`)[0].labels).toEqual({
      a: 'no',
      b: '2026-01-02',
      c: '1:30',
    });
  });

  test.each([
    `{"selfLink": "${LINK}", "labels": {"__proto__": "x"}}`,
    `selfLink: ${LINK}\nlabels: {__proto__: x}`,
  ])('__proto__ is a key like any other in %j', (text) =>
    expect(Object.entries(resourcesIn(text)[0].labels)).toEqual([['__proto__', 'x']]),
  );

  test('any document reads back from its YAML and from its JSON', () => {
    const awkward = fc.constantFrom(
      'no',
      '010',
      '1e3',
      '0x1F',
      '~',
      '<<',
      '1_000',
      ' a',
      'a\n',
      'a\r\nb',
      '9007199254740993',
    );
    const value = fc.oneof(
      awkward,
      fc.string({ unit: 'grapheme' }),
      fc.integer(),
      fc.constantFrom(0.8, 1e-7, null, [], {}, false),
    );
    fc.assert(
      fc.property(
        fc.dictionary(fc.oneof(awkward, fc.string()), value, { noNullPrototype: true }),
        (extra) => {
          const document = { version: 1, name: 'shop', resources: [{ ...service, extra }], context: [check] };
          expect(parseDocumentText(documentToYaml(document))).toEqual(document);
          expect(parseDocumentText(JSON.stringify(document))).toEqual(document);
        },
      ),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe('refusals', () => {
  test.each([
    ['# nothing\n', 'lb.yaml: This is empty'],
    ['just words', 'The top level must be a document'],
    [
      'name: shop\n\n# a comment\nresourses: []',
      'lb.yaml:4:1: Unknown key "resourses". Did you mean "resources"?',
    ],
    ['version: 2\nshiny: true', 'lb.yaml:1:1: version is 2, and this Plumbline reads version 1'],
    ['```yaml\nresources: []\n```', 'Remove the Markdown fence'],
    ['name: shop\nresources:\n\t- selfLink: x', 'lb.yaml:3:1: YAML does not allow tabs'],
    ['name: shop', 'resources is missing'],
    ['resources:', 'resources must be a list of resources, not empty'],
    [`resources:\n  - selfLink: ${LINK}\n  - name: web`, 'lb.yaml:3:5: resources[1].selfLink is missing'],
    [`selfLink: ${LINK}\n---\nkind: x\nselfLink: shop`, 'lb.yaml:4:1: selfLink must be a link'],
    [
      `[\n  {"selfLink": "${LINK}",\n   "kind": "compute#urlMap"}]`,
      'lb.yaml:3:4: [0].kind is "compute#urlMap", but',
    ],
    ['selfLink: projects/p/global/constructor/x', 'has no kind'],
    [`- selfLink: ${LINK}\n- selfLink: ${LINK}\n  port: 1`, `lb.yaml:2:3: [1] gives ${LINK} a second time`],
    [`{"selfLink": "${LINK}",\n"port": 1, "port": 2}`, /lb.yaml:2:\d+: This key appears twice/],
    ['{"resources": [\n{"a": 1}', /lb.yaml:\d+:\d+: This is not valid YAML or JSON/],
    [`selfLink: ${LINK}\nport: .inf`, 'lb.yaml:2:1: Infinity is not a number'],
    [`selfLink: ${LINK}\ndescription: "a\\0b"`, 'lb.yaml:2:1: The text contains a NUL'],
    ['resources: []\nendpoints: {origin: []}', 'endpoints has the key "origin"'],
    [`resources: []\nsetAside: [{resource: ${LINK}, path: a, reason: b}]`, 'setAside[0] has no value'],
  ])('%j', (text, message) => {
    expect(() => parseDocumentText(text, 'lb.yaml')).toThrow(message);
  });

  test('a value from a browser must be plain data', () => {
    expect(() => readDocument({ resources: [{ ...service, at: new Date() }] })).toThrow('only text, numbers');
    expect(() => readDocument(undefined)).toThrow('empty');
  });
});

describe('limits', () => {
  const aliases = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);

  test.each([
    ['size', () => ' '.repeat(MAX_BYTES + 1), '64 MB'],
    ['resources', () => `- selfLink: ${LINK}\n`.repeat(MAX_RESOURCES + 1), '50,000 resources'],
    ['depth in JSON', () => '['.repeat(100_000) + ']'.repeat(100_000), 'levels deep'],
    ['depth in YAML', () => '- '.repeat(100_000), 'levels deep'],
    ['aliases', () => ['a0: &a0 x', ...aliases].join('\n'), 'aliases expand'],
    ['an alias of itself', () => '&a [*a]', 'levels deep'],
  ])('%s', (_, text, message) => {
    expect(() => parseDocumentText(text())).toThrow(message);
  });

  test('20,000 resources and 64 levels are within them', () => {
    const many = Array.from({ length: 20_000 }, (_, n) => `- selfLink: ${LINK}-${n}\n`).join('');
    expect(resourcesIn(`${many}  deep: ${'{a: '.repeat(64)}1${'}'.repeat(64)}`)).toHaveLength(20_000);
  });
});

describeCorpus('the corpus', () => {
  test('every estate and verdict case reads back unchanged from YAML', () => {
    for (const { resources } of [
      ...readCorpusFolder('recordings/estates'),
      ...readCorpus('domain/verdicts.json'),
    ])
      expect(resourcesIn(documentToYaml(readDocument(resources)))).toEqual(resources);
  });
});
