import fs from 'node:fs';
import { expect, it } from 'vitest';
import { lastSegment } from '@/lib/model/link';
import { isError } from '@/lib/model/problem';
import { corpusPath, describeCorpus, readCorpus } from '@/test/corpus';
import { importTexts } from '../import';
import { sidesOfPlan } from './plan-sides';
import { partsOfPlan } from './publication';
import { reviewDocuments, reviewPlan } from './review';

const read = (name) => importTexts([{ name, text: fs.readFileSync(corpusPath(name), 'utf8') }]);
const listed = (resources) => importTexts([{ name: 'side.json', text: JSON.stringify(resources) }]);

function expectJudged({ risks, unchecked, problems }, label) {
  const kinds = new Set(risks.map(({ kind }) => kind).filter((kind) => !label.alsoFair.includes(kind)));
  expect([...kinds].sort()).toEqual(label.risks.toSorted());
  expect(unchecked).toEqual([]);
  expect(problems.filter(isError)).toEqual([]);
}

describeCorpus('dangerous changes, and harmless ones that look alike', () => {
  it.each(readCorpus('hazards/changes.json'))('$id', (label) => {
    expectJudged(reviewDocuments(listed(label.after), listed(label.before)), label);
  });

  it.each(readCorpus('hazards/plans/index.json'))('$file', (label) => {
    const urls = label.reroutes.map(({ url }) => url);
    const review = reviewPlan(read(`hazards/plans/${label.file}`), urls);
    expectJudged(review, label);
    expect(review.risks.every(({ address }) => address?.includes('google_compute_'))).toBe(true);
    const parts = [...partsOfPlan(read(`hazards/plans/${label.file}`), ['demo-project']).values()];
    expect(parts.flatMap(({ risks }) => risks.map(({ message }) => message))).toEqual(
      review.risks.map(({ message }) => message),
    );
    const moves = review.reroutes.map(({ url, before, after }) => ({
      url,
      from: lastSegment(before[0].service),
      to: lastSegment(after[0].service),
    }));
    expect(moves).toEqual(urls.length > 0 ? expect.arrayContaining(label.reroutes) : []);
  });
});

describeCorpus('the example plans of the lb-http module', () => {
  const folder = 'evidence/accepted/lb-http';
  it.each(fs.readdirSync(corpusPath(folder)).filter((name) => name.endsWith('.json')))(
    '%s leads from each proxy to a URL map',
    (name) => {
      const { after, inferred } = sidesOfPlan(read(`${folder}/${name}`));
      expect(after.listeners.length).toBeGreaterThan(0);
      for (const listener of after.listeners) {
        const map = after.mapOf(listener);
        expect(map).toBeDefined();
        if (listener.tls) expect(map.defaultUrlRedirect).toBeUndefined();
      }
      expect(inferred.join()).toContain('url_map is assumed to be');
    },
  );
});
