import { expect, test } from 'vitest';
import { pastedItemsOf } from './words';

test.each([
  ['lines that end in CRLF, after a byte-order mark', '\uFEFF203.0.113.7\r\n2001:db8::/32\r\n\r\n'],
  ['comments, and lines that end in CR', '# Scrapers\r203.0.113.7 # since May\r2001:db8::/32'],
  ['commas and no-break spaces', '203.0.113.7,\u00a02001:db8::/32,'],
  ['a JSON list', '["203.0.113.7", "2001:db8::/32"]'],
  ['a spreadsheet’s row', '"203.0.113.7";"2001:db8::/32"'],
])('a list with %s gives its items', (_, text) => {
  expect(pastedItemsOf(text)).toEqual(['203.0.113.7', '2001:db8::/32']);
});
