import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { describeCorpus, readCorpus, readCorpusFolder } from '@/test/corpus';
import { documentJsonSchema } from './document-schema';

const check = new Ajv({ allErrors: true, strictRequired: false }).compile(
  JSON.parse(JSON.stringify(documentJsonSchema())),
);
const faultsIn = (document) =>
  check(document)
    ? []
    : check.errors.filter(({ keyword }) => keyword !== 'if').map(({ instancePath }) => instancePath);
const service = (fields) => ({
  resources: [{ selfLink: 'projects/p/global/backendServices/shop', ...fields }],
});

test('takes a field that is newer than the catalog', () => {
  expect(faultsIn(service({ protocol: 'HTTPS', timeoutSec: 30, inventedNextYear: true }))).toEqual([]);
});

test.each([
  [service({ protocol: 'HTPS' }), '/resources/0/protocol'],
  [service({ backends: [{ capacityScaler: 2 }] }), '/resources/0/backends/0/capacityScaler'],
  [service({ kind: 'compute#urlMap' }), '/resources/0/kind'],
  [{ resources: [{ name: 'shop' }] }, '/resources/0'],
  [{ resources: [], resourses: [] }, ''],
])('finds the fault in %j', (document, place) => {
  expect(faultsIn(document)).toEqual([place]);
});

describeCorpus('the schema against the corpus', () => {
  test('takes all that Google accepted, and each valid case', () => {
    const real = (folder) => readCorpusFolder(folder).filter(({ provenance }) => provenance === 'real');
    const resources = [
      ...real('recordings/estates').flatMap((estate) => estate.resources),
      ...real('recordings/roundtrips').map(({ observed }) => observed),
      ...readCorpus('domain/verdicts.json').flatMap((one) => (one.valid ? one.resources : [])),
    ];
    expect(resources.length).toBeGreaterThan(100);
    expect(
      resources.flatMap((resource) =>
        faultsIn({ resources: [resource] }).map((place) => resource.selfLink + place),
      ),
    ).toEqual([]);
  });
});
