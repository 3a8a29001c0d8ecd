import { Checkbox, Radio, Stack } from '@mantine/core';
import { useMessages } from '@/lib/i18n';
import { messages } from './messages';
import type { Choices } from './operations';

const MODES = ['WITH_DESCENDANTS', 'CURRENT_ONLY', 'ALL_OF_PROCESSOR'] as const;

interface PacketChoicesProps {
  value: Choices;
  onChange: (choices: Choices) => void;
  /** Some packets were chosen; without that, only the whole processor can go. */
  chosen: boolean;
}

export function PacketChoices({ value, onChange, chosen }: PacketChoicesProps) {
  const t = useMessages(messages);
  return (
    <Stack gap="sm" role="radiogroup" aria-label={t('what')}>
      {MODES.filter((mode) => chosen || mode === 'ALL_OF_PROCESSOR').map((mode) => (
        <Radio
          key={mode}
          name="mode"
          label={t(mode)}
          description={t(`${mode}_HINT`)}
          checked={value.mode === mode}
          onChange={() => onChange({ ...value, mode })}
        />
      ))}
      {value.mode === 'ALL_OF_PROCESSOR' && (
        <Checkbox
          ml={32}
          label={t('alsoDownstream')}
          checked={value.alsoDownstream}
          onChange={({ target }) => onChange({ ...value, alsoDownstream: target.checked })}
        />
      )}
      <Checkbox
        label={t('purgeCache')}
        checked={value.purgeCache}
        onChange={({ target }) => onChange({ ...value, purgeCache: target.checked })}
      />
    </Stack>
  );
}
