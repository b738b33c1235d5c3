import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { testClients } from './test-clients';

const CLASSIC = { rule_scheme: 'EXTERNAL', service_scheme: 'EXTERNAL' };
const SERVICE = 'module.backend.google_compute_backend_service.this';
const RULE = 'google_compute_global_forwarding_rule.web';

async function plan(variables) {
  const clients = await testClients();
  fs.cpSync(path.join(import.meta.dirname, 'mistakes'), clients.folder, { recursive: true });
  clients.write('terraform.tfvars.json', JSON.stringify(variables));
  await clients.tofu('get');
  await clients.tofu('plan', '-out=plan');
  return clients;
}

async function validatePlan(variables) {
  const clients = await plan(variables);
  clients.write('plan.json', await clients.tofu('show', '-json', 'plan'));
  const { status, stdout } = await clients.plumbline('validate', 'plan.json', '--json');
  const found = JSON.parse(stdout)[0].problems.filter(
    ({ severity, rule }) => severity === 'error' || rule === 'unchecked',
  );
  return { status, places: found.map(({ resource, path }) => `${resource} ${path}`) };
}

test('a sound plan passes, with every link resolved', async () => {
  expect(await validatePlan({})).toEqual({ status: 0, places: [] });
});

test.for([
  ['outlier detection on a classic service', { ...CLASSIC, ejects: true }, `${SERVICE} outlier_detection`],
  ['Standard Tier on a global rule', { tier: 'STANDARD' }, `${RULE} network_tier`],
  [
    'a classic service in another project',
    { ...CLASSIC, service_project: 'other-project' },
    'google_compute_url_map.web default_service',
  ],
  [
    'a timeout above the interval',
    { timeout: 10 },
    'module.backend.google_compute_health_check.this timeout_sec',
  ],
  [
    'an external rule over an internal service',
    { service_scheme: 'INTERNAL_MANAGED' },
    `${SERVICE} load_balancing_scheme`,
  ],
  [
    'an internal rule on an external service',
    { passthrough_scheme: 'INTERNAL' },
    'module.backend.google_compute_region_backend_service.this load_balancing_scheme',
  ],
])('%s fails validation at its own address', async ([, variables, place]) => {
  expect(await validatePlan(variables)).toEqual({ status: 1, places: expect.arrayContaining([place]) });
});

test.for([
  [{ specification: 'USE_SERVING_PORT', port: 8080 }, /port.* cannot be specified/],
  [{ specification: 'USE_NAMED_PORT' }, /Must specify port_name/],
])('the provider itself refuses the probe %o', async ([probe, message]) => {
  await expect(plan({ probe })).rejects.toThrow(message);
});
