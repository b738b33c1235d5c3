import { useSearchParams } from 'next/navigation';
import { useCallback, useMemo, useState } from 'react';
import type { FormHost } from '@/components/form/form-host';
import type { Link } from '@/lib/model/link';
import { urls } from '@/lib/urls';
import { SECTIONS, type Section } from './sections';

export type Place = { section: string; resource?: Link; path?: string };

export interface CurrentPlace {
  section: Section;
  resource?: Link;
  target: FormHost['target'];
  go: (place: Place) => void;
}

/** Where the person is in the editor. It lives in the URL, and changes without a trip to the server. */
export function usePlace(draftId: string): CurrentPlace {
  const query = useSearchParams();
  const [visit, setVisit] = useState(0);
  const resource = query.get('resource') ?? undefined;
  const path = query.get('path');
  const target = useMemo(
    () => (resource && path ? { resource, path, visit } : undefined),
    [resource, path, visit],
  );
  const go = useCallback(
    (place: Place) => {
      const url = urls.draft(draftId, place);
      if (url === window.location.pathname + window.location.search) setVisit((count) => count + 1);
      else window.history.pushState(null, '', url);
    },
    [draftId],
  );
  return {
    section: SECTIONS.find(({ id }) => id === query.get('section')) ?? SECTIONS[0],
    resource,
    target,
    go,
  };
}
