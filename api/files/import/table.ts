import { MOST_BYTES_PER_UNIT } from '../../core/json';
import { LIMITS } from '../../core/limits';
import type { ImportOptions } from '../options';
import { FileError, rowTooLong, warning, type Warning } from '../problems';
import { isFilled, textOfCell, type Row } from './cells';
import { Column, type ValueType } from './column';
import type { Layout } from './layout';

export interface ColumnSummary {
  name: string;
  type: ValueType;
}

const TOTAL = /^(?:итого|всего|(?:grand )?total):?$/i;

/** Turns rows into payloads, naming and typing the columns as they appear. */
export class Table {
  /** By position. A column without a heading exists from its first filled cell. */
  private readonly columns: (Column | undefined)[] = [];
  private readonly headed = new Set<Column>();
  private readonly positions = new Map<string, number>();
  private extraCellsRow?: number;
  private lastRow?: Row;

  constructor(
    private readonly options: ImportOptions,
    /** JSON has none: its records name their own fields. */
    private readonly layout?: Layout,
    private readonly expectsDecimalDot = false,
  ) {
    if (!layout) return;
    const headings = layout.header?.cells.map((cell) => textOfCell(cell ?? '')) ?? [];
    const names = Object.assign(headings, options.columns).map((name) => cleanName(name).replace(/\s+/g, ' ').trim());
    // First the names as written, so that a twin never takes the name of a later column.
    const twins = [...names.entries()].filter(([position, name]) => {
      if (name && !this.positions.has(name)) this.add(position, name);
      return name && this.positions.get(name) !== position;
    });
    for (const [position, name] of twins) this.add(position, name);
    for (const column of this.columns) if (column) this.headed.add(column);
  }

  positionOf(key: string): number {
    return this.positions.get(key) ?? this.addKey(key);
  }

  private addKey(key: string): number {
    const position = this.columns.length;
    this.add(position, cleanName(key));
    this.positions.set(key, position);
    return position;
  }

  private add(position: number, wanted: string): Column {
    if (this.positions.size >= LIMITS.columnsPerProcessor) {
      throw new FileError('TOO_MANY_COLUMNS', `A file may have ${LIMITS.columnsPerProcessor} columns.`);
    }
    let name = wanted;
    for (let twin = 2; this.positions.has(name); twin++) name = `${wanted}_${twin}`;
    this.positions.set(name, position);
    const { types = {} } = this.options;
    const type = Object.hasOwn(types, name) ? types[name] : undefined;
    return (this.columns[position] = new Column(name, type, this.expectsDecimalDot));
  }

  /** False if these rows change the type of a column that earlier payloads hold. */
  observe(rows: Row[]): boolean {
    for (const { number, cells } of rows) {
      for (let position = 0; position < cells.length; position++) {
        const cell = cells[position];
        if (isFilled(cell)) (this.columns[position] ?? this.addUnnamed(position, number)).observe(cell, number);
      }
    }
    this.lastRow = rows.at(-1) ?? this.lastRow;
    return this.columns.map((column) => column?.settle()).every((holds) => holds !== false);
  }

  private addUnnamed(position: number, row: number): Column {
    const { header } = this.layout ?? {};
    if (header && position > header.cells.findLastIndex(isFilled)) this.extraCellsRow ??= row;
    return this.add(position, `column${position + 1}`);
  }

  /** The JSON text of a row that has been observed. */
  payloadOf({ number, cells }: Row): string {
    let members = '';
    for (let position = 0; position < this.columns.length; position++) {
      const column = this.columns[position];
      const cell = cells[position];
      if (!column || (!isFilled(cell) && !this.headed.has(column))) continue;
      members += (members ? ',' : '{') + column.key + column.json(cell ?? '');
    }
    const payload = members ? `${members}}` : '{}';
    if (
      payload.length * MOST_BYTES_PER_UNIT > LIMITS.payloadBytes &&
      Buffer.byteLength(payload) > LIMITS.payloadBytes
    ) {
      throw rowTooLong(number);
    }
    return payload;
  }

  /** Call it after the last row, since JSON may bring a column late. */
  refuseUnknownTypes(): void {
    const unknown = Object.keys(this.options.types ?? {}).find((name) => !this.positions.has(name));
    if (unknown !== undefined) throw new FileError('BAD_OPTION', `Option types: the file has no column "${unknown}".`);
  }

  summary(): ColumnSummary[] {
    return this.columns.flatMap((column) => (column ? [{ name: column.name, type: column.type }] : []));
  }

  warnings(): Warning[] {
    const warnings = [...(this.layout?.warnings ?? []), ...this.columns.flatMap((column) => column?.warnings() ?? [])];
    if (!this.lastRow) warnings.push(warning('NO_ROWS', {}));
    if (this.extraCellsRow) warnings.push(warning('EXTRA_CELLS', { row: this.extraCellsRow }));
    if (this.lastRow && TOTAL.test(textOfCell(this.lastRow.cells.find(isFilled) ?? ''))) {
      warnings.push(warning('TOTAL_ROW', { row: this.lastRow.number }));
    }
    return warnings;
  }
}

/** The name as the database will hold it, so that two names never become one there. */
function cleanName(name: string): string {
  return name
    .replaceAll('\0', '')
    .replace(/\p{Cs}/gu, '\uFFFD')
    .normalize();
}
