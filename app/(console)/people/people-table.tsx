import Form from 'next/form';
import type { ReactNode } from 'react';
import { PersonName } from '@/components/account/person-name';
import { OnCallField, ProjectRoleField, ROLE_POWERS, StandingFields } from '@/components/account/role-fields';
import { ProjectName } from '@/components/project/project-name';
import { ActionButton } from '@/components/ui/action-button';
import { ActionDialog } from '@/components/ui/action-dialog';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Select } from '@/components/ui/input';
import { Link } from '@/components/ui/link';
import { Mono } from '@/components/ui/mono';
import { Cell, Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { capitalised } from '@/lib/model/words';
import { PROJECT_ROLES } from '@/lib/records/accounts';
import { mayOnCall, roleIn } from '@/lib/services/access';
import type { PersonView } from '@/lib/services/views/accounts';
import type { ProjectRef } from '@/lib/services/views/projects';
import { urls } from '@/lib/urls';
import { setDisabledAction, setProjectRoleAction, setStandingAction } from './actions';
import { PersonMenu } from './person-menu';

type LinkWords = { label: string; hint: string };

export function PeopleTable({
  userId,
  people,
  projects,
  link,
}: {
  userId: string;
  people: PersonView[];
  projects: ProjectRef[];
  link: LinkWords;
}): ReactNode {
  return (
    <Card flush>
      <Table label="People" columns={['Person', 'Role', 'Projects', 'Last sign-in', '[Actions]']}>
        {people.map((person) => (
          <tr key={person.id}>
            <Cell className="min-w-52 wrap-anywhere">
              <PersonName person={person} />
            </Cell>
            <Cell>{capitalised(person.role)}</Cell>
            <Cell>
              <Access person={person} projects={projects} />
            </Cell>
            <Cell className="text-muted">
              {person.lastSignInAt ? <Time at={person.lastSignInAt} /> : 'Never'}
            </Cell>
            <Cell>
              <div className="flex justify-end gap-1.5">
                <PersonActions isSelf={person.id === userId} person={person} link={link} />
              </div>
            </Cell>
          </tr>
        ))}
      </Table>
    </Card>
  );
}

function Access({ person, projects }: { person: PersonView; projects: ProjectRef[] }): ReactNode {
  const everywhere = person.role === 'administrator' ? 'administrator' : person.everyProject;
  const own = projects.filter(({ id }) => person.projectRoles[id]);
  const onCall = person.onCallEverywhere
    ? 'every project'
    : projects
        .filter(({ id }) => person.onCallIn?.includes(id))
        .map(({ name }) => name)
        .join(', ');
  if (!everywhere && own.length === 0) return <span className="text-muted">None yet</span>;
  return (
    <ul className="grid gap-1 whitespace-nowrap">
      {everywhere && <li>{capitalised(everywhere)} in every project</li>}
      {own.map(({ id, name }) => (
        <li key={id}>
          {capitalised(person.projectRoles[id])} in{' '}
          <Link href={urls.people({ project: id })} className="link">
            <Mono>{name}</Mono>
          </Link>
        </li>
      ))}
      {onCall && <li className="whitespace-normal">On call in {onCall}</li>}
    </ul>
  );
}

function PersonActions({
  person,
  link,
  isSelf,
}: {
  isSelf: boolean;
  person: PersonView;
  link: LinkWords;
}): ReactNode {
  const { id, name, status } = person;
  if (status === 'disabled')
    return (
      <ActionButton size="sm" action={setDisabledAction.bind(null, id, false)}>
        Enable
      </ActionButton>
    );
  return (
    <>
      <ActionDialog
        size="sm"
        trigger="Change role"
        title={`Role of ${name}`}
        action={setStandingAction.bind(null, id)}
        submit="Save"
      >
        <StandingFields person={person} />
      </ActionDialog>
      <PersonMenu id={id} name={name} isSelf={isSelf} link={link} />
    </>
  );
}

const POWERS = PROJECT_ROLES.map((role) => `${capitalised(role)} ${ROLE_POWERS[role]}.`).join(' ');

export function ProjectRoles({
  project,
  projects,
  people,
}: {
  project: ProjectRef;
  projects: ProjectRef[];
  people: PersonView[];
}): ReactNode {
  return (
    <Card
      flush
      title={<ProjectName project={project} />}
      description={POWERS}
      actions={
        projects.length > 1 && (
          <Form action={urls.people()} className="flex gap-2">
            <Select key={project.id} aria-label="Project" name="project" defaultValue={project.id} mono>
              {projects.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </Select>
            <Button type="submit">Show</Button>
          </Form>
        )
      }
    >
      <Table label="Project roles" columns={['Person', 'Role here', '[Actions]']}>
        {people
          .filter(({ status }) => status !== 'disabled')
          .map((person) => (
            <RoleRow key={person.id} person={person} project={project} />
          ))}
      </Table>
    </Card>
  );
}

function RoleRow({ person, project }: { person: PersonView; project: ProjectRef }): ReactNode {
  const role = roleIn(person, project);
  const own = person.projectRoles[project.id];
  return (
    <tr>
      <Cell>
        <PersonName person={person} />
      </Cell>
      <Cell>
        {role ? capitalised(role) : <span className="text-muted">No access</span>}{' '}
        {role !== 'administrator' && mayOnCall(person, project).allowed && <Badge>On call</Badge>}
        {role !== own && person.role !== 'sandbox' && (
          <p className="text-muted text-xs">Same as in every project</p>
        )}
      </Cell>
      <Cell className="text-right">
        <ActionDialog
          size="sm"
          trigger="Change role"
          disabledReason={
            person.role === 'member' ? undefined : 'This account administers every project that it can reach.'
          }
          title={`Role of ${person.name} in ${project.name}`}
          action={setProjectRoleAction.bind(null, project.id, person.id)}
          submit="Save"
        >
          <ProjectRoleField
            label="Role"
            hint={
              person.everyProject
                ? `They have at least the ${person.everyProject} role in every project.`
                : undefined
            }
            name="role"
            value={own}
            optional
          />
          <OnCallField
            label={
              person.onCallEverywhere
                ? 'On call here (already on call in every project)'
                : 'On call in this project'
            }
            name="onCall"
            value={person.onCallIn?.includes(project.id)}
          />
        </ActionDialog>
      </Cell>
    </tr>
  );
}
