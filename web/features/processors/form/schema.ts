import type { Locale } from '@/lib/i18n';

/** The part of JSON Schema that kinds use, with the product's own keys. */
export interface Schema {
  type?: 'string' | 'number' | 'integer' | 'boolean' | 'array' | 'object';
  title?: string;
  description?: string;
  ru?: { title: string; description?: string };
  default?: unknown;
  enum?: string[];
  minimum?: number;
  maximum?: number;
  items?: Schema;
  /** On a template: it may also be a number, true or false. */
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  template?: boolean;
  widget?: 'table' | 'connection' | 'json' | 'multiline';
  advanced?: boolean;
}

export type Settings = Record<string, unknown>;

export const wordingOf = (schema: Schema, locale: Locale) => (locale === 'ru' && schema.ru) || schema;

/** A copy with that setting changed. An undefined value removes it, so that its default applies. */
export function withSetting(settings: Settings | undefined, name: string, value: unknown): Settings {
  return Object.fromEntries(Object.entries({ ...settings, [name]: value }).filter(([, kept]) => kept !== undefined));
}

export const unlessEmpty = <Value extends object>(value: Value) => (Object.keys(value).length > 0 ? value : undefined);
