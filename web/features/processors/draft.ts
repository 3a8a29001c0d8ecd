import type { Funnel, Processor, SavedProcessor } from '@/features/funnels/live-funnel';
import type { Settings } from './form/schema';

/** A processor as its form holds it. */
export interface Draft {
  name: string;
  sourceIds: string[];
  config: Settings;
  filter: string | null;
  when: string | null;
  maxPackets: number | null;
  packetsPerSecond: number | null;
}

export function draftOf({ name, sources, config, filter, when, maxPackets, packetsPerSecond }: SavedProcessor): Draft {
  const sourceIds = sources.map(({ id }) => id);
  return { name, sourceIds, config: config as Settings, filter, when, maxPackets, packetsPerSecond };
}

/** `stem`, or `stem 2` and so on if that is taken. */
export function freeName(stem: string, taken: readonly { name: string }[]): string {
  const isTaken = (candidate: string) => taken.some(({ name }) => name === candidate);
  let name = stem;
  for (let number = 2; isTaken(name); number++) name = `${stem} ${number}`;
  return name;
}

export function newDraft(funnel: Funnel, kind: string, sourceId?: string): Draft {
  const sourceIds = sourceId && kind !== 'input' ? [sourceId] : [];
  const name = freeName(kind, funnel.processors);
  return { name, sourceIds, config: {}, filter: null, when: null, maxPackets: null, packetsPerSecond: null };
}

export function changesBetween(before: Draft, after: Draft): Partial<Draft> {
  const changed = ([key, value]: [string, unknown]) =>
    JSON.stringify(before[key as keyof Draft]) !== JSON.stringify(value);
  return Object.fromEntries(Object.entries(after).filter(changed));
}

export const differ = (before: Draft, after: Draft) => Object.keys(changesBetween(before, after)).length > 0;

/** The processors that can feed this one without making a cycle. Sources come before their consumers. */
export function possibleSources({ processors }: Funnel, processorId?: string): Processor[] {
  const below = new Set([processorId]);
  for (const { id, sources } of processors) if (sources.some((source) => below.has(source.id))) below.add(id);
  return processors.filter(({ id }) => !below.has(id));
}
