import { UserError } from '../core/errors';
import { dedupe } from './dedupe';
import { filter } from './filter';
import { input } from './input';
import type { Kind } from './kind';
import { lookup } from './lookup';
import { serviceKinds } from './services';
import { set } from './set';
import { tableSearch } from './table-search';
import { validate } from './validate';

export const kinds: Kind[] = [input, filter, set, validate, dedupe, lookup, tableSearch, ...serviceKinds];

export interface Configured {
  kind: string;
  config: object;
}

export function kindNamed(name: string): Kind {
  const kind = kinds.find((candidate) => candidate.name === name);
  if (!kind) throw new UserError('UNKNOWN_KIND', `There is no kind named "${name}".`);
  return kind;
}

/** A saved processor's settings, with the defaults filled in. */
export function settingsOf({ kind, config }: Configured): object {
  return kindNamed(kind).settings.parse(config) as object;
}

export function isSearch(processor: Configured): boolean {
  return kindNamed(processor.kind).searches?.(settingsOf(processor) as never) ?? false;
}

/** The name of the processor whose packets it matches against. */
export function tableOf(processor: Configured): string | undefined {
  return (settingsOf(processor) as { table?: string }).table;
}
