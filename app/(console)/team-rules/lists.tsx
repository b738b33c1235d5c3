import type { ReactNode } from 'react';
import { ProjectName } from '@/components/project/project-name';
import { ActionDialog } from '@/components/ui/action-dialog';
import { ActionMenu } from '@/components/ui/action-menu';
import { whyNot } from '@/components/ui/why-not';
import { some } from '@/lib/journey/finding';
import { countOf } from '@/lib/model/words';
import type { ProjectRef } from '@/lib/services/views/projects';
import type { Candidate, GroupView, RuleView } from '@/lib/services/views/team-rules';
import { editGroupAction, editRuleAction, removeGroupAction, removeRuleAction } from './actions';
import { GroupFields, RuleFields } from './fields';

function Row({
  project,
  actions,
  children,
}: {
  project?: ProjectRef;
  actions: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <li className="flex flex-wrap items-start justify-between gap-x-4 gap-y-2 px-4 py-3">
      <div className="grid min-w-0 flex-1 basis-64 gap-1 wrap-anywhere">
        {children}
        <p className="text-muted text-xs">{project ? <ProjectName project={project} /> : 'All projects'}</p>
      </div>
      <div className="flex gap-2">{actions}</div>
    </li>
  );
}

export function RuleList({ rules, groups }: { rules: RuleView[]; groups: GroupView[] }): ReactNode {
  return (
    <ul className="divide-y">
      {rules.map((rule) => {
        const look = { size: 'sm', disabledReason: whyNot(rule.mayManage) } as const;
        const actions = (
          <>
            <ActionDialog
              {...look}
              trigger="Edit"
              title="Edit this rule"
              description="Changes in review are checked again immediately."
              action={editRuleAction.bind(null, rule.id)}
              submit="Save"
            >
              <RuleFields scopes={[]} groups={groups} rule={rule} />
            </ActionDialog>
            <ActionMenu
              row="this rule"
              actions={[
                {
                  trigger: 'Delete…',
                  disabledReason: look.disabledReason,
                  title: 'Delete this rule?',
                  description: `${rule.summary} Changes that wait only for this rule can then be applied.`,
                  action: removeRuleAction.bind(null, rule.id),
                  submit: 'Delete',
                  submitVariant: 'danger',
                },
              ]}
            />
          </>
        );
        return (
          <Row key={rule.id} project={rule.project} actions={actions}>
            <p>{rule.summary}</p>
            {rule.kind === 'approval' && rule.noApproverIn.length > 0 && (
              <p className="text-warning text-xs">
                Nobody in {rule.group.name} can approve in {some(rule.noApproverIn.map(({ name }) => name))},
                so such changes will wait. Add a member who has the approver role there.
              </p>
            )}
          </Row>
        );
      })}
    </ul>
  );
}

function membersOf({ members, size }: GroupView): string {
  if (size === 0) return 'No members';
  const names = members?.map(({ name, isDisabled }) => (isDisabled ? `${name} (disabled)` : name));
  return names?.join(', ') ?? countOf(size, 'member');
}

export function GroupList({ groups, people }: { groups: GroupView[]; people: Candidate[] }): ReactNode {
  return (
    <ul className="divide-y">
      {groups.map((group) => {
        const look = { size: 'sm', disabledReason: whyNot(group.mayManage) } as const;
        const actions = (
          <>
            <ActionDialog
              {...look}
              trigger="Edit"
              title={`Edit ${group.name}`}
              description="An approval counts for the group only while the approver is a member."
              action={editGroupAction.bind(null, group.id)}
              submit="Save"
            >
              <GroupFields scopes={[]} people={people} group={group} />
            </ActionDialog>
            <ActionMenu
              row={group.name}
              actions={[
                {
                  trigger: 'Delete…',
                  disabledReason: look.disabledReason,
                  title: `Delete ${group.name}?`,
                  description: 'Its members keep their accounts and roles.',
                  action: removeGroupAction.bind(null, group.id),
                  submit: 'Delete',
                  submitVariant: 'danger',
                },
              ]}
            />
          </>
        );
        return (
          <Row key={group.id} project={group.project} actions={actions}>
            <p>
              <span className="font-medium">{group.name}:</span> {membersOf(group)}
            </p>
          </Row>
        );
      })}
    </ul>
  );
}
