import { useApolloClient } from '@apollo/client/react';
import { Button, Divider, Group, Select, Stack, Switch, Text, TextInput } from '@mantine/core';
import cronstrue from 'cronstrue';
import 'cronstrue/locales/ru';
import { useState } from 'react';
import { useUnsaved } from '@/features/processors/use-unsaved';
import { BudgetFields, budgetIfAny, budgetInput } from '@/features/runs/BudgetFields';
import { useFormats } from '@/lib/formats';
import { useLocale, useMessages } from '@/lib/i18n';
import { useAction } from '@/lib/use-action';
import { useViewer } from '@/lib/viewer';
import { ErrorList, useFieldErrors } from '@/ui/form-errors';
import { commonMessages } from '@/ui/messages';
import classes from './funnels.module.css';
import type { Funnel } from './live-funnel';
import { messages } from './messages';
import { UpdateFunnel } from './operations';

const PRESETS = [
  ['hourly', '0 * * * *'],
  ['daily', '0 9 * * *'],
  ['weekdays', '0 9 * * 1-5'],
  ['weekly', '0 9 * * 1'],
] as const;

function settingsOf({ schedule, autoRun }: Funnel) {
  return {
    scheduled: schedule !== null,
    cron: schedule?.cron ?? PRESETS[1][1],
    timeZone: schedule?.timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
    scheduleBudget: budgetInput(schedule?.budget),
    automatic: autoRun !== null,
    autoRunBudget: budgetInput(autoRun?.budget),
  };
}

type Settings = ReturnType<typeof settingsOf>;

function useCronText(cron: string): string | undefined {
  const locale = useLocale();
  try {
    return cronstrue.toString(cron, { locale, use24HourTimeFormat: true, verbose: true });
  } catch {
    // Half typed. On saving, the server says what is wrong with it.
    return undefined;
  }
}

export function Automation({ funnel }: { funnel: Funnel }) {
  const t = useMessages(messages);
  const common = useMessages(commonMessages);
  const formats = useFormats();
  const client = useApolloClient();
  const { canEdit } = useViewer();
  const { send, busy, errors, clearErrors } = useAction();
  const { errorAt, otherErrors } = useFieldErrors(errors, ['cron', 'timeZone']);
  const [edited, setEdited] = useState<Settings & { version: number }>();
  const settings = edited ?? { ...settingsOf(funnel), version: funnel.version };
  const { scheduled, cron, timeZone, scheduleBudget, automatic, autoRunBudget, version } = settings;
  const cronText = useCronText(cron);
  useUnsaved(edited !== undefined);

  function edit(changes: Partial<Settings>) {
    setEdited({ ...settings, ...changes });
    clearErrors();
  }

  function discard() {
    setEdited(undefined);
    clearErrors();
  }

  async function save() {
    const changes = {
      schedule: scheduled ? { cron, timeZone, budget: budgetIfAny(scheduleBudget) } : null,
      autoRun: automatic ? { budget: budgetIfAny(autoRunBudget) } : null,
    };
    if (await send(client.mutate({ mutation: UpdateFunnel, variables: { id: funnel.id, changes, version } })))
      discard();
  }

  return (
    <Stack renderRoot={(root) => <fieldset {...root} disabled={!canEdit} />} p="md" m={0} bd={0} miw={0}>
      <Switch
        label={t('schedule')}
        description={t('scheduleHint')}
        checked={scheduled}
        onChange={(event) => edit({ scheduled: event.target.checked })}
      />
      {scheduled && (
        <>
          <Select
            label={t('repeat')}
            placeholder={t('custom')}
            data={PRESETS.map(([name, value]) => ({ value, label: t(name) }))}
            value={PRESETS.some(([, value]) => value === cron) ? cron : null}
            onChange={(value) => value && edit({ cron: value })}
          />
          <TextInput
            label={t('cron')}
            description={cronText}
            inputWrapperOrder={['label', 'input', 'description', 'error']}
            error={errorAt('cron')}
            value={cron}
            onChange={(event) => edit({ cron: event.target.value })}
          />
          <Select
            label={t('timeZone')}
            searchable
            data={[...new Set([timeZone, 'UTC', ...Intl.supportedValuesOf('timeZone')])]}
            error={errorAt('timeZone')}
            value={timeZone}
            onChange={(value) => value && edit({ timeZone: value })}
          />
          <BudgetFields value={scheduleBudget} onChange={(budget) => edit({ scheduleBudget: budget })} />
          {!edited && funnel.nextTickAt && (
            <Text size="sm" fw={600}>
              {t('nextRun', { moment: formats.moment(funnel.nextTickAt) })}
            </Text>
          )}
        </>
      )}
      <Divider />
      <Switch
        label={t('autoRun')}
        description={t('autoRunHint')}
        checked={automatic}
        onChange={(event) => edit({ automatic: event.target.checked })}
      />
      {automatic && <BudgetFields value={autoRunBudget} onChange={(budget) => edit({ autoRunBudget: budget })} />}
      {(scheduled || automatic) && (
        <Text size="xs" c="dimmed">
          {t('pausedHint')}
        </Text>
      )}
      <ErrorList errors={otherErrors} />
      {edited && (
        <Group className={classes.saveBar} justify="flex-end" gap="xs">
          <Button variant="default" onClick={discard}>
            {common('cancel')}
          </Button>
          <Button loading={busy} onClick={save}>
            {common('save')}
          </Button>
        </Group>
      )}
    </Stack>
  );
}
