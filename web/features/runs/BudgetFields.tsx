import { Group, Input, Stack } from '@mantine/core';
import { useMessages } from '@/lib/i18n';
import { OptionalNumber } from '@/ui/OptionalNumber';
import { messages } from './messages';

const LIMITS = ['calls', 'tokens', 'cost'] as const;
const LARGEST_GRAPHQL_INT = 2 ** 31 - 1;

export type Budget = Record<(typeof LIMITS)[number], number | null>;

/** A budget that was read from the API, as the API takes it. */
export const budgetInput = (budget?: Budget | null): Budget => ({
  calls: budget?.calls ?? null,
  tokens: budget?.tokens ?? null,
  cost: budget?.cost ?? null,
});

export const budgetIfAny = (budget: Budget) => (LIMITS.some((limit) => budget[limit] !== null) ? budget : null);

interface BudgetFieldsProps {
  value: Budget;
  onChange: (budget: Budget) => void;
  hint?: string;
}

export function BudgetFields({ value, onChange, hint }: BudgetFieldsProps) {
  const t = useMessages(messages);
  return (
    <Stack gap={4} role="group" aria-label={t('budget')}>
      <Input.Label labelElement="div">{t('budget')}</Input.Label>
      <Input.Description>{hint ?? t('budgetHint')}</Input.Description>
      <Group grow gap="xs">
        {LIMITS.map((limit) => (
          <OptionalNumber
            key={limit}
            size="xs"
            label={t(limit)}
            placeholder={t('noLimit')}
            allowDecimal={limit === 'cost'}
            max={LARGEST_GRAPHQL_INT}
            value={value[limit]}
            onChange={(amount) => onChange({ ...value, [limit]: amount })}
          />
        ))}
      </Group>
    </Stack>
  );
}
