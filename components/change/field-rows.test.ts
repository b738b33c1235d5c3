import { expect, it } from 'vitest';
import { labelOfPath } from '@/lib/catalog/describe-value';
import { fieldRows } from './field-rows';

const resource = 'projects/p/global/urlMaps/shop';
const rules = (count) =>
  Array.from({ length: count }, (_, priority) => ({
    priority,
    matchRules: [{ prefixMatch: `/${priority}/` }],
  }));
const matcher = (count) => ({ name: 'main', defaultService: 'web', routeRules: rules(count) });

it.each(['before', 'after'])('gives each rule of a huge URL map a row of its own: %s', (side) => {
  const tests = Array.from({ length: 50 }, (_, index) => ({ host: 'a', path: `/${index}` }));
  const rows = fieldRows({
    resource,
    path: '',
    [side]: { name: 'shop', pathMatchers: [matcher(2000)], tests },
  });
  expect(rows.map((row) => row[side])).toEqual(['main', 'web', ...rules(2000), ...tests]);
  expect(new Set(rows.map(({ path }) => path)).size).toBe(rows.length);
  expect(rows[2].path).toBe('pathMatchers[name=main].routeRules[priority=0]');
  expect(labelOfPath('urlMaps', rows[9].path)).toMatch(/main › .* › Priority 7$/);
});

it('does the same for a huge path matcher that is added to a map', () => {
  expect(fieldRows({ resource, path: 'pathMatchers[name=main]', after: matcher(500) })).toHaveLength(502);
});

it('keeps a small value whole, and two sides that stand beside each other', () => {
  for (const change of [
    { resource, path: 'pathMatchers[name=main]', after: matcher(5) },
    { resource, path: 'pathMatchers', before: [matcher(100)], after: [matcher(101)] },
  ])
    expect(fieldRows(change)).toEqual([change]);
});
