import type { ParamChanges } from '../view';

export const MIN_WIDTH = 70;
export const MAX_WIDTH = 1200;

export interface Column {
  /** A reference without braces: an own field, or `processor.field`. */
  reference: string;
  inherited: boolean;
  hidden: boolean;
  /** In pixels, once the user has chosen one. */
  width?: number;
}

export const DEFAULT_LAYOUT = { add: null, hide: null, only: null, move: null, width: null };

/** Splits the URL's `12:name` entries. */
function numbered(entries: string[]): [reference: string, value: number][] {
  return entries.flatMap((entry) => {
    const [, value, reference] = /^(\d+):(.+)$/s.exec(entry) ?? [];
    return reference ? [[reference, Number(value)]] : [];
  });
}

/**
 * The table's columns, hidden ones included. The URL holds only the departures from the payloads' own columns, so
 * that it stays short with hundreds of them and new fields still appear.
 */
export function readColumns(params: URLSearchParams, ownFields: string[]): Column[] {
  const references = [...new Set([...ownFields, ...params.getAll('add')])];
  for (const [reference, index] of numbered(params.getAll('move'))) {
    const from = references.indexOf(reference);
    if (from >= 0) references.splice(index, 0, ...references.splice(from, 1));
  }
  const [own, hidden, only] = [new Set(ownFields), new Set(params.getAll('hide')), new Set(params.getAll('only'))];
  const widths = new Map(numbered(params.getAll('width')));
  return references.map((reference) => ({
    reference,
    inherited: !own.has(reference),
    hidden: only.size > 0 ? !only.has(reference) : hidden.has(reference),
    width: widths.get(reference),
  }));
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
  const widths = new Map(numbered(params.getAll('width'))).set(reference, Math.round(width));
  return { width: [...widths].map(([name, pixels]) => `${pixels}:${name}`) };
}
