import { Option, type Command } from 'commander';
import {
  COLUMN_TYPES,
  DELIMITERS,
  DIALECTS,
  ENCODINGS,
  exportOptions,
  formatOfName,
  FORMATS,
  importOptions,
  METADATA,
  parseOptions,
  type ExportOptions,
  type ImportOptions,
} from '../files/options';

const collect = (value: string, earlier: string[] = []) => [...earlier, value];
const repeatable = (flags: string, description: string) =>
  new Option(flags, `${description} (repeatable)`).argParser(collect);

const forImport = () => [
  new Option('--encoding <name>', `default: detected; ${ENCODINGS.join(', ')}`),
  new Option('--delimiter <name>', `default: detected; ${DELIMITERS.join(', ')}`),
  new Option('--header <row>', 'the number of the header row, or "none"; default: detected'),
  new Option('--sheet <name>', 'default: the first sheet with a table'),
  repeatable('--input-column <name>', 'name the next column, in place of its heading'),
  repeatable('--type <column=type>', COLUMN_TYPES.join(', ')),
  new Option('--force', 'import a file that the processor already holds'),
];

const forExport = () => [
  new Option('--format <name>', `${FORMATS.join(', ')}; default: by the extension of --out, else jsonl`),
  new Option('--dialect <name>', `CSV: ${DIALECTS.join(', ')} (which has decimal commas)`),
  new Option('--excel-text', 'CSV: write text of digits as ="0274", so that Excel keeps its zeros'),
  new Option('--no-excel-text', 'CSV: do not, though the dialect is semicolon'),
  repeatable('--status <status>', 'created, processed, filtered or error'),
  new Option('--search <text>', 'only packets that hold this text'),
  new Option('--filter <expression>', 'only packets that pass this filter'),
  new Option('--order <reference>', 'sort by this field'),
  new Option('--direction <direction>', 'asc or desc'),
  repeatable('--column <reference>', "a field, or an ancestor's as processor.field"),
  repeatable('--meta <name>', METADATA.join(', ')),
];

/** The options of the import and export routes, for a command that reads and writes files. */
export function addFileOptions(command: Command): Command {
  for (const option of forImport()) command.addOption(option.helpGroup('Import options:'));
  for (const option of forExport()) command.addOption(option.helpGroup('Export options:'));
  return command;
}

interface Given {
  inputColumn?: string[];
  type?: string[];
  column?: string[];
  format?: string;
  out?: string;
}

export function importOptionsOf(options: object): ImportOptions {
  const { inputColumn, type } = options as Given;
  const types = type?.map((pair) => /^(.*)=(.*)$/s.exec(pair)?.slice(1) ?? [pair, '']);
  return parseOptions(importOptions, { ...options, columns: inputColumn, types: types && Object.fromEntries(types) });
}

export function exportOptionsOf(options: object): ExportOptions {
  const { column, out, format = out ? formatOfName(out) : 'jsonl' } = options as Given;
  const dialect = /\.(tsv|tab)$/i.test(out ?? '') ? 'tab' : undefined;
  return parseOptions(exportOptions, { dialect, ...options, columns: column, format });
}
