import fs from 'node:fs';
import { expect, test } from 'vitest';
import { FIELD_TABLE_FILE, fieldTable } from '@/scripts/field-table';

test('the manual’s table of fields is current (npx tsx scripts/field-table.ts writes it)', () => {
  expect(fs.readFileSync(FIELD_TABLE_FILE, 'utf8')).toBe(fieldTable());
});
