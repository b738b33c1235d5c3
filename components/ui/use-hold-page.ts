import { useEffect, useEffectEvent } from 'react';

/**
 * While there is something to lose, the browser asks before a reload or a closed tab. With `onBack`, the first press
 * of Back or Forward calls that instead. Browsers always let a second press through.
 */
export function useHoldPage(wouldLose: () => boolean, onBack?: () => void): void {
  const beforeUnload = useEffectEvent((event: Event) => wouldLose() && event.preventDefault());
  const onNavigate = useEffectEvent((event: NavigateEvent) => {
    if (!onBack || event.navigationType !== 'traverse' || !event.cancelable || !wouldLose()) return;
    event.preventDefault();
    onBack();
  });
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    window.addEventListener('beforeunload', (event) => beforeUnload(event), { signal });
    window.navigation?.addEventListener('navigate', (event) => onNavigate(event), { signal });
    return () => listening.abort();
  }, []);
}
