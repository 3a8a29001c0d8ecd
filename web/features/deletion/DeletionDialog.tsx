import { useApolloClient } from '@apollo/client/react';
import { Box, Text } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { useState } from 'react';
import { BudgetFields, budgetIfAny, budgetInput } from '@/features/runs/BudgetFields';
import { useMessages } from '@/lib/i18n';
import { useRequest } from '@/lib/use-request';
import { FormDialog } from '@/ui/FormDialog';
import { ErrorState, LoadingState } from '@/ui/states';
import { ImpactSummary } from './ImpactSummary';
import { messages } from './messages';
import { operationsFor, type Choices, type DeletionTarget } from './operations';
import { PacketChoices } from './PacketChoices';
import { useConfirmation } from './use-confirmation';

interface DeletionDialogProps {
  target: DeletionTarget;
  onClose: () => void;
  onDone?: () => void;
}

/** Shows what a deletion would take, and deletes exactly that. */
export function DeletionDialog({ target, onClose, onDone }: DeletionDialogProps) {
  const t = useMessages(messages);
  const { type } = target;
  const chosen = type === 'packets' && target.chosen !== undefined;
  const [choices, setChoices] = useState<Choices>({
    mode: chosen ? 'WITH_DESCENDANTS' : 'ALL_OF_PROCESSOR',
    alsoDownstream: false,
    purgeCache: false,
  });
  const [budget, setBudget] = useState(budgetInput);
  const { preview, confirm } = operationsFor(useApolloClient(), target, choices);
  const {
    data: impact,
    latest,
    error,
    reload,
  } = useRequest(JSON.stringify(choices), async () => (await preview()).data?.impact);
  const { send, busy, errors } = useConfirmation(reload);
  const count = impact?.total ?? 0;

  async function submit() {
    if (!impact || !(await send(confirm(impact.confirmation, budgetIfAny(budget))))) return;
    notifications.show({ message: t(`${type}Done`, { count }) });
    onDone?.();
    onClose();
  }

  return (
    <FormDialog
      title={t(type === 'packets' && !chosen ? 'allTitle' : `${type}Title`, {
        name: 'name' in target ? target.name : '',
      })}
      submitLabel={t(`${type}Confirm`, { count: latest?.total ?? 0 })}
      onSubmit={submit}
      onClose={onClose}
      busy={busy}
      disabled={!impact || (count === 0 && choices.mode !== 'ALL_OF_PROCESSOR')}
      danger
      errors={errors}
      size={540}
    >
      {type !== 'packets' && <Text size="sm">{t(`${type}Hint`)}</Text>}
      {target.type === 'packets' && (
        <PacketChoices value={choices} onChange={setChoices} chosen={chosen} isInput={target.isInput} />
      )}
      {error ? (
        <ErrorState error={error} onRetry={reload} />
      ) : (
        <Box opacity={latest && !impact ? 0.5 : 1} aria-busy={!impact} aria-live="polite">
          {latest ? <ImpactSummary impact={latest} /> : <LoadingState />}
        </Box>
      )}
      {type === 'redoStale' && <BudgetFields value={budget} onChange={setBudget} />}
      {type === 'packets' && (
        <Text size="sm" c="dimmed">
          {t('packetsHint')}
        </Text>
      )}
    </FormDialog>
  );
}
