import { useQuery } from '@apollo/client/react';
import { Button, Checkbox, Group, Popover, Stack, Text, TextInput } from '@mantine/core';
import { IconColumns3, IconSearch } from '@tabler/icons-react';
import { useState } from 'react';
import { FieldsQuery } from '@/features/editor/fields-query';
import { useMessages } from '@/lib/i18n';
import { messages } from '../messages';
import type { ChangeView } from '../use-view';
import { adding, DEFAULT_LAYOUT, hiding, removing, type Column } from './column-layout';

const LISTED = 60;

interface ColumnPickerProps {
  funnelId: string;
  processor: { id: string; name: string };
  columns: Column[];
  change: ChangeView;
}

function TickList({
  names,
  isTicked,
  onTick,
}: {
  names: string[];
  isTicked: (name: string) => boolean;
  onTick: (name: string, ticked: boolean) => void;
}) {
  const t = useMessages(messages);
  return (
    <>
      {names.slice(0, LISTED).map((name) => (
        <Checkbox
          key={name}
          size="xs"
          label={name}
          styles={{ label: { fontSize: 13, overflowWrap: 'anywhere' } }}
          checked={isTicked(name)}
          onChange={({ target }) => onTick(name, target.checked)}
        />
      ))}
      {names.length > LISTED && (
        <Text size="xs" c="dimmed">
          {t('moreToFind', { count: names.length - LISTED })}
        </Text>
      )}
    </>
  );
}

function Choices({ funnelId, processor, columns, change }: ColumnPickerProps) {
  const t = useMessages(messages);
  const [typed, setTyped] = useState('');
  const { data } = useQuery(FieldsQuery, {
    variables: { funnelId, sourceIds: [processor.id] },
    fetchPolicy: 'no-cache',
  });
  const matches = (name: string) => name.toLowerCase().includes(typed.trim().toLowerCase());
  const own = columns.filter(({ inherited }) => !inherited).map(({ reference }) => reference);
  const added = columns.filter(({ inherited }) => inherited).map(({ reference }) => reference);
  const offered = (data?.availableFields ?? []).filter(
    (name) =>
      !columns.some((column) => !column.inherited && column.name === name) && !name.startsWith(`${processor.name}.`),
  );
  const inherited = [...new Set([...offered, ...added])].filter(matches);
  const isShown = (name: string) => columns.some(({ reference, hidden }) => reference === name && !hidden);
  const showOwn = (names: string[], shown: boolean) =>
    change(hiding(columns, ({ reference, hidden }) => (names.includes(reference) ? !shown : hidden)));

  return (
    <Stack gap="xs">
      <TextInput
        size="xs"
        data-autofocus
        aria-label={t('findColumn')}
        placeholder={t('findColumn')}
        leftSection={<IconSearch size={14} />}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      <Stack gap={8} p={2} mah="55vh" style={{ overflowY: 'auto' }}>
        <TickList names={own.filter(matches)} isTicked={isShown} onTick={(name, shown) => showOwn([name], shown)} />
        {inherited.length > 0 && (
          <Text size="xs" fw={600} c="dimmed" mt={4}>
            {t('ancestorFields')}
          </Text>
        )}
        <TickList
          names={inherited}
          isTicked={isShown}
          onTick={(name, shown) => change((params) => (shown ? adding : removing)(params, name))}
        />
      </Stack>
      <Group gap={4} justify="space-between">
        <Button size="compact-xs" variant="subtle" onClick={() => showOwn(own, true)}>
          {t('showAll')}
        </Button>
        <Button
          size="compact-xs"
          variant="subtle"
          onClick={() => change(hiding(columns, (column) => column !== columns[0] && !column.inherited))}
        >
          {t('onlyFirst')}
        </Button>
        <Button size="compact-xs" variant="subtle" onClick={() => change(DEFAULT_LAYOUT)}>
          {t('resetColumns')}
        </Button>
      </Group>
    </Stack>
  );
}

export function ColumnPicker(props: ColumnPickerProps) {
  const t = useMessages(messages);
  const shown = props.columns.filter(({ hidden }) => !hidden).length;
  const someHidden = shown < props.columns.length;
  return (
    <Popover width={340} position="bottom-start" shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <Button size="xs" variant={someHidden ? 'light' : 'default'} leftSection={<IconColumns3 size={15} />}>
          {t('columns')} {someHidden && `${shown}/${props.columns.length}`}
        </Button>
      </Popover.Target>
      <Popover.Dropdown p="sm">
        <Choices {...props} />
      </Popover.Dropdown>
    </Popover>
  );
}
