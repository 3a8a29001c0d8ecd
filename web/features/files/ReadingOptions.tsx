import { Group, NativeSelect } from '@mantine/core';
import { useMessages } from '@/lib/i18n';
import { isWorkbook, PASTED_NAME, type ImportOptions, type Preview } from './import-api';
import { messages } from './messages';

const ENCODINGS = ['UTF-8', 'Windows-1251', 'UTF-16LE', 'UTF-16BE', 'KOI8-R', 'IBM866', 'Windows-1252'];
const DELIMITERS = ['comma', 'semicolon', 'tab', 'pipe', 'none'] as const;
const HEADER_ROWS = 30;

interface ReadingOptionsProps {
  fileName: string;
  /** What the server detected; absent while the file cannot be read. */
  detected?: Preview;
  value: ImportOptions;
  onChange: (options: ImportOptions) => void;
}

export function ReadingOptions({ fileName, detected, value, onChange }: ReadingOptionsProps) {
  const t = useMessages(messages);
  const isText = !isWorkbook(fileName);
  const isJson = /\.(nd)?jsonl?$/i.test(fileName);
  const headerRows = Array.from({ length: Math.max(HEADER_ROWS, detected?.header ?? 0) }, (_, index) =>
    String(index + 1),
  );

  function select(option: 'encoding' | 'delimiter' | 'header' | 'sheet', choices: { value: string; label: string }[]) {
    const chosen = value[option] ?? (detected ? String(detected[option] ?? 'none') : '');
    return (
      <NativeSelect
        size="xs"
        w={170}
        label={t(option)}
        data={chosen ? choices : [{ value: '', label: t('automatic') }, ...choices]}
        value={chosen}
        // Read another way, the file has other columns, so the chosen types and names no longer apply.
        onChange={({ target }) => onChange({ ...value, types: undefined, columns: undefined, [option]: target.value })}
      />
    );
  }

  return (
    <Group gap="sm">
      {!isText &&
        detected &&
        select(
          'sheet',
          detected.sheets.map((sheet) => ({ value: sheet, label: sheet })),
        )}
      {isText &&
        fileName !== PASTED_NAME &&
        select(
          'encoding',
          ENCODINGS.map((label) => ({ value: label.toLowerCase(), label })),
        )}
      {isText &&
        !isJson &&
        select(
          'delimiter',
          DELIMITERS.map((name) => ({ value: name, label: t(name) })),
        )}
      {!isJson &&
        select('header', [
          { value: 'none', label: t('none') },
          ...headerRows.map((row) => ({ value: row, label: t('headerRow', { row }) })),
        ])}
    </Group>
  );
}
