import sql, { join, raw, type Sql } from 'sql-template-tag';
import type { Comparison, Condition, Operand, Ordering } from './parse-filter';
import {
  fold,
  inDictionaryOrder,
  isAbsent,
  isNumericText,
  leavesOf,
  numberOf,
  textOf,
  type SqlValue,
} from './sql-values';
import { foldText, isAbsentValue } from './template';

type Read = (reference: string) => SqlValue;

/** A boolean that is never null, so that a condition and its negation split any table. */
export function compileCondition(condition: Condition, read: Read): Sql {
  switch (condition.type) {
    case 'comparison': {
      const holds = sql`(${compare(condition, read)})`;
      return condition.negated ? sql`(${holds} is not true)` : sql`(${holds} is true)`;
    }
    case 'not':
      return sql`(not ${compileCondition(condition.operand, read)})`;
    default: {
      const operands = condition.operands.map((operand) => compileCondition(operand, read));
      return operands.length === 0 ? sql`true` : join(operands, ` ${condition.type} `, '(', ')');
    }
  }
}

/** Null counts as false. */
function compare({ field, operator, operands }: Comparison, read: Read): Sql {
  const value = read(field.value);
  const [operand] = operands;
  if (operator === 'IS NULL' || !operand) return isAbsent(value);
  if (operator === '==' || operator === 'EXACTLY') return equalsAny(value, operands, operator === 'EXACTLY', read);
  if (operand.type === 'reference') {
    const other = read(operand.value);
    const holds = operator === 'CONTAINS' ? contains(value, other.text) : orderOfValues(value, operator, other);
    return sql`not ${isAbsent(other)} and ${holds}`;
  }
  if (operator === 'CONTAINS') return contains(value, sql`${operand.value}::text`);
  const asTexts = orderOfTexts(value, operator, sql`${operand.value}::text`);
  if (!isNumericText(operand.value)) return isAbsentValue(operand.value) ? sql`false` : asTexts;
  const asNumbers = sql`${numberOf(value)} ${raw(operator)} ${operand.value}::numeric`;
  // A quoted year is also the start of an ISO date.
  const isYear = operand.type === 'text' && /^\d{4}$/.test(operand.value);
  return isYear
    ? sql`coalesce(${asNumbers}, ${value.text} collate "C" ~ '^[0-9]{4}-[0-9]{2}' and ${asTexts})`
    : asNumbers;
}

function equalsAny(value: SqlValue, operands: Operand[], strict: boolean, read: Read): Sql {
  const written = (type: Operand['type']) => operands.filter((each) => each.type === type).map((each) => each.value);
  const numbers = written('number');
  const texts = written('text').filter((text) => !isAbsentValue(text));
  const tests = written('reference').map((reference) => equalValues(value, read(reference), strict));
  if (texts.length > 0) tests.push(equalsAnyText(value, texts, strict));
  if (numbers.length > 0) tests.push(sql`${numberOf(value)} = any(${numbers}::numeric[])`);
  if (written('text').some(isAbsentValue)) tests.push(isAbsent(value));
  return join(tests, ' or ');
}

function equalsAnyText(value: SqlValue, texts: string[], strict: boolean): Sql {
  const asIs = sql`${value.text} = any(${texts}::text[])`;
  const caseless = texts.every((text) => text.toLowerCase() === text.toUpperCase() && !/\s/.test(text));
  // Folding is the costly part, and a value's first letter tells most mismatches without it.
  const equal =
    strict || caseless
      ? asIs
      : sql`${mayStartLike(value, texts)} and (${asIs} or ${fold(value.text)} = any(${texts.map(foldText)}::text[]))`;
  const spellsAbsent = texts.includes('[]') || texts.includes('{}');
  return spellsAbsent ? sql`(${equal} and not ${isAbsent(value)})` : sql`(${equal})`;
}

function mayStartLike(value: SqlValue, texts: string[]): Sql {
  const firsts = texts.map((text) => foldText(text).charAt(0));
  if (!firsts.every((first) => /[!-~а-я]/.test(first))) return sql`true`;
  // Besides the capitals, these fold to a Latin or Russian letter: ё, Ё, İ and the kelvin sign.
  const letters = new Set(`${firsts.join('')}${firsts.join('').toUpperCase()}ёЁ\u0130\u212a`);
  return sql`ascii(${value.text}) = any(${[...letters].map((letter) => letter.charCodeAt(0))}::int[])`;
}

function equalValues(a: SqlValue, b: SqlValue, strict: boolean): Sql {
  const sameText = strict ? sql`${a.text} = ${b.text}` : sql`${fold(a.text)} = ${fold(b.text)}`;
  return sql`(not ${isAbsent(a)} and not ${isAbsent(b)} and (${sameText}
    or 'number' in (jsonb_typeof(${a.json}), jsonb_typeof(${b.json})) and ${numberOf(a)} = ${numberOf(b)}))`;
}

function contains(value: SqlValue, part: Sql): Sql {
  const within = (text: Sql) => sql`strpos(${fold(text)}, ${fold(part)}) > 0`;
  return sql`case when jsonb_typeof(${value.json}) in ('array', 'object')
    then exists (select from ${leavesOf(value.json)} where ${within(textOf(sql`leaf`))})
    else ${within(value.text)} and not ${isAbsent(value)} end`;
}

function orderOfTexts(value: SqlValue, operator: Ordering, other: Sql): Sql {
  return sql`jsonb_typeof(${value.json}) in ('string', 'number') and not ${isAbsent(value)}
    and ${inDictionaryOrder(fold(value.text))} ${raw(operator)} ${inDictionaryOrder(fold(other))}`;
}

/** Two numbers compare by value and two other texts by text order. One of each does not fit. */
function orderOfValues(a: SqlValue, operator: Ordering, b: SqlValue): Sql {
  return sql`case when coalesce(${numberOf(a)}, ${numberOf(b)}) is null
    then jsonb_typeof(${b.json}) = 'string' and ${orderOfTexts(a, operator, b.text)}
    else ${numberOf(a)} ${raw(operator)} ${numberOf(b)} end`;
}
