'use client';

import { Download } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import { buttonClass } from '@/components/ui/button-style';
import { urls } from '@/lib/urls';

/** Exports the period that is in the form, whether or not the page shows it yet. */
export function ExportLink({ formId, href }: { formId: string; href: string }): ReactNode {
  function followForm(event: MouseEvent<HTMLAnchorElement>): void {
    const form = document.getElementById(formId) as HTMLFormElement;
    if (!form.reportValidity()) return event.preventDefault();
    const typed = Object.fromEntries(new FormData(form)) as Record<string, string>;
    event.currentTarget.href = urls.auditReportExport(typed);
  }
  return (
    <a href={href} onClick={followForm} className={buttonClass({})}>
      <Download aria-hidden /> Export CSV
    </a>
  );
}
