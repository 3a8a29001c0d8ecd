import { isSafeNumber } from 'lossless-json';
import { toStorableJson } from '../../core/json';
import { isInn, isOgrn } from '../../processors/services/shared/registry-numbers';
import type { ColumnType } from '../options';
import { FileError, warning, type Warning } from '../problems';
import { Literal, Numeral, textOfCell, type Cell } from './cells';
import { namesAmount, namesIdentifier } from '../headings';
import {
  ANY_READING,
  CODE,
  DATES,
  NUMBERS,
  PLAIN_INTEGER,
  READING,
  readBoolean,
  readDate,
  readingsOf,
  readsTwoWays,
  spellNumber,
} from './readings';

export type ValueType = 'text' | 'number' | 'date' | 'boolean' | 'json';

const READINGS_OF_TYPE: Record<ColumnType, number> = {
  text: 0,
  number: NUMBERS,
  'number-dot': READING.decimalDot,
  'number-comma': READING.decimalComma,
  date: DATES,
  'date-dmy': READING.dayFirst,
  'date-mdy': READING.monthFirst,
  boolean: READING.boolean,
};

const ACTIVITY_CODE = /^\d\d(?:\.\d\d?)?$/;
/** One number in ten passes a checksum by chance. */
const CONVINCING_CHECKSUMS = 3;
const ROUNDED = /^\d[.,]\d+E\+\d+$/;
/** A column that turned out to be text is watched this long, to tell stray cells from ordinary text. */
const CELLS_TO_WATCH = 50;

interface Example {
  example: string;
  row: number;
}

/**
 * Decides a column's type from all the cells that it has seen, and writes cells as that type. Each cell can only rule
 * readings out, so a text column soon costs nothing.
 */
export class Column {
  /** The start of its member in a JSON object. */
  readonly key: string;
  private readings: number;
  /** It holds identifiers, so even a cell stored as a number is text. */
  private holdsCodes: boolean;
  private mayHoldActivityCodes: boolean;
  /** A cell like 62.10, which as a number would lose its last zero. */
  private activityCode?: string;
  /** How many cells were valid INNs or OGRNs; undefined once one was not. */
  private registryNumbers?: number;
  private twoWayCell?: string;
  private misfit?: Example;
  private rounded?: Example;
  private textCells = 0;
  private readableCells = 0;
  private numerals = 0;
  private storedType?: ValueType;
  private plan = { reading: 0, keepsDigits: false };
  /** How the cells written so far were treated. */
  private written?: string;

  constructor(
    readonly name: string,
    private readonly chosen?: ColumnType,
    /** In a comma-separated file, 4.125 has no thousands. */
    private readonly expectsDecimalDot = false,
  ) {
    this.key = `${textJson(name)}:`;
    this.holdsCodes = chosen ? chosen === 'text' : namesIdentifier(name);
    this.readings = chosen ? READINGS_OF_TYPE[chosen] : this.holdsCodes ? 0 : ANY_READING;
    this.mayHoldActivityCodes = !chosen && !this.holdsCodes && !namesAmount(name);
    if (this.mayHoldActivityCodes) this.registryNumbers = 0;
  }

  observe(cell: Cell, row: number): void {
    if (typeof cell === 'string') {
      if (cell !== '') this.observeText(cell, row);
    } else if (this.chosen) {
      if (!isBlank(cell)) this.observeText(textOfCell(cell), row, cell instanceof Numeral);
    } else if (cell instanceof Numeral) {
      this.storedType ??= 'number';
      this.numerals++;
      this.holdsCodes ||= /^0\d/.test(cell.text) || (CODE.test(cell.text) && !isSafeNumber(cell.text));
      this.observeShape(cell.text);
    } else if (!isBlank(cell)) {
      this.storedType ??= typeOfLiteral(cell);
    }
  }

  private observeText(text: string, row: number, isNumeral = false): void {
    if (this.holdsCodes) {
      if (text.includes('E+') && ROUNDED.test(text)) this.rounded ??= { example: text, row };
      return;
    }
    if (this.readings === 0 && this.textCells >= CELLS_TO_WATCH) return;
    this.textCells++;
    this.observeShape(text);
    if (this.readings & NUMBERS && (isNumeral || PLAIN_INTEGER.test(text))) {
      this.readings &= NUMBERS;
      this.readableCells++;
      return;
    }
    this.holdsCodes = !this.chosen && CODE.test(text);
    const fitting = this.holdsCodes ? 0 : this.readingsOf(text);
    if (fitting) this.readableCells++;
    this.readings &= fitting;
    if (this.readings !== 0) {
      if (this.twoWayCell === undefined && readsTwoWays(text, this.readings)) this.twoWayCell = text;
    } else if (this.chosen) {
      const params = { row, column: this.name, value: text.slice(0, 50) };
      const message = `Row ${row}: "${params.value}" in "${this.name}" cannot be read as ${this.chosen}.`;
      throw new FileError('BAD_COLUMN_TYPE', message, params);
    } else {
      this.misfit ??= { example: text.slice(0, 50).replace(/\s+/g, ' '), row };
    }
  }

