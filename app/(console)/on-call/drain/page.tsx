import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { queryOf, type PageInput } from '@/app/page-input';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { requireUser } from '@/lib/auth/session';
import { previewDrain } from '@/lib/services/on-call/drain';
import { asRefusal, isRefusal } from '@/lib/services/refusal';
import { urls } from '@/lib/urls';
import { drainAction } from '../actions';
import { PreviewForm } from '../preview-form';

export const metadata: Metadata = { title: 'Drain' };

export default async function NewDrainPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const { place = '', project, approval } = await queryOf(input);
  const aim = { place, projectId: project || undefined };
  const preview = await previewDrain(user, { ...aim, atOnce: approval ? false : undefined }).catch(asRefusal);
  return (
    <>
      <PageHeader
        back={{ label: 'On call', href: urls.onCall({ project }) }}
        title={isRefusal(preview) ? 'Drain' : preview.title}
        description="Sets the capacity scaler of these backends to 0, so new requests go to other backends. Undrain restores the values."
      />
      {isRefusal(preview) ? (
        <Notice tone="warning">{preview.message}</Notice>
      ) : (
        <PreviewForm
          preview={preview}
          verb="Drain"
          action={drainAction.bind(null, { ...aim, atOnce: preview.atOnce })}
          withApproval={urls.newDrain({ place, project, approval: 'first' })}
        />
      )}
    </>
  );
}
