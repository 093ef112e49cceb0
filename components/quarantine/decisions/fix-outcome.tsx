import type { ReactNode } from 'react';
import { RuleDot } from '@/components/charts/rule-color';
import { Status } from '@/components/ui/badge';
import { Notice } from '@/components/ui/notice';
import { formatCount, plural } from '@/lib/base/format';
import type { FixPreview } from '@/lib/quarantine/decision-model';
import { ValueChanges } from './record-history';

const LISTED = 8;

export function FixOutcome({ preview }: { preview: FixPreview }): ReactNode {
  const { count, passing, rules, unchecked, errors, lost, examples } = preview;
  const failing = rules.filter((rule) => rule.failing > 0);
  const changed = examples.filter(({ after }) => Object.keys(after).length > 0);
  return (
    <>
      <p className="text-base font-medium">
        {formatCount(passing)} of {plural(count, 'record')} would {rules.length > 0 ? 'pass' : 'count as fixed'}.
        {passing < count && (
          <span className="text-sm font-normal text-muted"> The rest keep any new value and stay open.</span>
        )}
      </p>
      {failing.length > 0 && (
        <ul className="flex flex-col gap-1">
          {failing.map(({ name, action, failing: records }) => (
            <li key={name} className="flex items-center gap-1.5">
              <RuleDot name={name} />
              {name}
              <span className="text-muted">
                {action === 'warn' ? 'only warns, on' : 'still fails'} {plural(records, 'record')}
              </span>
            </li>
          ))}
        </ul>
      )}
      {errors > 0 && (
        <Notice tone="warn">
          The expression raises an error on {plural(errors, 'record')}. Those cells stay as they are.
        </Notice>
      )}
      {rules.length + unchecked.length === 0 && (
        <Notice tone="warn">Weir knows no rule of this dataset, so nothing was checked.</Notice>
      )}
      {unchecked.length > 0 && (
        <Notice tone="warn" title={`${plural(unchecked.length, 'rule')} not checked`}>
          {unchecked.slice(0, LISTED).map(({ name, why }) => (
            <p key={name}>
              {name}: {why}
            </p>
          ))}
          {unchecked.length > LISTED && <p>And {formatCount(unchecked.length - LISTED)} more.</p>}
        </Notice>
      )}
      {lost.map(({ column, count: records }) => (
        <Notice key={column} tone="warn">
          In {plural(records, 'passing record')}, {column} does not fit its type and would be released as NULL.
        </Notice>
      ))}
      {changed.length > 0 && (
        <ul aria-label="Examples" className="card divide-y">
          {changed.map(({ id, before, after, breaks, passes }) => (
            <li key={id} className="flex flex-wrap items-center justify-between gap-x-4 px-3 py-1.5">
              <ValueChanges
                values={Object.entries(after).map(([column, value]) => ({
                  column,
                  before: before[column] ?? null,
                  after: value,
                }))}
              />
              {passes ? (
                <Status tone="ok">Passes</Status>
              ) : (
                <Status tone="danger">{breaks.join(', ') || 'Error'}</Status>
              )}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
