import { createDraft, edit, field, openLoadBalancer, openSection, propose } from './editor-steps';
import { approveAndApply, changeUrlOf, expect, press, test } from './fixtures';

const us = { Region: 'us-central1' };
const TYPES = [
  ['Global external Application', 'HTTPS site on instance groups', { Domains: 'a.example.com' }],
  ['Classic Application', 'HTTPS site on instance groups', { Domains: 'b.example.com' }],
  ['Regional external Application', 'Plain HTTP', us],
  ['Regional internal Application', 'Plain HTTP', us],
  ['Cross-region internal Application', 'Plain HTTP', us],
  ['Global external proxy Network', 'TLS offload', { Domains: 'c.example.com' }],
  ['Classic proxy Network', 'TCP proxy', { Port: '5000' }],
  ['Regional external proxy Network', 'TCP proxy', us],
  ['Regional internal proxy Network', 'TCP proxy', us],
  ['Cross-region internal proxy Network', 'TCP proxy', us],
  ['External passthrough Network', 'UDP service', { ...us, Port: '53' }],
  [
    'External passthrough Network, on a target pool',
    'Target pool',
    { ...us, Instances: 'us-central1-c/gateways-us-1' },
  ],
  ['Internal passthrough Network', 'TCP service', us],
  ['Cloud Service Mesh', 'HTTP service in a mesh', {}],
];

for (const [index, [type, blueprint, values]] of TYPES.entries())
  test(`${type}: created through its form, edited and deleted`, async ({ author, reviewer }) => {
    const name = `kind-${index + 1}`;
    const backends = blueprint === 'Target pool' ? [] : ['gateways-us'];
    await createDraft(author, { type, blueprint, name, values, backends });
    await approveAndApply(reviewer, await propose(author));

    await edit(author, name);
    await openSection(author, 'Health checks');
    await field(author, 'Interval').fill('1m');
    await approveAndApply(reviewer, await propose(author));
    await expect(reviewer.getByText('checkIntervalSec').first()).toBeVisible();

    await openLoadBalancer(author, name);
    await press(author, 'Delete…');
    await press(author.getByRole('dialog'), 'Propose deletion');
    await approveAndApply(reviewer, await changeUrlOf(author));
    await author.goto('/load-balancers');
    await expect(author.getByRole('link', { name, exact: true })).toBeHidden();
  });
