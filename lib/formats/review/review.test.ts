import fs from 'node:fs';
import { expect, test } from 'vitest';
import { importTexts } from '../import';
import { partsOfPlan } from './publication';
import { reviewAsMarkdown, reviewAsText, verdictOf } from './report';
import { reviewDocuments, reviewPlan } from './review';

/** The bundled plan, edited. `add` puts one more resource in it, and `changeOf` gives a resource's change. */
function planWith(edit = (_) => {}) {
  const plan = JSON.parse(fs.readFileSync('examples/canary-plan.json', 'utf8'));
  const add = (type, name, before, after, unknown = {}) => {
    const head = { address: `google_${type}.${name}`, mode: 'managed', type: `google_${type}`, name };
    const [old, next] = [before, after].map(
      (values) => values && { name, project: 'example-project', ...values },
    );
    const actions = [!before ? 'create' : !after ? 'delete' : before === after ? 'no-op' : 'update'];
    plan.resource_changes.push({
      ...head,
      change: { actions, before: old, after: next, after_unknown: unknown },
    });
  };
  edit({
    add,
    changeOf: (address) =>
      plan.resource_changes.find((one) => one.address === `google_compute_${address}`).change,
  });
  plan.planned_values.root_module.resources = plan.resource_changes
    .filter(({ change }) => change.after)
    .map(({ change, ...head }) => ({ ...head, values: change.after }));
  return plan;
}

const read = (json) => importTexts([{ name: 'plan.json', text: JSON.stringify(json) }]);
const review = (edit?, urls = []) => reviewPlan(read(planWith(edit)), urls);
const partOf = (edit?) => partsOfPlan(read(planWith(edit)), ['example-project']).get('example-project');
const outputsOf = (found) =>
  [JSON.stringify(found), ...reviewAsText(found), reviewAsMarkdown(found)].join('\n');

