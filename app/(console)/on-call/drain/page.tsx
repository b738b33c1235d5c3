import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { queryOf, type PageInput } from '@/app/page-input';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { requireUser } from '@/lib/auth/session';
import { may } from '@/lib/services/access';
import { previewDrain } from '@/lib/services/on-call/drain';
import { asRefusal, isRefusal } from '@/lib/services/refusal';
import { urls } from '@/lib/urls';
import { AdoptDialog } from '../../load-balancers/adopt-dialog';
import { drainAction } from '../actions';
import { goesUnasked, PreviewForm } from '../preview-form';
import { AlreadyDrained } from './already-drained';

export const metadata: Metadata = { title: 'Drain' };

export default async function NewDrainPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const { place = '', project, approval } = await queryOf(input);
  const aim = { place, projectId: project || undefined };
  const preview = await previewDrain(user, { ...aim, atOnce: approval ? false : undefined }).catch(asRefusal);
  const candidates = (isRefusal(preview) ? [] : preview.services).flatMap(
    ({ loadBalancer, isAdoptable, project: own }) =>
      loadBalancer && isAdoptable && may(user, own, 'editor').allowed
        ? { ...loadBalancer, project: own.name }
        : [],
  );
  return (
    <>
      <PageHeader
        back={{ label: 'On call', href: urls.onCall({ project }) }}
        title={isRefusal(preview) ? 'Drain' : preview.title}
        description="Sets the capacity scaler of these backends to 0, so new requests go to other backends. Undrain restores the values."
      />
      {candidates.length > 0 && (
        <Notice tone="neutral" action={<AdoptDialog candidates={candidates} />}>
          Watched load balancers are left out. Adopt those that no other tool manages, to drain them too.
        </Notice>
      )}
      {isRefusal(preview) ? (
        <Notice tone="warning">{preview.message}</Notice>
      ) : preview.drainedBy && !preview.services.some((one) => goesUnasked(one) || one.needsConsent) ? (
        <AlreadyDrained preview={preview} by={preview.drainedBy} />
      ) : (
        <PreviewForm
          preview={preview}
          verb="Drain"
          action={drainAction.bind(null, {
            ...aim,
            atOnce: preview.atOnce,
            shown: preview.services.filter(goesUnasked).map(({ service }) => service),
          })}
          withApproval={urls.newDrain({ place, project, approval: 'first' })}
        />
      )}
    </>
  );
}
