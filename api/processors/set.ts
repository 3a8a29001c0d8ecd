import sql from 'sql-template-tag';
import { z } from 'zod';
import type { LocalKind } from './kind';
import { setting, someFields, template } from './settings';
import { objectOf } from './sql-parts';

const settings = z.strictObject({
  fields: setting(someFields(template()), {
    title: 'Fields',
    description: 'The name of each field to add or replace, and its value.',
    ru: { title: 'Поля', description: 'Имя каждого поля, которое нужно добавить или заменить, и его значение.' },
  }),
});

export const set: LocalKind<z.output<typeof settings>> = {
  type: 'local',
  name: 'set',
  en: { title: 'Set fields', description: 'Adds or replaces fields, from templates.' },
  ru: { title: 'Задать поля', description: 'Добавляет или заменяет поля по шаблонам.' },
  settings,
  plan: ({ config: { fields }, reader }) => ({
    payload: sql`p.payload || ${objectOf(Object.entries(fields).map(([name, text]) => [name, reader.template(text)]))}`,
    addedColumns: Object.keys(fields),
  }),
};
