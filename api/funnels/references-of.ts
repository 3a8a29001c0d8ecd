import { referencesInFilter, referencesInTemplate } from '../language/references';
import { renameInFilter, renameInTemplate } from '../language/rename';
import { kindNamed, type Configured } from '../processors/registry';
import { mapTemplates, templatesOf } from '../processors/templates';

/** The parts of a processor, stored or only defined, that can name others. */
type Reader = Configured & { filter?: string | null; when?: string | null };

/** A validate names the fields that it checks without braces, and they too may be `processor.field`. */
export function checkedFieldsOf({ kind, config }: Configured): [reference: string, format: string][] {
  return kind === 'validate' ? Object.entries((config as { fields: Record<string, string> }).fields) : [];
}

/** The references in its filter, `when` and settings, each once and without braces. */
export function referencesOf(processor: Reader): string[] {
  const inConditions = [processor.filter, processor.when].flatMap((text) => referencesInFilter(text ?? ''));
  const checked = checkedFieldsOf(processor).map(([reference]) => reference);
  return [...new Set([...inConditions, ...checked, ...templatesOf(processor).flatMap(referencesInTemplate)])];
}

/** A lookup names its table's fields without braces, and they too may be `processor.field`. */
function mapTableFields({ kind, config }: Configured, rewrite: (reference: string, path: string[]) => string): object {
  if (kind !== 'lookup') return config;
  const { match, fields } = config as { match: Record<string, string>; fields?: Record<string, string> };
  const matched = Object.entries(match).map(([field, value]) => [rewrite(field.trim(), ['match', field]), value]);
  const added = Object.entries(fields ?? {}).map(([name, field]) => [name, rewrite(field.trim(), ['fields', name])]);
  return { ...config, match: Object.fromEntries(matched), ...(fields && { fields: Object.fromEntries(added) }) };
}

/** The references that it reads on its table's packets, and where they are in its settings. */
export function tableFieldsOf(processor: Configured): { reference: string; path: string[] }[] {
  const found: { reference: string; path: string[] }[] = [];
  mapTableFields(processor, (reference, path) => {
    found.push({ reference, path });
    return reference;
  });
  return found;
}

/** Those on its inputs and those on its table. */
export function allReferencesOf(processor: Reader): string[] {
  return [...referencesOf(processor), ...tableFieldsOf(processor).map(({ reference }) => reference)];
}

/** The processor, with its references and its `table` following another's change of name. */
export function withRenamed<Processor extends Reader>(processor: Processor, from: string, to: string): Processor {
  const { kind, filter, when } = processor;
  const renamed = (field: string) => (field.startsWith(`${from}.`) ? to + field.slice(from.length) : field);
  const checked = checkedFieldsOf(processor).map(([field, format]) => [renamed(field), format] as const);
  const config: { table?: string } = mapTemplates<object>(
    kindNamed(kind),
    { ...mapTableFields(processor, renamed), ...(checked.length > 0 && { fields: Object.fromEntries(checked) }) },
    (text) => renameInTemplate(text, from, to),
  );
  return {
    ...processor,
    filter: filter && renameInFilter(filter, from, to),
    when: when && renameInFilter(when, from, to),
    config: config.table?.trim() === from ? { ...config, table: to } : config,
  };
}
