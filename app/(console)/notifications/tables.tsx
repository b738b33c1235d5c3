import type { ReactNode } from 'react';
import { ActionButton } from '@/components/ui/action-button';
import { ActionDialog } from '@/components/ui/action-dialog';
import { ActionMenu } from '@/components/ui/action-menu';
import { Badge } from '@/components/ui/badge';
import { Link } from '@/components/ui/link';
import { Mono } from '@/components/ui/mono';
import { Cell, Table } from '@/components/ui/table';
import { TextField } from '@/components/ui/text-field';
import { Time } from '@/components/ui/time';
import type { Tone } from '@/components/ui/tone';
import { whyNot } from '@/components/ui/why-not';
import { countOf } from '@/lib/model/words';
import type { Attempt, DeliveryStatus } from '@/lib/records/notifications';
import { ALL_TOPICS, TOPICS, type ChannelView, type DeliveryView } from '@/lib/services/views/notifications';
import { urls } from '@/lib/urls';
import {
  editChannelAction,
  pauseChannelAction,
  removeChannelAction,
  resendDeliveryAction,
  testChannelAction,
} from './actions';
import { KINDS, THRESHOLDS, TopicFields } from './channel-fields';

export function ChannelTable({ channels }: { channels: ChannelView[] }): ReactNode {
  return (
    <Table label="Channels" columns={['Channel', 'Project', 'Topics', 'Last delivery', '[Actions]']}>
      {channels.map((channel) => (
        <tr key={channel.id}>
          <Cell className="min-w-48">
            <span className="flex items-center gap-2">
              <Link
                href={urls.notifications({ channel: channel.id })}
                className="font-medium wrap-anywhere hover:underline"
              >
                {channel.name}
              </Link>
              {channel.pausedBecause && <Badge tone="warning">Paused</Badge>}
            </span>
            <p className="text-muted text-xs">
              {KINDS[channel.kind]} · <span className="font-mono">{channel.host}</span>
            </p>
            {channel.pausedBecause && <p className="text-muted text-xs">{channel.pausedBecause}</p>}
          </Cell>
          <Cell className="whitespace-nowrap">
            {channel.project ? <Mono>{channel.project.name}</Mono> : 'All projects'}
          </Cell>
          <Cell className="min-w-40">
            {channel.topics.length === ALL_TOPICS.length
              ? 'Everything'
              : channel.topics.map((topic) => TOPICS[topic]).join(' · ')}
            {channel.topics.includes('drift.detected') && (
              <p className="text-muted text-xs">Drift: {THRESHOLDS[channel.leastSeverity].toLowerCase()}</p>
            )}
          </Cell>
          <Cell>
            {channel.lastDelivery ? (
              <>
                <DeliveryBadge status={channel.lastDelivery.status} />
                <p className="text-muted text-xs">
                  <Time at={channel.lastDelivery.at} />
                </p>
              </>
            ) : (
              <span className="text-muted">None yet</span>
            )}
          </Cell>
          <Cell>
            <ChannelActions channel={channel} />
          </Cell>
        </tr>
      ))}
    </Table>
  );
}

function ChannelActions({ channel }: { channel: ChannelView }): ReactNode {
  const { id, name, mayManage, pausedBecause } = channel;
  const look = { size: 'sm', disabledReason: whyNot(mayManage) } as const;
  return (
    <div className="flex justify-end gap-1.5">
      <ActionButton {...look} action={testChannelAction.bind(null, id)}>
        Send a test
      </ActionButton>
      <ActionDialog
        {...look}
        trigger="Edit"
        title={`Edit ${name}`}
        description="For another address, signing secret or key, add a new channel and delete this one."
        action={editChannelAction.bind(null, id)}
        submit="Save"
      >
        <TextField label="Name" name="name" defaultValue={name} required autoComplete="off" />
        <TopicFields kind={channel.kind} channel={channel} />
      </ActionDialog>
      <ActionButton {...look} action={pauseChannelAction.bind(null, id, !pausedBecause)}>
        {pausedBecause ? 'Resume' : 'Pause'}
      </ActionButton>
      <ActionMenu
        row={name}
        actions={[
          {
            trigger: 'Delete…',
            disabledReason: look.disabledReason,
            title: `Delete ${name}?`,
            description: 'Its address, its secret and its deliveries are erased.',
            action: removeChannelAction.bind(null, id),
            submit: 'Delete',
            submitVariant: 'danger',
          },
        ]}
      />
    </div>
  );
}

export function DeliveryTable({
  deliveries,
  channels,
}: {
  deliveries: DeliveryView[];
  channels: ChannelView[];
}): ReactNode {
  const manageable = new Set(channels.filter(({ mayManage }) => mayManage.allowed).map(({ id }) => id));
  return (
    <Table label="Deliveries" columns={['When', 'Message', 'Channel', 'Status', 'Attempts', '[Actions]']}>
      {deliveries.map((delivery) => (
        <tr key={delivery.id}>
          <Cell className="text-muted">
            <Time at={delivery.createdAt} />
          </Cell>
          <Cell className="min-w-48">{delivery.summary}</Cell>
          <Cell className="min-w-28 wrap-anywhere">{delivery.channel.name}</Cell>
          <Cell>
            <DeliveryBadge status={delivery.status} />
          </Cell>
          <Cell className="min-w-56">
            <Attempts delivery={delivery} />
          </Cell>
          <Cell className="py-1.5 text-right">
            {delivery.status === 'failed' && manageable.has(delivery.channel.id) && (
              <ActionButton size="sm" action={resendDeliveryAction.bind(null, delivery.id)}>
                Send again
              </ActionButton>
            )}
          </Cell>
        </tr>
      ))}
    </Table>
  );
}

const resultOf = ({ error, status }: Attempt): string => error ?? `The receiver answered ${status}.`;

function Attempts({ delivery: { attempts, nextAttemptAt } }: { delivery: DeliveryView }): ReactNode {
  const last = attempts.at(-1);
  if (!last) return <span className="text-muted">None yet</span>;
  return (
    <>
      {resultOf(last)}
      {nextAttemptAt && (
        <p className="text-muted text-xs">
          Next attempt: <Time at={nextAttemptAt} />
        </p>
      )}
      {attempts.length > 1 && (
        <details className="text-muted text-xs">
          <summary className="cursor-pointer py-1">{countOf(attempts.length, 'attempt')}</summary>
          <ol>
            {attempts.map((attempt) => (
              <li key={attempt.at}>
                <Time at={attempt.at} />: {resultOf(attempt)}
              </li>
            ))}
          </ol>
        </details>
      )}
    </>
  );
}

const LOOKS: Record<DeliveryStatus, [string, Tone]> = {
  pending: ['Waiting', 'warning'],
  delivered: ['Delivered', 'success'],
  failed: ['Failed', 'danger'],
};

function DeliveryBadge({ status }: { status: DeliveryStatus }): ReactNode {
  const [label, tone] = LOOKS[status];
  return (
    <Badge tone={tone} dot>
      {label}
    </Badge>
  );
}
