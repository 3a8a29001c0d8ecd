import { z } from 'zod';
import type { Kind } from './kind';
import { kindNamed, settingsOf, type Configured } from './registry';

type Schema = z.core.JSONSchema.JSONSchema;
type Rewrite = (template: string, path: string[]) => string;

const schemas = new Map<Kind, Schema>();

export function jsonSchemaOf(kind: Kind): Schema {
  const schema = schemas.get(kind) ?? z.toJSONSchema(kind.settings, { io: 'input' });
  schemas.set(kind, schema);
  return schema;
}

/** A copy of the settings, with each template in them rewritten. */
export function mapTemplates<Config>(kind: Kind, config: Config, rewrite: Rewrite): Config {
  return walk(jsonSchemaOf(kind), config, [], rewrite) as Config;
}

/** Those that are there by default too. */
export function templatesOf(processor: Configured): string[] {
  const templates: string[] = [];
  mapTemplates(kindNamed(processor.kind), settingsOf(processor), (template) => {
    templates.push(template);
    return template;
  });
  return templates;
}

function walk(schema: Schema, value: unknown, path: string[], rewrite: Rewrite): unknown {
  if (typeof value === 'string') return schema.template ? rewrite(value, path) : value;
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).map(([key, inner]) => {
    const part = schema.template ? schema : (schema.properties?.[key] ?? schema.items ?? schema.additionalProperties);
    return [key, typeof part === 'object' ? walk(part as Schema, inner, [...path, key], rewrite) : inner] as const;
  });
  return Array.isArray(value) ? entries.map(([, inner]) => inner) : Object.fromEntries(entries);
}
