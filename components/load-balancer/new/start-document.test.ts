import { expect, test } from 'vitest';
import { frontendsOf } from '@/lib/edit/frontends';
import { newResource } from '@/lib/edit/site';
import { GLOBAL, MACHINES, surroundings } from '@/test/blueprint-project';
import { startOf } from './start-document';

const IN_US = 'projects/demo/zones/us-east1-b/instanceGroups/us';
const context = {
  project: { name: 'demo' },
  surroundings: [...surroundings, newResource(IN_US, { network: `${GLOBAL}/networks/main` })],
  regions: [],
  unread: [],
};
const blank = {
  domains: '',
  certificate: '',
  port: '',
  probePort: '',
  bucket: '',
  cloudRun: '',
  instances: '',
  standby: [],
};
const start = (entries) => startOf({ ...blank, name: 'shop', ...entries }, context);

test('classic on Standard starts in the region of its backend', () => {
  const entries = { type: 'CA', blueprint: 'http', networkTier: 'STANDARD' };
  const [{ rule }] = frontendsOf(start({ ...entries, backends: [IN_US] }).document);
  expect(rule.selfLink).toContain('/regions/us-east1/');
  expect(start({ ...entries, backends: [IN_US, MACHINES] }).errors.backends).toMatch(/one region/);
});

test('failover is refused with no standby', () => {
  expect(start({ type: 'IN', blueprint: 'tcp-failover', backends: [MACHINES] }).errors.backends).toMatch(
    /failover backend/,
  );
});

test.each([
  ['TP', 'target-pool', '8080', '', 8080],
  ['TP', 'target-pool', '5432', '9000', 9000],
  ['EN', 'udp-passthrough', '53', '', 53],
  ['EN', 'udp-passthrough', '27015', '22', 22],
  ['IN', 'tcp-passthrough', 'all', '22', 22],
  ['IN', 'tcp-passthrough', '5432', '22', 5432],
])('%s, %s on %s, told to probe "%s", probes port %i', (type, blueprint, port, probePort, probed) => {
  const { document, errors } = start({ type, blueprint, port, probePort, backends: [MACHINES] });
  const check = document.resources.find(({ kind }) => /healthCheck$/i.test(kind));
  expect([(check.tcpHealthCheck ?? check).port, errors.probePort]).toEqual([probed, undefined]);
});

test.each([
  ['TP', 'target-pool'],
  ['IN', 'tcp-passthrough'],
])('%s, %s on all ports must be told which to probe', (type, blueprint) => {
  expect(start({ type, blueprint, port: 'all', backends: [MACHINES] }).errors.probePort).toMatch(/^Give/);
});
