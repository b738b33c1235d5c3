import { useEffect } from 'react';

/** Asks before the tab closes, or before a link leads to another page, while that would lose work. */
export function useLeaveGuard({ onUnload, onLink }: { onUnload: boolean; onLink: boolean }): void {
  useEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true };
    if (onUnload) window.addEventListener('beforeunload', (event) => event.preventDefault(), options);
    if (onLink) window.addEventListener('click', confirmLink, options);
    return () => listening.abort();
  }, [onUnload, onLink]);
}

function confirmLink(event: MouseEvent): void {
  const link = event.target instanceof Element ? event.target.closest('a') : null;
  if (!link || link.pathname === window.location.pathname) return;
  if (window.confirm('Some of your edits are not saved. Leave anyway?')) return;
  event.preventDefault();
  event.stopPropagation();
}
