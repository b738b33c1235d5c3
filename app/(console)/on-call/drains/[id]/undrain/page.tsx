import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { orNotFound, queryOf, type PageInput } from '@/app/page-input';
import { PageHeader } from '@/components/ui/page-header';
import { requireUser } from '@/lib/auth/session';
import { previewUndrain } from '@/lib/services/on-call/undrain';
import { urls } from '@/lib/urls';
import { undrainAction } from '../../../actions';
import { PreviewForm } from '../../../preview-form';

export const metadata: Metadata = { title: 'Undrain' };

export default async function UndrainPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const [{ id }, { approval }] = [await input.params, await queryOf(input)];
  const preview = await orNotFound(previewUndrain(user, id, approval ? false : undefined));
  return (
    <>
      <PageHeader
        back={{ label: 'The drain', href: urls.drain(id) }}
        title={preview.title}
        description="Restores each capacity scaler to its value before the drain."
      />
      <PreviewForm
        preview={preview}
        verb="Undrain"
        action={undrainAction.bind(null, id, preview.atOnce)}
        withApproval={urls.undrain(id, { approval: 'first' })}
      />
    </>
  );
}
