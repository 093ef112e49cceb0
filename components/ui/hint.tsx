'use client';

import { Info } from 'lucide-react';
import { Popover } from 'radix-ui';
import type { ReactNode } from 'react';

/** An icon that explains a term. It opens on a press, since a phone has no hover. */
export function Hint({ about, children }: { about: string; children: ReactNode }): ReactNode {
  return (
    <Popover.Root>
      <Popover.Trigger
        aria-label={`About ${about}`}
        className="relative z-1 -m-1.5 rounded p-1.5 text-muted hover:text-ink print:hidden"
      >
        <Info className="size-3" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={about}
          collisionPadding={8}
          className="popover max-w-72 px-2.5 py-1.5 text-xs font-normal whitespace-normal text-ink outline-none"
        >
          {children}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
