import { posix } from 'node:path';
import { format as formatNumber, dateFromSerial, getFormatDateInfo, isDateFormat } from 'numfmt';
import { LIMITS } from '../../core/limits';
import { Literal, Numeral, type Cell } from './cells';
import { tooLarge, type XlsxArchive } from './xlsx-archive';

export interface Sheet {
  name: string;
  path: string;
  hidden: boolean;
}

/** What a cell's number format says about its value. */
export interface Style {
  isText: boolean;
  cellOf(value: number): Cell;
}

export interface Workbook {
  sheets: Sheet[];
  styles: Style[];
  strings: SharedStrings;
}

export const GENERAL: Style = { isText: false, cellOf: (value) => new Numeral(String(value)) };

export async function readWorkbook(archive: XlsxArchive): Promise<Workbook> {
  const targets = new Map<string | undefined, string>();
  await archive.read('xl/_rels/workbook.xml.rels', {
    open(name, attributes) {
      if (name !== 'Relationship') return;
      const { Id, Type = '', Target = '' } = attributes();
      const path = posix.resolve('/xl', Target).slice(1);
      const type = posix.basename(Type);
      if (!archive.has(path)) return;
      if (type === 'worksheet') targets.set(Id, path);
      else if (type === 'styles' || type === 'sharedStrings') targets.set(type, path);
    },
  });

  const sheets: Sheet[] = [];
  let daysAfter1900 = 0;
  await archive.read('xl/workbook.xml', {
    open(element, attributes, decode) {
      if (element === 'workbookPr' && /^(?:1|true)$/.test(attributes().date1904 ?? '')) daysAfter1900 = 1462;
      if (element !== 'sheet') return;
      const { name = '', state = 'visible', ...others } = attributes();
      const path = targets.get(Object.entries(others).find(([key]) => key.endsWith(':id'))?.[1]);
      if (path) sheets.push({ name: decode(name), path, hidden: state !== 'visible' });
    },
  });

  const strings = new SharedStrings();
  const [stylesPath, stringsPath] = [targets.get('styles'), targets.get('sharedStrings')];
  if (stringsPath) {
    const text = new CellText();
    await archive.read(stringsPath, {
      open: (name) => text.open(name),
      text: (part) => text.add(part),
      close: (name) => (name === 'si' ? strings.push(text.take()) : text.close(name)),
    });
  }
  return { sheets, strings, styles: stylesPath ? await readStyles(archive, stylesPath, daysAfter1900) : [] };
}

/** Gathers the text of a value or of rich text's runs, without formulas and phonetic hints. */
export class CellText {
  private text = '';
  private reading = false;
  private phonetic = false;

  open(name: string): void {
    if (name === 'rPh') this.phonetic = true;
    this.reading = name === 'v' || (name === 't' && !this.phonetic);
  }

  add(part: string): void {
    if (this.reading) this.text += part;
    if (this.text.length > LIMITS.payloadBytes) throw tooLarge('One of its cells is too long.');
  }

  close(name: string): void {
    if (name === 'rPh') this.phonetic = false;
    this.reading = false;
  }

  take(): string {
    const { text } = this;
    this.text = '';
    if (!text.includes('_x')) return text;
    return text.replace(/_x([\dA-F]{4})_/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
  }
}

/** Kept as bytes: as strings they would each pin the piece of XML that they were cut from. */
export class SharedStrings {
  private bytes = Buffer.allocUnsafe(64 * 1024);
  private readonly ends: number[] = [];

  push(text: string): void {
    const start = this.ends.at(-1) ?? 0;
    const end = start + Buffer.byteLength(text);
    if (end + this.ends.length * 8 > LIMITS.xlsxTextBytes) {
      throw tooLarge(`Its distinct texts are over ${LIMITS.xlsxTextBytes / 1024 ** 2} MB.`);
    }
    if (end > this.bytes.length) {
      const grown = Buffer.allocUnsafe(end * 2);
      this.bytes.copy(grown, 0, 0, start);
      this.bytes = grown;
    }
    this.bytes.write(text, start);
    this.ends.push(end);
  }

  at(index: number): string | undefined {
    const end = this.ends[index];
    return end === undefined ? undefined : this.bytes.toString('utf8', this.ends[index - 1] ?? 0, end);
  }
}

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

async function readStyles(archive: XlsxArchive, path: string, daysAfter1900: number): Promise<Style[]> {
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
