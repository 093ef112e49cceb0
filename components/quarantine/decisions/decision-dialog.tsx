import { type ReactNode, useState } from 'react';
import { ConfirmDialog } from '@/components/access/confirm-dialog';
import { Checkbox, Field, Input } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { plural } from '@/lib/base/format';
import { callApi } from '@/lib/http/client';
import type { QuarantineSummary } from '@/lib/quarantine/decision-model';
import { eraseEndpoint } from '@/lib/quarantine/endpoints';
import { ColumnChecklist } from '../column-checklist';
import { useView } from '../use-view';
import { DecisionForm } from './decision-form';
import { FixDialog } from './fix-dialog';
import type { Intent } from './use-decide';

interface Props {
  intent: Intent;
  summary: QuarantineSummary;
  onClose: () => void;
}

export function DecisionDialog(props: Props): ReactNode {
  const { kind } = props.intent;
  if (kind === 'fix') return <FixDialog {...props} />;
  if (kind === 'release') return <ReleaseDialog {...props} />;
  if (kind === 'return') return <ReturnDialog {...props} />;
  if (kind === 'erase') return <EraseDialog {...props} />;
  const description =
    kind === 'discard'
      ? 'They leave the backlog, and can be reopened.'
      : 'They go back to the backlog, with their values as they are now.';
  return <DecisionForm {...props} action={{ kind }} description={description} />;
}

function ReleaseDialog({ summary, ...props }: Props): ReactNode {
  const [target, setTarget] = useState(summary.target);
  const leftOut = props.intent.page.columns.filter((column) => !summary.released.includes(column.target));
  return (
    <DecisionForm
      {...props}
      action={{ kind: 'release', target }}
      ready={target.key.length > 0}
      description="Fixed records leave as a numbered file, with a MERGE statement that is safe to run twice."
    >
      <Field label="Target table" hint="Weir keeps the table and key for the next release.">
        <Input
          required
          spellCheck={false}
          value={target.table}
          onChange={(event) => setTarget({ ...target, table: event.target.value })}
          className="font-mono text-xs"
        />
      </Field>
      <Checkbox
        label="A pipeline owns this table: load a corrections table beside it"
        checked={target.pipelineOwned}
        onChange={(event) => setTarget({ ...target, pipelineOwned: event.target.checked })}
      />
      <div className="flex flex-col gap-1.5">
        <p className="font-medium">Key</p>
        <p className="text-xs text-muted">Choose the columns that identify a row. The MERGE matches on them.</p>
        <ColumnChecklist
          label="Key"
          names={summary.released}
          chosen={target.key}
          onChange={(key) => setTarget({ ...target, key })}
        />
      </div>
      {leftOut.length > 0 && (
        <Notice>Not in the target schema, and so left out: {leftOut.map(({ name }) => name).join(', ')}.</Notice>
      )}
    </DecisionForm>
  );
}

function ReturnDialog(props: Props): ReactNode {
  const { state } = useView();
  const names = props.intent.page.columns.map(({ name }) => name);
  const [columns, setColumns] = useState(state.column.length > 0 ? state.column : names);
  return (
    <DecisionForm
      {...props}
      action={{ kind: 'return', columns }}
      ready={columns.length > 0 || names.length === 0}
      description="They leave as a numbered spreadsheet for whoever sent them, with a plain reason on each row."
    >
      <div className="flex flex-col gap-1.5">
        <p className="font-medium">Columns</p>
        <ColumnChecklist label="Columns" names={names} chosen={columns} onChange={setColumns} />
      </div>
    </DecisionForm>
  );
}

function EraseDialog({ intent, onClose }: Props): ReactNode {
  const { datasetId, set } = useView();
  const erase = async (): Promise<void> => {
    await callApi(eraseEndpoint, { datasetId, ...intent.selection });
    set({ record: null });
  };
  return (
    <ConfirmDialog action="Erase" subject={plural(intent.count, 'record')} run={erase} onClose={onClose}>
      Their values go from the store, from past fixes and from releases and returns. They still count in totals, and
      importing them again adds nothing. This cannot be undone.
    </ConfirmDialog>
  );
}
