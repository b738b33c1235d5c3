import { Bell, FolderKanban, GitPullRequestArrow, LogOut, Network, Radar, Users } from 'lucide-react';
import type { ReactNode } from 'react';
import { ActionButton } from '@/components/ui/action-button';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/components/ui/tone';
import type { ActionResult } from '@/components/ui/use-action';
import type { User } from '@/lib/services/views/accounts';
import { urls } from '@/lib/urls';
import { Logo } from './logo';
import { NavLink } from './nav-link';
import { ThemeToggle } from './theme-toggle';

interface SidebarProps {
  user: User;
  waitingChanges: number;
  driftedLoadBalancers: number;
  signOut: () => Promise<ActionResult>;
}

export function Sidebar({ user, waitingChanges, driftedLoadBalancers, signOut }: SidebarProps): ReactNode {
  return (
    <aside className="bg-surface grid grid-cols-[1fr_auto] items-center gap-x-2 gap-y-3 border-b p-3 lg:sticky lg:top-0 lg:h-dvh lg:w-52 lg:shrink-0 lg:grid-cols-1 lg:grid-rows-[auto_1fr_auto] lg:items-start lg:border-r lg:border-b-0 print:hidden">
      <div className="px-1.5 lg:py-2">
        <Logo />
      </div>
      <nav
        aria-label="Console"
        className="relative order-last col-span-2 flex gap-0.5 overflow-x-auto p-0.5 lg:order-none lg:col-span-1 lg:grid"
      >
        <NavLink href={urls.loadBalancers()} alsoUnder="/drafts">
          <Network aria-hidden /> Load balancers
        </NavLink>
        <NavLink href={urls.changes()}>
          <GitPullRequestArrow aria-hidden /> Changes
          <Count of={waitingChanges} tone="info" meaning="waiting for you" />
        </NavLink>
        <NavLink href={urls.drift()}>
          <Radar aria-hidden /> Drift
          <Count of={driftedLoadBalancers} tone="warning" meaning="drifted" />
        </NavLink>
        <NavLink href={urls.projects()}>
          <FolderKanban aria-hidden /> Projects
        </NavLink>
        <NavLink href={urls.notifications()}>
          <Bell aria-hidden /> Notifications
        </NavLink>
        {user.role === 'administrator' && (
          <NavLink href={urls.people()}>
            <Users aria-hidden /> People
          </NavLink>
        )}
      </nav>
      <div className="flex min-w-0 items-center lg:border-t lg:pt-3">
        <p className="min-w-0 flex-1 truncate pr-1 pl-2 text-xs font-medium" title={user.email}>
          {user.name}
        </p>
        <ThemeToggle />
        <ActionButton variant="ghost" size="icon" aria-label="Sign out" title="Sign out" action={signOut}>
          <LogOut aria-hidden />
        </ActionButton>
      </div>
    </aside>
  );
}

function Count({ of, tone, meaning }: { of: number; tone: Tone; meaning: string }): ReactNode {
  if (of === 0) return null;
  return (
    <Badge tone={tone} className="ml-auto" title={`${of} ${meaning}`}>
      {of}
      <span className="sr-only"> {meaning}</span>
    </Badge>
  );
}
