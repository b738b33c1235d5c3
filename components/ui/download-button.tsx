'use client';

import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button';

export function DownloadButton({ text, fileName }: { text: string; fileName: string }): ReactNode {
  function download(): void {
    const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
    Object.assign(document.createElement('a'), { href, download: fileName }).click();
    URL.revokeObjectURL(href);
  }
  return (
    <Button variant="primary" onClick={download}>
      <Download aria-hidden /> Download
    </Button>
  );
}
