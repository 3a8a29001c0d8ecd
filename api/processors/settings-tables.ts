import { z } from 'zod';
import type { Kind } from './kind';

type Schema = z.core.JSONSchema.JSONSchema;

const MARKED_TABLE = /(<!-- settings of (.+?) -->\n)[^]*?(<!-- end -->)/g;
const CALL_KINDS = 'call kinds';

/** Fills each `<!-- settings of KIND -->` … `<!-- end -->` of the reference page from that kind's schema. */
export function withSettingsTables(page: string, kinds: readonly Kind[]): string {
  const rowsByKind = new Map(
    kinds.map(({ name, settings }) => [name, rowsOf(z.toJSONSchema(settings, { io: 'input' }))]),
  );
  const callRows = kinds.filter(({ type }) => type === 'call').map(({ name }) => rowsByKind.get(name) ?? []);
  // A row that most call kinds have is printed once. A kind whose own row differs, as in its default, keeps it.
  const shared = [...new Set(callRows.flat())].filter(
    (row) => callRows.filter((rows) => rows.includes(row)).length > callRows.length * 0.75,
  );

  return page.replace(MARKED_TABLE, (_table, opening: string, name: string, closing: string) => {
    const rows = name === CALL_KINDS ? shared : rowsByKind.get(name)?.filter((row) => !shared.includes(row));
    if (!rows) throw new Error(`There is no kind named ${name}.`);
    const table =
      rows.length > 0 ? ['| Setting | Type | Default | Meaning |', '|---|---|---|---|', ...rows] : ['No settings.'];
    return `${opening}\n${table.join('\n')}\n\n${closing}`;
  });
}

function rowsOf({ properties = {}, required = [] }: Schema, prefix = ''): string[] {
  return Object.entries(properties as Record<string, Schema>).flatMap(([name, schema]) => {
    const byDefault = schema.default === undefined ? '' : code(schema.default);
    const meaning = [`${schema.title}.`, schema.description].join(' ').trim();
    const cells = [code(prefix + name), typeOf(schema), required.includes(name) ? 'required' : byDefault, meaning];
    const row = `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
    return [row, ...rowsOf(schema, `${prefix}${name}.`), ...rowsOf(valuesOf(schema) ?? {}, `${prefix}${name}.NAME.`)];
  });
}

const code = (value: unknown) => `\`${typeof value === 'string' ? value : JSON.stringify(value)}\``;

const valuesOf = ({ additionalProperties }: Schema) =>
  typeof additionalProperties === 'object' ? additionalProperties : undefined;

function typeOf(schema: Schema): string {
  const values = valuesOf(schema);
  if (values) return `name: ${typeOf(values)}`;
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(' or ');
  if (schema.enum) return schema.enum.map(code).join(', ');
  if (schema.type === 'array') return `list of ${typeOf(schema.items as Schema)}`;
  if (schema.type === 'string') return schema.template ? 'template' : 'text';
  if (schema.minimum !== undefined && (schema.maximum ?? Infinity) < Number.MAX_SAFE_INTEGER)
    return `${schema.minimum} to ${schema.maximum}`;
  return schema.type?.toString() ?? 'JSON';
}
