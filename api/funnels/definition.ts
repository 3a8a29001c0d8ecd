import { z } from 'zod';
import { LIMITS } from '../core/limits';
import type { FunnelEntity } from '../db/entities/funnel.entity';
import type { Graph } from '../store/graph';
import { nextTick } from './schedule';

const MAX_INT = 2 ** 31 - 1;

/** Null and absent mean the same. */
const optional = <Schema extends z.ZodType>(schema: Schema) =>
  schema.nullish().transform((value) => value ?? undefined);

const name = z
  .string()
  .trim()
  .min(1, 'The name is empty.')
  .max(LIMITS.nameLength, `A name has at most ${LIMITS.nameLength} characters.`)
  .regex(/^\P{Cc}*$/u, 'A name is one line of text.');

export const processorName = name.regex(/^[^.{}]*$/, "A processor's name has no dot or brace.");

const condition = optional(z.string().transform((text) => (text.trim() ? text : undefined)));

const processorSchema = z.strictObject({
  name: processorName,
  kind: z.string(),
  sources: optional(z.array(z.string().trim()).max(LIMITS.processorsPerFunnel)).transform((names) => names ?? []),
  filter: condition,
  when: condition,
  maxPackets: optional(z.int().min(1).max(MAX_INT)),
  packetsPerSecond: optional(z.number().min(0.001)),
  config: optional(z.record(z.string(), z.unknown())).transform((config): object => config ?? {}),
});

const count = optional(z.int().min(0).max(MAX_INT));
const budget = optional(z.strictObject({ calls: count, tokens: count, cost: optional(z.number().min(0)) }));

function succeeds(attempt: () => unknown): boolean {
  try {
    return Boolean(attempt());
  } catch {
    return false;
  }
}

const schedule = z.strictObject({
  cron: z
    .string()
    .trim()
    .max(LIMITS.nameLength)
    .refine(
      (cron) => succeeds(() => nextTick({ cron, timeZone: 'UTC' }, new Date())),
      'Write five fields (minute, hour, day, month, weekday) for a time that will come, such as "0 9 * * 1".',
    ),
  timeZone: z
    .string()
    .refine(
      (timeZone) => succeeds(() => new Intl.DateTimeFormat('en', { timeZone })),
      'This is no time zone. Write its name, such as "Europe/Moscow".',
    ),
  budget,
});

export const definitionSchema = z.strictObject(
  {
    name,
    schedule: optional(schedule),
    autoRun: optional(
      z.preprocess(
        (value) => (value === true ? {} : value === false ? null : value),
        z.strictObject({ budget }).nullable(),
      ),
    ),
    processors: z
      .array(z.unknown())
      .max(LIMITS.processorsPerFunnel, `A funnel has at most ${LIMITS.processorsPerFunnel} processors.`)
      .pipe(z.array(processorSchema)),
  },
  { error: ({ code }) => (code === 'invalid_type' ? 'A funnel is an object with a name and processors.' : undefined) },
);

export type Definition = z.output<typeof definitionSchema>;
export type ProcessorDefinition = z.output<typeof processorSchema>;

export function definitionOf(funnel: FunnelEntity, graph: Graph) {
  return {
    name: funnel.name,
    schedule: funnel.schedule ?? undefined,
    autoRun: funnel.autoRun ?? undefined,
    processors: graph.processors.map((processor): ProcessorDefinition => ({
      name: processor.name,
      kind: processor.kind,
      sources: processor.sourceIds.map((id) => graph.get(id).name),
      filter: processor.filter ?? undefined,
      when: processor.when ?? undefined,
      maxPackets: processor.maxPackets ?? undefined,
      packetsPerSecond: processor.packetsPerSecond ?? undefined,
      config: processor.config,
    })),
  };
}