  private readingsOf(text: string): number {
    const fitting = readingsOf(text, this.readings || ANY_READING);
    if (!(fitting & NUMBERS)) return fitting;
    const spelled = spellNumber(text, fitting);
    if (!isSafeNumber(spelled) || (!this.chosen && /^-?0\d/.test(spelled))) return 0;
    const hasDecimalDot = this.expectsDecimalDot && fitting === NUMBERS && /\.\d\d[1-9]$/.test(text);
    return hasDecimalDot ? READING.decimalDot : fitting;
  }

  private observeShape(text: string): void {
    this.mayHoldActivityCodes &&= ACTIVITY_CODE.test(text);
    if (this.mayHoldActivityCodes && text[4] === '0') this.activityCode ??= text;
    if (this.registryNumbers !== undefined) {
      this.registryNumbers = isInn(text) || isOgrn(text) ? this.registryNumbers + 1 : undefined;
    }
  }

  /** The cell that leaves the column open to two readings, if none has settled it. */
  private get ambiguousCell(): string | undefined {
    if (this.holdsCodes) return undefined;
    if (this.mayHoldActivityCodes && this.activityCode) return this.activityCode;
    return this.readings === NUMBERS || this.readings === DATES ? this.twoWayCell : undefined;
  }

  /** Takes the observed cells into account. False if those already written would now be written otherwise. */
  settle(): boolean {
    const keepsDigits =
      this.holdsCodes || (this.registryNumbers ?? 0) >= CONVINCING_CHECKSUMS || this.ambiguousCell !== undefined;
    this.plan = { reading: keepsDigits ? 0 : this.readings, keepsDigits };
    if (this.textCells === 0 && this.numerals === 0) return true;
    const before = this.written;
    this.written = `${typeOfReading(this.plan.reading)} ${this.numerals > 0 && keepsDigits}`;
    return before === undefined || before === this.written;
  }

  json(cell: Cell): string {
    const { reading, keepsDigits } = this.plan;
    if (typeof cell !== 'string') {
      if (cell instanceof Numeral) return keepsDigits ? `"${cell.text}"` : numberJson(cell.text);
      if (this.chosen && !isBlank(cell)) return this.json(textOfCell(cell));
      return typeof cell.value === 'string' ? textJson(cell.value) : toStorableJson(cell.value);
    }
    if (reading === 0 || cell === '') return textJson(cell);
    if (reading & NUMBERS) return PLAIN_INTEGER.test(cell) ? cell : numberJson(spellNumber(cell, reading));
    if (reading === READING.json) return cell.normalize();
    return reading & DATES ? `"${readDate(cell, reading)}"` : String(readBoolean(cell));
  }

  get type(): ValueType {
    if (this.plan.keepsDigits) return 'text';
    return this.textCells > 0 ? typeOfReading(this.plan.reading) : (this.storedType ?? 'text');
  }

  warnings(): Warning[] {
    const { name: column, ambiguousCell: example } = this;
    if (this.rounded) return [warning('ROUNDED_IDENTIFIER', { column, ...this.rounded })];
    if (example) return [warning(this.readings === DATES ? 'AMBIGUOUS_DATE' : 'AMBIGUOUS_NUMBER', { column, example })];
    const hasStrays = !this.holdsCodes && this.readableCells + this.numerals > this.textCells - this.readableCells;
    return this.misfit && hasStrays ? [warning('MIXED_COLUMN', { column, ...this.misfit })] : [];
  }
}

const isBlank = (cell: Numeral | Literal) => cell instanceof Literal && (cell.value === null || cell.value === '');

function typeOfReading(reading: number): ValueType {
  if (reading === 0 || reading === ANY_READING) return 'text';
  if (reading === READING.json) return 'json';
  return reading & NUMBERS ? 'number' : reading & DATES ? 'date' : 'boolean';
}

function typeOfLiteral({ value, isDate }: Literal): ValueType {
  if (typeof value === 'string') return isDate ? 'date' : 'text';
  return typeof value === 'boolean' ? 'boolean' : 'json';
}

function numberJson(text: string): string {
  return isSafeNumber(text) ? String(Number(text)) : `"${text}"`;
}

// Anything but Latin and Cyrillic letters and plain punctuation. Most cells have none, and need only their quotes.
const NEEDS_CARE = /[^ !#-[\]-\u02ff\u0400-\u0482\u2010-\u2122]/;

function textJson(text: string): string {
  return NEEDS_CARE.test(text) ? toStorableJson(text.normalize()) : `"${text}"`;
}
