import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { OnCallField, ProjectRoleField, RolesByProject } from '@/components/account/role-fields';
import { SecretDialog } from '@/components/account/secret-dialog';
import { ProjectName } from '@/components/project/project-name';
import { SelectField } from '@/components/ui/select-field';
import { TextField } from '@/components/ui/text-field';
import { CONSOLE_TOKEN_ROLES, PROJECT_ROLES, type ProjectRole } from '@/lib/records/accounts';
import type { ProjectRef } from '@/lib/services/views/projects';
import { createConsoleTokenAction, createTokenAction } from './actions';

const LIFETIMES = [7, 30, 90, 365].map((days) => [String(days), `${days} days`] as const);

const RESULT = {
  label: 'Token',
  hint: 'Copy it now: it cannot be shown again. The command line reads it from PLUMBLINE_TOKEN.',
};

function NameAndLifetime(): ReactNode {
  return (
    <>
      <TextField
        label="Name"
        hint="Say what will use it. The audit log shows this name."
        name="name"
        required
        autoComplete="off"
      />
      <SelectField label="Expires after" name="days" defaultValue="90" options={LIFETIMES} />
    </>
  );
}

export function NewToken({
  projects,
  ownRole,
  isOnCall,
}: {
  projects: ProjectRef[];
  ownRole: ProjectRole;
  isOnCall: boolean;
}): ReactNode {
  return (
    <SecretDialog
      icon={<Plus aria-hidden />}
      trigger="New token"
      variant="primary"
      title="New API token"
      action={createTokenAction}
      submit="Create token"
      result={RESULT}
    >
      <NameAndLifetime />
      <ProjectRoleField
        label="Role"
        hint="A token cannot have more rights than you."
        name="role"
        value="viewer"
        among={PROJECT_ROLES.slice(0, PROJECT_ROLES.indexOf(ownRole) + 1)}
      />
      {isOnCall && <OnCallField label="Include my on-call right" name="onCall" />}
      <fieldset className="grid gap-1.5">
        <legend className="mb-1.5 font-medium">Only in these projects</legend>
        {projects.map((project) => (
          <label key={project.id} className="flex min-h-6 items-center gap-2">
            <input type="checkbox" name={`project:${project.id}`} className="accent-accent size-4" />
            <ProjectName project={project} />
          </label>
        ))}
        <p className="text-muted text-xs">
          If you select none, it works in all your projects, including future ones.
        </p>
      </fieldset>
    </SecretDialog>
  );
}

export function NewConsoleToken({ projects }: { projects: ProjectRef[] }): ReactNode {
  return (
    <SecretDialog
      icon={<Plus aria-hidden />}
      trigger="New console token"
      size="sm"
      title="New console token"
      description="It belongs to the console, and keeps working when you leave. It cannot approve."
      action={createConsoleTokenAction}
      submit="Create token"
      result={RESULT}
    >
      <NameAndLifetime />
      <ProjectRoleField
        label="Role in every project"
        hint="Also applies to projects added later. You can give a higher role in a single project."
        name="everyProject"
        value={null}
        among={CONSOLE_TOKEN_ROLES}
        optional
      />
      <RolesByProject projects={projects} among={CONSOLE_TOKEN_ROLES} />
    </SecretDialog>
  );
}
