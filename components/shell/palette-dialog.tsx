'use client';

import { Command } from 'cmdk';
import { useRouter } from 'next/navigation';
import { useEffect, useState, type ReactNode } from 'react';
import { ChangeStatusBadge } from '@/components/change/change-status';
import { Dialog } from '@/components/ui/dialog';
import { FailureNotice } from '@/components/ui/failure-notice';
import { Mono } from '@/components/ui/mono';
import { useAction, type ActionResult } from '@/components/ui/use-action';
import type { Found } from '@/lib/services/views/search';
import { urls } from '@/lib/urls';

const PAUSE_MS = 120;
const NOTHING: Found = { loadBalancers: [], changes: [] };

export interface PaletteProps {
  pages: { label: string; href: string }[];
  search: (text: string) => Promise<ActionResult<Found>>;
  close: () => void;
}

export function PaletteDialog({ pages, search, close }: PaletteProps): ReactNode {
  const router = useRouter();
  const [typed, setTyped] = useState('');
  const [answer, setAnswer] = useState({ text: '', found: NOTHING });
  const [pointedAt, setPointedAt] = useState('');
  const { failure, run } = useAction();
  const text = typed.trim();
  const isAnswered = text === '' || answer.text === text;

  useEffect(() => {
    if (isAnswered) return;
    const timer = setTimeout(
      () =>
        run(
          () => search(text),
          (found) => setAnswer({ text, found }),
        ),
      PAUSE_MS,
    );
    return () => clearTimeout(timer);
    // eslint-disable-next-line react-hooks/exhaustive-deps -- only new text calls for a new search
  }, [text]);

  const { loadBalancers, changes } = answer.text === text ? answer.found : NOTHING;
  const groups = {
    'Load balancers': loadBalancers.map(({ id, name, project, matches }) => ({
      href: urls.loadBalancer(id),
      title: <Mono>{name}</Mono>,
      detail: <Mono>{[...matches, project.name].join(' · ')}</Mono>,
    })),
    'Go to': pages
      .filter(({ label }) => label.toLowerCase().includes(text.toLowerCase()))
      .map(({ label, href }) => ({ href, title: label, detail: null })),
    Changes: changes.map(({ id, title, status }) => ({
      href: urls.change(id),
      title,
      detail: <ChangeStatusBadge status={status} />,
    })),
  };
  const hrefs = Object.values(groups).flatMap((entries) => entries.map(({ href }) => href));

  function go(href: string): void {
    close();
    router.push(href);
  }

  return (
    <Dialog open onOpenChange={close} title="Find" layout="top">
      <Command
        label="Find"
        shouldFilter={false}
        loop
        value={hrefs.includes(pointedAt) ? pointedAt : (hrefs[0] ?? '')}
        onValueChange={setPointedAt}
        className="grid grid-cols-1 gap-2"
      >
        <Command.Input
          value={typed}
          onValueChange={setTyped}
          maxLength={200}
          placeholder="A load balancer, host, address or change"
          className="border-line-strong/80 placeholder:text-faint h-9 rounded-md border px-2.5"
        />
        <FailureNotice failure={failure} />
        <Command.List className="**:[[cmdk-group-heading]]:eyebrow **:[[cmdk-group-heading]]:p-2">
          {Object.entries(groups)
            .filter(([, entries]) => entries.length > 0)
            .map(([heading, entries]) => (
              <Command.Group key={heading} heading={heading}>
                {entries.map(({ href, title, detail }) => (
                  <Command.Item
                    key={href}
                    value={href}
                    onSelect={() => go(href)}
                    className="data-[selected=true]:bg-accent-soft flex cursor-pointer items-center justify-between gap-4 rounded-md px-2 py-1.5"
                  >
                    <span className="min-w-0 wrap-anywhere">{title}</span>
                    <span className="text-muted text-right text-xs">{detail}</span>
                  </Command.Item>
                ))}
              </Command.Group>
            ))}
        </Command.List>
        <p role="status" className="text-muted px-2 empty:hidden">
          {hrefs.length === 0 && !failure && (isAnswered ? 'Nothing matches.' : 'Searching…')}
        </p>
      </Command>
    </Dialog>
  );
}
