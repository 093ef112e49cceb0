import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Link } from './link';
import { type Tone, TONES } from './tone';
import { Hint } from './hint';

/** A strip of `Stat`s: one row on a desk, two columns on a phone. */
export function Stats({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="card overflow-hidden">
      <dl className="-mr-px -mb-px grid grid-cols-2 md:auto-cols-fr md:grid-flow-col md:grid-cols-none">{children}</dl>
    </div>
  );
}

interface Props {
  label: string;
  value: ReactNode;
  /** A line below the value: its fraction, or its change. */
  detail?: ReactNode;
  /** What exactly is counted. */
  hint?: string;
  tone?: Tone;
  /** The list of what is counted. */
  href?: string;
}

export function Stat({ label, value, detail, hint, tone, href }: Props): ReactNode {
  return (
    <div
      className={clsx(
        'relative min-w-0 border-r border-b px-4 py-3 max-md:last:odd:col-span-2',
        href && 'hover:bg-canvas',
      )}
    >
      <dt className="flex items-center gap-1 text-xs font-medium text-muted">
        {label}
        {hint && <Hint about={label}>{hint}</Hint>}
      </dt>
      <dd
        className={clsx(
          'mt-1 text-xl font-semibold tracking-tight tabular-nums wrap-anywhere',
          tone && TONES[tone].text,
        )}
      >
        {href ? (
          <Link href={href} className="after:absolute after:inset-0">
            {value}
          </Link>
        ) : (
          value
        )}
      </dd>
      {detail && <dd className="mt-0.5 text-xs text-muted tabular-nums">{detail}</dd>}
    </div>
  );
}
