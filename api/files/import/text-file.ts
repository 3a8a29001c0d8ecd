import { analyse } from 'chardet';
import type { Encoding } from '../options';
import { FileError, warning, type Warning } from '../problems';
import { piecesOf, type SourceFile } from './source-file';

const ENCODING_OF_MATCH: Record<string, Encoding> = {
  'UTF-8': 'utf-8',
  'UTF-16LE': 'utf-16le',
  'UTF-16BE': 'utf-16be',
  'windows-1251': 'windows-1251',
  'KOI8-R': 'koi8-r',
  'ISO-8859-1': 'windows-1252',
  'windows-1252': 'windows-1252',
};
const CONFIDENT = 30;

export function chooseEncoding(file: SourceFile, chosen?: Encoding): { encoding: Encoding; warnings: Warning[] } {
  if (chosen || file.foreignWords.length === 0) return { encoding: chosen ?? 'utf-8', warnings: [] };
  const match = analyse(file.foreignWords).find(({ name }) => name in ENCODING_OF_MATCH);
  const encoding = ENCODING_OF_MATCH[match?.name ?? ''] ?? 'windows-1251';
  const sure = (match?.confidence ?? 0) >= CONFIDENT;
  return { encoding, warnings: sure ? [] : [warning('ASSUMED_ENCODING', { encoding })] };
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
