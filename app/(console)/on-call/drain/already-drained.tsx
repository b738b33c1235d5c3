import type { ReactNode } from 'react';
import { ServiceList } from '@/components/on-call/service-list';
import { ButtonLink } from '@/components/ui/button-link';
import { Notice } from '@/components/ui/notice';
import type { DrainPreview } from '@/lib/services/views/on-call';
import { urls } from '@/lib/urls';

/** In the place of the form, where an earlier drain has left nothing to write. */
export function AlreadyDrained({
  preview: { services, limits },
  by,
}: {
  preview: DrainPreview;
  by: NonNullable<DrainPreview['drainedBy']>;
}): ReactNode {
  const isWhole =
    limits.length === 0 &&
    services.every(({ unread, backends }) => !unread && backends.every(({ scaler }) => scaler === 0));
  return (
    <>
      <Notice
        tone={isWhole ? 'info' : 'warning'}
        title={isWhole ? 'Already drained' : 'Partly drained already'}
        action={<ButtonLink href={urls.drain(by.id)}>Open the drain</ButtonLink>}
      >
        {!isWhole &&
          'A new drain would change nothing, and something there may still serve. The reasons are below.'}
      </Notice>
      {limits.map((limit) => (
        <Notice key={limit} tone="warning">
          {limit}
        </Notice>
      ))}
      <ServiceList title="Services there" services={services} />
    </>
  );
}
