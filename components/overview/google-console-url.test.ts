import { expect, test } from 'vitest';
import { googleConsoleUrl } from './google-console-url';

test.each([
  ['global/urlMaps/shop', 'net-services/loadbalancing/details/http/shop'],
  ['regions/us-east1/healthChecks/shop', 'compute/healthChecks/details/regions/us-east1/shop'],
  ['zones/us-east1-b/instanceGroups/web', 'compute/instanceGroups/details/us-east1-b/web'],
  ['regions/us-east1/sslCertificates/shop', 'net-services/loadbalancing/advanced/sslCertificates/list'],
  ['global/targetTcpProxies/shop', 'net-services/loadbalancing/list/loadBalancers'],
])('%s leads to %s', (link, page) => {
  expect(googleConsoleUrl(`projects/example.com:demo/${link}`)).toBe(
    `https://console.cloud.google.com/${page}?project=example.com%3Ademo`,
  );
});
