import { ArrowLeftRight, FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import { ActionButton } from '@/components/ui/action-button';
import { ActionDialog } from '@/components/ui/action-dialog';
import type { ActionResult } from '@/components/ui/use-action';
import { SANDBOX_ACCOUNTS, type SandboxPart, type User } from '@/lib/records/accounts';

interface SandboxBannerProps {
  user: User;
  reset: () => Promise<ActionResult>;
  switchTo: (part: SandboxPart) => Promise<ActionResult>;
}

export function SandboxBanner({ user, reset, switchTo }: SandboxBannerProps): ReactNode {
  const isAuthor = user.email === SANDBOX_ACCOUNTS.author.email;
  const [part, other] = isAuthor ? (['author', 'reviewer'] as const) : (['reviewer', 'author'] as const);
  return (
    <section
      aria-label="Sandbox"
      className="bg-accent-soft flex items-center gap-2 border-b px-4 py-1 text-xs lg:px-8"
    >
      <FlaskConical aria-hidden className="text-accent size-3.5 shrink-0" />
      <p className="flex-1">
        <strong className="text-accent font-semibold">Sandbox.</strong> You are the {part}
        <span className="max-sm:hidden">
          , working on an emulator with sample data. Nothing here reaches Google Cloud
        </span>
        .
      </p>
      <span className="max-sm:hidden print:hidden">
        <ActionDialog
          trigger="Reset…"
          variant="ghost"
          size="sm"
          title="Reset the sandbox"
          description="Its load balancers, drafts, changes and history go back to the samples, for everyone who uses it. Real projects are not touched."
          action={reset}
          submit="Reset"
          submitVariant="danger"
        />
      </span>
      <ActionButton variant="ghost" size="sm" className="print:hidden" action={switchTo.bind(null, other)}>
        <ArrowLeftRight aria-hidden /> Switch to {other}
      </ActionButton>
    </section>
  );
}
