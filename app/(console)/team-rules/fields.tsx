'use client';

import { useState, type ReactNode } from 'react';
import { CheckField } from '@/components/form/check-field';
import { Notice } from '@/components/ui/notice';
import { SelectField } from '@/components/ui/select-field';
import { TextField } from '@/components/ui/text-field';
import { MARK_TITLES } from '@/lib/change/risk-marks';
import { RULE_RISKS, type TeamRule } from '@/lib/change/team-rules';
import { CHECK_NAMES, CHECKS } from '@/lib/findings/checks';
import type { ProjectRef } from '@/lib/services/views/projects';
import type { Candidate, GroupView, RuleView } from '@/lib/services/views/team-rules';

/** What the person administers. `undefined` stands for all projects. */
export type Scopes = (ProjectRef | undefined)[];

const KINDS: Record<TeamRule['kind'], string> = {
  approval: 'Require a group’s approval for some risks',
  ticket: 'Require a ticket',
  findings: 'Block changes that add some findings',
};

const isSandbox = (scope: ProjectRef | undefined): boolean => scope?.connection === 'sandbox';

/** For something new, the field chooses the scope. An edit cannot change that, and sends the version that it began from. */
function useScope(scopes: Scopes, edited?: GroupView | RuleView): [ProjectRef | undefined, ReactNode] {
  const [chosen, choose] = useState(edited ? edited.project : scopes[0]);
  const field = edited ? (
    <input type="hidden" name="version" value={edited.version} />
  ) : (
    <SelectField
      label="Project"
      name="projectId"
      hint={chosen ? undefined : 'Includes projects added later, but not the sandbox.'}
      value={chosen?.id ?? 'all'}
      options={scopes.map((scope) => [scope?.id ?? 'all', scope?.name ?? 'All projects'])}
      onChange={({ target }) => choose(scopes.find((scope) => scope?.id === target.value))}
    />
  );
  return [chosen, field];
}

type BoxesProps = {
  legend: string;
  list: string;
  items: [value: string, label: string][];
  ticked?: string[];
};

function Boxes({ legend, list, items, ticked = [] }: BoxesProps): ReactNode {
  return (
    <fieldset>
      <legend className="mb-1.5 font-medium">{legend}</legend>
      <div className="grid gap-x-4 gap-y-1 sm:grid-cols-2">
        {items.map(([value, label]) => (
          <CheckField
            key={value}
            label={label}
            name={`${list}:${value}`}
            defaultChecked={ticked.includes(value)}
          />
        ))}
      </div>
    </fieldset>
  );
}

export function RuleFields({
  scopes,
  groups,
  rule,
}: {
  scopes: Scopes;
  groups: GroupView[];
  rule?: RuleView;
}): ReactNode {
  const [scope, scopeField] = useScope(scopes, rule);
  const [kind, setKind] = useState(rule?.kind ?? 'approval');
  const usable = groups.filter(({ project }) => (project ? project.id === scope?.id : !isSandbox(scope)));
  return (
    <>
      {scopeField}
      {rule ? (
        <input type="hidden" name="kind" value={kind} />
      ) : (
        <SelectField
          label="Rule"
          name="kind"
          value={kind}
          options={Object.entries(KINDS)}
          onChange={({ target }) => setKind(target.value as TeamRule['kind'])}
        />
      )}
      {kind === 'approval' && (
        <>
          <Boxes
            legend="A change with any of these risks"
            list="risks"
            items={RULE_RISKS.map((risk) => [risk, MARK_TITLES[risk]])}
            ticked={rule?.kind === 'approval' ? rule.risks : []}
          />
          {usable.length > 0 ? (
            <SelectField
              label="Needs an approval from"
              name="groupId"
              hint="One member must approve. The rule also applies to a change that could not be fully checked."
              defaultValue={rule?.kind === 'approval' ? rule.group.id : undefined}
              options={usable.map(({ id, name }) => [id, name])}
            />
          ) : (
            <Notice tone="warning">
              There is no group for {scope?.name ?? 'all projects'} yet. Add a group first.
            </Notice>
          )}
        </>
      )}
      {kind === 'ticket' && (
        <TextField
          label="The ticket starts with"
          name="prefix"
          mono
          maxLength={100}
          autoComplete="off"
          placeholder="CHG-"
          hint="Optional. Plumbline does not look the ticket up."
          defaultValue={rule?.kind === 'ticket' ? rule.prefix : undefined}
        />
      )}
      {kind === 'findings' && (
        <>
          <Boxes
            legend="A change may not introduce"
            list="checks"
            items={CHECK_NAMES.map((check) => [check, CHECKS[check].title])}
            ticked={rule?.kind === 'findings' ? rule.checks : []}
          />
          <p className="text-muted text-xs">
            Existing findings do not block a change. Changes in review may have to be planned again.
          </p>
        </>
      )}
    </>
  );
}

export function GroupFields({
  scopes,
  people,
  group,
}: {
  scopes: Scopes;
  people: Candidate[];
  group?: GroupView;
}): ReactNode {
  const [scope, scopeField] = useScope(scopes, group);
  const isMember = (id: string): boolean => Boolean(group?.members?.some((member) => member.id === id));
  const offered = people.filter(
    (person) => person.isSandbox === isSandbox(scope) && (!person.isDisabled || isMember(person.id)),
  );
  return (
    <>
      <TextField
        label="Name"
        name="name"
        placeholder="Security"
        required
        maxLength={60}
        autoComplete="off"
        defaultValue={group?.name}
      />
      {scopeField}
      <fieldset>
        <legend className="mb-1.5 font-medium">Members</legend>
        <div className="grid max-h-64 gap-1 overflow-y-auto p-0.5">
          {offered.map(({ id, name, email, isDisabled }) => (
            <CheckField
              key={id}
              name={`members:${email}`}
              defaultChecked={isMember(id)}
              label={
                <span>
                  {name}{' '}
                  <span className="text-muted">
                    {email}
                    {isDisabled && ' (disabled)'}
                  </span>
                </span>
              }
            />
          ))}
        </div>
        <p className="text-muted mt-1.5 text-xs">
          A member also needs the approver role in the change’s project, and cannot approve their own change.
        </p>
      </fieldset>
    </>
  );
}
