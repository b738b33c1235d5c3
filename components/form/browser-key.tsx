'use client';

import { createContext, type ReactNode } from 'react';

export const BrowserKeyContext = createContext('');

/** Gives the forms of each page this person's key for `keptInBrowser`. */
export const BrowserKey = (props: { value: string; children: ReactNode }): ReactNode => (
  <BrowserKeyContext {...props} />
);
