import { z } from 'zod';
import { LIMITS } from '../core/limits';

/** What a setting's JSON Schema carries besides its type. The settings form is drawn from it. */
export interface SettingMeta {
  title: string;
  description?: string;
  ru: { title: string; description?: string };
  /** `table` names a processor of the funnel; `json` is edited as JSON text; `multiline` gets a tall editor. */
  widget?: 'table' | 'connection' | 'json' | 'multiline';
  /** Shown under "More settings". */
  advanced?: boolean;
  /** Changing it makes no result stale. */
  operational?: boolean;
}

export function setting<Schema extends z.ZodType>(schema: Schema, meta: SettingMeta): Schema {
  return schema.meta({ ...meta });
}

/** Text with references. They are checked on saving and rewritten when a processor is renamed. */
export const template = () => z.string().max(LIMITS.templateLength).meta({ template: true });

/** Any JSON value, in which every string is a template. */
export const jsonTemplate = () => z.unknown().meta({ template: true });

export const fieldName = () => z.string().trim().min(1).max(LIMITS.nameLength);
