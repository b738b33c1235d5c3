import type { ProjectRow } from '@/lib/db/projects';
import { findLive } from '@/lib/db/snapshots';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { linkOf } from '@/lib/model/resource';
import { judgeAgainst } from '@/lib/validation/verdict';
import { findReferredTo } from '../projects/surroundings';
import { Refusal } from '../refusal';

/**
 * Refuses a mix of the desired and the live state with an error that neither has, such as a host rule without its
 * path matcher. `elsewhere` names the documents' load balancer, where the person is looking at another.
 */
export async function demandStandsAlone(
  verb: 'accepted' | 'reverted',
  project: ProjectRow,
  desired: LoadBalancerDocument,
  mixed: LoadBalancerDocument,
  elsewhere?: string,
): Promise<void> {
  const all = [...desired.resources, ...mixed.resources];
  const live = await findLive([project.id], { links: all.map(linkOf) });
  const surroundings = [...live, ...(await findReferredTo(project.id, [...all, ...live]))];
  const { errors } = judgeAgainst({ surroundings, live, base: desired })(mixed);
  if (errors.length === 0) return;
  const remedy = elsewhere
    ? `It belongs to ${elsewhere}: accept or revert the drift there first.`
    : 'Select the related drift too.';
  throw new Refusal('invalid', `This cannot be ${verb} alone. ${errors[0].message} ${remedy}`);
}
