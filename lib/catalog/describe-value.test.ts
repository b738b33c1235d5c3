import { expect, test } from 'vitest';
import { describeValue, fieldAtPathText, labelOfPath } from './describe-value';
import { nounOfPath } from './nouns';

const GROUP = 'projects/p/zones/europe-west1-b/instanceGroups/web';

test.each([
  ['timeoutSec', 120, '2m'],
  ['timeoutSec', undefined, 'Not set'],
  ['enableCDN', false, 'Off'],
  ['sessionAffinity', 'CLIENT_IP', 'Client IP'],
  ['healthChecks', ['https://www.googleapis.com/compute/v1/projects/p/global/healthChecks/ping'], 'ping'],
  [
    `backends[group=${GROUP}]`,
    { group: GROUP, capacityScaler: 0.5 },
    'Group: web (europe-west1-b), Capacity scaler: 50%',
  ],
  [
    'iap',
    { enabled: true, oauth2ClientSecret: 'hunter2' },
    'Require sign-in: On, OAuth client secret: (secret)',
  ],
  ['iap.oauth2ClientSecret', '(secret, changed)', '(secret, changed)'],
  ['newerField', { size: 3 }, 'size: 3'],
])('%s with %j reads as %j', (path, value, words) => {
  expect(describeValue(fieldAtPathText('backendServices', path), value)).toBe(words);
});

test.each([
  ['backendServices', 'backends[1].capacityScaler', 'Backends › Item 2 › Capacity scaler'],
  [
    'backendServices',
    `backends[group=${GROUP}].failover`,
    'Backends › web (europe-west1-b) › Failover backend',
  ],
  [
    'urlMaps',
    'pathMatchers[name=a].pathRules[paths=/x,/y.z].service',
    'Path matchers › a › Path rules › /x,/y.z › Send to',
  ],
  ['addresses', 'labels.env', 'Labels › env'],
])('%s %s is labelled in words', (collection, path, label) => {
  expect(labelOfPath(collection, path)).toBe(label);
});

test.each([
  ['timeoutSec', 'the timeout'],
  [`backends[group=${GROUP}].maxRate`, 'the maximum RPS of web (europe-west1-b)'],
  [`backends[group=${GROUP}]`, '“Backends › web (europe-west1-b)”'],
  ['backends[1].maxRate', '“Backends › Item 2 › Maximum RPS per group”'],
  ['iap.oauth2ClientId', '“Identity-Aware Proxy › OAuth client ID”'],
])('a sentence calls %s %s', (path, noun) => {
  expect(nounOfPath('backendServices', path)).toBe(noun);
});
