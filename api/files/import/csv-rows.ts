import Papa from 'papaparse';
import { LIMITS } from '../../core/limits';
import { DELIMITERS, type Delimiter, type Encoding } from '../options';
import { badRow, FileError } from '../problems';
import { isFilled, Literal, type Cell, type Row, type RowBatch } from './cells';
import { isUsualHeading } from '../headings';
import { quotedTextMarker, TEXT_MARK } from './quoted-text';
import type { SourceFile } from './source-file';
import { textOf } from './text-file';

const CHARACTER: Record<Delimiter, string> = { tab: '\t', semicolon: ';', pipe: '|', comma: ',', none: '\x1f' };
const SEP_LINE = /^"?sep=(.)"?[,;\t ]*(?=[\r\n])/i;

export async function* csvRows(file: SourceFile, encoding: Encoding, delimiter: Delimiter): AsyncGenerator<RowBatch> {
  let unfinished = '';
  let rowCount = 0;
  const rowOf = (text: string) => rowCount + parseRows(unfinished + text, delimiter).data.length + 1;
  const numbered = (data: string[][]) => {
    const rows: Row[] = [];
    for (const texts of data) {
      const cells = texts.map(cellOf);
      if (++rowCount === 1 && SEP_LINE.test(`${texts.join(CHARACTER[delimiter])}\n`)) continue;
      if (cells.some(isFilled)) rows.push({ number: rowCount, cells });
    }
    return rows;
  };

  const mayBeOurs = file.encodingSample.toString('utf8', 0, 3) === '\uFEFF';
  const marked = mayBeOurs ? quotedTextMarker(CHARACTER[delimiter]) : (text: string) => text;

  for await (const piece of textOf(file, encoding, rowOf)) {
    const { data, rest } = parseRows(marked(unfinished + piece.text), delimiter);
    unfinished = rest;
    yield { rows: numbered(data), fraction: piece.fraction };
    if (unfinished.length > 2 * LIMITS.payloadBytes) {
      throw badRow(rowCount + 1, `it is over ${LIMITS.payloadBytes} bytes long, or a quote in it is never closed.`);
    }
  }
  if (file.partial) return;
  const { data, rest } = parseRows(`${unfinished}\n`, delimiter);
  const rows = numbered(data);
  if (rest) throw badRow(rowCount + 1, 'a quote opens here and is never closed.');
  yield { rows, fraction: 1 };
}

/** The whole rows in this text, and what follows them. */
function parseRows(text: string, delimiter: Delimiter): { data: string[][]; rest: string } {
  // A CR at the very end may be half of a CRLF.
  const end = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r', text.length - 2)) + 1;
  const parse = (lines: string) => {
    const parser = new Papa.Parser({ delimiter: CHARACTER[delimiter], newline: '\n' });
    const { data, errors, meta } = parser.parse(lines, 0, true) as Papa.ParseResult<string[]>;
    // Without quotes to heed, the parser leaves no open row behind.
    const open = lines.includes('"') ? lines.slice(meta.cursor) : '';
    return { data, errors, rest: open + text.slice(end) };
  };
  const lines = text.slice(0, end);
  const isIrregular = /\r(?!\n)/.test(lines) || (lines.includes(' "') && /[,;|\t\n] +"|^ +"/.test(lines));
  const parsed = isIrregular ? undefined : parse(lines);
  return parsed?.errors.length === 0 ? parsed : parse(mend(lines, CHARACTER[delimiter]));
}

/**
 * Rewrites what people and 1C write into proper CSV: names like `"Ромашка" ООО` and `"ООО "Ромашка""`, whose quotes
 * would swallow the rows below, spaces before an opening quote, and a lone CR as a line end.
 */
function mend(lines: string, delimiter: string): string {
  const ends = `${delimiter}\r\n`;
  const opened = '"[^"]*(?:""[^"]*)*';
  const cellOrCr = new RegExp(`(?<=^|[${ends}]) *(?:(${opened}(?:" *(?=[${ends}])|$))|("[^${ends}]*))|\r(?!\n)`, 'g');
  return lines.replace(cellOrCr, (_, proper?: string, stray?: string) => {
    if (stray === undefined) return proper ?? '\n';
    const name = /^"([^"]*[ (]".*)" *$/.exec(stray)?.[1] ?? stray;
    return `"${name.replaceAll('"', '""')}"`;
  });
}

/** Undoes the ways in which exports keep a reader from changing text: our quotes, `="0274"` and `'+7…`. */
function cellOf(raw: string): Cell {
  const text = raw.trim();
  if (text[0] === TEXT_MARK) return new Literal(text.slice(1));
  if (text[0] === '=' && /^="[^"]*"$/.test(text)) return new Literal(text.slice(2, -1));
  if (text[0] === "'" && /^'+\s*[-=+@]/.test(text)) return new Literal(text.slice(1));
  return text;
}

const SAMPLE_CHARACTERS = 30_000;
const SAMPLE_ROWS = 100;

export async function detectDelimiter(file: SourceFile, encoding: Encoding): Promise<Delimiter> {
  let sample = '';
  for await (const { text } of textOf(file, encoding, (before) => (sample + before).split('\n').length)) {
    if ((sample += text).length > SAMPLE_CHARACTERS) break;
  }
  if (sample.replace(/[^\p{Cc}]|\s/gu, '').length > 5 + sample.length / 20) {
    const advice = 'Save it as CSV or XLSX, or choose its encoding.';
    throw new FileError('UNREADABLE_FILE', `The file does not look like ${encoding} text. ${advice}`);
  }
  const declared = DELIMITERS.find((delimiter) => CHARACTER[delimiter] === SEP_LINE.exec(sample)?.[1]);
  if (declared) return declared;

  const lines = `${sample.slice(0, SAMPLE_CHARACTERS * 4)}\n`;
  const scores = DELIMITERS.map((delimiter) => scoreOf(parseRows(lines, delimiter).data));
  const best = Math.max(...scores);
  // On a tie the comma loses, since it also stands in names, addresses and decimals.
  return best > 0 ? (DELIMITERS[scores.indexOf(best)] ?? 'none') : 'none';
}

/** The right delimiter splits most rows, and into equally many cells. */
function scoreOf(data: string[][]): number {
  const rows = data.filter((cells) => cells.length > 1 || cells[0]?.trim()).slice(0, SAMPLE_ROWS);
  const split = rows.filter((cells) => cells.length > 1);
  const [first = []] = rows;
  const hasHeadings = (cells: string[]) => cells.some(isUsualHeading);
  const isHeaded = split.slice(0, 10).some(hasHeadings);
  // A list of one column, whose values happen to hold this character.
  if (first.length === 1 && !isHeaded && (hasHeadings(first) || split.length < rows.length / 2)) return 0;
  const counts = new Map<number, number>();
  for (const { length } of split) counts.set(length, (counts.get(length) ?? 0) + 1);
  return split.length + Math.max(0, ...counts.values()) + (isHeaded ? rows.length : 0);
}
