import { useRouter } from 'next/navigation';
import { useEffect, useMemo, useSyncExternalStore } from 'react';
import { keptInBrowser } from '@/components/shell/kept-in-browser';
import { atSignOut, type TypedWork } from '@/components/shell/typed-work';
import { useHoldPage } from '@/components/ui/use-hold-page';
import type { OwnDraftView } from '@/lib/services/views/drafts';
import { DraftSession, type SaveDraft, type Snapshot } from './draft-session';
import { shownOf, type Shown } from './editor-state';

export interface OpenDraft extends Snapshot {
  shown: Shown;
  session: DraftSession;
}

// A session outlives its page. It goes on saving, and Back finds it as it was left.
const sessions = new Map<string, DraftSession>();

const OPEN_DRAFTS: TypedWork = {
  save: () => Promise.all([...sessions.values()].map((session) => session.flush())),
  close() {
    for (const session of sessions.values()) session.close();
    sessions.clear();
  },
};

function sessionFor(draft: OwnDraftView, save: SaveDraft): DraftSession {
  const open = sessions.get(draft.id);
  return open?.knows(draft) ? open : new DraftSession(draft, save);
}

/** Holds the work while it is edited, and keeps the browser's and the server's copies up to date. */
export function useDraft(draft: OwnDraftView, save: SaveDraft): OpenDraft {
  const router = useRouter();
  const session = useMemo(() => sessionFor(draft, save), [draft, save]);
  const current = (): Snapshot => session.snapshot;
  const snapshot = useSyncExternalStore(session.subscribe, current, current);
  const { id, browserKey, surroundings } = draft;

  useEffect(() => {
    // Back shows a page as it first was. The draft may have been proposed since.
    if (sessions.get(id) === session) router.refresh();
    sessions.set(id, session);
    session.resume(keptInBrowser('localStorage', `draft ${id}`, browserKey));
    atSignOut(OPEN_DRAFTS);
    window.addEventListener('online', session.flush);
    return () => {
      window.removeEventListener('online', session.flush);
      void session.flush();
    };
  }, [session, id, browserKey, router]);

  useEffect(() => session.dispatch({ type: 'surroundings', surroundings }), [session, surroundings]);

  useHoldPage(() => !snapshot.isKept && snapshot.status.state !== 'saved');

  return useMemo(() => ({ ...snapshot, shown: shownOf(snapshot.state), session }), [snapshot, session]);
}

export const waitingYamlReason = ({ waitingYaml }: Shown): string | undefined =>
  waitingYaml &&
  (waitingYaml.error ? 'The YAML can’t be read. Fix it first.' : 'Finish or discard the YAML first.');
