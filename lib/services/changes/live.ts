import pLimit from 'p-limit';
import { IN_REVIEW, type ChangeStatus } from '@/lib/change/life';
import { findChange, storeLiveCheck, type ChangeRow } from '@/lib/db/changes';
import { inProject } from '@/lib/db/client';
import type { ProjectRow } from '@/lib/db/projects';
import { hasRules } from '@/lib/db/team-rules';
import { named } from '@/lib/journey/finding';
import { judgeLive, type LiveCheck, type LiveRisk } from '@/lib/journey/live';
import type { LiveQuestion } from '@/lib/journey/questions';
import { countOf } from '@/lib/model/words';
import type { User } from '@/lib/records/accounts';
import { reach } from '../access';
import { readMembers } from '../backend-health/read';
import { describeFailure } from '../failure';
import { gatewayFor } from '../gateways';
import { countTry } from '../rate-limit';
import { judgeAgain } from './lapse';

const CHECKED_LIVE: ChangeStatus[] = [...IN_REVIEW, 'published', 'partly-applied'];

/** Otherwise the last check stays as the record of what was known. */
export const canCheckLive = ({ status, outcome, proposal }: ChangeRow): boolean =>
  Boolean(proposal.questions?.length) &&
  (CHECKED_LIVE.includes(status) || (status === 'failed' && outcome.hasLiveRisk === true));

const MOST_QUESTIONS = 100;
const READS_AT_ONCE = 6;
const CHECKS = { name: 'live-checks', most: 30, seconds: 60 };

/** Asks Google now about what a change relies on. What gets no answer is listed as not checked. */
export async function checkLive(
  project: ProjectRow,
  questions: LiveQuestion[],
  earlier?: LiveRisk[],
): Promise<LiveCheck> {
  const gateway = gatewayFor(project).brief();
  const [asked, left] = [questions.slice(0, MOST_QUESTIONS), questions.slice(MOST_QUESTIONS)];
  const pairs = asked
    .flatMap((question) => (question.about === 'backends' ? question.groups : []))
    .flatMap(({ link, probedBy }) => (probedBy ? { service: probedBy, member: link } : []));
  const links = new Set(
    asked.flatMap((question) => (question.about === 'backends' ? [] : question.certificates)),
  );
  const [members, certificates] = await Promise.all([
    readMembers(gateway, pairs),
    pLimit(READS_AT_ONCE).map(
      links,
      async (link) =>
        [link, await gateway.get(link).catch((error) => describeFailure(error).message)] as const,
    ),
  ]);
  const check = judgeLive(asked, { members, certificates: new Map(certificates), now: Date.now(), earlier });
  if (left.length > 0)
    check.unchecked.push({
      resource: left[0].resource,
      message: `It relies on too many services and certificates: ${countOf(left.length, 'check')} had to be left out.`,
    });
  return check;
}

/** Call it outside the project's lock. */
export async function checkAgain(change: ChangeRow, project: ProjectRow): Promise<LiveCheck | undefined> {
  if (!canCheckLive(change)) return undefined;
  const live = await checkLive(project, change.proposal.questions!, change.live?.risks);
  await inProject(project.id, async () => {
    await storeLiveCheck(change, live);
    // A risk that is live can call for a group's approval.
    if (await hasRules(project.id)) await judgeAgain(change);
  });
  return live;
}

export async function checkChangeLive(user: User, id: string): Promise<void> {
  const [change, project] = await reach(user, 'change', findChange, id);
  await countTry(CHECKS, user.id);
  await checkAgain(change, project);
}

/** For a change that Plumbline applies by itself: nobody is there to acknowledge what is live. */
export async function whyNotUnattended(
  change: ChangeRow,
  project: ProjectRow,
  isAccepted = (_risk: LiveRisk): boolean => false,
): Promise<string | undefined> {
  const risk = (await checkAgain(change, project))?.risks.find((one) => !isAccepted(one));
  return risk && `A live check found a risk for ${named(risk.resource)}.`;
}
