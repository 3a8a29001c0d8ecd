import sql, { join, type Sql } from 'sql-template-tag';
import { z } from 'zod';
import type { PacketReader } from '../language/packet-reader';
import { referencesInTemplate } from '../language/references';
import { isAbsent } from '../language/sql-values';
import type { LocalKind } from './kind';
import { setting, template } from './settings';
import { keyOf } from './sql-parts';

const settings = z.strictObject({
  key: setting(
    template().refine((key) => referencesInTemplate(key).length > 0, 'Name a field in double braces, such as {{inn}}'),
    {
      title: 'Key',
      description: 'Packets with the same key are duplicates. One whose references all lack a value passes.',
      ru: { title: 'Ключ', description: 'Пакеты с одинаковым ключом — дубликаты. Пакет без значений ключа проходит.' },
    },
  ),
});

export const dedupe: LocalKind<z.output<typeof settings>> = {
  type: 'local',
  name: 'dedupe',
  en: { title: 'Remove duplicates', description: 'Passes the first packet with each key, across runs.' },
  ru: {
    title: 'Удалить дубликаты',
    description: 'Пропускает первый пакет с каждым ключом, с учётом прошлых запусков.',
  },
  settings,
  ordered: true,
  plan: ({ config: { key }, reader }) => ({ payload: sql`p.payload`, uniqueKey: dedupeKeyOf(key, reader) }),
};

export function dedupeKeyOf(key: string, reader: PacketReader): Sql {
  const absences = referencesInTemplate(key).map((reference) => isAbsent(reader.read(reference)));
  return sql`case when not (${join(absences, ' and ')}) then ${keyOf([reader.text(key)])} end`;
}
