import type { ReactNode } from 'react';

export function Logo(): ReactNode {
  return (
    <span className="flex items-center gap-2 text-[15px] font-semibold tracking-tight">
      <svg aria-hidden viewBox="0 0 24 24" className="size-6">
        <rect width="24" height="24" rx="5" className="fill-accent" />
        <path d="M7 4.5h10M12 4.5v6" strokeWidth="1.6" strokeLinecap="round" className="stroke-on-accent" />
        <path d="m12 10 3.6 3.4L12 20.5l-3.6-7.1z" className="fill-on-accent" />
      </svg>
      Plumbline
    </span>
  );
}
