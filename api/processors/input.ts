import { z } from 'zod';
import type { InputKind } from './kind';

export const input: InputKind = {
  type: 'input',
  name: 'input',
  en: { title: 'Input', description: 'Holds imported files, pasted rows and typed search queries.' },
  ru: { title: 'Вход', description: 'Хранит загруженные файлы, вставленные строки и поисковые запросы.' },
  settings: z.strictObject({}),
};
