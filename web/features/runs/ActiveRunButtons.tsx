import { Button } from '@mantine/core';
import { IconPlayerPlayFilled, IconPlayerStopFilled } from '@tabler/icons-react';
import { useState } from 'react';
import { useMessages } from '@/lib/i18n';
import { FormDialog } from '@/ui/FormDialog';
import { BudgetFields, budgetInput } from './BudgetFields';
import { onFirstClick } from './first-click';
import type { RunSummary } from './fragments';
import { messages } from './messages';
import { useRunActions } from './use-run-actions';

function ResumeDialog({ run, onClose }: { run: RunSummary; onClose: () => void }) {
  const t = useMessages(messages);
  const { resume, busy } = useRunActions();
  const [budget, setBudget] = useState(budgetInput(run.budget));
  const submit = async () => (await resume(run.id, budget)) && onClose();
  return (
    <FormDialog
      title={t('resumeTitle', { id: run.id })}
      submitLabel={t('resume')}
      busy={busy}
      disabled={JSON.stringify(budget) === JSON.stringify(budgetInput(run.budget))}
      onSubmit={submit}
      onClose={onClose}
    >
      <BudgetFields value={budget} onChange={setBudget} hint={t('resumeHint')} />
    </FormDialog>
  );
}

export function ActiveRunButtons({ run }: { run: RunSummary }) {
  const t = useMessages(messages);
  const { cancel, resume, busy } = useRunActions();
  const [askingBudget, setAskingBudget] = useState(false);
  return (
    <>
      {run.status === 'PAUSED' && (
        <Button
          leftSection={<IconPlayerPlayFilled size={14} />}
          disabled={busy}
          onClick={() => (run.stopCode === 'BUDGET_SPENT' ? setAskingBudget(true) : resume(run.id, undefined))}
        >
          {t('resume')}
        </Button>
      )}
      <Button
        variant="default"
        leftSection={<IconPlayerStopFilled size={14} />}
        loading={busy}
        onClick={onFirstClick(() => cancel(run.id))}
      >
        {t('cancelRun')}
      </Button>
      {askingBudget && <ResumeDialog run={run} onClose={() => setAskingBudget(false)} />}
    </>
  );
}
