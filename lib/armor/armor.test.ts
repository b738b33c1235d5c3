import { describe, expect, it } from 'vitest';
import { documentOf } from '@/lib/model/document';
import { validateDocument } from '@/lib/validation/validate';
import { DEFAULT, fullPolicies, limit, policyDocument, policyOf, rule } from '@/test/policies';
import { decide } from './decide';
import { faultIn } from './expression';
import { withJob } from './jobs';
import { ruleInWords } from './words';

const problemsOf = (rules, fields) =>
  validateDocument(policyDocument(rules, fields)).map(
    ({ severity, rule, path }) => `${severity} ${rule} ${path}`,
  );

const ask = (policy, address, url = 'https://example.com/', more = {}) =>
  decide(policy, { url, headers: more.headers }, { address, country: more.country });

describe('expressions', () => {
  it.each([
    "inIpRange(origin.ip, '9.9.9.0/24') && origin.asn == 123",
    "has(request.headers['x-id']) && request.headers['x-id'].base64Decode().lower().contains('has')",
    "int(request.headers['content-length']) > 8192 || size(request.path) > 10",
    "request.path.matches('(?i)^/a/\\\\d+') && request.query.matches(R'\\d')",
    "evaluatePreconfiguredWaf('xss-v33-stable', {'sensitivity': 2, 'opt_out_rule_ids': ['a-b']})",
    "evaluatePreconfiguredExpr('xss-stable', ['a-b']) || evaluateThreatIntelligence('iplist-tor-exit-nodes')",
    'token.recaptcha_session.score < 0.2',
  ])('takes %s', (text) => expect(faultIn(text)).toBeUndefined());

  it.each([
    ["request.path == '/a' &&", 'error', 'at its end'],
    ["request.path = '/a'", 'error', 'character 14'],
    ['request.path', 'error', 'true or false'],
    ["inIpRange(origin.ip, '9.9.9/24')", 'error', 'not an address'],
    ["request.path.matches('(?!a)')", 'error', 'RE2'],
    [Array(11).fill('true').join(' || '), 'error', '11 conditions'],
    [`${'('.repeat(1000)}true${')'.repeat(1000)}`, 'error', 'cannot be read'],
    ["origin.regioncode == 'DE'", 'warning', 'Did you mean origin.region_code?'],
    ["origin.asn == '5'", 'warning', 'does not understand'],
  ])('faults %#', (text, severity, words) => {
    const fault = faultIn(text);
    expect([fault.severity, `${fault.message} ${fault.fix}`]).toEqual([
      severity,
      expect.stringContaining(words),
    ]);
  });
});

describe('validation', () => {
  it('accepts every field on each kind of policy', () => {
    for (const document of fullPolicies('p')) expect(validateDocument(document)).toEqual([]);
  });

  it('refuses what Google refuses', () => {
    const eleven = Array.from({ length: 11 }, (_, index) => `10.0.0.${index}`);
    expect(problemsOf([rule(1, 'deny(403)', eleven)]).join()).toContain('rules[0].match.config.srcIpRanges');
    expect(problemsOf([rule(1, 'deny(403)', ['10.0.0'])])).toEqual([
      'error armor-range rules[0].match.config.srcIpRanges[0]',
    ]);
    expect(problemsOf([rule(1, 'throttle', ['10.0.0.1'])]).join()).toMatch(
      /^error .* rules\[0].rateLimitOptions/,
    );
    expect(problemsOf([limit(1, ['10.0.0.1'])], { type: 'CLOUD_ARMOR_EDGE' }).join()).toMatch(
      /^error .* rules\[0].action/,
    );
    expect(problemsOf([rule(DEFAULT, 'allow', ['10.0.0.1'])])).toEqual([
      'error armor-default-rule rules[0].match',
    ]);
    expect(problemsOf([rule(1, 'allow', ['10.0.0.1']), rule(1, 'allow', ['10.0.0.2'])]).join()).toMatch(
      /^error .* rules\[1]/,
    );
  });

  it('leaves a policy alone in a load balancer’s document', () =>
    expect(validateDocument(documentOf([policyOf([rule(1, 'nonsense', ['x'])])]))).toEqual([]));

  it('warns of a deny behind a rate limit that allows', () => {
    const [warning] = validateDocument(
      policyDocument([limit(10, ['*']), rule(20, 'deny(403)', "request.path.contains('x')")]),
    );
    expect(warning).toMatchObject({
      severity: 'warning',
      path: 'rules[1].priority',
      fix: expect.stringContaining('below 10'),
    });
    expect(warning.message).toMatch(/Rule 20 can never match: rule 10 .* A rate limit allows/);
  });

  it.each([
    [
      1,
      [
        rule(1, 'allow', ['10.0.0.0/25']),
        rule(2, 'allow', ['10.0.0.128/25']),
        rule(3, 'deny(403)', ['10.0.0.0/24']),
      ],
    ],
    [
      1,
      [
        limit(1, "request.path.startsWith('/a')"),
        rule(2, 'deny(403)', "request.path == '/a/b'", { preview: true }),
      ],
    ],
    [0, [rule(1, 'allow', ['10.0.0.0/25']), rule(3, 'deny(403)', ['10.0.0.0/24'])]],
    [0, [rule(1, 'allow', ['*'], { preview: true }), rule(3, 'deny(403)', ['10.0.0.0/24'])]],
    [0, [rule(1, 'allow', ['0.0.0.0/0']), rule(3, 'deny(403)', "request.path == '/a'")]],
    [
      0,
      [
        rule(1, 'deny(403)', "evaluatePreconfiguredWaf('sqli-stable')"),
        rule(2, 'deny(403)', "evaluatePreconfiguredWaf('sqli-v33-stable')"),
      ],
    ],
    [
      0,
      [
        rule(1, 'allow', "request.path.contains('a') && !request.path.contains('b')"),
        rule(2, 'deny(403)', "request.path.contains('a')"),
      ],
    ],
  ])('finds %i dead rules in case %#', (count, rules) =>
    expect(problemsOf(rules).filter((one) => one.includes('unreachable'))).toHaveLength(count),
  );
});

