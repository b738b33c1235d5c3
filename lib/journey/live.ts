import type { MemberHealth } from '@/lib/model/health';
import { lastSegment, type Link } from '@/lib/model/link';
import type { Resource } from '@/lib/model/resource';
import type { Time } from '@/lib/model/time';
import { countOf } from '@/lib/model/words';
import type { JourneyRisk } from './compare';
import { Named, named, some } from './finding';
import type { BackendsQuestion, CertificateQuestion, LiveQuestion } from './questions';
import { certificateOf } from './tls';

/** `level` rises as it gets worse. `topic` stays the same meanwhile. */
export type LiveRisk = JourneyRisk & { topic: string; level: 1 | 2 | 3 };

export type LiveNote = { resource: Link; message: string };

/** What Google said, at one moment, about what a change relies on. */
export type LiveCheck = { checkedAt: Time; risks: LiveRisk[]; facts: LiveNote[]; unchecked: LiveNote[] };

export type Answers = {
  members: MemberHealth[];
  /** Each certificate, or why it could not be read. One that is gone is undefined. */
  certificates: Map<Link, Resource | string | undefined>;
  now: number;
  /** What the last check found. A read that fails does not clear it. */
  earlier?: LiveRisk[];
};

export function judgeLive(questions: LiveQuestion[], answers: Answers): LiveCheck {
  const check: LiveCheck = {
    checkedAt: new Date(answers.now).toISOString(),
    risks: [],
    facts: [],
    unchecked: [],
  };
  for (const question of questions)
    if (question.about === 'backends') judgeBackends(question, answers, check);
    else judgeCertificates(question, answers, check);
  return check;
}

/** Those of `now` that are new, or graver than they were. */
export const worseThan = (earlier: LiveRisk[], now: LiveRisk[]): LiveRisk[] =>
  now.filter(
    ({ resource, topic, level }) =>
      !earlier.some((risk) => risk.resource === resource && risk.topic === topic && risk.level >= level),
  );

/** As with capacity, losing half is a risk. */
export const isHealthyEnough = (healthy: number, total: number): boolean => 2 * healthy > total;

const EARLIER = 'At an earlier check: ';

const stillStanding = (risk: LiveRisk): LiveRisk =>
  risk.message.startsWith(EARLIER) ? risk : { ...risk, message: EARLIER + risk.message };

function judgeBackends(
  question: BackendsQuestion,
  { members, earlier = [] }: Answers,
  check: LiveCheck,
): void {
  const { resource, shrinks, requests, example, noun, groups } = question;
  const skip = (message: string): void => void check.unchecked.push({ resource, message });
  if (groups.length === 0)
    return skip(
      `${Named(resource)} has no health check, so Google does not say whether its backends answer.`,
    );

  const counted: MemberHealth[] = [];
  const unknown = new Map<string, string[]>();
  let isUnread = false;
  for (const { link, probedBy, mayBeSilent, losesEndpoints } of groups) {
    const answer = members.find(({ service, member }) => service === probedBy && member === link);
    const isSilent = answer && answer.total === answer.undecided && (mayBeSilent || answer.total > 0);
    const why = !answer
      ? 'Google does not send them this probe yet.'
      : (answer.error ??
        (isSilent
          ? 'Google reports no health for them.'
          : losesEndpoints &&
            answer.healthy > 0 &&
            `${answer.healthy} of ${answer.total} are healthy now, but that counts those that this change removes.`));
    isUnread ||= answer?.error !== undefined;
    if (why) unknown.set(why, [...(unknown.get(why) ?? []), lastSegment(link)]);
    else counted.push(answer as MemberHealth);
  }
  for (const [why, names] of unknown) skip(`The ${noun}s of ${some(names)} in ${named(resource)}: ${why}`);
  const [healthy, total] = (['healthy', 'total'] as const).map((key) =>
    counted.reduce((sum, member) => sum + member[key], 0),
  );
  const level = healthy === 0 ? 3 : 4 * healthy <= total ? 2 : 1;
  const isUnknown = total === 0 && unknown.size > 0;
  const last = isUnread && earlier.find((risk) => risk.resource === resource && risk.topic === 'backends');
  if (last && (isUnknown || isHealthyEnough(healthy, total) || last.level > level))
    return void check.risks.push(stillStanding(last));
  if (isUnknown) return;

  const which = `${shrinks ? 'remaining ' : ''}${noun}`;
  const others = counted.map(({ service }) => service).filter((service) => service !== resource);
  const through = others.length > 0 ? `, based on the same probe from ${some(others.map(lastSegment))}` : '';
  const state =
    total === 0
      ? `${Named(resource)} has no ${which}s`
      : `${healthy} of ${countOf(total, which)} ${total === 1 ? 'is' : 'are'} healthy in ${named(resource)}${through}`;
  if (isHealthyEnough(healthy, total)) return void check.facts.push({ resource, message: `${state}.` });
  check.risks.push({
    kind: level === 3 ? 'traffic-stops' : shrinks ? 'capacity-drops' : 'health-at-risk',
    topic: 'backends',
    level,
    resource,
    message: `${state}. This affects ${requests}. ${shrinks ? 'Keep the capacity until the remaining backends are healthy.' : 'Make it healthy before it gets more requests.'}`,
    example,
  });
}

function whyNotReady(resource: Resource | undefined, now: number): string | undefined {
  if (!resource) return 'has been deleted';
  const { pending, isUnissued, hasFailed, expiresAt } = certificateOf(resource);
  if (pending.length > 0 || isUnissued) return hasFailed ? 'could not be issued' : 'is not active yet';
  return expiresAt && Date.parse(expiresAt) <= now ? `expired on ${expiresAt.slice(0, 10)}` : undefined;
}

function judgeCertificates(
  question: CertificateQuestion,
  { certificates, now, earlier = [] }: Answers,
  check: LiveCheck,
): void {
  const { resource, hosts, isSeenTo } = question;
  const states = question.certificates.flatMap((link) => {
    const answer = certificates.get(link);
    if (typeof answer !== 'string') return { link, why: whyNotReady(answer, now) };
    check.unchecked.push({ resource, message: `${Named(link)} could not be read. ${answer}` });
    return [];
  });
  const topic = `certificates ${question.certificates}`;
  const last = earlier.find((risk) => risk.resource === resource && risk.topic === topic);
  if (last && !isSeenTo && states.length < question.certificates.length && states.every(({ why }) => why))
    return void check.risks.push(stillStanding(last));
  if (states.length === 0) return;
  const message = `For ${some(hosts)}, ${some(states.map(({ link, why }) => `${named(link)} ${why ?? 'is active'}`))}.`;
  if (isSeenTo || states.length < question.certificates.length || states.some(({ why }) => !why))
    return void check.facts.push({ resource, message });
  check.risks.push({
    kind: 'certificate-gap',
    topic,
    level: 3,
    resource,
    message: `${message} Clients of ${named(resource)} get a TLS error. Keep an active certificate attached.`,
    example: `https://${hosts[0].replace('*', 'other')}/`,
  });
}
