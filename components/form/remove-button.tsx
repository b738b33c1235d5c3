import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, type ButtonProps } from '@/components/ui/button';

export const RemoveButton = ({ name, ...button }: ButtonProps & { name: string }): ReactNode => (
  <Button variant="ghost" size="icon" aria-label={`Remove ${name}`} {...button}>
    <X aria-hidden />
  </Button>
);
