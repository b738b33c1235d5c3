import ipaddr from 'ipaddr.js';
import { RE2JS } from 're2js';
import type { ValueType } from './field';

export type TextFormat = NonNullable<Extract<ValueType, { kind: 'string' }>['format']>;

const isName = (text: string): boolean => /^[a-z]([-a-z\d]{0,61}[a-z\d])?$/.test(text);

const isPort = (text: string): boolean =>
  /^\d{1,5}$/.test(text) && Number(text) >= 1 && Number(text) <= 65535;

function isPortRange(text: string): boolean {
  const ends = text.split('-');
  return ends.length <= 2 && ends.every(isPort) && Number(ends[0]) <= Number(ends.at(-1));
}

/** An IPv6 frontend is read back with a prefix length, so one is allowed wherever an address is. */
function isAddressOrRange(text: string): boolean {
  const [address, length = '0', ...rest] = text.split('/');
  const bits = ipaddr.IPv4.isValidFourPartDecimal(address) ? 32 : ipaddr.IPv6.isValid(address) ? 128 : -1;
  return rest.length === 0 && /^\d{1,3}$/.test(length) && Number(length) <= bits;
}

function isDomain(text: string): boolean {
  const labels = text.replace(/^\*\./, '').replace(/\.$/, '').split('.');
  return (
    text.length <= 254 &&
    labels.length > 1 &&
    // An IP address has the same form, but no top-level domain is a number.
    !/^\d+$/.test(labels[labels.length - 1]) &&
    labels.every((label) => /^[a-z\d]([-a-z\d]{0,61}[a-z\d])?$/i.test(label))
  );
}

function isRegex(text: string): boolean {
  try {
    RE2JS.compile(text);
    return true;
  } catch {
    return false;
  }
}

/** For each format, its test and what it takes, in words that follow "must be". */
export const FORMATS: Record<TextFormat, { test: (text: string) => boolean; expected: string }> = {
  name: {
    test: isName,
    expected:
      '1 to 63 lower-case letters, digits or hyphens, starting with a letter and not ending with a hyphen',
  },
  multiline: { test: () => true, expected: 'text' },
  pem: { test: (text) => text.includes('-----BEGIN '), expected: 'PEM text, with its -----BEGIN line' },
  port: { test: isPort, expected: 'a port from 1 to 65535' },
  portRange: {
    test: isPortRange,
    expected: 'a port from 1 to 65535, or a range from low to high, such as 8000-8010',
  },
  ip: { test: isAddressOrRange, expected: 'an IP address, such as 203.0.113.7' },
  cidr: { test: isAddressOrRange, expected: 'an IP address or a range, such as 10.0.0.0/24' },
  domain: { test: isDomain, expected: 'a host name such as www.example.com, with no scheme, port or path' },
  header: {
    test: (text) => /^[\w!#$%&'*+.^`|~-]+:[^\r\n]*$/.test(text),
    expected: 'written as Name: value, on one line',
  },
  regex: {
    test: isRegex,
    expected: 'a regular expression in RE2 syntax, which has no look-around or back-references',
  },
};
