import { Plus, Scale, Users } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { ActionDialog } from '@/components/ui/action-dialog';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { PageHeader } from '@/components/ui/page-header';
import { requireUser } from '@/lib/auth/session';
import { mayAdminister, mayAdministerConsole, projectRef, reachableProjects } from '@/lib/services/access';
import { listCandidates, listGroups } from '@/lib/services/team-rules/groups';
import { listRules } from '@/lib/services/team-rules/rules';
import { addGroupAction, addRuleAction } from './actions';
import { GroupFields, RuleFields } from './fields';
import { GroupList, RuleList } from './lists';

export const metadata: Metadata = { title: 'Team rules' };

export default async function TeamRulesPage(): Promise<ReactNode> {
  const user = await requireUser();
  const [projects, rules, groups, people] = await Promise.all([
    reachableProjects(user),
    listRules(user),
    listGroups(user),
    listCandidates(user),
  ]);
  const scopes = [
    ...(mayAdministerConsole(user).allowed ? [undefined] : []),
    ...projects.filter((project) => mayAdminister(user, project)).map(projectRef),
  ];
  const disabledReason = scopes.length === 0 ? 'Only a project’s administrator can do this.' : undefined;
  return (
    <>
      <PageHeader
        title="Team rules"
        description="Extra requirements for changes, on top of a project’s approvals. An emergency apply or a rollback overrides them, and this is recorded."
        actions={
          <ActionDialog
            icon={<Plus aria-hidden />}
            trigger="Add a rule"
            variant="primary"
            disabledReason={disabledReason}
            title="Add a rule"
            description="It takes effect immediately, even for changes that are already approved."
            action={addRuleAction}
            submit="Add"
          >
            <RuleFields scopes={scopes} groups={groups} />
          </ActionDialog>
        }
      />
      <Card flush title="Rules">
        {rules.length > 0 ? (
          <RuleList rules={rules} groups={groups} />
        ) : (
          <EmptyState icon={Scale} title="No rules yet">
            A rule can require a ticket, require a group’s approval for some risks, or block changes that add
            some findings.
          </EmptyState>
        )}
      </Card>
      <Card
        flush
        title="Groups"
        actions={
          <ActionDialog
            icon={<Plus aria-hidden />}
            trigger="Add a group"
            size="sm"
            disabledReason={disabledReason}
            title="Add a group"
            action={addGroupAction}
            submit="Add"
          >
            <GroupFields scopes={scopes} people={people} />
          </ActionDialog>
        }
      >
        {groups.length > 0 ? (
          <GroupList groups={groups} people={people} />
        ) : (
          <EmptyState icon={Users} title="No groups yet">
            Add a group, such as Security. Then add a rule that asks for its approval.
          </EmptyState>
        )}
      </Card>
    </>
  );
}
