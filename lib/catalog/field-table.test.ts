import fs from 'node:fs';
import { expect, test } from 'vitest';
import { ALL_COLLECTIONS } from '@/lib/model/collections';
import { canOwn, SUBJECT_KINDS } from '@/lib/model/subjects';
import { FIELD_TABLE_FILE, fieldTable } from '@/scripts/field-table';

test('the manual’s table of fields is current (npx tsx scripts/field-table.ts writes it)', () => {
  expect(fs.readFileSync(FIELD_TABLE_FILE, 'utf8')).toBe(fieldTable());
});

test('it has a section for everything that Plumbline can manage', () => {
  const owned = ALL_COLLECTIONS.filter((collection) =>
    SUBJECT_KINDS.some((kind) => canOwn(kind, collection)),
  );
  expect(fieldTable().match(/^## /gm)).toHaveLength(owned.length);
});
