import { describe, expect, test } from 'vitest';
import { literalAddressOf, objectionTo } from './address-guard';

// These functions only judge text: nothing here opens a socket.
describe('the address guard', () => {
  test.each([
    '127.0.0.1',
    '0.0.0.0',
    '10.1.2.3',
    '172.16.0.1',
    '192.168.1.1',
    '100.64.0.1',
    '169.254.169.254',
    '224.0.0.1',
    '::',
    '::1',
    'fe80::1',
    'fd20:ce::254',
    '::ffff:169.254.169.254',
    '::a00:1',
    '64:ff9b::a00:1',
    '2002:a00:1::',
  ])('refuses %s', (address) => {
    expect(objectionTo(address, 'https:', [])).toMatch(/not a public address.*PLUMBLINE_WEBHOOK_ALLOW/);
  });

  test.each(['34.120.0.1', '2600:1901::1'])('lets https, and only https, reach %s', (address) => {
    expect(objectionTo(address, 'https:', [])).toBeUndefined();
    expect(objectionTo(address, 'http:', [])).toMatch(/by https/);
  });

  test('lets through what the operator allows, and no more', () => {
    const allowed = ['10.8.0.0/16', '192.168.1.7', 'fd00::/64', 'nonsense'];
    const passes = (address) => !objectionTo(address, 'http:', allowed);
    expect(['10.8.3.4', '::ffff:10.8.3.4', '192.168.1.7', 'fd00::5'].filter(passes)).toHaveLength(4);
    expect(['10.9.0.1', '192.168.1.8', 'fd00:1::5', '169.254.169.254'].filter(passes)).toEqual([]);
  });

  test.each([
    ['https://2130706433/', '127.0.0.1'],
    ['https://0xa.1/', '10.0.0.1'],
    ['https://[FE80::1]:8443/', 'fe80::1'],
    ['https://hooks.example.com/', undefined],
  ])('reads the address in %s', (url, address) => {
    expect(literalAddressOf(new URL(url))).toBe(address);
  });
});
