import { CalendarClock, Snowflake } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { ProjectName } from '@/components/project/project-name';
import { ActionDialog } from '@/components/ui/action-dialog';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Mono } from '@/components/ui/mono';
import { PageHeader } from '@/components/ui/page-header';
import { whyNot } from '@/components/ui/why-not';
import { requireUser } from '@/lib/auth/session';
import { capitalised } from '@/lib/model/words';
import { mayAdminister, mayAdministerConsole, reachableProjects } from '@/lib/services/access';
import type { FreezeView, WeeklyWindowView } from '@/lib/services/views/windows';
import { listWindows } from '@/lib/services/windows/manage';
import { removeWindowAction } from './actions';
import { AddFreeze, AddWindow, EditFreeze, EditWindow } from './dialogs';

export const metadata: Metadata = { title: 'Freezes and windows' };

export default async function WindowsPage(): Promise<ReactNode> {
  const user = await requireUser();
  const [{ freezes, windows, closed }, projects] = await Promise.all([
    listWindows(user),
    reachableProjects(user),
  ]);
  const scopes = [
    ...(mayAdministerConsole(user).allowed ? [['all', 'All projects'] as const] : []),
    ...projects.filter((project) => mayAdminister(user, project)).map(({ id, name }) => [id, name] as const),
  ];
  return (
    <>
      <PageHeader
        title="Freezes and windows"
        description="When changes may be applied. An emergency apply, a rollback or an abort can always run, and is recorded."
        actions={
          <>
            <AddWindow scopes={scopes} />
            <AddFreeze scopes={scopes} />
          </>
        }
      />
      {closed.length > 0 && (
        <Card flush title="Closed now">
          <ul className="divide-y">
            {closed.map(({ message, projects }) => (
              <li key={message} className="px-4 py-2.5 wrap-anywhere">
                <Mono>{projects.map(({ name }) => name).join(', ')}</Mono>
                <p className="text-muted">{message}</p>
              </li>
            ))}
          </ul>
        </Card>
      )}
      <Card flush title="Freezes" description="No apply starts during a freeze.">
        {freezes.length > 0 ? (
          <ul className="divide-y">
            {freezes.map((freeze) => (
              <Row
                key={freeze.id}
                of={freeze}
                name={freeze.reason}
                edit={<EditFreeze freeze={freeze} />}
                verb="Lift"
                effect="Applies can start again, unless another freeze or a window forbids it. Batches and rollouts that wait for it continue."
              >
                <Badge tone={freeze.isInForce ? 'warning' : 'neutral'}>
                  {freeze.isInForce ? 'Active' : 'Upcoming'}
                </Badge>
              </Row>
            ))}
          </ul>
        ) : (
          <EmptyState icon={Snowflake} title="No freezes">
            Add one for a sale, a holiday or an incident.
          </EmptyState>
        )}
      </Card>
      <Card
        flush
        title="Weekly windows"
        description="Where a project has windows, applies start only inside one. Windows for all projects also apply."
      >
        {windows.length > 0 ? (
          <ul className="divide-y">
            {windows.map((window) => (
              <Row
                key={window.id}
                of={window}
                name={window.name}
                edit={<EditWindow window={window} />}
                verb="Remove"
                effect={
                  windows.some((other) => other !== window && other.project?.id === window.project?.id)
                    ? 'Applies will start only in the windows that remain.'
                    : `It is the last window for ${window.project?.name ?? 'all projects'}. Without it, changes can also be applied outside these hours.`
                }
              />
            ))}
          </ul>
        ) : (
          <EmptyState icon={CalendarClock} title="No windows">
            Changes can be applied at any hour. Add a window to keep them to certain hours.
          </EmptyState>
        )}
      </Card>
    </>
  );
}

interface RowProps {
  of: FreezeView | WeeklyWindowView;
  name: string;
  verb: string;
  effect: string;
  edit: ReactNode;
  children?: ReactNode;
}

function Row({
  of: { id, project, when, createdByName, mayManage },
  name,
  verb,
  effect,
  edit,
  children,
}: RowProps): ReactNode {
  return (
    <li className="flex items-center gap-4 px-4 py-2.5">
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p>
          <span className="mr-2 font-medium">{name}</span>
          {children}
        </p>
        <p>{capitalised(when)}</p>
        <p className="text-muted text-xs">
          {project ? <ProjectName project={project} /> : 'All projects'} · set by {createdByName}
        </p>
      </div>
      <div className="flex gap-2 max-sm:flex-col">
        {edit}
        <ActionDialog
          trigger={verb}
          size="sm"
          disabledReason={whyNot(mayManage)}
          title={`${verb} “${name}”?`}
          description={effect}
          action={removeWindowAction.bind(null, id)}
          submit={verb}
          submitVariant="danger"
        />
      </div>
    </li>
  );
}
