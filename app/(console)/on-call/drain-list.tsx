import type { ReactNode } from 'react';
import { DrainBadge } from '@/components/on-call/drain-badge';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { ButtonLink } from '@/components/ui/button-link';
import type { ButtonLook } from '@/components/ui/button-style';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { Time } from '@/components/ui/time';
import { countOf } from '@/lib/model/words';
import type { User } from '@/lib/records/accounts';
import { drainIdOfBatch, listDrains } from '@/lib/services/on-call/queries';
import type { DrainSummary } from '@/lib/services/views/on-call';
import { urls } from '@/lib/urls';

export function UndrainButton({ drain, ...look }: { drain: DrainSummary } & ButtonLook): ReactNode {
  const { id, state, mayUndrain } = drain;
  if (['ended', 'withdrawn', 'proposed', 'approved'].includes(state)) return null;
  return mayUndrain.allowed ? (
    <ButtonLink {...look} href={urls.undrain(id)}>
      Undrain…
    </ButtonLink>
  ) : (
    <Button {...look} disabledReason={mayUndrain.reason}>
      Undrain…
    </Button>
  );
}

function Heading({ drain }: { drain: DrainSummary }): ReactNode {
  const { id, title, isEmergency, drained, total, authorName, createdAt, reason, detail } = drain;
  return (
    <div className="grid min-w-0 flex-1 basis-48 grid-cols-1 gap-0.5 wrap-anywhere">
      <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <Link href={urls.drain(id)} className="link font-medium">
          {title}
        </Link>
        <DrainBadge drain={drain} />
        {isEmergency && <Badge tone="danger">Emergency</Badge>}
      </p>
      {detail && <p className="text-xs">{detail}</p>}
      <p className="text-muted text-xs">
        {drained} of {countOf(total, 'backend')} at 0 when last seen · by {authorName},{' '}
        <Time at={createdAt} />
        {reason && ` · ${reason}`}
      </p>
    </div>
  );
}

export function DrainList({ drains }: { drains: DrainSummary[] }): ReactNode {
  if (drains.length === 0) return null;
  return (
    <Card title="Active drains" flush>
      <ul className="divide-y">
        {drains.map((drain) => (
          <li key={drain.id} className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2.5">
            <Heading drain={drain} />
            <UndrainButton drain={drain} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

/** For a load balancer's page. */
export async function DrainNotices({
  user,
  loadBalancerId,
}: {
  user: User;
  loadBalancerId: string;
}): Promise<ReactNode> {
  return (await listDrains(user, { loadBalancerId })).map((drain) => (
    <Notice key={drain.id} tone="warning" action={<UndrainButton drain={drain} />}>
      <Heading drain={drain} />
    </Notice>
  ));
}

/** For a batch's page, where "applied" does not mean that the whole place is drained. */
export async function DrainOfBatch({ batchId }: { batchId: string }): Promise<ReactNode> {
  const id = await drainIdOfBatch(batchId);
  return (
    id && (
      <Notice action={<ButtonLink href={urls.drain(id)}>Open the drain</ButtonLink>}>
        The drain’s page shows what is drained now, what was left out, and the health of what remains.
      </Notice>
    )
  );
}
