import { LIMITS } from '../../core/limits';
import { badRow, FileError, rowTooLong, warning, type Warning } from '../problems';
import { firstRows, isFilled, Literal, textOfCell, type Cell, type Row, type RowBatch } from './cells';
import type { SourceFile } from './source-file';
import { XlsxArchive } from './xlsx-archive';
import { GENERAL } from './xlsx-styles';
import { CellText, readWorkbook, type Sheet, type Workbook } from './xlsx-workbook';

export interface OpenSheet {
  sheets: string[];
  sheet: string;
  rows: () => AsyncIterable<RowBatch>;
  warnings: Warning[];
}

const EXCEL_COLUMNS = 16_384;

export async function openSheet(file: SourceFile, chosen?: string): Promise<OpenSheet> {
  const archive = await XlsxArchive.open(file);
  const workbook = await readWorkbook(archive);
  const sheets = workbook.sheets.map(({ name }) => name);
  const open = (sheet: Sheet, warnings: Warning[]) => {
    return { sheets, sheet: sheet.name, rows: () => sheetRows(archive, workbook, sheet), warnings };
  };

  if (chosen !== undefined) {
    const sheet = workbook.sheets.find(({ name }) => name.toLowerCase() === chosen.toLowerCase());
    if (sheet) return open(sheet, []);
    const message = `There is no sheet "${chosen}". The workbook has: ${sheets.join(', ')}.`;
    throw new FileError('NO_SUCH_SHEET', message, { sheet: chosen, sheets });
  }

  const filled: Sheet[] = [];
  let firstTable: Sheet | undefined;
  for (const sheet of workbook.sheets) {
    const rows = await firstRows(sheetRows(archive, workbook, sheet), 20);
    if (rows.length > 0) filled.push(sheet);
    // A cover or a page of notes may come before the list.
    const isTable = rows.filter(({ cells }) => cells.filter(isFilled).length > 1).length > 1;
    if (isTable && !sheet.hidden) firstTable ??= sheet;
  }
  const sheet = firstTable ?? filled.find(({ hidden }) => !hidden) ?? filled[0];
  if (!sheet) throw new FileError('EMPTY_FILE', 'The workbook has no rows.');
  const others = filled.filter((other) => other !== sheet).map(({ name }) => name);
  return open(sheet, others.length > 0 ? [warning('OTHER_SHEETS', { sheet: sheet.name, others })] : []);
}

async function* sheetRows(archive: XlsxArchive, workbook: Workbook, sheet: Sheet): AsyncGenerator<RowBatch> {
  const text = new CellText();
  let rows: Row[] = [];
  let row: Row = { number: 0, cells: [] };
  let position = -1;
  let characters = 0;
  let cell: Record<string, string | undefined> = {};
  let hasFormula = false;
  let hasValue = false;

  const scan = archive.scan(sheet.path, {
    open(name, attributes) {
      if (name === 'c') {
        cell = attributes();
        position = cell.r ? positionOf(cell.r) : position + 1;
        if (position >= EXCEL_COLUMNS) throw badRow(row.number, 'it has more cells than a sheet can hold.');
        hasFormula = hasValue = false;
      } else if (name === 'row') {
        row = { number: Number(attributes().r ?? row.number + 1), cells: [] };
        position = -1;
        characters = 0;
      } else if (name === 'f') hasFormula = true;
      else if (name === 'v' || name === 'is') hasValue = true;
      text.open(name);
    },
    text: (part) => text.add(part),
    close(name) {
      text.close(name);
      if (name === 'c') {
        const stored = text.take();
        if (hasFormula && (!hasValue || (stored === '' && cell.t !== 'str'))) {
          throw badRow(row.number, 'a formula has no saved value. Open the workbook in a spreadsheet and save it.');
        }
        if (stored === '') return;
        const read = (row.cells[position] = cellOf(stored, cell, workbook, row.number));
        if ((characters += textOfCell(read).length) > LIMITS.payloadBytes) throw rowTooLong(row.number);
      } else if (name === 'row' && row.cells.some(isFilled)) rows.push(row);
    },
  });
  for await (const fraction of scan) {
    yield { rows, fraction };
    rows = [];
  }
}

/** `C7` gives 2. */
function positionOf(reference: string): number {
  let number = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at++) number = number * 26 + reference.charCodeAt(at) - 64;
  return number - 1;
}

function cellOf(stored: string, cell: Record<string, string | undefined>, workbook: Workbook, row: number): Cell {
  const { t: type = 'n', s: styleIndex = 0 } = cell;
  const style = workbook.styles[Number(styleIndex)] ?? GENERAL;
  if (type === 'b') return new Literal(stored === '1' || stored === 'true');
  if (type === 'd') return new Literal(stored.replace(/T00:00:00(?:\.0+)?Z?$/, ''), true);
  if (type === 'n' && Number.isFinite(Number(stored))) return style.cellOf(Number(stored));
  const text = (type === 's' ? workbook.strings.at(Number(stored)) : stored)?.trim();
  if (text === undefined) throw badRow(row, 'a cell refers to a text that the workbook does not hold.');
  // The Text format is how a user says that 123 is not a number.
  return style.isText && text !== '' ? new Literal(text) : text;
}
