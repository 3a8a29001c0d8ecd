import { ActionIcon, Button, Input, Paper, Stack } from '@mantine/core';
import { IconPlus, IconX } from '@tabler/icons-react';
import { useState, type ComponentType } from 'react';
import { useMessages } from '@/lib/i18n';
import { messages } from '../messages';
import classes from '../processors.module.css';
import { UNREADABLE, type ControlProps, type FieldProps } from './field';
import { NameInput } from './NameInput';
import { unlessEmpty, type Schema } from './schema';

interface Row {
  key: number;
  name: string;
  value: unknown;
}

function rowsOf(value: unknown, required?: boolean): Row[] {
  const rows = Object.entries(value ?? {}).map(([name, entry], key) => ({ key, name, value: entry }));
  return rows.length === 0 && required ? [{ key: 0, name: '', value: undefined }] : rows;
}

/** Named values, such as `fields: {name: template}`. `Field` draws each value. */
export function RecordControl({
  schema,
  path,
  value,
  onChange,
  labelling,
  Field,
}: ControlProps & { Field: ComponentType<FieldProps> }) {
  const t = useMessages(messages);
  const [rows, setRows] = useState(() => rowsOf(value, labelling.withAsterisk));
  const { label: title = '', description, error, withAsterisk, readOnly } = labelling;
  const entrySchema = schema.additionalProperties as Schema;
  const nested = entrySchema.properties !== undefined;

  function update(next: Row[]) {
    setRows(next);
    const named = next.filter(({ name }) => name.trim());
    onChange(unlessEmpty(Object.fromEntries(named.map((row) => [row.name.trim(), row.value ?? (nested ? {} : '')]))));
  }

  function nameMistake(row: Row) {
    if (!row.name.trim()) return row.value === undefined ? undefined : t('required');
    return rows.find(({ name }) => name.trim() === row.name.trim()) === row ? undefined : t('repeatedName');
  }

  const edit = (row: Row, changes: Partial<Row>) =>
    update(rows.map((other) => (other === row ? { ...row, ...changes } : other)));
  const add = () => update([...rows, { key: (rows.at(-1)?.key ?? 0) + 1, name: '', value: undefined }]);

  return (
    <Input.Wrapper label={title} labelElement="div" description={description} error={error} withAsterisk={withAsterisk}>
      <Stack gap={6} my={5}>
        {rows.map((row, index) => {
          const place = { title, number: String(index + 1) };
          const mistake = nameMistake(row);
          return (
            <Paper
              key={row.key}
              className={classes.row}
              withBorder={nested}
              data-nested={nested || undefined}
              {...(mistake && { [UNREADABLE]: true })}
            >
              <NameInput
                path={path}
                aria-label={t('rowName', place)}
                placeholder={t('namePlaceholder')}
                readOnly={readOnly}
                error={mistake}
                value={row.name}
                onChange={(name) => edit(row, { name })}
              />
              <div className={classes.rowValue}>
                <Field
                  schema={entrySchema}
                  path={[...path, row.name.trim()]}
                  ariaLabel={t('rowValue', place)}
                  value={row.value}
                  onChange={(entry) => edit(row, { value: entry })}
                />
              </div>
              {!readOnly && (
                <ActionIcon
                  variant="subtle"
                  color="gray"
                  mt={4}
                  aria-label={t('removeRow', place)}
                  onClick={() => update(rows.filter((other) => other !== row))}
                >
                  <IconX size={16} />
                </ActionIcon>
              )}
            </Paper>
          );
        })}
        {!readOnly && (
          <Button variant="subtle" size="compact-sm" mr="auto" leftSection={<IconPlus size={14} />} onClick={add}>
            {t('addRow')}
          </Button>
        )}
      </Stack>
    </Input.Wrapper>
  );
}
