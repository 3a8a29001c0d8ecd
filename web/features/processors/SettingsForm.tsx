import { Anchor, Group, MultiSelect, Stack, TextInput } from '@mantine/core';
import { IconChevronDown, IconChevronRight } from '@tabler/icons-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { ExpressionEditor } from '@/features/editor/ExpressionEditor';
import type { Funnel } from '@/features/funnels/live-funnel';
import type { UserError } from '@/lib/errors';
import { useMessages } from '@/lib/i18n';
import { useViewer } from '@/lib/viewer';
import { useErrorText } from '@/ui/error-text';
import { ErrorList } from '@/ui/form-errors';
import { OptionalNumber } from '@/ui/OptionalNumber';
import { possibleSources, type Draft } from './draft';
import { FormContext, isAt, UNREADABLE } from './form/field';
import type { Settings } from './form/schema';
import { SchemaFields } from './form/SchemaField';
import type { Kind } from './kinds';
import { messages } from './messages';
import classes from './processors.module.css';

interface SettingsFormProps {
  funnel: Funnel;
  kind: Kind;
  processorId?: string;
  draft: Draft;
  onChange: (draft: Draft) => void;
  onSubmit: () => void;
  errors: readonly UserError[];
  notice?: ReactNode;
  footer: ReactNode;
}

function pathOf(error: UserError): string[] {
  const [first, ...rest] = error.field ?? (error.code === 'NAME_TAKEN' ? ['name'] : []);
  return first ? [first === 'sources' ? 'sourceIds' : first, ...rest] : [];
}

const textAt = (draft: Draft, path: string[]) =>
  JSON.stringify(path.reduce<unknown>((value, key) => (value as Settings | null | undefined)?.[key], draft));

function showFirst(form: HTMLFormElement | null, selector: string): boolean {
  const mistake = form?.querySelector<HTMLElement>(selector);
  mistake?.scrollIntoView({ block: 'center' });
  mistake?.focus();
  return Boolean(mistake);
}

export function SettingsForm({
  funnel,
  kind,
  processorId,
  draft,
  onChange,
  onSubmit,
  notice,
  footer,
  ...props
}: SettingsFormProps) {
  const t = useMessages(messages);
  const errorText = useErrorText();
  const readOnly = !useViewer().canEdit;
  const form = useRef<HTMLFormElement>(null);
  const [expanded, setExpanded] = useState(Boolean(draft.when || draft.maxPackets || draft.packetsPerSecond));
  useEffect(() => {
    if (props.errors.length > 0) showFirst(form.current, '[aria-invalid=true]');
  }, [props.errors]);

  // A mistake is shown until its field is changed.
  const [sent, setSent] = useState(draft);
  const errors = props.errors
    .map((error) => ({ ...error, message: errorText(error), field: pathOf(error) }))
    .filter(({ field }) => textAt(sent, field) === textAt(draft, field));
  const errorAt = (name: keyof Draft) => errors.find((error) => isAt(error, [name]))?.message;
  const settingOf = ({ field }: (typeof errors)[number]) =>
    field[0] === 'config' ? kind.schema.properties?.[field[1] ?? ''] : undefined;
  const unplaced = errors.filter(
    (error) => !settingOf(error) && !(error.field[0] !== 'config' && String(error.field[0]) in draft),
  );
  const showMore = expanded || errors.some((error) => settingOf(error)?.advanced) || Boolean(errorAt('when'));

  const { sourceIds } = draft;
  const tableId = funnel.processors.find(({ name }) => name === draft.config.table)?.id;
  const edit = (changes: Partial<Draft>) => onChange({ ...draft, ...changes });
  const submit = () => {
    if (showFirst(form.current, `[${UNREADABLE}] [aria-invalid=true]`)) return;
    setSent(draft);
    onSubmit();
  };
  const config = {
    schema: kind.schema,
    path: ['config'],
    value: draft.config,
    onChange: (value: unknown) => edit({ config: value as Settings }),
  };
  const condition = (name: 'filter' | 'when') => (
    <ExpressionEditor
      mode="filter"
      funnelId={funnel.id}
      sourceIds={sourceIds}
      label={t(name)}
      description={t(`${name}Hint`)}
      placeholder={t(`${name}Example`)}
      readOnly={readOnly}
      error={errorAt(name)}
      value={draft[name] ?? ''}
      onChange={(text) => edit({ [name]: text || null })}
      onSubmit={submit}
    />
  );

  return (
    <form
      ref={form}
      className={classes.form}
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      <FormContext value={{ funnel, kind, processorId, sourceIds, tableId, errors, readOnly }}>
        <Stack className={classes.fields}>
          {notice}
          <TextInput
            label={t('name')}
            required
            readOnly={readOnly}
            error={errorAt('name')}
            value={draft.name}
            onChange={(event) => edit({ name: event.target.value })}
          />
          {kind.type !== 'input' && (
            <>
              <MultiSelect
                label={t('sourceIds')}
                description={t('sourcesHint')}
                data={possibleSources(funnel, processorId).map(({ id, name }) => ({ value: id, label: name }))}
                readOnly={readOnly}
                error={errorAt('sourceIds')}
                value={sourceIds}
                onChange={(chosen) => edit({ sourceIds: chosen })}
              />
              {condition('filter')}
              <SchemaFields {...config} only={(field) => !field.advanced} />
              <Anchor
                component="button"
                type="button"
                size="sm"
                className={classes.more}
                aria-expanded={showMore}
                onClick={() => setExpanded(!showMore)}
              >
                {showMore ? <IconChevronDown size={16} /> : <IconChevronRight size={16} />}
                {t('more')}
              </Anchor>
              <Stack display={showMore ? undefined : 'none'}>
                {condition('when')}
                <Group grow align="flex-start" gap="xs">
                  {(['maxPackets', 'packetsPerSecond'] as const).map((name) => (
                    <OptionalNumber
                      key={name}
                      label={t(name)}
                      placeholder={t('noLimit')}
                      allowDecimal={name === 'packetsPerSecond'}
                      max={1e9}
                      readOnly={readOnly}
                      error={errorAt(name)}
                      value={draft[name]}
                      onChange={(value) => edit({ [name]: value })}
                    />
                  ))}
                </Group>
                <SchemaFields {...config} only={(field) => Boolean(field.advanced)} />
              </Stack>
            </>
          )}
        </Stack>
      </FormContext>
      {!readOnly && (
        <Stack className={classes.footer} gap="xs">
          <ErrorList errors={unplaced} />
          <Group justify="flex-end" gap="xs">
            {footer}
          </Group>
        </Stack>
      )}
    </form>
  );
}
