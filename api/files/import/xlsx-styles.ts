import { format as formatNumber, dateFromSerial, getFormatDateInfo, isDateFormat } from 'numfmt';
import { Literal, Numeral, type Cell } from './cells';
import { tooLarge, type XlsxArchive } from './xlsx-archive';

/** What a cell's number format says about its value. */
export interface Style {
  isText: boolean;
  cellOf(value: number): Cell;
}

export const GENERAL: Style = { isText: false, cellOf: (value) => new Numeral(String(value)) };

// Of the formats that a file names by number alone, those that matter here.
const BUILT_IN_FORMATS: [pattern: string, ids: number[]][] = [
  ['0.00', [2]],
  ['yyyy-mm-dd', [14, 15, 16, 17]],
  ['hh:mm:ss', [18, 19, 20, 21, 45, 47]],
  ['yyyy-mm-dd hh:mm', [22]],
  ['[h]:mm:ss', [46]],
  ['@', [49]],
];
const MAX_STYLES = 100_000;

export async function readStyles(archive: XlsxArchive, path: string, daysAfter1900: number): Promise<Style[]> {
  const formats = new Map(
    BUILT_IN_FORMATS.flatMap(([pattern, ids]) => ids.map((id) => [id, styleOf(pattern, daysAfter1900)] as const)),
  );
  const styles: Style[] = [];
  let section = '';
  await archive.read(path, {
    open(name, attributes, decode) {
      if (['numFmts', 'cellStyleXfs', 'cellXfs', 'dxfs'].includes(name)) section = name;
      const { numFmtId, formatCode = '' } = attributes();
      if (section === 'numFmts' && name === 'numFmt') {
        formats.set(Number(numFmtId), styleOf(decode(formatCode), daysAfter1900));
      }
      if (section === 'cellXfs' && name === 'xf') styles.push(formats.get(Number(numFmtId)) ?? GENERAL);
      if (styles.length + formats.size > MAX_STYLES) throw tooLarge(`It has over ${MAX_STYLES} styles.`);
    },
  });
  return styles;
}

const LAST_SERIAL = 2_958_465;
const pad = (part: number) => String(part).padStart(2, '0');

function styleOf(pattern: string, daysAfter1900: number): Style {
  if (pattern === '@') return { ...GENERAL, isText: true };
  // Formats like 0000000000 and 00.00 are how spreadsheets keep the zeros of an INN or an activity code.
  if (/^0+(?:\.0+)?$/.test(pattern)) {
    const cellOf = (value: number) => {
      const shown = formatNumber(pattern, value);
      return new Numeral(Number(shown) === value ? shown : String(value));
    };
    return { isText: false, cellOf };
  }
  if (!isDateFormat(pattern)) return GENERAL;
  const shows = getFormatDateInfo(pattern);
  const cellOf = (serial: number) => {
    if (serial < 0 || serial > LAST_SERIAL) return GENERAL.cellOf(serial);
    if (!shows.year && !shows.month && !shows.day) return new Literal(formatNumber('[hh]:mm:ss', serial));
    const [year, month, day, ...time] = dateFromSerial(serial + daysAfter1900);
    const date = `${year}-${pad(month)}-${pad(day)}`;
    return new Literal(shows.hours || time.some(Boolean) ? `${date}T${time.map(pad).join(':')}` : date, true);
  };
  return { isText: false, cellOf };
}
