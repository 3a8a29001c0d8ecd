import { Button, NativeSelect, Paper, Table, Text, TextInput } from '@mantine/core';
import { useState } from 'react';
import { fieldOf, summaryOf } from '@/features/packets/values';
import { useMessages } from '@/lib/i18n';
import classes from './files.module.css';
import type { ImportOptions, Preview } from './import-api';
import { messages } from './messages';

const TYPES = ['text', 'number', 'number-dot', 'number-comma', 'date', 'date-dmy', 'date-mdy', 'boolean'] as const;
const COLUMNS_AT_A_TIME = 40;

interface PreviewTableProps {
  preview: Preview;
  options: ImportOptions;
  onChange: (options: ImportOptions) => void;
}

/** Without a header, a column is called by its position until the user names it. */
function renaming({ columns = [], types = {}, ...options }: ImportOptions, from: string, to: string): ImportOptions {
  const position = columns.includes(from) ? columns.indexOf(from) : Number(from.replace('column', '')) - 1;
  return {
    ...options,
    columns: Array.from(Object.assign([...columns], { [position]: to }), (name?: string) => name ?? ' '),
    types: Object.fromEntries(Object.entries(types).map(([name, type]) => [name === from ? to : name, type])),
  };
}

function ColumnName({ name, preview, options, onChange }: PreviewTableProps & { name: string }) {
  const t = useMessages(messages);
  if (preview.header !== null || preview.format.startsWith('json')) {
    return (
      <Text inherit truncate title={name} mb={4}>
        {name}
      </Text>
    );
  }
  function commit(input: HTMLInputElement) {
    const typed = input.value.replace(/\s+/g, ' ').trim().normalize();
    const isFree = typed && !/^column\d+$/.test(typed) && !preview.columns.some((column) => column.name === typed);
    if (isFree) onChange(renaming(options, name, typed));
    else input.value = name;
  }
  return (
    <TextInput
      size="xs"
      mb={4}
      aria-label={t('nameOf', { name })}
      defaultValue={name}
      onBlur={({ target }) => commit(target)}
      onKeyDown={(event) => {
        if (event.key !== 'Enter') return;
        event.preventDefault();
        commit(event.currentTarget);
      }}
    />
  );
}

export function PreviewTable(props: PreviewTableProps) {
  const { preview, options, onChange } = props;
  const t = useMessages(messages);
  const [shown, setShown] = useState(COLUMNS_AT_A_TIME);
  const columns = preview.columns.slice(0, shown);
  const more = Math.min(COLUMNS_AT_A_TIME, preview.columns.length - shown);
  const chosen = new Map(Object.entries(options.types ?? {}));
  return (
    <Paper withBorder mah="42vh" style={{ overflow: 'auto' }} tabIndex={0} role="region" aria-label={t('firstRows')}>
      <Table stickyHeader withColumnBorders fz={13} verticalSpacing={4}>
        <Table.Thead>
          <Table.Tr>
            {columns.map(({ name, type }, index) => (
              <Table.Th key={index} miw={140} maw={280} bg="var(--app-surface)" py={6}>
                <ColumnName name={name} {...props} />
                <NativeSelect
                  size="xs"
                  fw={400}
                  aria-label={t('typeOf', { name })}
                  data={(type === 'json' ? [type, ...TYPES] : TYPES).map((value) => ({ value, label: t(value) }))}
                  value={chosen.get(name) ?? type}
                  onChange={({ target }) => onChange({ ...options, types: { ...options.types, [name]: target.value } })}
                />
              </Table.Th>
            ))}
            {more > 0 && (
              <Table.Th bg="var(--app-surface)">
                <Button size="xs" variant="default" onClick={() => setShown(shown + more)}>
                  {t('moreColumns', { count: more })}
                </Button>
              </Table.Th>
            )}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {preview.rows.map((row, index) => (
            <Table.Tr key={index}>
              {columns.map(({ name }) => (
                <td key={name} className={classes.cell} data-number={typeof row[name] === 'number' || undefined}>
                  {summaryOf(fieldOf(row, name)).slice(0, 200)}
                </td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Paper>
  );
}
