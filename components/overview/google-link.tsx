import { ExternalLink } from 'lucide-react';
import type { ReactNode } from 'react';
import { Mono } from '@/components/ui/mono';
import { lastSegment, type Link } from '@/lib/model/link';
import { googleConsoleUrl } from './google-console-url';

export function GoogleLink({ link, children }: { link: Link; children: ReactNode }): ReactNode {
  return <ConsoleLink href={googleConsoleUrl(link)}>{children}</ConsoleLink>;
}

export function ConsoleLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <a href={href} target="_blank" rel="noreferrer" title="Opens the Google Cloud console" className="link">
      {children} <ExternalLink aria-hidden className="inline size-3" />
    </a>
  );
}

/** A resource's name. Only one that is in Google Cloud links to its console. */
export function LinkedName({ link, inGoogle }: { link: Link; inGoogle: boolean }): ReactNode {
  const name = <Mono>{lastSegment(link)}</Mono>;
  return inGoogle ? <GoogleLink link={link}>{name}</GoogleLink> : name;
}
