import { Button, NativeSelect, Paper, Table, Text } from '@mantine/core';
import { useState } from 'react';
import { fieldOf, summaryOf } from '@/features/packets/values';
import { useMessages } from '@/lib/i18n';
import classes from './files.module.css';
import type { Preview } from './import-api';
import { messages } from './messages';

const TYPES = ['text', 'number', 'number-dot', 'number-comma', 'date', 'date-dmy', 'date-mdy', 'boolean'] as const;
const COLUMNS_AT_A_TIME = 40;

interface PreviewTableProps {
  preview: Preview;
  types: Record<string, string>;
  onChange: (types: Record<string, string>) => void;
}

export function PreviewTable({ preview, types, onChange }: PreviewTableProps) {
  const t = useMessages(messages);
  const [shown, setShown] = useState(COLUMNS_AT_A_TIME);
  const columns = preview.columns.slice(0, shown);
  const more = Math.min(COLUMNS_AT_A_TIME, preview.columns.length - shown);
  const chosen = new Map(Object.entries(types));
  return (
    <Paper withBorder mah="42vh" style={{ overflow: 'auto' }} tabIndex={0} role="region" aria-label={t('firstRows')}>
      <Table stickyHeader withColumnBorders fz={13} verticalSpacing={4}>
        <Table.Thead>
          <Table.Tr>
            {columns.map(({ name, type }) => (
              <Table.Th key={name} miw={140} maw={280} bg="var(--app-surface)" py={6}>
                <Text inherit truncate title={name} mb={4}>
                  {name}
                </Text>
                <NativeSelect
                  size="xs"
                  fw={400}
                  aria-label={t('typeOf', { name })}
                  data={(type === 'json' ? [type, ...TYPES] : TYPES).map((value) => ({ value, label: t(value) }))}
                  value={chosen.get(name) ?? type}
                  onChange={({ target }) => onChange({ ...types, [name]: target.value })}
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
