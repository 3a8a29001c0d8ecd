import { z } from 'zod';
import { parseId } from '../db/ids';
import { FileError } from './problems';

// A query string, a form and a command line give only text, so each option takes its text form too.
const flag = z.union([z.boolean(), z.stringbool()]);
const id = z.coerce.string().transform(parseId);
const anyCase = <const Values extends readonly string[]>(values: Values) =>
  z.preprocess(
    (given) => values.find((value) => value.toLowerCase() === String(given).toLowerCase()) ?? given,
    z.enum(values),
  );
const repeated = <Item extends z.ZodType>(item: Item) => z.preprocess((given) => [given].flat(), z.array(item));
const commaSeparated = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((given) => [given].flat().join(',').split(',').filter(Boolean), z.array(item));

function fromJsonText(given: unknown): unknown {
  try {
    return typeof given === 'string' ? JSON.parse(given) : given;
  } catch {
    return given;
  }
}

export const ENCODINGS = ['utf-8', 'utf-16le', 'utf-16be', 'windows-1251', 'koi8-r', 'ibm866', 'windows-1252'] as const;
export const DELIMITERS = ['tab', 'semicolon', 'pipe', 'comma', 'none'] as const;
export const COLUMN_TYPES = [
  'text',
  'number',
  'number-dot',
  'number-comma',
  'date',
  'date-dmy',
  'date-mdy',
  'boolean',
] as const;
export const FORMATS = ['csv', 'xlsx', 'json', 'jsonl'] as const;
export const DIALECTS = ['comma', 'tab', 'semicolon'] as const;
export const METADATA = ['id', 'parentId', 'ancestorIds', 'runId', 'createdAt', 'status', 'reason'] as const;

export type Encoding = (typeof ENCODINGS)[number];
export type Delimiter = (typeof DELIMITERS)[number];
export type ColumnType = (typeof COLUMN_TYPES)[number];
export type Format = (typeof FORMATS)[number];
export type Metadata = (typeof METADATA)[number];

export const importOptions = z
  .object({
    encoding: anyCase(ENCODINGS),
    delimiter: anyCase(DELIMITERS),
    /** The header's row number, from 1. */
    header: z.union([z.literal('none'), z.coerce.number().int().positive()], 'expected a row number or "none"'),
    sheet: z.string(),
    /** Names for the first columns, in place of the file's own. */
    columns: repeated(z.string()),
    types: z.preprocess(fromJsonText, z.record(z.string(), z.enum(COLUMN_TYPES))),
    force: flag,
  })
  .partial();
export type ImportOptions = z.output<typeof importOptions>;

export const importRequest = importOptions.extend({
  name: z.string('give the name of the file, such as name=companies.csv'),
  progress: flag.optional(),
  partial: flag.optional(),
});

export const formatOptions = z.object({
  format: anyCase(FORMATS).default('csv'),
  dialect: anyCase(DIALECTS).optional(),
  /** Writes text as `="0274"` where a spreadsheet would make it a number or a date. Default: with semicolons. */
  excelText: flag.optional(),
});
export type FormatOptions = z.output<typeof formatOptions>;

export const exportOptions = z
  .object({
    status: commaSeparated(anyCase(['created', 'processed', 'error', 'filtered'])),
    search: z.string(),
    filter: z.string(),
    run: id,
    createdAfter: z.coerce.date(),
    errorCause: z.string(),
    stale: flag,
    ids: commaSeparated(id),
    order: z.string(),
    direction: anyCase(['ASC', 'DESC']),
    columns: repeated(z.string()),
    meta: commaSeparated(anyCase(METADATA)),
  })
  .partial()
  .extend(formatOptions.shape);
export type ExportOptions = z.output<typeof exportOptions>;

export const yieldOptions = formatOptions.extend({ by: z.string().optional() });

export function parseOptions<Schema extends z.ZodType>(schema: Schema, given: unknown): z.output<Schema> {
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) => `Option ${path.join('.')}: ${message}.`);
  throw new FileError('BAD_OPTION', faults.join(' '));
}

const FORMAT_OF_EXTENSION = new Map<string, Format>([
  ...FORMATS.map((format) => [format, format] as const),
  ['tsv', 'csv'],
  ['tab', 'csv'],
  ['txt', 'csv'],
  ['xlsm', 'xlsx'],
  ['ndjson', 'jsonl'],
]);

export function formatOfName(name: string): Format {
  const format = FORMAT_OF_EXTENSION.get(name.split('.').at(-1)?.toLowerCase() ?? '');
  if (format) return format;
  throw new FileError('UNSUPPORTED_FILE', `"${name}" is not a .csv, .tsv, .txt, .xlsx, .json or .jsonl file.`);
}
