import { expect, it } from 'vitest';
import { diffResources } from '@/lib/diff/diff';
import { withValue } from '@/lib/model/path';
import {
  atShare,
  destinationInWords,
  isRestEdited,
  ownFieldsOf,
  restOf,
  routeAt,
  routeChoicesOf,
  servesOthers,
  shareOn,
} from './route-split';

const service = (name) => `projects/p/global/backendServices/${name}`;
const [from, to, other] = ['old', 'new', 'other'].map(service);
const weighted = (...pairs) => ({
  weightedBackendServices: pairs.map(([backendService, weight]) => ({ backendService, weight })),
});

const map = {
  kind: 'compute#urlMap',
  selfLink: 'projects/p/global/urlMaps/shop',
  defaultService: `https://www.googleapis.com/compute/v1/${from}`,
  hostRules: [
    { hosts: ['a.example.com'], pathMatcher: 'a' },
    { hosts: ['b.example.com'], pathMatcher: 'b' },
  ],
  pathMatchers: [
    {
      name: 'a',
      defaultService: from,
      pathRules: [
        { paths: ['/cart/*', '/cart'], service: from, routeAction: { timeout: { seconds: '5' } } },
        { paths: ['/img/*'], service: 'projects/p/global/backendBuckets/images' },
        { paths: ['/gone'], urlRedirect: { pathRedirect: '/' } },
      ],
    },
    {
      name: 'b',
      defaultService: 'projects/q/global/backendServices/abroad',
      routeRules: [
        { priority: 10, matchRules: [{ prefixMatch: '/v2/' }], routeAction: weighted([from, 1]) },
        { priority: 20, matchRules: [{ fullPathMatch: '/x' }], routeAction: weighted([from, 9], [other, 1]) },
      ],
    },
  ],
};

const moveOf = (route) => ({
  urlMap: map.selfLink,
  route,
  from,
  to,
  original: ownFieldsOf(routeAt(map, route)),
  rest: restOf(map, route),
});
const usable = routeChoicesOf(map).filter(({ obstacle }) => !obstacle);

it('names each route that sends requests on, and says why one cannot have a rollout', () => {
  expect(routeChoicesOf(map).map(({ label, obstacle }) => [label, obstacle])).toEqual([
    ['the default route for other hosts', undefined],
    ['the default route of a.example.com', undefined],
    ['/cart/*, /cart on a.example.com', undefined],
    ['/img/* on a.example.com', expect.stringContaining('bucket')],
    ['the default route of b.example.com', expect.stringContaining('another project')],
    ['rule 10 (/v2/*) on b.example.com', undefined],
    ['rule 20 (/x) on b.example.com', expect.stringContaining('splits its requests already')],
  ]);
});

it.each(usable)('takes $label through each share and back, and touches no other route', ({ route }) => {
  const move = moveOf(route);
  let now = map;
  for (const percent of [0.5, 25, 100]) {
    now = atShare(now, move, percent);
    expect([shareOn(now, move), isRestEdited(now, move)]).toEqual([percent, false]);
    const others = usable.filter((one) => one.route !== route);
    expect(others.map((one) => shareOn(now, moveOf(one.route)))).toEqual([0, 0, 0]);
    expect(diffResources([map], [atShare(now, move, 0)], { intent: 'neither' })).toEqual([]);
  }
});

it('tells an edit of the route from an edit beside it', () => {
  const move = moveOf('pathMatchers[name=a].pathRules[paths=/cart,/cart/*]');
  const [split, rule] = [atShare(map, move, 5), ['pathMatchers', 0, 'pathRules', 0]];
  expect(isRestEdited(withValue(split, ['pathMatchers', 0, 'defaultService'], other), move)).toBe(false);
  const slower = withValue(split, [...rule, 'routeAction', 'timeout', 'seconds'], '9');
  expect(isRestEdited(slower, move)).toBe(true);
  expect(routeAt(atShare(slower, move, 0), move.route).value.routeAction).toEqual({
    timeout: { seconds: '9' },
  });

  const third = withValue(split, [...rule, 'routeAction'], weighted([from, 1], [other, 3]));
  expect(shareOn(third, move)).toBeUndefined();
  expect(destinationInWords(third, move.route)).toBe('sends 25% to old and 75% to other');
  expect(shareOn(withValue(split, [...rule, 'paths'], ['/basket']), move)).toBeUndefined();
  expect([from, to].map((one) => servesOthers([split], move, one))).toEqual([true, false]);
});
