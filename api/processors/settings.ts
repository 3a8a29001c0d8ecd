import { z } from 'zod';
import { LIMITS } from '../core/limits';

const MOST_FIELDS = 500;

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

export const templateOrConstant = () =>
  z.union([template(), z.number(), z.boolean()], 'Give a string, a number, true or false.').meta({ template: true });

/** Any JSON value, in which every string is a template. */
export const jsonTemplate = () => z.unknown().meta({ template: true });

export const fieldName = () => z.string().trim().min(1).max(LIMITS.nameLength);

/** Name: value pairs, at least one. */
export const someFields = <Value extends z.ZodType>(value: Value) =>
  z
    .record(fieldName(), value)
    .refine((fields) => Object.keys(fields).length > 0, 'Give at least one field')
    .refine((fields) => Object.keys(fields).length <= MOST_FIELDS, `Give at most ${MOST_FIELDS} fields`);

export const tableSetting = setting(fieldName(), {
  title: 'Table',
  description: 'The processor whose packets are searched, such as an input that holds a register.',
  ru: { title: 'Таблица', description: 'Процессор, в пакетах которого идёт поиск: например, вход с реестром.' },
  widget: 'table',
});
