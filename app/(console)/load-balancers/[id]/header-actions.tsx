import { Download, Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { HandEdit } from '@/components/drift/hand-edit';
import { whyOnlyWatched } from '@/components/project/writer-badge';
import { ActionButton } from '@/components/ui/action-button';
import { ActionMenu } from '@/components/ui/action-menu';
import { ButtonLink } from '@/components/ui/button-link';
import { NoteField } from '@/components/ui/text-field';
import { whyNot } from '@/components/ui/why-not';
import { requireUser } from '@/lib/auth/session';
import { SPLITTING_TYPES } from '@/lib/canary/rollout';
import { wasClassic } from '@/lib/services/changes/migrate';
import type { LoadBalancerHeading } from '@/lib/services/views/load-balancers';
import { urls } from '@/lib/urls';
import { handEditAction } from '../../drift/actions';
import { editAction, proposeDeletionAction } from '../actions';
import { AdoptDialog } from '../adopt-dialog';

export function HeaderActions({
  loadBalancer,
  view,
}: {
  loadBalancer: LoadBalancerHeading;
  view: string;
}): ReactNode {
  const { id, name, type, mode, writer, project, may } = loadBalancer;
  const disabledReason = mode === 'watched' ? whyOnlyWatched(writer) : whyNot(may.edit);
  // The Settings tab has its own button, for every writer.
  const isAdoptable = writer === 'Unknown' && may.edit.allowed && view !== 'settings';
  return (
    <>
      {loadBalancer.kind === 'load-balancer' && project.connection === 'sandbox' && may.edit.allowed && (
        <HandEdit loadBalancers={[{ id, name }]} edit={handEditAction} />
      )}
      {!disabledReason && <MigrationLink id={id} type={type} />}
      {!disabledReason && type && SPLITTING_TYPES.includes(type) && (
        <ButtonLink href={urls.newRollout(id)}>Roll out</ButtonLink>
      )}
      <ButtonLink href={urls.exportLoadBalancer(id)}>
        <Download aria-hidden /> Export
      </ButtonLink>
      {isAdoptable && <AdoptDialog candidates={[{ id, name, project: project.name }]} />}
      <ActionButton
        variant="primary"
        disabledReason={disabledReason}
        action={editAction.bind(null, id, undefined)}
      >
        <Pencil aria-hidden /> Edit
      </ActionButton>
      {mode === 'managed' && (
        <ActionMenu
          actions={[
            {
              trigger: 'Delete…',
              disabledReason,
              title: `Propose deleting ${name}`,
              description: `This proposes a change. Nothing is deleted until it is applied.${loadBalancer.kind === 'load-balancer' ? ' Resources that other load balancers use are kept.' : ''}`,
              action: proposeDeletionAction.bind(null, id),
              submit: 'Propose deletion',
              submitVariant: 'danger',
              children: <NoteField label="Note for the reviewer" hint="Optional." name="description" />,
            },
          ]}
        />
      )}
    </>
  );
}

/** It stays after the last stage, as the way back. */
async function MigrationLink({ id, type }: Pick<LoadBalancerHeading, 'id' | 'type'>): Promise<ReactNode> {
  if (type === 'CA') return <ButtonLink href={urls.migration(id)}>Move to global external</ButtonLink>;
  const hasMoved = type === 'GA' && (await wasClassic(await requireUser(), id));
  return hasMoved && <ButtonLink href={urls.migration(id)}>Migration</ButtonLink>;
}
