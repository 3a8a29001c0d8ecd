import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';
import type { ImportOptions } from '../files/options';
import { previewFile } from '../files/preview-file';

export const upload = (name: string, content: string | Buffer) => ({
  name,
  stream: Readable.from([Buffer.from(content)]),
});

/** How a small file is read, with its warnings' codes. */
export async function readFile(name: string, content: string | Buffer, options: ImportOptions = {}) {
  const preview = await previewFile(upload(name, content), options);
  return { ...preview, codes: preview.warnings.map(({ code }) => code) };
}

export function encodeAs(codePage: string, text: string): Buffer {
  const characters = new TextDecoder(codePage).decode(
    Uint8Array.from({ length: 256 }, (_, byte) => byte),
    { stream: true },
  );
  return Buffer.from([...text].map((character) => characters.indexOf(character)));
}

interface WorkbookParts {
  /** The XML of each sheet's rows, by its name. */
  sheets: Record<string, string>;
  /** The XML of each shared string. */
  strings?: string[];
  /** A cell's `s` is its format's position here, from 1. */
  formats?: string[];
  date1904?: boolean;
}

/** A workbook with its parts in Excel's order, where the shared strings follow the sheets. */
export function workbookOf({ sheets, strings = [], formats = [], date1904 = false }: WorkbookParts): Promise<Buffer> {
  const zip = new ZipFile();
  const add = (path: string, xml: string) => zip.addBuffer(Buffer.from(`<?xml version="1.0"?>${xml}`), `xl/${path}`);
  const each = (items: string[], xml: (item: string, index: number) => string) => items.map(xml).join('');
  const relation = (type: string, path: string) => `<Relationship Id="${path}" Type="x/${type}" Target="${path}.xml"/>`;
  const names = Object.keys(sheets);

  const sheetList = each(names, (name, index) => `<sheet name="${name}" r:id="sheet${index}"/>`);
  add('workbook.xml', `<workbook><workbookPr date1904="${+date1904}"/><sheets>${sheetList}</sheets></workbook>`);
  const relations = each(names, (_, index) => relation('worksheet', `sheet${index}`));
  add(
    '_rels/workbook.xml.rels',
    `<Relationships>${relations}${relation('styles', 'styles')}${relation('sharedStrings', 'strings')}</Relationships>`,
  );
  names.forEach((name, index) =>
    add(`sheet${index}.xml`, `<worksheet><sheetData>${sheets[name]}</sheetData></worksheet>`),
  );
  const codes = each(formats, (code, index) => `<numFmt numFmtId="${164 + index}" formatCode="${code}"/>`);
  const styles = each(formats, (_, index) => `<xf numFmtId="${164 + index}"/>`);
  add(
    'styles.xml',
    `<styleSheet><numFmts>${codes}</numFmts><cellXfs><xf numFmtId="0"/>${styles}</cellXfs></styleSheet>`,
  );
  add('strings.xml', `<sst>${each(strings, (text) => `<si>${text}</si>`)}</sst>`);
  zip.end();
  return buffer(zip.outputStream);
}

/** A sheet's row. A text is an inline string, unless it is already a cell's XML. */
export function sheetRow(...cells: (string | number)[]): string {
  const xmlOf = (cell: string | number) => {
    if (typeof cell === 'number') return `<c><v>${cell}</v></c>`;
    return cell.startsWith('<c') ? cell : `<c t="inlineStr"><is><t>${cell}</t></is></c>`;
  };
  return `<row>${cells.map(xmlOf).join('')}</row>`;
}
