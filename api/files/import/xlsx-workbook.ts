import { posix } from 'node:path';
import { LIMITS } from '../../core/limits';
import { SharedStrings } from './shared-strings';
import { cellTooLong, type XlsxArchive } from './xlsx-archive';
import { readStyles, type Style } from './xlsx-styles';

export interface Sheet {
  name: string;
  path: string;
  hidden: boolean;
}

export interface Workbook {
  sheets: Sheet[];
  styles: Style[];
  strings: SharedStrings;
}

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

  const [stylesPath, stringsPath] = [targets.get('styles'), targets.get('sharedStrings')];
  const strings = new SharedStrings(stringsPath ? archive.sizeOf(stringsPath) : 0);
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
    if (this.text.length > LIMITS.payloadBytes) throw cellTooLong();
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
