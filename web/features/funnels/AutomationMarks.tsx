import { ThemeIcon, Tooltip } from '@mantine/core';
import { IconBolt, IconClock, type Icon } from '@tabler/icons-react';
import { useFormats } from '@/lib/formats';
import { useMessages } from '@/lib/i18n';
import { messages } from './messages';

function Mark({ label, Picture }: { label: string; Picture: Icon }) {
  return (
    <Tooltip label={label}>
      <ThemeIcon variant="light" size={22} radius="xl" role="img" aria-label={label}>
        <Picture size={14} />
      </ThemeIcon>
    </Tooltip>
  );
}

/** Shows that a funnel starts runs, and so may spend money, by itself. */
export function AutomationMarks({ funnel }: { funnel: { nextTickAt: string | null; autoRun: object | null } }) {
  const t = useMessages(messages);
  const { moment } = useFormats();
  return (
    <>
      {funnel.nextTickAt && <Mark label={t('nextRun', { moment: moment(funnel.nextTickAt) })} Picture={IconClock} />}
      {funnel.autoRun && <Mark label={t('autoRunIsOn')} Picture={IconBolt} />}
    </>
  );
}
