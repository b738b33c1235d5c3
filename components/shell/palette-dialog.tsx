'use client';

import { Command } from 'cmdk';
import { useRouter } from 'next/navigation';
import { useEffect, useState, type ReactNode } from 'react';
import { Dialog } from '@/components/ui/dialog';
import { FailureNotice } from '@/components/ui/failure-notice';
import { useAction, type ActionResult } from '@/components/ui/use-action';
import { LONGEST_SEARCH, THERE_ARE_MORE, type Found } from '@/lib/services/views/search';
import { entriesOf, type Entry } from './palette-entries';

const PAUSE_MS = 120;
const NOTHING: Found = { routes: [], loadBalancers: [], resources: [], changes: [], more: [] };

const nothingFor = (text: string): string =>
  /^https?:/i.test(text)
    ? 'Nothing matches. No host rule or certificate in your projects names that host. Try the IP address that it resolves to.'
    : 'Nothing matches.';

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

  const current = answer.text === text ? answer.found : NOTHING;
  const found = entriesOf(current);
  const groups: Record<string, Entry[]> = {
    'Where it goes': found.routes,
    'Load balancers': found.loadBalancers,
    'Go to': pages
      .filter(({ label }) => label.toLowerCase().includes(text.toLowerCase()))
      .map(({ label, href }) => ({ key: href, href, title: label })),
    Resources: found.resources,
    Changes: found.changes,
  };
  const keys = Object.values(groups).flatMap((entries) => entries.map(({ key }) => key));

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
        value={keys.includes(pointedAt) ? pointedAt : (keys[0] ?? '')}
        onValueChange={setPointedAt}
        className="grid grid-cols-1 gap-2"
      >
        <Command.Input
          value={typed}
          onValueChange={setTyped}
          maxLength={LONGEST_SEARCH}
          placeholder="Paste a URL, or type a name or an address"
          className="border-line-strong/80 placeholder:text-faint h-9 rounded-md border px-2.5"
        />
        <FailureNotice failure={failure} />
        <Command.List className="**:[[cmdk-group-heading]]:eyebrow **:[[cmdk-group-heading]]:p-2">
          {Object.entries(groups)
            .filter(([, entries]) => entries.length > 0)
            .map(([heading, entries]) => (
              <Command.Group key={heading} heading={heading}>
                {entries.map(({ key, href, title, detail, below }) => (
                  <Command.Item
                    key={key}
                    value={key}
                    onSelect={() => go(href)}
                    className="data-[selected=true]:bg-accent-soft flex cursor-pointer flex-wrap items-center justify-between gap-x-4 gap-y-1 rounded-md px-2 py-1.5"
                  >
                    <span className="min-w-0 wrap-anywhere">{title}</span>
                    <span className="text-muted flex flex-wrap items-center gap-2 text-xs">{detail}</span>
                    {below && (
                      <span className="text-muted grid basis-full grid-cols-1 gap-1 text-xs">{below}</span>
                    )}
                  </Command.Item>
                ))}
              </Command.Group>
            ))}
        </Command.List>
        <p role="status" className="text-muted px-2 empty:hidden">
          {keys.length === 0 && !failure && (isAnswered ? nothingFor(text) : 'Searching…')}
          {current.more.map((kind) => (
            <span key={kind} className="block text-xs">
              {THERE_ARE_MORE[kind]}
            </span>
          ))}
        </p>
      </Command>
    </Dialog>
  );
}
