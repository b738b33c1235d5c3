import { KeyRound } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { ActionDialog } from '@/components/ui/action-dialog';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Mono } from '@/components/ui/mono';
import { PageHeader } from '@/components/ui/page-header';
import { Cell, Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { requireUser } from '@/lib/auth/session';
import { capitalised } from '@/lib/model/words';
import type { Grants } from '@/lib/records/accounts';
import { highestRoleOf, mayAdministerConsole, projectRef, reachableProjects } from '@/lib/services/access';
import { listTokens } from '@/lib/services/tokens';
import type { TokenView } from '@/lib/services/views/accounts';
import type { ProjectRef } from '@/lib/services/views/projects';
import { revokeTokenAction } from './actions';
import { NewConsoleToken, NewToken } from './new-token';

export const metadata: Metadata = { title: 'API tokens' };

const STATUS_TONES = {
  active: 'success',
  lapsed: 'warning',
  expired: 'neutral',
  revoked: 'neutral',
} as const;

export default async function TokensPage(): Promise<ReactNode> {
  const user = await requireUser();
  const tokens = await listTokens(user);
  const projects = (await reachableProjects(user)).map(projectRef);
  return (
    <>
      <PageHeader
        title="API tokens"
        description="A personal token acts as its owner, so it cannot approve its owner’s changes."
        actions={
          <NewToken
            projects={projects}
            ownRole={highestRoleOf(user) ?? 'viewer'}
            isOnCall={
              highestRoleOf(user) === 'administrator' ||
              Boolean(user.onCallEverywhere || user.onCallIn?.length)
            }
          />
        }
      />
      <Card flush>
        <Tokens label="API tokens" tokens={tokens.filter(({ grants }) => !grants)} projects={projects}>
          Make one for the command line, or for a script of yours that calls the REST API.
        </Tokens>
      </Card>
      {mayAdministerConsole(user).allowed && (
        <Card
          title="Console tokens"
          description="For pipelines. They belong to no person, and cannot approve."
          actions={<NewConsoleToken projects={projects} />}
          flush
        >
          <Tokens label="Console tokens" tokens={tokens.filter(({ grants }) => grants)} projects={projects}>
            Make one for a pipeline that proposes changes, applies approved ones or checks for drift.
          </Tokens>
        </Card>
      )}
    </>
  );
}

interface TokensProps {
  label: string;
  tokens: TokenView[];
  projects: ProjectRef[];
  /** What to do when there is none. */
  children: ReactNode;
}

function Tokens({ label, tokens, projects, children }: TokensProps): ReactNode {
  if (tokens.length === 0)
    return (
      <EmptyState icon={KeyRound} title="No tokens yet">
        {children}
      </EmptyState>
    );
  return (
    <Table label={label} columns={['Token', 'Scope', 'Status', 'Expires', 'Last used', '[Actions]']}>
      {tokens.map((token) => (
        <TokenRow key={token.id} token={token} projects={projects} />
      ))}
    </Table>
  );
}

type TokenProps = { token: TokenView; projects: ProjectRef[] };

function TokenRow({ token, projects }: TokenProps): ReactNode {
  const { id, name, owner, grants, status, expiresAt, lapsesAt, lastUsedAt } = token;
  return (
    <tr>
      <Cell>
        <p className="font-medium">{name}</p>
        {!grants && <p className="text-muted text-xs">{owner.name}</p>}
      </Cell>
      <Cell>
        {grants ? (
          <OwnRoles grants={grants} projects={projects} />
        ) : (
          <Scope token={token} projects={projects} />
        )}
      </Cell>
      <Cell>
        <Badge dot tone={STATUS_TONES[status]}>
          {capitalised(status)}
        </Badge>
        {status === 'lapsed' && (
          <p className="text-muted mt-1 text-xs">It works again when its owner signs in.</p>
        )}
      </Cell>
      <Cell className="text-muted">
        {status !== 'revoked' && <Time at={expiresAt} />}
        {status === 'active' && lapsesAt && lapsesAt < expiresAt && (
          <p className="text-xs">
            If its owner does not sign in: <Time at={lapsesAt} />
          </p>
        )}
      </Cell>
      <Cell className="text-muted">{lastUsedAt ? <Time at={lastUsedAt} /> : 'Never'}</Cell>
      <Cell className="text-right">
        {(status === 'active' || status === 'lapsed') && (
          <ActionDialog
            size="sm"
            trigger="Revoke"
            title={`Revoke “${name}”?`}
            description="Whatever uses it is refused from now on. This cannot be undone."
            action={revokeTokenAction.bind(null, id)}
            submit="Revoke"
            submitVariant="danger"
          />
        )}
      </Cell>
    </tr>
  );
}

function Scope({ token: { role, roleLimit, projectIds, onCall }, projects }: TokenProps): ReactNode {
  const names = projects.filter((project) => projectIds.includes(project.id)).map((project) => project.name);
  return (
    <>
      {capitalised(role)}
      {onCall && ', on call'}
      {role !== roleLimit && <span className="text-muted">, limited by its owner’s role</span>}
      <p className="text-muted text-xs">
        {projectIds.length === 0 ? (
          'All of the owner’s projects'
        ) : names.length > 0 ? (
          <Mono>{names.join(', ')}</Mono>
        ) : (
          'No projects left'
        )}
      </p>
    </>
  );
}

function OwnRoles({
  grants: { everyProject, projectRoles },
  projects,
}: {
  grants: Grants;
  projects: ProjectRef[];
}): ReactNode {
  return (
    <ul className="grid gap-1 whitespace-nowrap">
      {everyProject && <li>{capitalised(everyProject)} in every project</li>}
      {projects
        .filter(({ id }) => projectRoles[id])
        .map(({ id, name }) => (
          <li key={id}>
            {capitalised(projectRoles[id])} in <Mono>{name}</Mono>
          </li>
        ))}
    </ul>
  );
}
