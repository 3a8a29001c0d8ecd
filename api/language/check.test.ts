import fc from 'fast-check';
import { LIMITS } from '../core/limits';
import { invalidFilters, validFilters } from '../test/filter-cases';
import { checkFilter, checkTemplate, unknownFields } from './check';
import { PacketReader } from './packet-reader';
import { mentionsInFilter } from './references';

const search = { id: 1, name: 'search', columns: ['inn', 'address'] };
const scope = { own: [search], chain: [search], allNames: ['search', 'later'] };
const places = (problems) => problems.map(({ code, position }) => [code, position]);

test.each(validFilters)('accepts %s', (filter) => {
  expect(checkFilter(filter, scope)).toEqual([]);
});

test.each(invalidFilters)('refuses %s with %s at %i', (filter, code, position) => {
  const problems = checkFilter(filter, scope);
  expect(places(problems)).toEqual([[code, position]]);
  expect(problems[0].message).not.toContain('undefined');
});

test('a problem carries the values that its message quotes', () => {
  expect(checkFilter('inn IS NULL', scope)).toEqual([
    {
      code: 'MISSING_BRACES',
      message: 'The field name is missing its double braces. Write {{inn}}.',
      position: 0,
      length: 3,
      params: { reference: '{{inn}}' },
    },
  ]);
});

test('a processor that is not upstream is refused, unless it is named inside quotes', () => {
  expect(places(checkFilter('{{inn}} == {{later.inn}}', scope))).toEqual([['NOT_UPSTREAM', 11]]);
  expect(checkFilter('{{later}} == "{{later.inn}}"', scope)).toEqual([]);
  expect(() => new PacketReader(scope).value('later.inn')).toThrow('not upstream');
  expect(new PacketReader(scope, { lenient: true }).value('later.inn').text).toContain('null');
});

test('filters and templates past the limits are refused', () => {
  const nested = (depth: number) => `${'('.repeat(depth)}{{a}} == 1${')'.repeat(depth)}`;
  expect(checkFilter(nested(LIMITS.filterNesting), scope)).toEqual([]);
  expect(checkFilter(nested(LIMITS.filterNesting + 1), scope)[0].code).toBe('TOO_DEEP');
  expect(checkFilter(`${'NOT '.repeat(4000)}{{a}} == 1`, scope)[0].code).toBe('TOO_DEEP');
  expect(checkFilter(`{{a}} == "${'x'.repeat(LIMITS.filterLength)}"`, scope)[0].code).toBe('TOO_LONG');
  expect(checkTemplate('x'.repeat(LIMITS.templateLength + 1), scope)[0].code).toBe('TOO_LONG');
});

test("a template's problems come in order, and JSON's own braces are none", () => {
  expect(checkTemplate('{"a":{"b":{{inn}}}}', scope)).toEqual([]);
  expect(places(checkTemplate('{{}} {{later.x}} {{inn', scope))).toEqual([
    ['EMPTY_FIELD', 0],
    ['NOT_UPSTREAM', 5],
    ['UNCLOSED_BRACES', 17],
  ]);
});

test('a field that no packet has gets a hint, once there are packets', () => {
  const mentions = mentionsInFilter('{{INN}} == {{address.zip}} OR {{search.iin}} IS NULL');
  expect(unknownFields(mentions, scope).map(({ params }) => params.field)).toEqual(['search.iin']);
  const unfilled = [{ ...search, columns: [] }];
  expect(unknownFields(mentions, { ...scope, own: unfilled, chain: unfilled })).toEqual([]);
});

test('no input crashes the parser: it compiles, or has a problem within the text', () => {
  const pieces = '{{a}} {{ }} { ( ) , " "x" \\ == = != < 1 -1e5 true null IS NOT NULL IN AND OR CONTAINS \0'.split(' ');
  const soup = fc.array(fc.constantFrom(...pieces), { maxLength: 9 }).map((parts) => parts.join(' '));
  const damaged = fc
    .tuple(fc.constantFrom(...validFilters), fc.nat(40), fc.nat(3), fc.string({ unit: 'binary', maxLength: 2 }))
    .map(([[filter], at, cut, put]) => filter.slice(0, at) + put + filter.slice(at + cut));
  fc.assert(
    fc.property(fc.oneof(soup, damaged, fc.string({ unit: 'binary' })), (text) => {
      const problems = checkFilter(text, scope);
      if (problems.length === 0) new PacketReader(scope).filter(text);
      return [...problems, ...checkTemplate(text, scope)].every(
        ({ position, length }) => position >= 0 && position + length <= text.length,
      );
    }),
    { seed: 1, numRuns: 5000 },
  );
});
