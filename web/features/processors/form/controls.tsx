import { useQuery } from '@apollo/client/react';
import { Button, Group, MultiSelect, Select, TagsInput, Text, type ComboboxData } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { useState } from 'react';
import { ConnectionDialog } from '@/features/connections/ConnectionDialog';
import { ConnectionsQuery } from '@/features/connections/operations';
import { ExpressionEditor } from '@/features/editor/ExpressionEditor';
import { useMessages } from '@/lib/i18n';
import { useViewer } from '@/lib/viewer';
import { messages } from '../messages';
import { useChoices } from './choices';
import { UNREADABLE, useFormScope, type ControlProps } from './field';
import { unlessEmpty } from './schema';

/** Only what reads back as it was typed is a constant, so 0274 and 62.10 stay text. */
const constantOrText = (text: string) =>
  [true, false, Number(text)].find((constant) => Number.isFinite(+constant) && String(constant) === text) ?? text;

export function TemplateControl({ schema, value, onChange, labelling }: ControlProps) {
  const { funnel, sourceIds } = useFormScope();
  const tall = schema.widget !== undefined;
  return (
    <ExpressionEditor
      {...labelling}
      mode="template"
      funnelId={funnel.id}
      sourceIds={sourceIds}
      ariaLabel={labelling['aria-label']}
      required={labelling.withAsterisk}
      singleLine={!tall && !String(value).includes('\n')}
      rows={tall ? 3 : 1}
      value={String(value ?? '')}
      onChange={(text) => onChange(schema.anyOf && text ? constantOrText(text) : text || undefined)}
    />
  );
}

export function JsonControl({ schema, value, onChange, labelling, ...field }: ControlProps) {
  const t = useMessages(messages);
  const [text, setText] = useState(JSON.stringify(value, null, 2) ?? '');
  const [unreadable, setUnreadable] = useState(false);

  function edit(typed: unknown = '') {
    setText(String(typed));
    try {
      onChange(String(typed).trim() ? JSON.parse(String(typed)) : undefined);
      setUnreadable(false);
    } catch {
      setUnreadable(true);
    }
  }

  return (
    <div {...(unreadable && { [UNREADABLE]: true })}>
      <TemplateControl
        {...field}
        schema={{ ...schema, widget: 'json' }}
        value={text}
        onChange={edit}
        labelling={{ ...labelling, error: unreadable ? t('badJson') : labelling.error }}
      />
    </div>
  );
}

export function ChoiceControl({
  schema,
  value,
  onChange,
  labelling,
  options,
}: ControlProps & { options: ComboboxData }) {
  return (
    <Select
      {...labelling}
      data={options}
      allowDeselect={false}
      clearable={!labelling.withAsterisk && schema.default === undefined && !labelling['aria-label']}
      value={(value ?? schema.default ?? null) as string | null}
      onChange={(chosen) => onChange(chosen ?? undefined)}
    />
  );
}

export function TableControl(control: ControlProps) {
  const { funnel, processorId } = useFormScope();
  const others = funnel.processors.filter(({ id }) => id !== processorId);
  return <ChoiceControl {...control} options={others.map(({ name }) => name)} />;
}

export function ConnectionControl(control: ControlProps) {
  const t = useMessages(messages);
  const { kind } = useFormScope();
  const { isAdmin } = useViewer();
  const [creating, setCreating] = useState(false);
  const { data } = useQuery(ConnectionsQuery, { fetchPolicy: 'cache-and-network' });
  const saved = data?.connections.map(({ name }) => name) ?? [];
  // A funnel file may name a connection that this installation lacks.
  const chosen = control.value as string | undefined;
  const missing = chosen && !saved.includes(chosen) ? chosen : undefined;
  const options = missing ? [...saved, missing] : saved;
  const inputContainer = (input: React.ReactNode) => (
    <Group gap="xs" wrap="nowrap" align="flex-start">
      <div style={{ flex: 1 }}>
        {input}
        {data && missing && (
          <Text size="xs" c="orange" mt={5}>
            {t('missingConnection', { name: missing })}
          </Text>
        )}
      </div>
      {isAdmin && (
        <Button variant="default" mt={5} leftSection={<IconPlus size={14} />} onClick={() => setCreating(true)}>
          {t('newConnection')}
        </Button>
      )}
    </Group>
  );
  const labelling = {
    ...control.labelling,
    inputContainer,
    placeholder: options.length ? undefined : t('noConnections'),
  };
  return (
    <>
      <ChoiceControl {...control} labelling={labelling} options={options} />
      {creating && (
        <ConnectionDialog
          suggestedName={missing}
          baseUrl={kind.defaultBaseUrl}
          onSaved={control.onChange}
          onClose={() => setCreating(false)}
        />
      )}
    </>
  );
}

export function ListControl({ schema: { items = {} }, value, onChange, labelling }: ControlProps) {
  const t = useMessages(messages);
  const choicesOf = useChoices();
  const texts = Array.isArray(value) ? value.map(String) : [];
  // What is no number is sent as typed, for the server to refuse by name.
  const toItem = (text: string) => (items.type === 'string' || Number.isNaN(Number(text)) ? text : Number(text));
  const change = (chosen: string[]) => onChange(unlessEmpty(chosen.map(toItem)));
  if (items.enum) return <MultiSelect {...labelling} data={choicesOf(items.enum)} value={texts} onChange={change} />;
  return <TagsInput {...labelling} placeholder={t('listPlaceholder')} value={texts} onChange={change} />;
}
