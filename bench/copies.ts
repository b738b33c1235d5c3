// Adopting 200 projects would cost more than all that is measured. So one is adopted, and its rows are copied.
// The scans that follow check the copies against the emulator.
import { hash } from 'node:crypto';
import { storedMarks } from '../lib/db/marks';
import { digestOf } from '../lib/db/snapshots';

export const PROJECTS = 200;

export const projectName = (index) => `project-${String(index).padStart(3, '0')}`;

/** In the order of their foreign keys, each with the column that names a project or one of its load balancers. */
const TABLES = {
  Project: 'id',
  LoadBalancer: 'projectId',
  Revision: 'loadBalancerId',
  Baseline: 'projectId',
  Snapshot: 'projectId',
  Scan: 'projectId',
  ServiceHealth: 'projectId',
  Finding: 'projectId',
  // Last, since triggers on the others would make the project due for a check.
  FindingCheck: 'projectId',
};

const UUID = /\b([\da-f]{8}-[\da-f]{4})-[\da-f]{4}(-[\da-f]{4}-[\da-f]{12})\b/g;

/** `sql` gives a statement's first row. The original's name must be in no other text. */
export async function copyProject(sql, original, names) {
  const ids = [original.id, ...original.loadBalancerIds];
  for (const [table, column] of Object.entries(TABLES)) {
    const { text } = await sql(
      `SELECT COALESCE(json_agg(t), '[]')::text AS text FROM "${table}" t WHERE "${column}" = ANY($1)`,
      [ids],
    );
    for (const [index, name] of names.entries()) {
      const mark = index.toString(16).padStart(4, '0');
      const rows = JSON.parse(text.replaceAll(original.name, name).replace(UUID, `$1-${mark}$2`));
      for (const row of rows) {
        if (table === 'Snapshot')
          Object.assign(row, {
            digest: digestOf(row.resource),
            marks: storedMarks(row.projectId, row.resource),
          });
        if (table === 'Finding') row.id = hash('sha256', name + row.id).slice(0, row.id.length);
      }
      await sql(`INSERT INTO "${table}" SELECT * FROM json_populate_recordset(NULL::"${table}", $1)`, [
        JSON.stringify(rows),
      ]);
    }
  }
  await sql(`
    UPDATE "ServiceHealth" h SET digest = s.digest FROM "Snapshot" s WHERE (s."projectId", s.link) = (h."projectId", h.link)`);
  await sql('VACUUM ANALYZE');
}
