import type { Json } from '../../core/json';
import { looksLikeValue, needsQuotes } from '../csv-quoting';
import type { FormatOptions } from '../options';
import type { ExportRow, ExportTable } from './rows';

const DELIMITER_OF = { comma: ',', tab: '\t', semicolon: ';' };
const BOM = '\uFEFF';
/** Text that begins with apostrophes before such a sign gets one more, so that an import can always take one off. */
const FORMULA = /^'*\s*[-=+@]/;
/** A spreadsheet shows the apostrophe, which would spoil a phone number. */
const SIGNED_DIGITS = /^[-+][\d ()-]+$/;
/** What Excel allows a text inside a formula. */
const FORMULA_TEXT = /^.{1,255}$/;

export async function* writeCsv({ columns, batches }: ExportTable, options: FormatOptions): AsyncGenerator<string> {
  const decimalComma = options.dialect === 'semicolon';
  // Decimal commas are for a spreadsheet, which would drop an INN's leading zero.
  const { excelText = decimalComma } = options;
  const delimiter = DELIMITER_OF[options.dialect ?? 'comma'];

  const textCell = (text: string) => {
    if (!needsQuotes(text)) return text;
    if (excelText && (looksLikeValue(text) || SIGNED_DIGITS.test(text)) && FORMULA_TEXT.test(text))
      return `"=""${text}"""`;
    return `"${FORMULA.test(text) ? "'" : ''}${text.replaceAll('"', '""')}"`;
  };
  const cell = (value: Json | undefined) => {
    if (typeof value === 'string') return textCell(value);
    if (value === undefined || value === null) return '';
    if (typeof value === 'object') return textCell(JSON.stringify(value));
    if (delimiter === ',' || typeof value === 'boolean' || Number.isInteger(value)) return String(value);
    // 4,125 could be read as four thousand; 4,1250 cannot.
    const digits = String(value).replace(/^-?[1-9]\d{0,2}\.\d{3}$/, '$&0');
    return decimalComma ? digits.replace('.', ',') : digits;
  };
  const line = (row: ExportRow) => {
    let text = cell(row[0]);
    for (let index = 1; index < columns.length; index++) text += delimiter + cell(row[index]);
    return `${text}\r\n`;
  };

  yield columns.length > 0 ? BOM + line(columns) : BOM;
  for await (const rows of batches) {
    let text = '';
    for (const row of rows) text += line(row);
    yield text;
  }
}
