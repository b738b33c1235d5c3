'use client';

import { Check, Copy } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from './button';

const CONFIRMATION_MS = 2000;

/** Copies `text`, or the page's own address. */
export function CopyButton({ text, label }: { text?: string; label: string }): ReactNode {
  const [outcome, setOutcome] = useState<'Copied' | 'Could not copy'>();
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text ?? window.location.href);
      setOutcome('Copied');
    } catch {
      setOutcome('Could not copy');
    }
    setTimeout(() => setOutcome(undefined), CONFIRMATION_MS);
  }
  return (
    <Button onClick={copy} aria-live="polite">
      {outcome === 'Copied' ? <Check aria-hidden /> : <Copy aria-hidden />}
      {outcome ?? label}
    </Button>
  );
}
