import { Checkbox, SimpleGrid, Stack } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useState } from 'react';
import { useMessages } from '@/lib/i18n';
import { FormDialog } from '@/ui/FormDialog';
import { OptionalNumber } from '@/ui/OptionalNumber';
import { BudgetFields, budgetIfAny, budgetInput } from './BudgetFields';
import { Estimate } from './Estimate';
import { messages } from './messages';
import { useRunActions, type RunTarget } from './use-run-actions';

export function StartDialog({ target, onClose }: { target: RunTarget; onClose: () => void }) {
  const t = useMessages(messages);
  const { start, busy } = useRunActions();
  const [switches, setSwitches] = useState({ searchAgain: false, fresh: false });
  const [maxPackets, setMaxPackets] = useState<number | null>(null);
  const [settledMaxPackets] = useDebouncedValue(maxPackets, 300);
  const [budget, setBudget] = useState(budgetInput());

  async function submit() {
    if (await start(target, { ...switches, maxPackets, budget: budgetIfAny(budget) })) onClose();
  }

  return (
    <FormDialog
      title={t('startTitle')}
      submitLabel={t('start')}
      size={860}
      busy={busy}
      onSubmit={submit}
      onClose={onClose}
    >
      <Estimate {...target} maxPackets={settledMaxPackets || null} searchAgain={switches.searchAgain} />
      <SimpleGrid cols={2} spacing="xl">
        <Stack gap="sm">
          <OptionalNumber
            label={t('maxPackets')}
            placeholder={t('all')}
            min={1}
            max={1e9}
            allowDecimal={false}
            value={maxPackets}
            onChange={setMaxPackets}
          />
          {(['searchAgain', 'fresh'] as const).map((name) => (
            <Checkbox
              key={name}
              label={t(name)}
              description={t(`${name}Hint`)}
              checked={switches[name]}
              onChange={(event) => setSwitches({ ...switches, [name]: event.target.checked })}
            />
          ))}
        </Stack>
        <BudgetFields value={budget} onChange={setBudget} />
      </SimpleGrid>
    </FormDialog>
  );
}
