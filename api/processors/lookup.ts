import sql, { join, type Sql } from 'sql-template-tag';
import { z } from 'zod';
import { PacketReader } from '../language/packet-reader';
import { isAbsent, literal, type SqlValue } from '../language/sql-values';
import type { LocalContext, LocalKind, Table } from './kind';
import { fieldName, setting, someFields, tableSetting, template } from './settings';
import { inTable, keyOf, lineageOrderOf, objectOf } from './sql-parts';

const readsInput = (match: Record<string, string>) => Object.values(match).some((value) => value.includes('{{'));

const settings = z.strictObject({
  table: tableSetting,
  match: setting(someFields(template()).refine(readsInput, 'Name a field in double braces, such as {{inn}}'), {
    title: 'Match on',
    description: "The table's field, and the value that it must equal. Letter case is ignored.",
    ru: { title: 'Сопоставлять по', description: 'Поле таблицы и значение, которому оно равно. Регистр не важен.' },
  }),
  fields: setting(z.record(fieldName(), fieldName()).optional(), {
    title: 'Fields to add',
    description: "The name of each new field, and the table's field that it copies. Unset: all of them.",
    ru: {
      title: 'Добавляемые поля',
      description: 'Имя нового поля и поле таблицы, из которого оно берётся. Если не задано: все поля.',
    },
  }),
});
type Config = z.output<typeof settings>;

export const lookup: LocalKind<Config> = {
  type: 'local',
  name: 'lookup',
  en: { title: 'Look up', description: 'Adds the fields of the first matching packet of another processor.' },
  ru: { title: 'Найти в таблице', description: 'Добавляет поля первого подходящего пакета другого процессора.' },
  settings,
  async plan(context) {
    const { config, processor, reader } = context;
    const table = context.tableNamed(config.table);
    await indexTable(context, table);

    const theirs = new PacketReader(table.scope);
    const chosen = Object.entries(config.fields ?? {}).map(([name, field]) => [name, theirs.read(field)] as const);
    const all = table.processor.columns.map((name) => [name, columnOf(name)] as const);
    const fields = chosen.length > 0 ? chosen : all;
    const found = chosen.length > 0 ? objectOf(chosen.map(([name, { json }]) => [name, json])) : sql`p.payload`;
    // An empty cell of the table erases nothing.
    const empty = fields.map(([name, value]) => sql`case when ${isAbsent(value)} then ${literal(name)} end`);
    return {
      matches: sql`
        select found.* from lookup_key k cross join lateral (
          select ${found} - array[${join([...empty, sql`null`])}]::text[] as fields
          from packet p ${theirs.joins()} where p.id = k.packet_id offset 0
        ) found
        where k.processor_id = ${processor.id}
          and k.key_hash = (select ${keyOf(Object.values(config.match).map((text) => reader.text(text)))})`,
      payload: sql`coalesce(p.payload || match.fields, p.payload)`,
      addedColumns: fields.map(([name]) => name),
    };
  },
};

const columnOf = (name: string): SqlValue => ({
  json: sql`(p.payload -> ${literal(name)})`,
  text: sql`(p.payload ->> ${literal(name)})`,
});

/** The index lasts from run to run, until the key's expression or the packets that it reads change. */
async function indexTable({ tx, config, processor }: LocalContext<Config>, table: Table): Promise<void> {
  const theirs = new PacketReader(table.scope);
  const texts: Sql[] = Object.keys(config.match).map((field) => {
    const value = theirs.read(field);
    return sql`case when not ${isAbsent(value)} then ${value.text} end`;
  });
  const key = keyOf(texts);
  const builtFor = JSON.stringify([key.text, table.bound, table.deletedCount]);
  const outdated = await tx.rows(sql`
    insert into lookup_index as old values (${processor.id}, ${builtFor})
    on conflict (processor_id) do update set built_for = excluded.built_for where old.built_for <> excluded.built_for
    returning 1`);
  if (outdated.length === 0) return;
  await tx.rows(sql`delete from lookup_key where processor_id = ${processor.id}`);
  await tx.rows(sql`
    insert into lookup_key
    select distinct on (key) ${processor.id}::bigint, key, id from (
      select ${key} as key, p.id, ${lineageOrderOf(table)} as place
      from packet p ${theirs.joins()} where ${inTable(table)} offset 0
    ) keyed where key is not null order by key, place`);
}
