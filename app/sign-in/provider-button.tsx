import type { ReactNode } from 'react';
import { buttonClass } from '@/components/ui/button-style';
import { runtime } from '@/lib/services/runtime';
import { START_PATH } from './attempt';

/** Nothing without a provider. It is a plain link, since the policy keeps forms and fetches on this site. */
export function ProviderButton({ next }: { next?: string }): ReactNode {
  const { signIn, url } = runtime().settings;
  // The provider sends people back to `url`, so the cookie must be set there.
  const href = `${url}${START_PATH}${next ? `?${new URLSearchParams({ next })}` : ''}`;
  return (
    signIn.oidc && (
      <a href={href} className={buttonClass({ variant: 'primary', size: 'lg' })}>
        Continue with {signIn.oidc.name}
      </a>
    )
  );
}
