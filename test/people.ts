import { findEnabledUser, insertUser, storeMembership } from '@/lib/db/users';

let made = 0;

/** A new account, straight into the running console's database: `person({ [projectId]: 'editor' })`. */
export async function person(projectRoles = {}, role = 'member') {
  made += 1;
  const { id } = await insertUser({ name: `Person ${made}`, email: `person-${made}@example.com`, role });
  for (const [projectId, held] of Object.entries(projectRoles)) await storeMembership(id, projectId, held);
  return findEnabledUser(id);
}

export const administrator = () => person({}, 'administrator');
