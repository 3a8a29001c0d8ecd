import sql from 'sql-template-tag';
import { z } from 'zod';
import type { LocalKind } from './kind';

export const filter: LocalKind<object> = {
  type: 'local',
  name: 'filter',
  en: { title: 'Filter', description: 'Passes on the packets that meet its conditions.' },
  ru: { title: 'Фильтр', description: 'Пропускает пакеты, которые подходят под условия.' },
  settings: z.strictObject({}),
  plan: () => ({ payload: sql`p.payload` }),
};
