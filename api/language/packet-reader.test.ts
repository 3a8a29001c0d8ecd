import fc from 'fast-check';
import sql, { type Sql } from 'sql-template-tag';
import { LIMITS } from '../core/limits';
import { toStorableJson } from '../core/json';
import { firstIdOf } from '../db/ids';
import { createServices } from '../test/database';
import { PacketReader } from './packet-reader';
import { fold, isAbsent } from './sql-values';
import { foldText, isAbsentValue, renderValue } from './template';

let services: Awaited<ReturnType<typeof createServices>>;
beforeAll(async () => (services = await createServices()));
afterAll(() => services.close());

const table = { id: 1, name: 't', columns: ['a', 'b'] };
const scope = { own: [table], chain: [table], allNames: ['t'] };

/** What the expression gives on each of these payloads. */
async function evaluate(payloads: object[], expression: (reader: PacketReader) => Sql) {
  const rows = await services.db.rows<{ result: unknown }>(sql`
    select ${expression(new PacketReader(scope))} as result
    from jsonb_array_elements(${toStorableJson(payloads)}) with ordinality p(payload, place) order by place`);
  return rows.map(({ result }) => result);
}

const texts = [
  '',
  ' ',
  '\u00a0',
  '[]',
  '1',
  '01',
  ' 1.0 ',
  '1e3',
  '1e9999',
  'NaN',
  '1 2',
  '1\u00a02',
  'Ёж',
  'еж',
  'İ',
  '\u212a',
  'k',
  'A',
];
const text = fc.oneof(fc.constantFrom(...texts, 'true', '%', "'\\"), fc.string({ unit: 'grapheme', maxLength: 3 }));
const scalar = fc.oneof(text, fc.integer({ min: -2, max: 2 }), fc.boolean(), fc.constant(null));
const value = fc.oneof(scalar, scalar, fc.jsonValue({ maxDepth: 2 }));
const payloadsOf = (each) => fc.array(fc.record({ a: each, b: each }, { requiredKeys: [] }), { minLength: 20 });
const quoted = (plain: string) => `"${plain.replace(/["\\]/g, '\\$&')}"`;

const field = fc.constantFrom('{{a}}', '{{B}}', '{{t.a}}', '{{a.0}}', '{{missing}}');
const operand = fc.oneof(field, text.map(quoted), fc.constantFrom('1', '-0.5', '1e308', 'true'));
const { condition } = fc.letrec((tie) => ({
  condition: fc.oneof(
    { maxDepth: 2 },
    fc.tuple(field, fc.constantFrom('==', '!=', '<', '<=', '>', '>=', 'CONTAINS', 'EXACTLY'), operand),
    fc.tuple(field, fc.constantFrom('IS NULL', 'IS NOT NULL')),
    fc.tuple(field, fc.constantFrom('IN (', 'NOT IN ('), operand, fc.constant(','), operand, fc.constant(')')),
    fc.tuple(tie('condition'), fc.constantFrom('AND', 'OR', 'AND NOT'), tie('condition')),
  ),
}));

test('a condition and its negation split any table exactly', async () => {
  await fc.assert(
    fc.asyncProperty(payloadsOf(value), condition, async (payloads, parts: unknown[]) => {
      const filter = parts.flat(Infinity).join(' ');
      const sides = await evaluate(payloads, (r) => sql`array[${r.filter(filter)}, ${r.filter(`NOT (${filter})`)}]`);
      for (const [passes, fails] of sides as boolean[][]) expect([passes, fails].sort()).toEqual([false, true]);
    }),
    { seed: 2, numRuns: 200 },
  );
});

test('equality, folding, absence and templates mean the same in SQL as in JavaScript', async () => {
  await fc.assert(
    fc.asyncProperty(payloadsOf(scalar), text, async (payloads, wanted) => {
      const results = await evaluate(
        payloads,
        (reader) => sql`jsonb_build_array(${reader.filter(`{{a}} == ${quoted(wanted)}`)},
          ${isAbsent(reader.value('a'))}, ${reader.template('{{a}}')}, ${reader.template('<{{a}}{{b}}>')},
          ${fold(sql`${wanted}::text`)})`,
      );
      const expected = payloads.map((payload) => {
        const absent = isAbsentValue(payload.a);
        const equal = isAbsentValue(wanted) ? absent : !absent && foldText(String(payload.a)) === foldText(wanted);
        const rendered = ['{{a}}', '<{{a}}{{b}}>'].map((template) => renderValue(template, (name) => payload[name]));
        return [equal, absent, ...rendered, foldText(wanted)];
      });
      expect(results).toEqual(expected);
    }),
    { seed: 3, numRuns: 100 },
  );
});

test('the longest filter and template that can be saved also run', async () => {
  const filter = Array(Math.floor(LIMITS.filterLength / 14))
    .fill('{{a}}<"x"')
    .join(' AND ');
  expect(await evaluate([{ a: 'b' }], (reader) => reader.filter(filter))).toEqual([true]);
  const repeats = Math.floor(LIMITS.templateLength / 6);
  const template = '{{a}},'.repeat(repeats);
  expect(await evaluate([{ a: 1 }], (reader) => reader.text(template))).toEqual(['1,'.repeat(repeats)]);
});

test('with several sources, each has its own spelling and may be an ancestor of another', async () => {
  const [upper, lower, both] = [['INN'], ['inn'], ['Inn', 'iNN']].map((columns, index) => ({
    id: index + 1,
    name: `p${index + 1}`,
    columns,
  }));
  await services.db.rows(sql`insert into packet (id, path, payload) values
    (${firstIdOf(1)}, '{}', '{"INN": 1}'),
    (${firstIdOf(2)}, ${[firstIdOf(1)]}, '{"inn": 2}'),
    (${firstIdOf(3)}, ${[firstIdOf(2)]}, '{"Inn": 3, "iNN": 4}')`);
  const own = [upper, lower, both];
  const reader = new PacketReader({ own, chain: own, allNames: own.map(({ name }) => name) });
  const values = reader.values(['inn', 'p1.inn', 'p2.inn']);
  const rows = await services.db.rows(sql`select ${values} as read from packet p ${reader.joins()} order by p.id`);
  expect(rows).toEqual([{ read: [1, 1, null] }, { read: [2, 1, 2] }, { read: [null, null, 2] }]);
});
