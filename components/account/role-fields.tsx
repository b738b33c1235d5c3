import type { ReactNode } from 'react';
import { CheckField } from '@/components/form/check-field';
import { ProjectName } from '@/components/project/project-name';
import { Select } from '@/components/ui/input';
import { SelectField } from '@/components/ui/select-field';
import { capitalised } from '@/lib/model/words';
import { PROJECT_ROLES, type ProjectRole } from '@/lib/records/accounts';
import type { PersonView } from '@/lib/services/views/accounts';
import type { ProjectRef } from '@/lib/services/views/projects';

export const ROLE_POWERS: Record<ProjectRole, string> = {
  viewer: 'reads and exports',
  editor: 'also proposes and applies',
  approver: 'also approves',
  administrator: 'also changes settings',
};

interface ProjectRoleFieldProps {
  label: string;
  name: string;
  hint?: string;
  value: ProjectRole | null | undefined;
  /** Whether having no role is a choice. */
  optional?: boolean;
  among?: readonly ProjectRole[];
}

export function ProjectRoleField({
  value,
  optional,
  among = PROJECT_ROLES,
  ...field
}: ProjectRoleFieldProps): ReactNode {
  const roles = among.map((role) => [role, `${capitalised(role)}: ${ROLE_POWERS[role]}`] as const);
  return (
    <SelectField
      {...field}
      defaultValue={value ?? ''}
      options={optional ? [['', 'None'], ...roles] : roles}
    />
  );
}

/** A field named `project:ID` for each project. */
export function RolesByProject({
  projects,
  among = PROJECT_ROLES,
}: {
  projects: ProjectRef[];
  among?: readonly ProjectRole[];
}): ReactNode {
  return (
    <fieldset className="grid gap-1.5">
      <legend className="mb-1.5 font-medium">Roles in single projects</legend>
      {projects.map((project) => (
        <label key={project.id} className="grid grid-cols-[minmax(0,1fr)_9rem] items-center gap-3">
          <span>
            <ProjectName project={project} />
          </span>
          <Select name={`project:${project.id}`}>
            <option value="">None</option>
            {among.map((role) => (
              <option key={role} value={role}>
                {capitalised(role)}
              </option>
            ))}
          </Select>
        </label>
      ))}
    </fieldset>
  );
}

export function OnCallField({
  label,
  name,
  value,
}: {
  label: string;
  name: string;
  value?: boolean;
}): ReactNode {
  return (
    <div>
      <CheckField label={label} name={name} defaultChecked={value} />
      <p className="text-muted text-xs">
        Can drain, undrain, block an address or revert without approval. Needs the editor role or higher.
      </p>
    </div>
  );
}

export function StandingFields({ person }: { person?: PersonView }): ReactNode {
  return (
    <>
      <SelectField
        label="Console role"
        hint="An administrator adds projects and people, and administers every project."
        name="role"
        defaultValue={person?.role}
        options={[
          ['member', 'Member'],
          ['administrator', 'Administrator'],
        ]}
      />
      <ProjectRoleField
        label="Role in every project"
        hint="Also applies to projects added later. You can give a higher role in a single project."
        name="everyProject"
        value={person?.everyProject}
        optional
      />
      <OnCallField
        label="On call in every project"
        name="onCallEverywhere"
        value={person?.onCallEverywhere}
      />
    </>
  );
}
