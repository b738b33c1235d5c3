import { expect, test } from 'vitest';
import { describeCorpus, readCorpus, readCorpusFolder } from '@/test/corpus';
import { diffResources } from './diff';
import { PathSet } from './path-set';
import { toDesired } from './writable';

const pathsBetween = (desired, live) => diffResources([desired], [live]).map(({ path }) => path);

describeCorpus('recorded roundtrips', () => {
  const recordings = readCorpusFolder('recordings/roundtrips').filter(
    ({ provenance, observed }) =>
      provenance === 'real' && !/subnetwork|serviceAttachment/.test(observed.kind),
  );

  test.each(recordings)(
    '$file differs only by what Google did not keep',
    ({ sent, observed, notKept = [] }) => {
      expect(pathsBetween({ ...sent, kind: observed.kind, selfLink: observed.selfLink }, observed)).toEqual(
        notKept,
      );
    },
  );

  test('every observed resource equals its own desired form', () => {
    const observed = readCorpus('recordings/observed-only.json').map(({ resource }) => resource);
    expect(observed.flatMap((live) => diffResources([toDesired(live)], [live]))).toEqual([]);
  });
});

describeCorpus('recorded updates', () => {
  const updates = readCorpusFolder('recordings/updates').filter(
    ({ provenance, file }) => provenance === 'real' && !/subnetwork|SignedUrlKey/.test(file),
  );

  test.each(updates)(
    '$file shows a change, and only in what the request names',
    ({ before, request, after }) => {
      const changed = pathsBetween(before, after).map((path) => path.split(/[.[]/)[0]);
      expect(changed).not.toEqual([]);
      expect(Object.keys(request.body)).toEqual(expect.arrayContaining(changed));
    },
  );
});

describeCorpus('drift cases', () => {
  test.each(readCorpus('domain/drift-cases.json'))('$id', ({ desired, live, drift }) => {
    const reported = pathsBetween(desired, live);
    expect(reported.filter((path) => !new PathSet(drift).covers(path))).toEqual([]);
    expect(drift.filter((path) => !reported.some((found) => new PathSet([path]).covers(found)))).toEqual([]);
  });
});
