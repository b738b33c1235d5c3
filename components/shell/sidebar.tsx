import {
  FileKey,
  GitPullRequestArrow,
  ListChecks,
  Network,
  Radar,
  Settings,
  Shield,
  Siren,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Link } from '@/components/ui/link';
import type { Tone } from '@/components/ui/tone';
import type { ActionResult } from '@/components/ui/use-action';
import type { User } from '@/lib/records/accounts';
import { urls } from '@/lib/urls';
import { CommandPalette } from './command-palette';
import { Logo } from './logo';
import { NavLink } from './nav-link';
import type { PaletteProps } from './palette-dialog';
import { settingsPagesOf } from './settings-pages';
import { SignOut } from './sign-out';
import { ThemeToggle } from './theme-toggle';

/** Daily work. Administration is in `settings-pages.ts`. */
const WORK: { label: string; href: string; Icon: LucideIcon; alsoUnder?: string[] }[] = [
  { label: 'Load balancers', href: urls.loadBalancers(), Icon: Network, alsoUnder: ['/drafts'] },
  { label: 'Cloud Armor', href: urls.policies(), Icon: Shield },
  { label: 'Certificates', href: urls.certificates(), Icon: FileKey, alsoUnder: ['/certificate-maps'] },
  { label: 'Changes', href: urls.changes(), Icon: GitPullRequestArrow },
  { label: 'Drift', href: urls.drift(), Icon: Radar },
  { label: 'Findings', href: urls.findings(), Icon: ListChecks },
  { label: 'On call', href: urls.onCall(), Icon: Siren },
];

interface SidebarProps {
  user: User;
  waitingChanges: number;
  openDrift: number;
  reviewsDue: number;
  search: PaletteProps['search'];
  signOut: () => Promise<ActionResult>;
}

export function Sidebar({
  user,
  waitingChanges,
  openDrift,
  reviewsDue,
  search,
  signOut,
}: SidebarProps): ReactNode {
  const settings = settingsPagesOf(user);
  const pages = [
    ...[...WORK, ...settings].map(({ label, href }) => ({ label, href })),
    { label: 'New load balancer', href: urls.newLoadBalancer() },
    { label: 'Import', href: urls.importFiles() },
    { label: 'Your account', href: urls.account() },
  ];
  const counts = {
    [urls.changes()]: <Count of={waitingChanges} tone="info" meaning="waiting for you" />,
    [urls.drift()]: <Count of={openDrift} tone="warning" meaning="open" />,
    [urls.onCall()]: <Count of={reviewsDue} tone="danger" meaning="to review" />,
  };
  return (
    <aside className="bg-surface grid grid-cols-[1fr_auto] items-center gap-x-2 gap-y-3 border-b p-3 lg:sticky lg:top-0 lg:h-dvh lg:w-52 lg:shrink-0 lg:grid-cols-1 lg:grid-rows-[auto_1fr_auto] lg:items-start lg:border-r lg:border-b-0 print:hidden">
      <div className="px-1.5 lg:py-2">
        <Logo />
      </div>
      <nav
        aria-label="Console"
        className="relative order-last col-span-2 flex flex-wrap gap-0.5 p-0.5 lg:order-none lg:col-span-1 lg:grid"
      >
        <CommandPalette pages={pages} search={search} />
        {WORK.map(({ label, href, Icon, alsoUnder }) => (
          <NavLink key={href} href={href} alsoUnder={alsoUnder}>
            <Icon aria-hidden /> {label}
            {counts[href]}
          </NavLink>
        ))}
        <hr className="my-2 max-lg:hidden" />
        <NavLink href={settings[0].href} alsoUnder={settings.map(({ href }) => href)}>
          <Settings aria-hidden /> Settings
        </NavLink>
      </nav>
      <div className="flex min-w-0 items-center lg:border-t lg:pt-3">
        <Link
          href={urls.account()}
          className="min-w-0 flex-1 truncate py-1 pr-1 pl-2 text-xs font-medium hover:underline"
          title={user.email}
        >
          {user.name}
        </Link>
        <ThemeToggle />
        <SignOut action={signOut} />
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
