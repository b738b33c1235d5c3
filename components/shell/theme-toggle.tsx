'use client';

import { SunMoon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { THEME_COOKIE } from './theme';

const YEAR_SECONDS = 365 * 24 * 60 * 60;

function toggleTheme(): void {
  const root = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const theme = (root.dataset.theme ?? system) === 'dark' ? 'light' : 'dark';
  root.dataset.theme = theme;
  // Choosing what the system has anyway goes back to following it.
  document.cookie = `${THEME_COOKIE}=${theme}; path=/; samesite=lax; max-age=${theme === system ? 0 : YEAR_SECONDS}`;
}

export function ThemeToggle(): ReactNode {
  return (
    <Button
      variant="ghost"
      size="icon"
      aria-label="Switch between light and dark"
      title="Light or dark"
      onClick={toggleTheme}
    >
      <SunMoon aria-hidden />
    </Button>
  );
}
