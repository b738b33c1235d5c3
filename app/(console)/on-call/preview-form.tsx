import type { ReactNode } from 'react';
import { CheckField } from '@/components/form/check-field';
import { PageForm } from '@/components/form/page-form';
import { ServiceList } from '@/components/on-call/service-list';
import type { ActionFormProps } from '@/components/ui/action-form';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { TextField } from '@/components/ui/text-field';
import { lastSegment } from '@/lib/model/link';
import { countOf } from '@/lib/model/words';
import type { DrainPreview, DrainService } from '@/lib/services/views/on-call';

interface PreviewFormProps {
  preview: DrainPreview;
  verb: 'Drain' | 'Undrain';
  action: ActionFormProps['action'];
  /** This page, for a batch that waits for approval. */
  withApproval: string;
}

const isWritten = ({ backends }: DrainService): boolean => backends.some(({ to }) => to !== undefined);

export const goesUnasked = (service: DrainService): boolean => isWritten(service) && !service.needsConsent;

/** It is for the health that is on screen now, so it is asked afresh each time. */
const consent = ({ service }: DrainService): ReactNode => (
  <CheckField
    name={`evenIfDown:${service}`}
    data-not-kept
    label={`Drain ${lastSegment(service)} anyway. Its requests may fail.`}
  />
);

/** What a drain or an undrain would do, and the one question that it asks. */
export function PreviewForm({ preview, verb, action, withApproval }: PreviewFormProps): ReactNode {
  const { atOnce, may, services, limits } = preview;
  const right = atOnce ? may.atOnce : may.propose;
  const isDrain = verb === 'Drain';
  const [written, risky, left] = [
    services.filter(goesUnasked),
    services.filter((one) => one.needsConsent),
    services.filter((one) => !isWritten(one)),
  ];
  const lists = (
    <>
      {limits.map((limit) => (
        <Notice key={limit} tone="warning">
          {limit}
        </Notice>
      ))}
      {risky.length > 0 && (
        <Notice
          tone="danger"
          title={`No remaining backend is known to be healthy in ${countOf(risky.length, 'service')}`}
        >
          These services are not drained unless you select them below.
        </Notice>
      )}
      <ServiceList
        title="Left out unless you select it"
        services={risky}
        extra={right.allowed ? consent : undefined}
      />
      <ServiceList
        title={`${verb}s ${countOf(written.length, 'service')}`}
        description={
          isDrain
            ? 'Health checks show whether the remaining backends answer, not whether they can carry the load.'
            : undefined
        }
        healthOf={isDrain ? undefined : 'Backends to restore'}
        services={written}
      />
    </>
  );
  // It can be long, so it comes after the form's button.
  const leftOut = <ServiceList title={`Leaves out ${countOf(left.length, 'service')}`} services={left} />;
  const isIdle = written.length + risky.length === 0;
  if (!right.allowed || (isDrain && isIdle))
    return (
      <>
        <Notice tone="neutral">
          {right.allowed
            ? 'Plumbline cannot drain any of these backends. The reasons are below.'
            : right.reason}
        </Notice>
        {lists}
        {leftOut}
      </>
    );
  return (
    <>
      <PageForm
        keptAs={`${verb} ${preview.title}`}
        action={action}
        submit={isIdle ? 'End this drain' : atOnce ? `${verb} now` : 'Ask for approval'}
        submitVariant={atOnce && isDrain ? 'danger' : 'primary'}
      >
        {lists}
        {left.length > 0 && (
          <Notice tone="warning">
            {countOf(left.length, 'service')} will not be {isDrain ? 'drained' : 'undrained'}. The list below
            says why.
          </Notice>
        )}
        <TextField
          label="Reason"
          name="reason"
          required={atOnce}
          maxLength={2000}
          autoComplete="off"
          hint={
            atOnce ? (
              <>
                This runs immediately, and another approver reviews it afterwards. You can{' '}
                <Link href={withApproval} className="link underline">
                  ask for approval first
                </Link>
                .
              </>
            ) : (
              'Optional. One approval covers every service.'
            )
          }
        />
      </PageForm>
      {leftOut}
    </>
  );
}
