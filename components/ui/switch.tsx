'use client';

import { Switch as Primitive } from 'radix-ui';
import type { ComponentProps, ReactNode } from 'react';

export function Switch(props: ComponentProps<typeof Primitive.Root>): ReactNode {
  return (
    <Primitive.Root
      {...props}
      className="bg-line-strong data-[state=checked]:bg-accent inline-flex h-5 w-9 shrink-0 items-center rounded-full p-0.5 transition-colors disabled:opacity-50"
    >
      <Primitive.Thumb className="bg-surface size-4 rounded-full transition-transform data-[state=checked]:translate-x-4" />
    </Primitive.Root>
  );
}
