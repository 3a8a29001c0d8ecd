import { isDeepStrictEqual } from 'node:util';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import { kindNamed, settingsOf, tableOf } from '../processors/registry';
import { jsonSchemaOf } from '../processors/templates';
import { OUTCOME } from '../store/chunk';
import type { Graph } from '../store/graph';
import type { Rewrite } from '../store/write-changes';
import { allReferencesOf, withRenamed } from './references-of';

/** What an edit means for the work that a processor has done. */
export interface Effects {
  filterChanged: boolean;
  /** The settings that affect results and now differ, `when` among them. */
  changedSettings: string[];
}

export function effectsOf(processorId: number, before: Graph, after: Graph): Effects {
  const [old, next] = [meaningOf(before, processorId), meaningOf(after, processorId)];
  const keys = Object.keys({ ...old.settings, ...next.settings });
  return {
    filterChanged: old.filter !== next.filter,
    changedSettings: keys.filter((key) => !isDeepStrictEqual(old.settings[key], next.settings[key])),
  };
}

/** With ids for names, a rename changes nothing, and the same text that now reads another processor does. */
function meaningOf(graph: Graph, processorId: number) {
  const processor = graph.get(processorId);
  const names = new Set([
    tableOf(processor),
    ...allReferencesOf(processor).map((reference) => reference.split('.')[0]),
  ]);
  const { filter, when, config } = graph.processors
    .filter(({ name }) => names.has(name))
    .reduce((renamed, { id, name }) => withRenamed(renamed, name, `\u0001${id}`), {
      ...processor,
      config: settingsOf(processor),
    });
  const { properties = {} } = jsonSchemaOf(kindNamed(processor.kind));
  const isOperational = (key: string) => (properties[key] as { operational?: boolean } | undefined)?.operational;
  const settings = Object.entries(config).filter(([key]) => !isOperational(key));
  return { filter, settings: { ...Object.fromEntries(settings), when } as Record<string, unknown> };
}

const { processed, skipped, filtered, duplicate, error, pending } = OUTCOME;

function toPending(...letters: string[]): Record<string, string> {
  return Object.fromEntries(letters.flatMap((letter) => [letter, letter.toUpperCase()]).map((old) => [old, pending]));
}

/** `sourceIds` are the processors on whose packets it has outcomes. */
export function rewritesFor(processor: ProcessorEntity, effects: Effects, sourceIds: number[]): Rewrite[] {
  const staled = effects.changedSettings.length > 0 ? [processed, skipped, filtered, duplicate, error] : [];
  const replacements = {
    ...Object.fromEntries(staled.map((letter) => [letter, letter.toUpperCase()])),
    ...(effects.filterChanged && toPending(filtered)),
  };
  // A former source no longer shows this processor's refusals. What was processed stays so, or connecting the source
  // again would make its outputs twice.
  const forFormer = { ...replacements, ...toPending(filtered, duplicate, error) };
  return sourceIds
    .map((id) => ({
      consumerId: processor.id,
      sourceIds: [id],
      replacements: processor.sourceIds.includes(id) ? replacements : forFormer,
    }))
    .filter((rewrite) => Object.keys(rewrite.replacements).length > 0);
}
