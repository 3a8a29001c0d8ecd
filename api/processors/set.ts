import sql from 'sql-template-tag';
import { z } from 'zod';
import type { LocalKind } from './kind';
import { setting, someFields, templateOrConstant } from './settings';
import { objectOf } from './sql-parts';

const settings = z.strictObject({
  fields: setting(someFields(templateOrConstant()), {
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
  plan({ config: { fields }, reader }) {
    const jsonOf = (value: string | number | boolean) =>
      typeof value === 'string' ? reader.template(value) : sql`${JSON.stringify(value)}::jsonb`;
    return {
      payload: sql`p.payload || ${objectOf(Object.entries(fields).map(([name, value]) => [name, jsonOf(value)]))}`,
      addedColumns: Object.keys(fields),
    };
  },
};