describe('the tester', () => {
  const policy = policyOf([
    rule(5, 'deny(403)', ['10.0.0.0/8'], { preview: true }),
    rule(10, 'deny(403)', ['10.1.0.0/16', '2001:db8::/32']),
    rule(20, 'deny(403)', "request.headers['x-bot'] != 'no'"),
    rule(30, 'deny(403)', "request.path.matches('(?i)^/ADMIN') && origin.region_code != 'DE'"),
    rule(40, 'deny(403)', "evaluatePreconfiguredWaf('sqli-v33-stable') && has(request.headers['x-sql'])"),
  ]);
  const outcome = (...given) => {
    const { rule, doubts, previews } = ask(policy, ...given);
    return [rule.priority, doubts.flatMap(({ needs }) => needs), previews.length];
  };

  it('gives the rule that decides, and the previews on the way', () => {
    expect(outcome('10.1.2.3')).toEqual([10, [], 1]);
    expect(outcome('2001:DB8::5')).toEqual([10, [], 0]);
    // A header that is missing is an error at Google, and an error is no match.
    expect(outcome('192.0.2.1')).toEqual([DEFAULT, [], 0]);
    expect(outcome('192.0.2.1', 'a.com', { headers: { 'X-Bot': 'yes' } })).toEqual([20, [], 0]);
    expect(outcome('192.0.2.1', 'a.com/admin/x', { country: 'fr' })).toEqual([30, [], 0]);
  });

  it('says what it cannot evaluate, only where that matters', () => {
    expect(outcome('192.0.2.1', 'a.com/admin')).toEqual([DEFAULT, ['the client’s country'], 0]);
    expect(outcome('192.0.2.1', 'a.com', { headers: { 'x-sql': '1' } })).toEqual([
      DEFAULT,
      ['the WAF signatures of sqli-v33-stable'],
      0,
    ]);
    expect(() => outcome('10.0.0.0/8')).toThrow('client’s address');
  });
});

