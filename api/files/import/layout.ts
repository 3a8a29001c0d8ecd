import type { ImportOptions } from '../options';
import { FileError, warning, type Warning } from '../problems';
import { isFilled, textOfCell, type Cell, type Row } from './cells';
import { isUsualHeading } from '../headings';
import { ANY_READING, readingsOf } from './readings';

/** Where the table stands in a file. */
export interface Layout {
  header?: Row;
  firstDataRow: number;
  warnings: Warning[];
}

export const LAYOUT_SAMPLE_ROWS = 200;

const YEAR = /^(?:19|20)\d\d$/;
const CONTACT_OR_COMPANY = /\S@\S+\.\w|^https?:\/\/|^\+\d|^(?:ООО|ОАО|ЗАО|ПАО|АО|ИП) |\s(?:LLC|Inc|Ltd|GmbH)\.?$/;

function isValue(cell: Cell): boolean {
  const text = textOfCell(cell);
  return !YEAR.test(text) && (readingsOf(text, ANY_READING) !== 0 || CONTACT_OR_COMPANY.test(text));
}

const filledOf = (row: Row) => row.cells.filter(isFilled);
const headingsIn = (row: Row) => filledOf(row).filter((cell) => isUsualHeading(textOfCell(cell))).length;
const hasValues = (row: Row) => filledOf(row).some(isValue);

/** `sample` is the first rows that are not empty. */
export function findLayout(sample: Row[], chosen: ImportOptions['header']): Layout {
  if (chosen === 'none') return { firstDataRow: 1, warnings: [] };
  if (chosen !== undefined) {
    const header = sample.find(({ number }) => number === chosen);
    if (!header) throw new FileError('BAD_OPTION', `Row ${chosen} is empty or too far down to be the header.`);
    return { header, firstDataRow: chosen + 1, warnings: [] };
  }

  const start = findStart(sample);
  const first = sample[start];
  if (!first) return { firstDataRow: 1, warnings: [] };
  // A header may name columns by dates or numbers, but then it has a usual heading too.
  if (hasValues(first) && headingsIn(first) === 0) {
    const above = sample[start - 1];
    if (above && filledOf(above).length > 1 && !hasValues(above)) return headedBy(above, start - 1);
    // With no header to show where the table starts, a short row may be a record.
    return { firstDataRow: 1, warnings: [warning('NO_HEADER', {})] };
  }
  return headedBy(first, start);
}

function headedBy(header: Row, rows: number): Layout {
  return { header, firstDataRow: header.number + 1, warnings: rows > 0 ? [warning('TITLE_SKIPPED', { rows })] : [] };
}

/** Passes titles and notes like "Exported: 31.01.2024", which are narrower than the table. */
function findStart(sample: Row[]): number {
  const widths = sample.map((row) => filledOf(row).length);
  const usualWidth = widths.toSorted((a, b) => a - b)[Math.floor(widths.length * 0.75)] ?? 0;
  const start = sample.findIndex((row, index) => {
    const width = widths[index] ?? 0;
    const isNote = width <= 2 && width < usualWidth;
    const headings = headingsIn(row);
    if (width === 1 && usualWidth === 1) return headings > 0 || !sample.slice(1, 5).some((next) => headingsIn(next));
    return headings === width || (!isNote && (width > usualWidth / 2 || headings > 1));
  });
  return Math.max(start, 0);
}
