import { Bell, Send } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { queryOf, type PageInput } from '@/app/page-input';
import { AutoRefresh } from '@/components/ui/auto-refresh';
import { ButtonLink } from '@/components/ui/button-link';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { PageHeader } from '@/components/ui/page-header';
import { TimePager } from '@/components/ui/pager';
import { requireUser } from '@/lib/auth/session';
import { mayAdministerConsole } from '@/lib/services/access';
import { listChannels } from '@/lib/services/notifications/channels';
import { listDeliveries } from '@/lib/services/notifications/deliveries';
import { listProjects } from '@/lib/services/projects/projects';
import { urls } from '@/lib/urls';
import { AddChannel } from './add-channel';
import { ChannelTable, DeliveryTable } from './tables';

export const metadata: Metadata = { title: 'Notifications' };

export default async function NotificationsPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const { project, channel, cursor } = await queryOf(input);
  const [projects, channels, deliveries] = await Promise.all([
    listProjects(user),
    listChannels(user, project),
    listDeliveries(user, { projectId: project, channelId: channel, cursor }),
  ]);
  const onlyProject = projects.find(({ id }) => id === project);
  const onlyChannel = channels.find(({ id }) => id === channel);
  const administered = (onlyProject ? [onlyProject] : projects).filter(({ mayAdminister }) => mayAdminister);

  return (
    <>
      <AutoRefresh everyMs={5000} />
      <PageHeader
        title="Notifications"
        description="Send messages about outages, drift, changes and certificates to Slack, PagerDuty or a webhook."
        actions={
          <AddChannel
            projects={administered.map(({ id, name, connection }) => ({ id, name, connection }))}
            forAll={!onlyProject && mayAdministerConsole(user).allowed}
          />
        }
      />
      <Card
        flush
        title={onlyProject ? `Channels of ${onlyProject.name}` : 'Channels'}
        actions={
          project && (
            <ButtonLink size="sm" href={urls.notifications()}>
              Every project
            </ButtonLink>
          )
        }
      >
        {channels.length > 0 ? (
          <ChannelTable channels={channels} />
        ) : (
          <EmptyState icon={Bell} title="No channels yet">
            Add Slack, PagerDuty or a signed webhook, then send it a test.
          </EmptyState>
        )}
      </Card>
      {channels.length > 0 && (
        <Card
          flush
          title={onlyChannel ? `Deliveries to ${onlyChannel.name}` : 'Deliveries'}
          description="A delivery that fails is retried for about a day and a half."
          actions={
            channel && (
              <ButtonLink size="sm" href={urls.notifications({ project })}>
                Every channel
              </ButtonLink>
            )
          }
        >
          {deliveries.items.length > 0 ? (
            <DeliveryTable deliveries={deliveries.items} channels={channels} />
          ) : (
            <EmptyState icon={Send} title="Nothing has been sent">
              Send a test to see a message arrive.
            </EmptyState>
          )}
          <TimePager
            newest={cursor && urls.notifications({ project, channel })}
            older={deliveries.next && urls.notifications({ project, channel, cursor: deliveries.next })}
          />
        </Card>
      )}
    </>
  );
}
