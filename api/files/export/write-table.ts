import type { FormatOptions } from '../options';
import { writeCsv } from './csv';
import { writeJson, writeJsonLines } from './json';
import type { ExportTable } from './rows';
import { writeXlsx } from './xlsx';

const WRITERS = { csv: writeCsv, xlsx: writeXlsx, json: writeJson, jsonl: writeJsonLines };

export function writeTable(table: ExportTable, options: FormatOptions): AsyncIterable<string | Buffer> {
  return WRITERS[options.format](table, options);
}
