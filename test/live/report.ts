import { howToEnable, isComputeError } from '@/lib/gcp/errors';
import { permissionOn, roleWith } from '@/lib/plan/permissions-needed';
import { describeFailure } from '@/lib/services/failure';

/** Thrown where something cannot be tried. Its message says what would let it run. */
export class Skip extends Error {}

export const wordsOf = (error) =>
  [describeFailure(error).message, ...(error.problems ?? []).map(({ message }) => message)].join(' ');

/** A refusal for want of a role is no fault of Plumbline's. */
function whySkipped(error) {
  if (error instanceof Skip) return error.message;
  const lacking = error.problems?.find(({ rule }) => rule === 'permission-missing');
  return lacking && `${lacking.message} ${lacking.fix}`;
}

/** Turns an optional API's refusal to be read into a skip. */
export const skipIfClosed = (api, role) => (error) => {
  if (!isComputeError(error)) throw error;
  if (error.disabledIn) throw new Skip(`Its API is not enabled. ${howToEnable(api, error.disabledIn)}`);
  throw error.reason === 'forbidden' ? new Skip(`It needs ${role}.`) : error;
};

/** Nothing is created in Certificate Manager or Cloud Armor that could not be deleted again. */
export async function demandRoles(gateway, project, links) {
  const optional = links.filter((link) => /\/(locations|securityPolicies)\//.test(link));
  if (optional.length === 0) return;
  const needed = new Set(
    optional.flatMap((link) => ['list', 'create', 'delete'].map((verb) => permissionOn(link, verb))),
  );
  const held = await gateway
    .heldPermissions(project, [...needed])
    .catch(skipIfClosed('cloudresourcemanager', 'roles/compute.viewer'));
  const lacking = [...needed].filter((permission) => !held.includes(permission));
  const inManager = lacking.some((permission) => permission.startsWith('certificatemanager.'));
  // The owner role has all that the editor role has.
  const role = inManager ? 'roles/certificatemanager.owner' : lacking[0] && roleWith(lacking[0]);
  if (role) throw new Skip(`It needs ${role}, for ${lacking.join(', ')}.`);
  if (optional.some((link) => link.includes('/locations/')))
    await gateway
      .list({ api: 'certificatemanager', project, scope: 'global', collection: 'certificates' })
      .catch(skipIfClosed('certificatemanager', 'roles/certificatemanager.owner'));
}

const counts = { ok: 0, skipped: 0, FAILED: 0 };

export function report(result, title, lines = []) {
  counts[result]++;
  console.log(`${result.padEnd(7)} ${title}${lines.map((line) => `\n          ${line}`).join('')}`);
}

/** `work` gives what went wrong. This prints the result, and gives it. */
export async function attempt(title, work) {
  const [result, lines] = await work().then(
    (faults) => [faults.length > 0 ? 'FAILED' : 'ok', faults],
    (error) => (whySkipped(error) ? ['skipped', [whySkipped(error)]] : ['FAILED', [wordsOf(error)]]),
  );
  report(result, title, lines);
  return result;
}

/** Prints the totals, and gives the exit code. */
export function conclude() {
  const { ok, skipped, FAILED } = counts;
  const untested = skipped > 0 ? ' What was skipped has not been tested: each says what it needs.' : '';
  console.log(`${ok} passed, ${FAILED} failed, ${skipped} skipped.${untested}`);
  return FAILED > 0 ? 1 : 0;
}
