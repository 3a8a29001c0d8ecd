import { PassThrough, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { ZipFile } from 'yazl';
import type { Json } from '../../core/json';
import { LIMITS } from '../../core/limits';
import { namesIdentifier } from '../headings';
import type { ExportRow, ExportTable } from './rows';
import { SHEET_END, sheetPath, sheetStart, STYLE, workbookParts } from './xlsx-parts';

/** Excel's limits. One row of each sheet is its header. */
const ROWS_PER_SHEET = 1_048_575;
const CELL_CHARACTERS = LIMITS.xlsxCellCharacters;
const EXACT_INTEGERS = 1e15;
const CUT_MARK = '… [cut]';

export async function* writeXlsx(table: ExportTable): AsyncGenerator<Buffer> {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  const stop = new AbortController();
  const filling = fill(zip, table, stop.signal).catch((error: Error) => void output.destroy(error));
  try {
    yield* output;
  } finally {
    stop.abort();
    await filling;
  }
}

async function fill(zip: ZipFile, { columns, batches }: ExportTable, signal: AbortSignal): Promise<void> {
  const rowXml = rowWriter(columns);
  const source = (async function* () {
    yield* batches;
  })();
  const nextRows = async () => (await source.next()).value;
  let waiting = await nextRows();
  const widths = columns.map((name, index) => widthOf([name, ...(waiting ?? []).map((row) => row[index])]));

  async function* sheet() {
    yield sheetStart(widths) + rowXml(columns, 1);
    for (let count = 0; waiting && count < ROWS_PER_SHEET;) {
      const rows = waiting.slice(0, ROWS_PER_SHEET - count);
      yield rows.map((row) => rowXml(row, ++count + 1)).join('');
      waiting = rows.length < waiting.length ? waiting.slice(rows.length) : await nextRows();
    }
    yield SHEET_END;
  }

  let sheetCount = 0;
  do {
    const part = new PassThrough();
    zip.addReadStream(part, sheetPath(++sheetCount), { compressionLevel: 2 });
    await pipeline(sheet, part, { signal });
  } while (waiting);
  for (const [path, xml] of workbookParts(sheetCount)) zip.addBuffer(Buffer.from(xml), path);
  zip.end();
}

function widthOf(values: ExportRow): number {
  return Math.min(50, Math.max(8, ...values.map((value) => JSON.stringify(value ?? '').length)) + 1);
}

/** 0 gives `A`, and 26 `AA`. */
function lettersOf(index: number): string {
  return (index >= 26 ? lettersOf(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26));
}

function rowWriter(columns: string[]): (row: ExportRow, number: number) => string {
  const kinds = columns.map((name, index) => ({ letters: lettersOf(index), isIdentifier: namesIdentifier(name) }));
  return (row, number) => {
    let xml = `<row r="${number}">`;
    for (const [index, { letters, isIdentifier }] of kinds.entries()) {
      const value = row[index] ?? '';
      if (value === '') continue;
      const content =
        number === 1 ? textCell(value, STYLE.heading) : isIdentifier ? textCell(value, STYLE.text) : cell(value);
      xml += `<c r="${letters}${number}"${content}</c>`;
    }
    return `${xml}</row>`;
  };
}

const LOCAL_DATE = /^\d{4}-\d\d-\d\d(?:T\d\d:\d\d:\d\d)?$/;
const LIKE_A_VALUE = /^(?:[-−+=\d[{]|(?:true|false|истина|ложь)$)/i;
const DAY_MS = 86_400_000;
const SERIAL_OF_1970 = 25_569;
/** Spreadsheets disagree about the days before 1 March 1900. */
const FIRST_SURE_SERIAL = 61;

/** The rest of a cell's opening tag, and its content. */
function cell(value: Json): string {
  if (typeof value === 'boolean') return ` t="b"><v>${Number(value)}</v>`;
  if (typeof value === 'number') {
    if (Math.abs(value) >= EXACT_INTEGERS && Number.isSafeInteger(value)) return textCell(value, STYLE.text);
    // Without a format, Excel shows twelve digits and more as 1.2E+11.
    return `${Number.isSafeInteger(value) && Math.abs(value) >= 1e11 ? ` s="${STYLE.integer}"` : ''}><v>${value}</v>`;
  }
  if (typeof value !== 'string' || !LIKE_A_VALUE.test(value)) return textCell(value);
  if (LOCAL_DATE.test(value)) {
    const hasTime = value.includes('T');
    const date = new Date(hasTime ? `${value}Z` : value);
    const serial = date.getTime() / DAY_MS + SERIAL_OF_1970;
    if (serial >= FIRST_SURE_SERIAL && date.toISOString().startsWith(value)) {
      return ` s="${hasTime ? STYLE.dateTime : STYLE.date}"><v>${serial}</v>`;
    }
  }
  return textCell(value, STYLE.text);
}

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '\r': '&#13;',
  '\n': '\n',
  '\t': '\t',
};
const UNSAFE = /[&<>\p{Cc}\uFFFE\uFFFF]|_(?=x[\da-fA-F]{4}_)/gu;

/** An inline string is never a formula, whatever it begins with. */
function textCell(value: Json, style = 0): string {
  let text = typeof value === 'string' ? value : JSON.stringify(value);
  if (text.length > CELL_CHARACTERS) text = text.slice(0, CELL_CHARACTERS - CUT_MARK.length) + CUT_MARK;
  const escaped = text.replace(
    UNSAFE,
    (character) => ENTITIES[character] ?? `_x${character.charCodeAt(0).toString(16).padStart(4, '0').toUpperCase()}_`,
  );
  return `${style ? ` s="${style}"` : ''} t="inlineStr"><is><t xml:space="preserve">${escaped}</t></is>`;
}
