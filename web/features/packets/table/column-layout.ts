import { clamp } from '@mantine/hooks';
import type { ParamChanges } from '@/lib/params';

const MIN_WIDTH = 70;
const MAX_WIDTH = 1200;

/** The column that tells why a packet was filtered or failed. No reference holds a brace. */
export const REASON = '{reason}';

export interface Column {
  /** A reference without braces: an own field, or `processor.field`. */
  reference: string;
  /** Its heading, and its key in a row. */
  name: string;
  inherited: boolean;
  hidden: boolean;
  /** In pixels, once the user has chosen one. */
  width?: number;
}

export interface Layout {
  /** The payloads' and the ancestors' columns, hidden ones included. */
  all: Column[];
  /** What the table draws. */
  shown: Column[];
  /** How many of those stay in sight while the others scroll. */
  frozen: number;
}

export const DEFAULT_LAYOUT = { add: null, hide: null, only: null, move: null, width: null, freeze: null };

export const allowedWidth = (width: number, widest = MAX_WIDTH) => Math.round(clamp(width, MIN_WIDTH, widest));

/** The payloads' fields, by the references that read them. */
export type OwnFields = ReadonlyMap<string, string>;

/** A field such as `search.city`, from an imported export, needs its processor's name not to mean that ancestor. */
export function ownFieldsOf(fields: string[], processorName: string, allNames: string[]): OwnFields {
  const isTaken = (field: string) =>
    field === '' || allNames.some((name) => field.toLowerCase().startsWith(`${name.toLowerCase()}.`));
  return new Map(fields.map((field) => [isTaken(field) ? `${processorName}.${field}` : field, field]));
}

/** Splits the URL's `12:name` entries. */
function numbered(entries: string[]): [reference: string, value: number][] {
  return entries.flatMap((entry) => {
    const [, value, reference] = /^(\d+):(.+)$/s.exec(entry) ?? [];
    return reference ? [[reference, Number(value)]] : [];
  });
}

/**
 * The URL holds only the departures from the payloads' own columns, so that it stays short with hundreds of them and
 * new fields still appear.
 */
export function readLayout(params: URLSearchParams, own: OwnFields, withReason: boolean): Layout {
  const references = [...new Set([...own.keys(), ...params.getAll('add')])];
  for (const [reference, index] of numbered(params.getAll('move'))) {
    const from = references.indexOf(reference);
    if (from >= 0) references.splice(index, 0, ...references.splice(from, 1));
  }
  const [hidden, only] = [new Set(params.getAll('hide')), new Set(params.getAll('only'))];
  const widths = new Map(numbered(params.getAll('width')));
  const all = references.map((reference) => ({
    reference,
    name: own.get(reference) ?? reference,
    inherited: !own.has(reference),
    hidden: only.size > 0 ? !only.has(reference) : hidden.has(reference),
    width: widths.get(reference),
  }));
  const shown = all.filter((column) => !column.hidden);
  const frozen = params.has('freeze') && shown.length > 0 ? 1 : 0;
  if (withReason)
    shown.splice(frozen, 0, {
      reference: REASON,
      name: REASON,
      inherited: true,
      hidden: false,
      width: widths.get(REASON),
    });
  return { all, shown, frozen };
}

/** Hides exactly the columns that `isHidden` picks, naming the shorter half. */
export function hiding(columns: Column[], isHidden: (column: Column) => boolean): ParamChanges {
  const hide = columns.filter(isHidden).map(({ reference }) => reference);
  const only = columns.filter((column) => !isHidden(column)).map(({ reference }) => reference);
  return only.length > 0 && only.length < hide.length ? { only, hide: null } : { hide, only: null };
}

export function adding(params: URLSearchParams, reference: string): ParamChanges {
  const only = params.getAll('only');
  return { add: [...params.getAll('add'), reference], only: only.length > 0 ? [...only, reference] : null };
}

export function removing(params: URLSearchParams, reference: string): ParamChanges {
  const others = (name: string) => params.getAll(name).filter((entry) => entry !== reference);
  return { add: others('add'), hide: others('hide'), only: others('only') };
}

export function moving(params: URLSearchParams, reference: string, index: number): ParamChanges {
  const moves = params.getAll('move');
  if (numbered(moves).at(-1)?.[0] === reference) moves.pop();
  return { move: [...moves, `${index}:${reference}`] };
}

export function resizing(params: URLSearchParams, reference: string, width: number): ParamChanges {
  const widths = new Map(numbered(params.getAll('width'))).set(reference, allowedWidth(width));
  return { width: [...widths].map(([name, pixels]) => `${pixels}:${name}`) };
}
