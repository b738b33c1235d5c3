import { createContext, useContext } from 'react';
import type { FormHost } from '@/components/form/form-host';
import type { Added } from '@/lib/catalog/blueprints/parts';
import type { Site } from '@/lib/catalog/blueprints/site';
import type { LoadBalancerDocument } from '@/lib/model/document';
import type { Link } from '@/lib/model/link';
import type { DraftView } from '@/lib/services/views/drafts';

export interface Editor {
  draft: DraftView;
  document: LoadBalancerDocument;
  site: Site;
  host: FormHost;
  replace: (document: LoadBalancerDocument) => void;
  /** Takes the document, and opens the resource that is new in it. */
  replaceAndOpen: (added: Added) => void;
  open: (link: Link, path?: string) => void;
}

export const EditorContext = createContext<Editor | undefined>(undefined);

export function useEditor(): Editor {
  const editor = useContext(EditorContext);
  if (!editor) throw new Error('This component must stand inside a DraftEditor.');
  return editor;
}
