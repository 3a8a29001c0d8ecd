import { toStorableJson, type Json } from '../../core/json';
import { LIMITS } from '../../core/limits';
import { isNestedDeeperThan } from '../../core/payload';

/** The ways to read a text cell, as bits. A column takes a reading that fits every one of its cells. */
export const READING = { decimalDot: 1, decimalComma: 2, dayFirst: 4, monthFirst: 8, boolean: 16, json: 32 } as const;
export const NUMBERS = READING.decimalDot | READING.decimalComma;
export const DATES = READING.dayFirst | READING.monthFirst;
export const ANY_READING = NUMBERS | DATES | READING.boolean | READING.json;

// Longer integers are account or card numbers, and past what a spreadsheet can hold.
export const PLAIN_INTEGER = /^(?:0|-?[1-9]\d{0,14})$/;
/** Digits that a number would not give back: a leading zero or plus, or too many of them. */
export const CODE = /^(?:-?0\d+|\+\d+|\d{16,})$/;

const numberPattern = (groups: string, mark: string) =>
  new RegExp(
    `^[-−]?(?:\\d+|[1-9]\\d{0,2}(?:[${groups} \u00a0\u202f\u2009'’]\\d{3})+)(?:[${mark}]\\d+)?(?:[eE][-+]\\d{1,3})?$`,
  );
const WITH_DOT = numberPattern(',', '.');
const WITH_COMMA = numberPattern('.', ',');

/** The number in JSON's spelling, with all its digits. */
export function spellNumber(text: string, reading: number): string {
  const plain = text.replace('−', '-');
  return reading & READING.decimalDot
    ? plain.replace(/[^-+\deE.]/g, '')
    : plain.replace(/[^-+\deE,]/g, '').replace(',', '.');
}

const TIME = String.raw`(?:[T ](\d\d?):([0-5]\d)(:[0-5]\d)?)?`;
const YEAR_LAST = new RegExp(String.raw`^(\d\d?)([./-])(\d\d?)\2(\d{4})${TIME}$`);
const YEAR_FIRST = new RegExp(String.raw`^(\d{4})([./])(\d\d)\2(\d\d)${TIME}$`);
const ISO_DATE = /^\d{4}-[01]\d-[0-3]\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d(?::?\d\d)?)?)?$/;

/** The ISO date, if the text is a real date when read so. */
export function readDate(text: string, reading: number): string | undefined {
  if (ISO_DATE.test(text)) return text;
  const [, first = '', mark, second = '', third = '', hour, minute, seconds = ':00'] =
    YEAR_LAST.exec(text) ?? YEAR_FIRST.exec(text) ?? [];
  if (!mark) return undefined;
  // Nobody who writes dates with dots puts the month first.
  const dayFirst = mark === '.' || reading & READING.dayFirst;
  const [year, month, day] =
    first.length === 4 ? [first, second, third] : dayFirst ? [third, second, first] : [third, first, second];
  const date = new Date(Date.UTC(+year, +month - 1, +day));
  if (+year < 1000 || date.getUTCMonth() !== +month - 1 || Number(hour ?? 0) > 23) return undefined;
  const iso = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  return hour ? `${iso}T${hour.padStart(2, '0')}:${minute}${seconds}` : iso;
}

const TRUE = /^(?:true|истина)$/i;
const FALSE = /^(?:false|ложь)$/i;
export const readBoolean = (text: string): boolean => TRUE.test(text);

/** A list or an object exactly as an export writes it, so that reading it changes no character. */
function isCompactJson(text: string): boolean {
  if (!/^[[{].*[\]}]$/s.test(text)) return false;
  const composed = text.normalize();
  try {
    const value = JSON.parse(composed) as Json;
    return !isNestedDeeperThan(LIMITS.payloadNesting - 1, value) && toStorableJson(value) === composed;
  } catch {
    return false;
  }
}

/** Which of the `wanted` readings fit the text. */
export function readingsOf(text: string, wanted: number): number {
  let fitting = 0;
  if (wanted & READING.decimalDot && WITH_DOT.test(text)) fitting |= READING.decimalDot;
  if (wanted & READING.decimalComma && WITH_COMMA.test(text)) fitting |= READING.decimalComma;
  if (fitting) return fitting;
  if (wanted & READING.dayFirst && readDate(text, READING.dayFirst)) fitting |= READING.dayFirst;
  if (wanted & READING.monthFirst && readDate(text, READING.monthFirst)) fitting |= READING.monthFirst;
  if (wanted & READING.boolean && (TRUE.test(text) || FALSE.test(text))) fitting |= READING.boolean;
  if (wanted & READING.json && isCompactJson(text)) fitting |= READING.json;
  return fitting;
}

/** Two of these readings fit the text, and give different values. */
export function readsTwoWays(text: string, readings: number): boolean {
  if (readings === NUMBERS) return /[.,]/.test(text);
  return readings === DATES && readDate(text, READING.dayFirst) !== readDate(text, READING.monthFirst);
}
