import { describe } from 'vitest';
import { documentOf } from '@/lib/model/document';
import { endpointGroup, link, loadBalancer, REGION } from '@/test/fixtures';
import { accepts, refuses } from '@/test/rule-cases';

describe('endpoints', () => {
  const holding = (sort, ...endpoints) => {
    const group = endpointGroup(sort, 'group');
    return { ...documentOf([group]), endpoints: { [group.selfLink]: endpoints } };
  };
  const form = 'endpoint-form networkEndpointGroups/group endpoints';
  accepts([
    ['a host with no port', holding('internet', { fqdn: 'origin.example.com' })],
    ['an IPv6 address', holding('internetIp', { ipv6Address: '2001:db8::1', port: 443 })],
    ['a VM on the default port', holding('zonal', { instance: 'vm-1' })],
    [
      'one address on two ports',
      holding('hybrid', { ipAddress: '10.1.0.1', port: 80 }, { ipAddress: '10.1.0.1', port: 81 }),
    ],
  ]);
  refuses([
    ['a URL for a host', holding('internet', { fqdn: 'https://example.com' }), form],
    ['an address for a host', holding('internet', { fqdn: '203.0.113.7' }), form],
    ['a host for an address', holding('internetIp', { ipAddress: 'example.com' }), form],
    ['a range for an address', holding('hybrid', { ipAddress: '10.1.0.0/24', port: 80 }), form],
    ['port 65536', holding('internet', { fqdn: 'example.com', port: 65_536 }), form],
    ['no port and no default', holding('hybrid', { ipAddress: '10.1.0.1' }), form],
    ['a zonal endpoint with no VM', holding('zonal', { ipAddress: '10.1.0.1' }), form],
    [
      'one endpoint twice',
      holding('regionalInternet', { fqdn: 'example.com' }, { fqdn: 'EXAMPLE.com' }),
      'endpoint-once networkEndpointGroups/group endpoints',
    ],
  ]);
});

describe('signed URL keys', () => {
  const keyValue = `${'a'.repeat(21)}A==`;
  const named = (...names) => names.map((keyName) => ({ keyName, keyValue }));
  const holding = (keys, type = 'GA', scope = 'global') => ({
    ...loadBalancer(type),
    signedUrlKeys: { [link(scope, 'backendServices', 'web')]: keys },
  });
  const refused = 'signed-url-key backendServices/web signedUrlKeys';
  accepts([
    ['three keys', holding(named('a', 'b', 'c'))],
    ['a key that Google already has', holding([{ keyName: 'a' }])],
    ['a stored key', holding([{ keyName: 'a', keyValue: `plumbline-secret:row:${'0'.repeat(64)}` }])],
  ]);
  refuses([
    ['four keys', holding(named('a', 'b', 'c', 'd')), refused],
    ['one name twice', holding(named('a', 'a')), refused],
    ['a name in capitals', holding(named('Key')), refused],
    ['a short value', holding([{ keyName: 'a', keyValue: 'hush' }]), refused],
    ['a key on a regional service', holding(named('a'), 'RA', REGION), refused],
  ]);
});
