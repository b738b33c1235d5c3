import type { ReactNode } from 'react';
import { NotKept } from '@/components/change/not-kept';
import { JobForms } from '@/components/policy/job-forms';
import { PolicyTester } from '@/components/policy/policy-tester';
import { RuleTable, type RuleRow } from '@/components/policy/rule-table';
import { whyOnlyWatched } from '@/components/project/writer-badge';
import { ActionButton } from '@/components/ui/action-button';
import { AutoRefresh } from '@/components/ui/auto-refresh';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import type { PageQuery } from '@/components/ui/long-list';
import { Notice } from '@/components/ui/notice';
import { Time } from '@/components/ui/time';
import { whyNot } from '@/components/ui/why-not';
import { isTimedBlock } from '@/lib/armor/jobs';
import {
  isDefaultRule,
  isEnforced,
  pathOfRule,
  priorityOf,
  ruleName,
  rulesOf,
  type PolicyRule,
} from '@/lib/armor/rules';
import { shadowsIn } from '@/lib/armor/shadows';
import { listed } from '@/lib/catalog/values';
import { linkOf } from '@/lib/model/resource';
import { followUpsOf } from '@/lib/services/batches/queries';
import { listSubjects } from '@/lib/services/load-balancers/subjects';
import { liftingsIn } from '@/lib/services/policies';
import { urls } from '@/lib/urls';
import type { SubjectProps } from '../../load-balancers/[id]/subject-page';
import { ruleJobAction } from '../actions';

/** A policy as it is live, with the short ways to change it. */
export async function Rules({
  user,
  loadBalancer: policy,
  query,
}: SubjectProps & { query: PageQuery }): Promise<ReactNode> {
  const { id, project, mode, may, openDrift, notKept } = policy;
  const live = policy.live.at(0);
  if (!live) return null;
  const [[listing], followUps] = await Promise.all([
    listSubjects(user, 'security-policy', { projectId: project.id, link: linkOf(live) }),
    followUpsOf(user, id),
  ]);
  const disabledReason = mode === 'watched' ? whyOnlyWatched(policy.writer) : whyNot(may.edit);
  const [shadows, liftings] = [shadowsIn(live), liftingsIn(live, followUps)];
  const previews = rulesOf(live).filter((rule) => !isEnforced(rule));
  const isNetwork = live.type === 'CLOUD_ARMOR_NETWORK';

  function rowOf(rule: PolicyRule): RuleRow {
    const priority = priorityOf(rule);
    const lifting = liftings.get(priority);
    const takers = shadows.get(priority);
    const button = (job: string, label: string): ReactNode => (
      <ActionButton
        size="sm"
        variant={job === 'remove' ? 'ghost' : undefined}
        aria-label={`${label} ${ruleName(rule)}`}
        action={ruleJobAction.bind(null, id, { job, priorities: [priority] })}
      >
        {label}…
      </ActionButton>
    );
    return {
      rule,
      notes: (
        <>
          {openDrift.some(({ path }) => path.startsWith(pathOfRule(rule))) && (
            <Badge tone="warning" dot>
              Drifted
            </Badge>
          )}
          {(lifting ? lifting.isEdited : isTimedBlock(rule)) && (
            <span className="text-warning basis-full">
              {lifting
                ? 'The block was edited, so Plumbline will not remove it.'
                : 'No removal is scheduled.'}{' '}
              It stays until somebody removes it.
            </span>
          )}
          {lifting && !lifting.isEdited && !lifting.message && (
            <Link href={urls.batch(lifting.batchId)} className="link">
              Expires {lifting.dueAt ? <Time at={lifting.dueAt} /> : 'now'}
            </Link>
          )}
          {takers && (
            <span className="text-warning basis-full">
              It can never match: {listed(takers.slice(0, 5).map(ruleName), 'or')} matches all its requests
              first.
            </span>
          )}
        </>
      ),
      actions: !disabledReason && !isDefaultRule(rule) && (
        <>
          {!isEnforced(rule) && button('enforce', 'Enforce')}
          {button('remove', 'Remove')}
        </>
      ),
    };
  }

  return (
    <>
      <AutoRefresh everyMs={15_000} />
      {followUps
        .filter(({ message }) => message)
        .map(({ batchId, title, message, changeId }) => (
          <Notice key={batchId} tone="warning" title={`Not done: ${title}`}>
            {message}{' '}
            <Link href={changeId ? urls.change(changeId) : urls.batch(batchId)} className="link">
              Open the change
            </Link>
          </Notice>
        ))}
      <NotKept changes={notKept} query={query} />
      {!isNetwork && (
        <JobForms
          isEdge={live.type === 'CLOUD_ARMOR_EDGE'}
          disabledReason={disabledReason}
          propose={ruleJobAction.bind(null, id)}
        />
      )}
      <Card
        title="Rules"
        description="From the last scan. The first rule that matches decides."
        actions={
          !disabledReason &&
          previews.length > 1 && (
            <ActionButton
              size="sm"
              action={ruleJobAction.bind(null, id, { job: 'enforce', priorities: previews.map(priorityOf) })}
            >
              Enforce all {previews.length} in preview…
            </ActionButton>
          )
        }
        flush
      >
        <RuleTable rows={rulesOf(live).map(rowOf)} />
      </Card>
      <div className="grid items-start gap-5 xl:grid-cols-[2fr_1fr]">
        {!isNetwork && <PolicyTester policy={live} />}
        <Card title="Used by" flush>
          {listing?.users.length ? (
            <ul className="max-h-80 divide-y overflow-y-auto">
              {listing.users.map((one) => (
                <li key={one.id} className="px-4 py-2.5">
                  <Link href={urls.loadBalancer(one.id)} className="link font-mono text-[13px] wrap-anywhere">
                    {one.title}
                  </Link>
                </li>
              ))}
            </ul>
          ) : (
            <p className="text-muted px-4 py-3">
              No load balancer in Plumbline uses it. To attach it, edit a load balancer and choose it on a
              backend service.
            </p>
          )}
        </Card>
      </div>
    </>
  );
}
