import { Tokenizer, TokenParser } from '@streamparser/json';
import { isSafeNumber } from 'lossless-json';
import { isJsonObject, type Json } from '../../core/json';
import { LIMITS } from '../../core/limits';
import type { Encoding } from '../options';
import { badRow } from '../problems';
import { Literal, Numeral, type Cell, type Row, type RowBatch } from './cells';
import { namesAmount, namesIdentifier } from '../headings';
import type { SourceFile } from './source-file';
import { textOf } from './text-file';

class DigitKeepingTokenizer extends Tokenizer {
  protected override parseNumber(text: string): number {
    return new Numeral(text) as unknown as number;
  }
}

/** An API's answer saved as it came: `{"total": 2, "items": [{…`. */
const WRAPPED_LIST = /^\s*\{[^[{]*"(data|items|results|records|rows|companies|leads)"\s*:\s*\[\s*\{/;
// Escapes and indentation make a record's text longer than its payload.
const RECORD_CHARACTERS = 8 * LIMITS.payloadBytes;

/** A row for each record of a list, or of a sequence of objects. `indexOf` gives a key its column. */
export async function* jsonRows(
  file: SourceFile,
  encoding: Encoding,
  indexOf: (key: string) => number,
): AsyncGenerator<RowBatch> {
  const tokenizer = new DigitKeepingTokenizer();
  let parser: TokenParser | undefined;
  let rows: Row[] = [];
  let count = 0;
  let unfinished = 0;

  const start = (text: string) => {
    const wrapper = file.format === 'json' ? WRAPPED_LIST.exec(text)?.[1] : undefined;
    const path = wrapper ? `$.${wrapper}.*` : /^\s*\[/.test(text) ? '$.*' : '$';
    const started = new TokenParser({ paths: [path], keepStack: false, separator: '' });
    tokenizer.onToken = (token) => started.write(token);
    tokenizer.onEnd = () => started.end();
    started.onValue = ({ value }) => {
      rows.push({ number: count + 1, cells: cellsOf(value, count + 1, indexOf) });
      count++;
      unfinished = 0;
    };
    return started;
  };
  tokenizer.onError = (error) => {
    if ('code' in error) throw error;
    throw badRow(count + 1, `it is not valid JSON. ${error.message.replace(/ (?:at chunk|in state) .*/s, '')}.`);
  };

  const rowOf = (text: string) => count + (file.format === 'jsonl' ? text.split('\n').length : 1);
  for await (const { text, fraction } of textOf(file, encoding, rowOf)) {
    parser ??= start(text);
    tokenizer.write(text);
    if ((unfinished += text.length) > RECORD_CHARACTERS) {
      throw badRow(count + 1, `it is over ${LIMITS.payloadBytes} bytes long. The file must be a list of objects.`);
    }
    yield { rows, fraction };
    rows = [];
  }
  if (file.partial) return;
  try {
    tokenizer.end();
  } catch {
    throw badRow(count + 1, 'it is not valid JSON. The file ends before its last bracket.');
  }
}

function cellsOf(record: unknown, row: number, indexOf: (key: string) => number): Row['cells'] {
  if (!isJsonObject(record) || record instanceof Numeral) throw badRow(row, 'each record must be a JSON object.');
  const cells: Cell[] = [];
  for (const [key, value] of Object.entries<unknown>(record)) {
    cells[indexOf(key)] = value instanceof Numeral ? value : new Literal(nested(value, key, 1, row));
  }
  return cells;
}

/** Below the top level there are no columns, so each number is judged alone, by its key and its digits. */
function nested(value: unknown, key: string, depth: number, row: number): Json {
  if (value instanceof Numeral) {
    const { text } = value;
    const isCode = namesIdentifier(key) || (/^\d\d\.\d0$/.test(text) && !namesAmount(key));
    return isCode || !isSafeNumber(text) ? text : Number(text);
  }
  if (typeof value === 'string') return depth > 1 ? value.normalize() : value;
  if (typeof value !== 'object' || value === null) return value as Json;
  if (depth >= LIMITS.payloadNesting) throw badRow(row, `it is nested more than ${LIMITS.payloadNesting} levels deep.`);
  if (Array.isArray(value)) return value.map((item) => nested(item, key, depth + 1, row));
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, nested(item, name, depth + 1, row)]));
}