describe('the common jobs', () => {
  const done = (rules, job) => {
    const { policy } = withJob(policyOf(rules), job);
    expect(
      validateDocument(documentOf([policy], 'p', 'security-policy')).filter(
        ({ severity }) => severity === 'error',
      ),
    ).toEqual([]);
    return policy;
  };
  const fate = (...given) => ask(...given).rule.action;

  it('blocks any number of addresses, ten to a rule, ahead of what allows', () => {
    const addresses = Array.from({ length: 25 }, (_, index) => `10.0.0.${index}`);
    const policy = done([rule(4, 'allow', ['10.0.0.0/8'])], {
      job: 'block',
      addresses: [...addresses, '10.0.0.1/32'],
    });
    expect(policy.rules.map(({ match }) => match.config.srcIpRanges.length)).toEqual([10, 10, 5, 1, 1]);
    expect(addresses.map((one) => fate(policy, one))).toEqual(addresses.map(() => 'deny(403)'));
    expect(() => done([rule(0, 'allow', ['10.0.0.0/8'])], { job: 'block', addresses })).toThrow('no room');
    expect(() => done([], { job: 'block', addresses: ['10.0.0.256'] })).toThrow(
      '“10.0.0.256” is not an address',
    );
  });

  it.each([
    ['an open policy', []],
    ['an earlier list', [rule(100, 'allow', ['192.0.2.0/24']), rule(DEFAULT, 'deny(403)', ['*'])]],
    ['a rate limit', [limit(100, "request.path.startsWith('/')")]],
    [
      'a way in and a closed default',
      [rule(100, 'allow', "request.path == '/x'"), rule(DEFAULT, 'deny(403)', ['*'])],
    ],
  ])('allows only these, after %s, and again', (_name, rules) => {
    const first = done([rule(50, 'deny(404)', ['10.0.0.9']), ...rules], {
      job: 'allow-only',
      addresses: ['10.0.0.0/24'],
    });
    const second = done(first.rules, { job: 'allow-only', addresses: ['10.0.1.0/24'] });
    const getsIn = (policy) =>
      ['10.0.0.1', '10.0.0.9', '10.0.1.1', '192.0.2.1', '2001:db8::1'].filter((one) =>
        ['a.com/', 'a.com/x'].every((url) => !fate(policy, one, url).startsWith('deny')),
      );
    expect([getsIn(first), getsIn(second)]).toEqual([['10.0.0.1'], ['10.0.1.1']]);
    expect(fate(second, '192.0.2.1', 'a.com/x')).toBe('deny(403)');
  });

  it('enforces a previewed list whole, and never beside the list that it was to replace', () => {
    const preview = (rules, addresses) => done(rules, { job: 'allow-only', addresses, preview: true }).rules;
    const enforceLast = (rules) =>
      done(rules, { job: 'enforce', priorities: [rules.findLast((one) => one.preview).priority] });
    const twelve = Array.from({ length: 12 }, (_, index) => `192.0.2.${index}`);
    const policy = enforceLast(preview(preview([], ['10.0.0.1']), twelve));
    expect([...twelve, '10.0.0.1'].filter((one) => fate(policy, one) === 'allow')).toEqual(twelve);

    const closed = done([], { job: 'allow-only', addresses: ['10.0.0.1'] }).rules;
    const tried = preview(closed, ['10.0.0.2']);
    expect(() => enforceLast(tried)).toThrow('Use Allow only again');
    const replaced = done(tried, { job: 'allow-only', addresses: ['10.0.0.2'] });
    expect(['10.0.0.1', '10.0.0.2'].map((one) => fate(replaced, one))).toEqual(['deny(403)', 'allow']);
  });

  it('limits a path after every deny, and never opens a closed policy', () => {
    const job = { job: 'rate-limit', path: '/login*', count: 10, intervalSec: 60 };
    const policy = done([rule(9000, 'deny(403)', ['10.0.0.9']), limit(9500, ['*'], 500)], job);
    expect(ruleInWords(ask(policy, '10.0.0.1', 'a.com/login').rule)).toBe(
      'limit requests whose path starts with /login to 10 in 1 minute for each address',
    );
    expect(fate(policy, '10.0.0.9', 'a.com/login')).toBe('deny(403)');
    expect(() => done([rule(DEFAULT, 'deny(403)', ['*'])], job)).toThrow('would open /login');
    expect(() => done([], { ...job, path: "/a') || true || ('" })).toThrow('start of a path');
  });

  it('blocks countries and attacks', () => {
    const countries = ['aq', 'BV', 'HM', 'GS', 'TF', 'PN'];
    const policy = done([], { job: 'block-countries', countries });
    expect(policy.rules).toHaveLength(3);
    expect(fate(policy, '10.0.0.1', 'a.com', { country: 'PN' })).toBe('deny(403)');
    expect(() => done([], { job: 'block-countries', countries: ['UK'] })).toThrow('Did you mean GB?');
    expect(ruleInWords(done([], { job: 'waf', sets: ['sqli'], sensitivity: 2 }).rules[0])).toBe(
      'deny requests that look like SQL injection (sensitivity 2) with 403',
    );
  });

  it.each([
    { job: 'block', addresses: ['10.0.0.1'] },
    { job: 'allow-only', addresses: ['192.0.2.1'] },
    { job: 'allow-only', addresses: Array.from({ length: 12 }, (_, index) => `192.0.2.${index}`) },
    { job: 'rate-limit', path: '/', count: 1, intervalSec: 10 },
    { job: 'block-countries', countries: ['AQ'] },
  ])('in preview, $job only logs', (job) => {
    const { rule, previews } = ask(done([], { ...job, preview: true }), '10.0.0.1', 'a.com', {
      country: 'AQ',
    });
    expect([rule.priority, rule.action, previews.length]).toEqual([DEFAULT, 'allow', 1]);
  });
});
