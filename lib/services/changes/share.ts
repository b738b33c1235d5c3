import { z } from 'zod';
import { findChange } from '@/lib/db/changes';
import { findProject } from '@/lib/db/projects';
import {
  findShareLinkByHash,
  findShareLinks,
  insertShareLink,
  markShareLinkRevoked,
  type ShareLinkRow,
} from '@/lib/db/share-links';
import { DAY_MS, inUtc, type Time } from '@/lib/model/time';
import type { User } from '@/lib/records/accounts';
import { audit } from '../audit';
import { readInput, text } from '../input';
import { countTry, type RateLimit } from '../rate-limit';
import { Refusal } from '../refusal';
import { newBearerSecret, sha256 } from '../secrets/bearer';
import type { ChangeReport, ShareLinkView } from '../views/changes';
import { actOnChange, reachChangeFor } from './act';
import { withoutHandEdits } from './hand-edits';
import { reportOf } from './report';

const MOST_DAYS = 90;
const MOST_ACTIVE = 20;
const READS: RateLimit = { name: 'share', most: 120, seconds: 60 };

const LIFETIME = `A share link lasts a whole number of days, from 1 to ${MOST_DAYS}.`;
const linkSchema = z.object({
  label: text('The label', 100).default(''),
  days: z.int(LIFETIME).min(1, LIFETIME).max(MOST_DAYS, LIFETIME).default(7),
});

/** The token is given once. Only its hash is kept. */
export function createShareLink(
  user: User,
  changeId: string,
  options: { label?: string; days?: number } = {},
): Promise<ShareLinkView & { token: string }> {
  return actOnChange(user, changeId, 'share', async (change) => {
    const { label, days } = readInput(linkSchema, options);
    if ((await findShareLinks(changeId)).filter((link) => stateOf(link) === 'active').length >= MOST_ACTIVE)
      throw new Refusal(
        'invalid',
        `A change can have ${MOST_ACTIVE} share links at a time. Revoke one first.`,
      );
    const { secret: token, sha256: tokenHash } = newBearerSecret();
    const expiresAt = new Date(Date.now() + days * DAY_MS);
    const link = await insertShareLink({ changeId, tokenHash, label, expiresAt, createdByName: user.name });
    await audit(user, 'change.share', `Shared “${change.title}” until ${inUtc(expiresAt)}.`, change);
    return { ...viewOf(link), token };
  });
}

export async function listShareLinks(user: User, changeId: string): Promise<ShareLinkView[]> {
  await reachChangeFor(user, changeId, 'share');
  return (await findShareLinks(changeId)).map(viewOf);
}

export function revokeShareLink(user: User, changeId: string, linkId: string): Promise<void> {
  return actOnChange(user, changeId, 'share', async (change) => {
    if (!(await findShareLinks(changeId)).some(({ id }) => id === linkId))
      throw new Refusal('not-found', 'This change has no such share link.');
    await markShareLinkRevoked(linkId);
    await audit(user, 'change.unshare', `Revoked a share link to “${change.title}”.`, change);
  });
}

/** For someone with no account. An unknown, an expired and a revoked link get the same answer. */
export async function readSharedChange(
  token: string,
  reader: string,
): Promise<ChangeReport & { expiresAt: Time }> {
  await countTry(READS, reader);
  const link = await findShareLinkByHash(sha256(token));
  const change = link && stateOf(link) === 'active' && (await findChange(link.changeId));
  const project = change && (await findProject(change.projectId));
  if (!link || !change || !project) throw new Refusal('not-found', 'This link has expired or was revoked.');
  const report = withoutHandEdits(await reportOf(undefined, change, project));
  return {
    ...report,
    // It quotes the last version, and what was edited by hand since.
    sinceLast: undefined,
    // What was found in the place of a Terraform plan may be a hand edit too.
    outcome: { ...report.outcome, seen: report.outcome.seen && { ...report.outcome.seen, differences: [] } },
    // People wrote their comments for colleagues.
    history: report.history
      .filter(({ kind }) => kind !== 'commented')
      .map((moment) => ({ ...moment, text: '', userEmail: undefined })),
    shared: report.shared?.map(({ resource, users }) => ({
      resource,
      users: users.map(({ name, title }) => ({ name, title })),
    })),
    expiresAt: link.expiresAt.toISOString(),
  };
}

const stateOf = ({ revokedAt, expiresAt }: ShareLinkRow): ShareLinkView['state'] =>
  revokedAt ? 'revoked' : expiresAt <= new Date() ? 'expired' : 'active';

const viewOf = (link: ShareLinkRow): ShareLinkView => ({
  id: link.id,
  label: link.label,
  createdByName: link.createdByName,
  expiresAt: link.expiresAt.toISOString(),
  state: stateOf(link),
});
