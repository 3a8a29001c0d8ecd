import { Checkbox, Radio, Stack, Text } from '@mantine/core';
import { useMessages } from '@/lib/i18n';
import { messages } from './messages';
import type { Choices } from './operations';

const MODES = ['WITH_DESCENDANTS', 'CURRENT_ONLY', 'ALL_OF_PROCESSOR'] as const;

interface PacketChoicesProps {
  value: Choices;
  onChange: (choices: Choices) => void;
  /** Some packets were chosen; without that, only the whole processor can go. */
  chosen: boolean;
  isInput: boolean;
}

export function PacketChoices({ value, onChange, chosen, isInput }: PacketChoicesProps) {
  const t = useMessages(messages);
  const hintOf = (mode: Choices['mode']) => t(isInput && mode === 'ALL_OF_PROCESSOR' ? 'inputHint' : `${mode}_HINT`);
  return (
    <Stack gap="sm">
      {chosen ? (
        <Stack gap="sm" role="radiogroup" aria-label={t('what')}>
          {MODES.map((mode) => (
            <Radio
              key={mode}
              name="mode"
              label={t(mode)}
              description={hintOf(mode)}
              checked={value.mode === mode}
              onChange={() => onChange({ ...value, mode })}
            />
          ))}
        </Stack>
      ) : (
        <Text size="sm">{hintOf('ALL_OF_PROCESSOR')}</Text>
      )}
      {value.mode === 'ALL_OF_PROCESSOR' && (
        <Checkbox
          ml={chosen ? 32 : 0}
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
