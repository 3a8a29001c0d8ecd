import { UserError } from '../core/errors';
import type { JsonObject } from '../core/json';
import { LIMITS } from '../core/limits';

/** A refusal whose `code` and `params` let a client translate it. */
export class FileError extends UserError {
  constructor(
    code: string,
    message: string,
    readonly params: JsonObject = {},
  ) {
    super(code, message);
  }
}

export function badRow(row: number, cause: string): FileError {
  return new FileError('BAD_ROW', `Row ${row}: ${cause}`, { row });
}

const WORDING = {
  ALREADY_IMPORTED: ({ name }: { name: string }) =>
    `This file was already imported, as "${name}". Force the import to add its rows again.`,
  AMBIGUOUS_DATE: ({ column, example }: { column: string; example: string }) =>
    `"${column}" was kept as text: ${example} may have the day or the month first. Set its type to date-dmy or date-mdy.`,
  AMBIGUOUS_NUMBER: ({ column, example }: { column: string; example: string }) =>
    `"${column}" was kept as text: ${example} can be read in two ways. For numbers, set its type to number-dot or number-comma, after its decimal mark.`,
  ASSUMED_ENCODING: ({ encoding }: { encoding: string }) =>
    `The file was read as ${encoding}. If its letters look wrong, choose another encoding.`,
  EXTRA_CELLS: ({ row }: { row: number }) =>
    `Row ${row} has more cells than the header. Such cells were kept, in columns named by their position.`,
  MIXED_COLUMN: ({ column, example, row }: { column: string; example: string; row: number }) =>
    `"${column}" has "${example}" in row ${row}, which is unlike its other values, so its text was kept as written.`,
  NO_HEADER: (_: object) => 'The first row looks like data, so the columns were named by their position.',
  NO_ROWS: (_: object) => 'The file has no rows of data. If its one row is not a header, set the header to none.',
  OTHER_SHEETS: ({ sheet, others }: { sheet: string; others: string[] }) =>
    `Only the sheet "${sheet}" was read. The workbook also has: ${others.join(', ')}.`,
  ROUNDED_IDENTIFIER: ({ column, example, row }: { column: string; example: string; row: number }) =>
    `"${column}" holds ${example} in row ${row}. A spreadsheet has rounded it, and its digits are not in this file.`,
  TITLE_SKIPPED: ({ rows }: { rows: number }) =>
    `Rows above the table were skipped as a title: ${rows}. If that is wrong, choose the header row.`,
  TOTAL_ROW: ({ row }: { row: number }) => `Row ${row} looks like a total. It was read like any other row.`,
};

/** Something that the user should know about a file that was read all the same. */
export interface Warning {
  code: keyof typeof WORDING;
  message: string;
  params: object;
}

export function warning<Code extends Warning['code']>(
  code: Code,
  params: Parameters<(typeof WORDING)[Code]>[0],
): Warning {
  const word = WORDING[code] as (params: object) => string;
  return { code, message: word(params), params };
}

export const rowTooLong = (row: number): FileError => badRow(row, `it is over ${LIMITS.payloadBytes} bytes long.`);
