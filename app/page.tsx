import { ArrowRight, GitPullRequestArrow, ListChecks, Radar } from 'lucide-react';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { NewPasswordField } from '@/components/account/new-password-field';
import { Logo } from '@/components/shell/logo';
import { ActionButton } from '@/components/ui/action-button';
import { ActionForm } from '@/components/ui/action-form';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { TextField } from '@/components/ui/text-field';
import { currentUser, sandboxIsOpen } from '@/lib/auth/session';
import { needsFirstAdministrator } from '@/lib/services/accounts/first-administrator';
import { runtime } from '@/lib/services/runtime';
import { landingFor } from '@/lib/urls';
import { createFirstAdministratorAction, enterSandboxAction, signInAction } from './actions';
import { queryOf, type PageInput } from './page-input';
import { SIGN_IN_PROBLEMS } from './sign-in/attempt';
import { ProviderButton } from './sign-in/provider-button';

const PROMISES = [
  [
    ListChecks,
    'Catch mistakes as you type',
    'Forms show only the fields that apply, and check them before anything is written.',
  ],
  [
    GitPullRequestArrow,
    'Review every change',
    'A colleague reads the plan, approves it and watches it apply.',
  ],
  [
    Radar,
    'See edits made elsewhere',
    'See which field changed outside Plumbline and who changed it, then revert or accept it.',
  ],
] as const;

export default async function WelcomePage(input: PageInput): Promise<ReactNode> {
  const { next, problem } = await queryOf(input);
  if (await currentUser()) redirect(landingFor(next));
  return (
    <main className="mx-auto grid min-h-dvh max-w-5xl content-center items-center gap-x-20 gap-y-10 px-5 py-10 md:grid-cols-[1fr_24rem]">
      <div className="grid gap-8">
        <Logo />
        <h1 className="text-3xl leading-tight font-semibold tracking-tight text-balance">
          Change Google Cloud load balancers safely.
        </h1>
        <ul className="grid gap-5">
          {PROMISES.map(([Icon, title, text]) => (
            <li key={title} className="flex gap-3">
              <Icon aria-hidden className="text-accent mt-0.5 size-4 shrink-0" />
              <p className="text-muted">
                <span className="text-ink block font-medium">{title}</span>
                {text}
              </p>
            </li>
          ))}
        </ul>
      </div>
      <div className="grid gap-4">
        {runtime().settings.signIn.iap ? <NotThroughIap /> : <WaysIn next={next} problem={problem} />}
      </div>
    </main>
  );
}

function NotThroughIap(): ReactNode {
  return (
    <Notice tone="warning" title="You are not signed in">
      This console admits people only through Identity-Aware Proxy. Open it at its usual address. If you did,
      your account may be disabled or outside the allowed domains: the console’s log says which.
    </Notice>
  );
}

async function WaysIn({ next, problem }: { next?: string; problem?: string }): Promise<ReactNode> {
  const words = Object.entries(SIGN_IN_PROBLEMS).find(([key]) => key === problem)?.[1];
  return (
    <>
      {words && (
        <Notice tone="danger" role="alert">
          {words}
        </Notice>
      )}
      {sandboxIsOpen() && <SandboxEntry next={next} />}
      <ProviderButton next={next} />
      {(await needsFirstAdministrator()) ? <FirstAdministrator /> : <SignIn next={next} />}
    </>
  );
}

function SandboxEntry({ next }: { next?: string }): ReactNode {
  return (
    <Card
      title="Try it in the sandbox"
      description="An emulated project on this machine. Nothing reaches Google."
    >
      <div className="flex gap-2">
        <ActionButton
          variant="primary"
          size="lg"
          className="flex-1 px-3"
          action={enterSandboxAction.bind(null, 'author', next)}
        >
          Open the sandbox <ArrowRight aria-hidden />
        </ActionButton>
        <ActionButton size="lg" className="px-3" action={enterSandboxAction.bind(null, 'reviewer', next)}>
          As the reviewer
        </ActionButton>
      </div>
    </Card>
  );
}

function FirstAdministrator(): ReactNode {
  return (
    <Card
      title="Create the first administrator"
      description="An administrator adds real projects and colleagues."
    >
      <ActionForm
        action={createFirstAdministratorAction}
        submit="Create administrator"
        submitVariant="secondary"
      >
        <TextField
          label="Set-up token"
          hint="It is printed in the terminal that started Plumbline."
          name="token"
          mono
          required
          autoComplete="off"
        />
        <TextField label="Name" name="name" required autoComplete="name" />
        <TextField label="Email address" name="email" type="email" required autoComplete="username" />
        <NewPasswordField />
      </ActionForm>
    </Card>
  );
}

function SignIn({ next }: { next?: string }): ReactNode {
  return (
    <Card title="Sign in">
      <ActionForm action={signInAction.bind(null, next)} submit="Sign in">
        <TextField label="Email address" name="email" type="email" required autoComplete="username" />
        <TextField
          label="Password"
          name="password"
          type="password"
          required
          autoComplete="current-password"
        />
      </ActionForm>
    </Card>
  );
}
