import { type ReactNode, useState } from 'react';
import { useApi } from '@/components/data/use-api';
import { Button } from '@/components/ui/button';
import { Loaded } from '@/components/ui/loading';
import { formatCount, plural } from '@/lib/base/format';
import { queueEndpoint } from '@/lib/quarantine/endpoints';
import type { RuleAction } from '@/lib/rules/model';

export interface Target {
  datasetId: string;
  dataset: string;
  pipeline: string | null;
  action: RuleAction | null;
}

interface Props {
  targets: Target[];
  children: (target: Target) => ReactNode;
}

/** Each preview runs again as the condition is typed, and a shared rule can be on hundreds of datasets. */
const AT_A_TIME = 5;

export function DatasetPreviews({ targets, children }: Props): ReactNode {
  const [shown, setShown] = useState(AT_A_TIME);
  return (
    <>
      {targets.slice(0, shown).map((target) => (
        <div
          key={target.datasetId}
          role="group"
          aria-label={`Preview on ${target.dataset}`}
          className="flex flex-col gap-2"
        >
          <h3 className="font-medium wrap-anywhere">
            {target.dataset} <span className="font-normal text-muted">{target.pipeline}</span>
          </h3>
          {children(target)}
        </div>
      ))}
      {targets.length > shown && (
        <p className="flex items-center gap-3 text-muted">
          <Button onClick={() => setShown(shown + AT_A_TIME)}>Show more datasets</Button>
          {formatCount(shown)} of {formatCount(targets.length)} shown
        </p>
      )}
    </>
  );
}

/** Previews on the datasets that hold quarantined records, and counts the others. */
export function QuarantinePreviews({ targets, children }: Props): ReactNode {
  return (
    <Loaded query={useApi(queueEndpoint, {})} skeleton="h-24">
      {({ datasets }) => {
        const holders = new Set(datasets.map(({ datasetId }) => datasetId));
        const held = targets.filter(({ datasetId }) => holders.has(datasetId));
        const others = targets.length - held.length;
        return (
          <>
            <DatasetPreviews targets={held}>{children}</DatasetPreviews>
            {others > 0 && (
              <p className="text-muted">
                {plural(others, 'dataset with this rule has', 'datasets with this rule have')} no quarantined records.
                Preview on a sample file instead.
              </p>
            )}
          </>
        );
      }}
    </Loaded>
  );
}
