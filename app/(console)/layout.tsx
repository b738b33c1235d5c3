import type { ReactNode } from 'react';
import { signOutAction, switchSandboxAccountAction } from '@/app/actions';
import { BrowserKey } from '@/components/form/browser-key';
import { SandboxBanner } from '@/components/shell/sandbox-banner';
import { settingsPagesOf } from '@/components/shell/settings-pages';
import { SettingsTabs } from '@/components/shell/settings-tabs';
import { Sidebar } from '@/components/shell/sidebar';
import { ClosedBanner } from '@/components/windows/closed-banner';
import { requireUser } from '@/lib/auth/session';
import { countAlerting } from '@/lib/services/drift/queries';
import { countReviewsDue } from '@/lib/services/on-call/reviews';
import { countWaiting } from '@/lib/services/open-work';
import { browserKeyOf } from '@/lib/services/secrets/vault';
import { listClosedProjects } from '@/lib/services/windows/freeze';
import { resetSandboxAction, searchAction } from './actions';

export default async function ConsoleLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const user = await requireUser();
  const [waiting, openDrift, closed, reviewsDue] = await Promise.all([
    countWaiting(user),
    countAlerting(user),
    listClosedProjects(user),
    countReviewsDue(user),
  ]);
  return (
    <div className="min-h-dvh lg:flex">
      <a
        href="#content"
        className="bg-surface fixed -top-20 left-2 z-50 rounded-md border px-3 py-2 focus:top-2"
      >
        Skip to content
      </a>
      <Sidebar
        user={user}
        waitingChanges={waiting}
        openDrift={openDrift}
        reviewsDue={reviewsDue}
        search={searchAction}
        signOut={signOutAction}
      />
      <div className="min-w-0 flex-1">
        {user.role === 'sandbox' && (
          <SandboxBanner user={user} reset={resetSandboxAction} switchTo={switchSandboxAccountAction} />
        )}
        <ClosedBanner closed={closed} />
        <main id="content" className="mx-auto grid max-w-350 grid-cols-1 gap-5 px-4 pt-6 pb-16 lg:px-8">
          <SettingsTabs pages={settingsPagesOf(user)} />
          <BrowserKey value={browserKeyOf(user)}>{children}</BrowserKey>
        </main>
      </div>
    </div>
  );
}
