import { escapeLiteral } from 'pg';
import sql, { raw, type Sql } from 'sql-template-tag';

// Plain expressions, not SQL functions: PostgreSQL stops inlining a function once its argument is a little costly.
// Each is immutable, so that an index can be built on it.

/** A jsonb value together with its text form, which `->>` reads quicker than it can be derived. */
export interface SqlValue {
  json: Sql;
  text: Sql;
}

/** Text of these characters alone is blank. */
export const BLANKS = ' \t\n\v\f\r\u00a0\u2009\u200b\u202f\u3000\ufeff';
const NUMERIC = '^[ \t\r\n]*[-+]?([0-9]+([.][0-9]*)?|[.][0-9]+)([eE][-+]?[0-9][0-9]?[0-9]?)?[ \t\r\n]*$';
const NUMERIC_PATTERN = new RegExp(NUMERIC);
// Keeps every numeric text within what `numeric` and an index entry can hold.
const LONGEST_NUMBER = 400;
const FIRST_CODES_OF_ABSENT = raw(`'{0,${[...`${BLANKS}[{`].map((first) => first.charCodeAt(0)).join(',')}}'::int[]`);

/** A constant in the statement's text, for where a parameter cannot stand, such as an index's expression. */
export const literal = (text: string): Sql => raw(escapeLiteral(text.replaceAll('\0', '')));

export const isNumericText = (text: string): boolean => text.length <= LONGEST_NUMBER && NUMERIC_PATTERN.test(text);

/** ICU's root collation sorts like a dictionary and knows every script's letter case, whatever the database's locale. */
export const inDictionaryOrder = (text: Sql): Sql => sql`((${text}) collate "und-x-icu")`;

/** Lower case, with ё as е and a no-break space as a space. */
export const fold = (text: Sql): Sql =>
  sql`(replace(replace(lower(${inDictionaryOrder(text)}), 'ё', 'е'), '\u00a0', ' ') collate "C")`;

/** The text form: a string without its quotes, anything else as JSON. Null for a JSON null. */
export const textOf = (json: Sql): Sql => sql`((${json}) #>> '{}')`;

export function sqlValue(value: Sql | SqlValue): SqlValue {
  return 'json' in value ? value : { json: sql`(${value})`, text: textOf(value) };
}

/** True for SQL null, JSON null, blank text and an empty list or object. Never null. */
export function isAbsent(value: Sql | SqlValue): Sql {
  const { json, text } = sqlValue(value);
  // The first character settles nearly every value.
  return sql`(case when ascii(${text}) <> all(${FIRST_CODES_OF_ABSENT}) then false
    else coalesce(ltrim(${text}, ${literal(BLANKS)}) = '' or ${json} in ('[]', '{}'), true) end)`;
}

/** A number, or numeric text, as `numeric`. Null for anything else. */
export function numberOf(value: Sql | SqlValue): Sql {
  const { json, text } = sqlValue(value);
  return sql`(case jsonb_typeof(${json}) when 'number' then ${json}::numeric when 'string' then
    case when ${text} collate "C" ~ ${literal(NUMERIC)} and octet_length(${text}) <= ${raw(`${LONGEST_NUMBER}`)}
    then ${text}::numeric end end)`;
}

/** A `from` item: the texts, numbers and booleans at any depth, as the jsonb column `leaf`. Keys are left out. */
export function leavesOf(json: Sql): Sql {
  return sql`jsonb_path_query(${json},
    'strict $.** ? (@.type() == "string" || @.type() == "number" || @.type() == "boolean")') leaf`;
}
