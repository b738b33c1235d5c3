import { describe, expect, it } from 'vitest';
import { documentOf } from '@/lib/model/document';
import { DEFAULT, limit, policyDocument, policyOf, rule } from '@/test/policies';
import { planChange } from './plan';

const shadowed = ({ risks }) =>
  risks.filter(({ kind }) => kind === 'rule-shadowed').map(({ message }) => message);

describe('a Cloud Armor rule behind one that was added by hand', () => {
  const plan = (byHand, drafted, own = []) =>
    planChange({
      base: policyDocument(own),
      draft: policyDocument(drafted),
      applied: [policyOf(own)],
      live: [policyOf([...byHand, ...own])],
    });
  const allow = rule(500, 'allow', ['198.51.0.0/16']);
  const block = rule(1010, 'deny(403)', ['198.51.100.0/24']);
  const headerAction = { requestHeadersToAdds: [{ headerName: 'x-suspect', headerValue: 'yes' }] };
  const redirect = (priority, target) =>
    rule(priority, 'redirect', ['*'], { redirectOptions: { type: 'EXTERNAL_302', target } });

  it('is a risk, where it is added, enforced or moved', () => {
    const message =
      'Rule 1010 of Cloud Armor policy guard will never match: rule 500 matches all its requests first. Put it ahead of rule 500.';
    expect(shadowed(plan([allow], [block]))).toEqual([message]);
    expect(shadowed(plan([allow], [block], [{ ...block, preview: true }]))).toEqual([message]);
    expect(shadowed(plan([allow], [block], [{ ...block, priority: 10 }]))).toEqual([message]);
  });

  it.each([
    ['an allow behind a deny', rule(5, 'deny(403)', ['10.0.0.0/8']), rule(9, 'allow', ['10.0.0.1'])],
    ['a limit behind an allow', rule(5, 'allow', ['*']), limit(9, "request.path.startsWith('/login')")],
    ['a limit behind a laxer one', limit(5, ['*'], 500), limit(9, ['*'], 10)],
    ['a ban behind a limit of the same rate', limit(5, ['*']), limit(9, ['*'], 100, 'rate_based_ban')],
    [
      'a redirect behind one to another place',
      redirect(5, 'https://a.example'),
      redirect(9, 'https://b.example'),
    ],
    [
      'an added header behind a plain allow',
      rule(5, 'allow', ['*']),
      rule(9, 'allow', ['*'], { headerAction }),
    ],
    ['a country behind a limit', limit(5, ['*']), rule(9, 'deny(403)', "origin.region_code == 'AQ'")],
    ['a closed default behind an allow', rule(5, 'allow', ['*']), rule(DEFAULT, 'deny(403)', ['*'])],
  ])('is a risk for %s', (_name, byHand, drafted) =>
    expect(shadowed(plan([byHand], [drafted]))).toEqual([expect.stringContaining('rule 5 matches all')]),
  );

  it('names the ranges that it loses, where it keeps others', () =>
    expect(shadowed(plan([allow], [rule(1010, 'deny(403)', ['192.0.2.1', '198.51.100.7'])]))).toEqual([
      expect.stringContaining('will never match 198.51.100.7: rule 500'),
    ]));

  it('is no risk ahead of it, behind a preview or an exception, or where it is not touched', () => {
    const other = rule(20, 'deny(403)', ['192.0.2.1']);
    const plans = [
      plan([allow], [{ ...block, priority: 10 }]),
      plan([{ ...allow, preview: true }], [block]),
      plan([rule(500, 'allow', ['198.51.100.7'])], [block]),
      plan([allow], [other, block], [block]),
    ];
    expect(plans.map((one) => [one.steps.length, shadowed(one)])).toEqual(plans.map(() => [1, []]));
  });

  it('is only mentioned where that one does the same', () => {
    const repeated = plan([{ ...allow, action: 'deny(404)' }], [block]);
    expect(shadowed(repeated)).toEqual([]);
    expect(shadowed(plan([limit(5, ['*'])], [limit(9, ['10.0.0.1'])]))).toEqual([]);
    expect(repeated.summary.at(-1)).toContain('rule 1010 adds nothing to rule 500');
  });

  it('is not called fine where the policy is too large to tell', () => {
    const many = Array.from({ length: 250 }, (_, at) =>
      rule(
        at,
        'allow',
        Array.from({ length: 10 }, (_, host) => `10.0.${at}.${2 * host}`),
      ),
    );
    expect(plan(many, [rule(1010, 'deny(403)', ['10.0.249.18'])]).unchecked.join()).toContain(
      'too large to check that requests reach rule 1010',
    );
  });
});

describe('a route in a URL map that was edited by hand', () => {
  const route = (priority, prefixMatch) => ({
    priority,
    matchRules: [{ prefixMatch }],
    urlRedirect: { hostRedirect: `to-${priority}.example.com` },
  });
  const mapOf = (routeRules, hostRules = [{ hosts: ['*'], pathMatcher: 'main' }]) => ({
    kind: 'compute#urlMap',
    selfLink: 'projects/example-project/global/urlMaps/site',
    defaultUrlRedirect: { httpsRedirect: true },
    hostRules,
    pathMatchers: [{ name: 'main', defaultUrlRedirect: { httpsRedirect: true }, routeRules }],
  });
  const old = route(50, '/api/old');
  const adding = (added, live) =>
    planChange({
      base: documentOf([mapOf([old])], 'site'),
      draft: documentOf([mapOf([old, added])], 'site'),
      applied: [mapOf([old])],
      live: [live],
    });

  it('is a risk behind a route that takes its requests, and not ahead of it', () => {
    const live = mapOf([route(10, '/api'), old]);
    expect(shadowed(adding(route(20, '/api/v2'), live))).toEqual([
      'Route rule 20 in matcher main of URL map site will never match: rule 10 matches all its requests first. Put it ahead of rule 10.',
    ]);
    expect(shadowed(adding(route(5, '/api/v2'), live))).toEqual([]);
  });

  it('is a risk in a matcher that has lost its hosts', () =>
    expect(shadowed(adding(route(20, '/v2'), mapOf([old], [])))).toEqual([
      expect.stringContaining('No host rule leads to matcher main'),
    ]));
});