test('the README shows what the bundled plan gives', () => {
  const shown = /```text\n(What this does[^`]*)```/.exec(fs.readFileSync('README.md', 'utf8'))[1];
  const report = reviewAsText(review()).join(' ').replace(/\s+/g, ' ');
  for (const part of shown.split('…')) expect(report).toContain(part.replace(/\s+/g, ' ').trim());
});

test('a review names addresses, marks what it inferred, and tries the URLs that it is given', () => {
  const found = review(undefined, [
    'HTTPS://shop.example.com/api/x',
    'https://shop.example.com/',
    'http://shop.example.com/',
  ]);
  expect(found.risks.map(({ kind, address }) => `${kind} ${address}`)).toEqual([
    'protection-removed google_compute_backend_service.api_v2',
    'capacity-drops google_compute_backend_service.web',
  ]);
  expect(found.inferred).toEqual([
    expect.stringContaining('is assumed to be google_compute_backend_service.api_v2'),
  ]);
  expect(found.reroutes.map(({ url }) => url)).toEqual([
    'HTTPS://shop.example.com/api/x',
    'https://shop.example.com/api/example',
  ]);
  expect(found.reroutes[0].after.map(({ weight }) => weight)).toEqual([90, 10]);
  expect(found.unchecked).toEqual([expect.stringContaining('http://shop.example.com/ was not tried')]);
  expect(found.urlMaps[0].lines).toEqual([
    '  matcher shop',
    '-   10: /api/* → api',
    '+   10: /api/* → api (weight 90), api-v2 (weight 10)',
  ]);
});

test('a link that two new services fit is not guessed, and what is not read is named', () => {
  const found = review(({ add, changeOf }) => {
    add('compute_backend_service', 'api-v3', null, {
      ...changeOf('backend_service.api_v2').after,
      name: 'api-v3',
    });
    add('certificate_manager_certificate_map_entry', 'www', {}, null);
    changeOf('backend_service.web').after = changeOf('backend_service.web').before;
  });
  expect([found.risks, found.inferred, found.reroutes]).toEqual([[], [], []]);
  expect(found.unchecked.join()).toMatch(
    /backend_service is known only after apply.*certificate_map_entry\.www.*shop\.example\.com\/api/,
  );
  expect(verdictOf(found)).toMatch(/^No risk found in what could be checked/);
});

test('a Cloud Armor rule that is a resource of its own counts', () => {
  const match = (range) => [{ versioned_expr: 'SRC_IPS_V1', config: [{ src_ip_ranges: [range] }] }];
  const deny = { priority: 5, action: 'deny(403)', match: match('192.0.2.0/24') };
  const policy = { rule: [deny, { priority: 2147483647, action: 'allow', match: match('*') }] };
  const { risks } = review(({ add }) => {
    add('compute_security_policy', 'waf', policy, policy);
    add('compute_security_policy_rule', 'block', { ...deny, security_policy: 'waf' }, null);
  });
  expect(risks.find(({ address }) => address === 'google_compute_security_policy.waf').message).toContain(
    'rule 5 (192.0.2.0/24)',
  );
});

test('no sensitive value appears, and no text becomes a mention', () => {
  const found = review(({ changeOf }) => {
    const map = changeOf('url_map.shop');
    map.after.path_matcher[0].route_rules[0].match_rules[0].header_matches = [
      { header_name: 'x-key', exact_match: 'open sesame' },
    ];
    map.after_sensitive = {
      path_matcher: [{ route_rules: [{ match_rules: [{ header_matches: [{ exact_match: true }] }] }] }],
    };
    const web = changeOf('backend_service.web');
    Object.assign(web.after, {
      custom_request_headers: ['X-Token: hunter2'],
      description: 'Ask @everyone <b>',
    });
    web.after_sensitive = { custom_request_headers: true };
  });
  for (const text of [JSON.stringify(found), reviewAsText(found).join(), reviewAsMarkdown(found)]) {
    expect(text).not.toMatch(/sesame|hunter2/);
    expect(text).toContain('(sensitive)');
  }
  expect(reviewAsMarkdown(found)).toContain('`@everyone` \\<b\\>');
});

const matching =
  (match) =>
  ({ changeOf }) => {
    const map = changeOf('url_map.shop');
    map.after.path_matcher[0].route_rules[0].match_rules = [match];
    map.after_sensitive = { path_matcher: [{ route_rules: [{ match_rules: true }] }] };
  };
const setting =
  (values) =>
  ({ changeOf }) => {
    const web = changeOf('backend_service.web');
    Object.assign(web.after, values);
    web.after_sensitive = Object.fromEntries(Object.keys(values).map((key) => [key, true]));
  };
const armorRule = (expression, rest = {}) => ({
  priority: 5,
  action: 'deny(403)',
  match: [{ expr: [{ expression }] }],
  ...rest,
});

test.each([
  ['an example of a pattern', matching({ regex_match: '^/hunter2\\.[0-9]+$' })],
  ['an example of a template', matching({ path_template_match: '/hunter2/{id}/x' })],
  [
    'an example of a header’s pattern',
    matching({
      prefix_match: '/',
      header_matches: [{ header_name: 'x-key', regex_match: '^Bearer hunter2$' }],
    }),
  ],
  [
    'the name in a link',
    setting({ security_policy: 'projects/example-project/global/securityPolicies/hunter2' }),
  ],
  ['a value that is too long for a pattern', setting({ description: 'hunter2 '.repeat(9000) })],
  [
    'the value that it replaces',
    (plan) => {
      plan.changeOf('backend_service.web').before.description = 'hunter2';
      setting({ description: 'hunter3' })(plan);
    },
  ],
  [
    'a part of an expression',
    ({ add, changeOf }) => {
      const policy = (key) => ({
        rule: [armorRule(`request.method == "GET" && request.query.lower() == "${key}"`)],
      });
      add('compute_security_policy', 'waf', policy('hunter2'), policy('hunter3'));
      Object.assign(changeOf('security_policy.waf'), {
        before_sensitive: { rule: true },
        after_sensitive: { rule: true },
      });
    },
  ],
])('a sensitive value does not show as %s', (_, edit) => {
  expect(outputsOf(review(edit))).not.toMatch(/hunter/i);
  expect(JSON.stringify(partOf(edit))).not.toMatch(/hunter/i);
});

test('no sensitive value appears where a plan or a state is one of two files', () => {
  const plan = planWith(setting({ custom_request_headers: ['X-Token: hunter2'] }));
  const web = plan.planned_values.root_module.resources.find(({ name }) => name === 'web');
  const shown = {
    format_version: '1.0',
    terraform_version: '1.11.5',
    values: {
      root_module: { resources: [{ ...web, sensitive_values: { custom_request_headers: [true] } }] },
    },
  };
  const path = [
    { type: 'get_attr', value: 'custom_request_headers' },
    { type: 'index', value: { type: 'number', value: 0 } },
  ];
  const stored = {
    version: 4,
    terraform_version: '1.11.5',
    resources: [{ ...web, instances: [{ attributes: web.values, sensitive_attributes: [path] }] }],
  };
  for (const source of [plan, shown, stored]) {
    const text = outputsOf(reviewDocuments(read(source), read(planWith())));
    expect(text).not.toContain('hunter2');
    expect(text).toContain('(sensitive)');
  }
});

test('a line break in a value starts no line of the report', () => {
  const found = review(({ changeOf }) => {
    changeOf('backend_service.web').after.description = 'a\n::error::b';
  });
  expect(reviewAsText(found).join('\n')).toContain('a ::error::b');
});

test('a plan’s new WAF exclusion is a risk, and a rule that is made again is not called safe', () => {
  const waf = "evaluatePreconfiguredWaf('xss-v33-stable')";
  const exclusion = [{ target_rule_set: 'xss-v33-stable', request_uri: [{ operator: 'EQUALS_ANY' }] }];
  const { risks, unchecked } = review(({ add, changeOf }) => {
    const rule = [armorRule(waf, { preconfigured_waf_config: [{ exclusion }] })];
    add('compute_security_policy', 'waf', { rule: [armorRule(waf)] }, { rule });
    changeOf('global_forwarding_rule.shop').actions = ['delete', 'create'];
  });
  expect(risks.map(({ message }) => message).join()).toContain('xss-v33-stable no longer inspects');
  expect(unchecked.join()).toContain('Nothing listens there in between');
});

test('a dynamic block over an unknown value is not told of as one that is removed', () => {
  const found = review(({ changeOf }) => {
    const [web, map] = ['backend_service.web', 'url_map.shop'].map(changeOf);
    web.before.iap = [{ enabled: true }];
    web.after = { ...web.before, iap: undefined };
    web.after_unknown = { iap: true };
    map.after = { ...map.before, host_rule: undefined };
    map.after_unknown = { host_rule: true };
  });
  expect([found.risks, found.problems]).toEqual([[], []]);
  expect(found.summary.join()).not.toMatch(/Identity-Aware|URL map/);
  expect(found.urlMaps[0].lines).toEqual([expect.stringContaining('known only after apply')]);
  expect(found.unchecked).toContain('google_compute_backend_service.web: iap is known only after apply.');
});

test('a new policy may have dynamic rules, where the plan hides what it does with an unknown value', () => {
  const plan = planWith(({ add }) => {
    add('compute_security_policy', 'edge', null, {}, { rule: true });
    add('compute_global_address', 'office', null, {}, { address: true });
  });
  const policy = { address: 'google_compute_security_policy.edge', expressions: {} };
  plan.configuration = { root_module: { resources: [policy] } };
  const doubts = () => reviewPlan(read(plan)).unchecked.filter((text) => text.includes('dynamic block'));
  expect(doubts()).toEqual([]);
  plan.relevant_attributes = [{ resource: 'google_compute_global_address.office', attribute: ['address'] }];
  expect(doubts()).toEqual([expect.stringMatching(/^google_compute_security_policy\.edge rule: /)]);
});

test('says why a plan that a CI wrapper has written into cannot be read', () => {
  const text = `[command]/bin/terraform-bin show -json plan\n${JSON.stringify(planWith())}\n`;
  expect(() => importTexts([{ name: 'plan.json', text }])).toThrow('terraform_wrapper: false');
});

test('an error does not quote a name, which may be sensitive', () => {
  const edit = ({ add }) => add('compute_backend_service', 'new', null, { name: 'hunter2/x' });
  expect(() => review(edit)).toThrow(
    /^plan\.json[:\d]*: The name of google_compute_backend_service\.new is empty or has a slash in it\. Give a plain name\.$/,
  );
});

test('what is published says what the report says, and holds no sensitive number, switch or secret', () => {
  const { summary, risks } = review();
  expect(partOf()).toMatchObject({ summary, risks: risks.map(({ message }) => ({ message })) });
  const part = partOf((plan) => {
    setting({ timeout_sec: 4711, enable_cdn: true })(plan);
    plan.changeOf('backend_service.api_v2').after.iap = [{ enabled: true, oauth2_client_secret: 'hunter2' }];
  });
  expect(JSON.stringify(part)).not.toMatch(/4711|hunter2|"enableCDN":true/);
  expect(part.summary.filter((text) => /CDN|Timeout|sensitive/.test(text))).toEqual([
    'Changes a field of backend service web that holds a sensitive value.',
  ]);
  expect(outputsOf(review(setting({ timeout_sec: 4711 })))).not.toContain('4711');
  expect(part.changes).toContainEqual(expect.objectContaining({ path: 'timeoutSec', after: '(sensitive)' }));
  expect(part.uncompared.map(({ path }) => path).sort()).toEqual(['enableCDN', 'timeoutSec']);
});

test('each project’s part tells nothing of another’s load balancers', () => {
  const plan = planWith(({ add }) => {
    const [was, is] = [10, 20].map((timeout_sec) => ({ project: 'other', timeout_sec }));
    add('compute_backend_service', 'payroll', was, is, { security_policy: true });
    add('compute_backend_service', 'idle', ...Array(2).fill({ project: 'idle' }));
  });
  const parts = partsOfPlan(read(plan), ['example-project', 'other', 'idle']);
  expect([...parts.keys()]).toEqual(['example-project', 'other']);
  expect(JSON.stringify(parts.get('example-project'))).not.toContain('payroll');
  expect(JSON.stringify(parts.get('other'))).not.toMatch(/shop|api.v2/);
  expect(parts.get('other').unchecked.join()).toMatch(/security_policy is known only.*1 other project/);
  expect([...partsOfPlan(read(plan), ['other'])].map(([, part]) => Boolean(part))).toEqual([false, true]);
});
