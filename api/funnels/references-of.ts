import { referencesInFilter, referencesInTemplate } from '../language/references';
import { renameInFilter, renameInTemplate } from '../language/rename';
import { kindNamed, type Configured } from '../processors/registry';
import { mapTemplates, templatesOf } from '../processors/templates';

/** The parts of a processor, stored or only defined, that can name others. */
type Reader = Configured & { filter?: string | null; when?: string | null };

/** The references in its filter, `when` and templates, each once and without braces. */
export function referencesOf(processor: Reader): string[] {
  const inConditions = [processor.filter, processor.when].flatMap((text) => referencesInFilter(text ?? ''));
  return [...new Set([...inConditions, ...templatesOf(processor).flatMap(referencesInTemplate)])];
}

/** The processor, with its references and its `table` following another's change of name. */
export function withRenamed<Processor extends Reader>(processor: Processor, from: string, to: string): Processor {
  const { kind, filter, when } = processor;
  const config: { table?: string } = mapTemplates(kindNamed(kind), processor.config, (text) =>
    renameInTemplate(text, from, to),
  );
  return {
    ...processor,
    filter: filter && renameInFilter(filter, from, to),
    when: when && renameInFilter(when, from, to),
    config: config.table?.trim() === from ? { ...config, table: to } : config,
  };
}
