import { analyse } from 'chardet';
import type { Encoding } from '../options';
import { FileError, warning, type Warning } from '../problems';
import { piecesOf, type SourceFile } from './source-file';

const UNICODE: Record<string, Encoding> = { 'UTF-8': 'utf-8', 'UTF-16LE': 'utf-16le', 'UTF-16BE': 'utf-16be' };
const CODE_PAGES: Record<string, Encoding> = {
  'windows-1251': 'windows-1251',
  'ISO-8859-1': 'windows-1252',
  'windows-1252': 'windows-1252',
};
const CONFIDENT = 20;

export function chooseEncoding(file: SourceFile, chosen?: Encoding): { encoding: Encoding; warnings: Warning[] } {
  if (chosen || file.encodingSample.length === 0) return { encoding: chosen ?? 'utf-8', warnings: [] };
  // English headers, emails and sites would outvote the few Cyrillic words of a Russian list.
  const words = file.encodingSample.toString('latin1').split(/[ ,;\t\r\n]/);
  const telling = words.filter((word) => word.length > 1 && /[^ -~]/.test(word)).slice(0, 200);
  const matches = analyse(Buffer.from(telling.join(' '), 'latin1'));
  const unicode =
    UNICODE[matches.find(({ name, confidence }) => name in UNICODE && confidence > CONFIDENT)?.name ?? ''];
  if (unicode) return { encoding: unicode, warnings: [] };
  const match = matches.find(({ name }) => name in CODE_PAGES);
  const encoding = CODE_PAGES[match?.name ?? ''] ?? 'windows-1251';
  return {
    encoding,
    warnings: (match?.confidence ?? 0) > CONFIDENT ? [] : [warning('ASSUMED_ENCODING', { encoding })],
  };
}

export interface TextPiece {
  text: string;
  /** How much of the file has been read. */
  fraction: number;
}

/** `rowOf` tells the number of the row being read, given the text that came just before a wrong byte. */
export async function* textOf(
  file: SourceFile,
  encoding: Encoding,
  rowOf: (text: string) => number,
): AsyncGenerator<TextPiece> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  const decode = (bytes?: Buffer) => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      const lenient = new TextDecoder(encoding).decode(bytes).replace(/^\uFFFD+/, '');
      const row = rowOf(lenient.split('\uFFFD', 1)[0] ?? '');
      throw new FileError('BAD_ENCODING', `Row ${row} is not ${encoding} text. Choose the file's encoding.`, { row });
    }
  };
  let read = 0;
  for await (const bytes of piecesOf(file.handle)) {
    read += bytes.length;
    yield { text: decode(bytes), fraction: read / file.size };
  }
  if (!file.partial) decode();
}
