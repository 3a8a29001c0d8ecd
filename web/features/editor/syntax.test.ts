import { PROBLEM_TEXTS } from '../../../api/language/problems';
import { russianProblems } from './russian-problems';
import { expectationAt, referencesIn } from './syntax';

test.each([
  ['', { what: 'condition', typed: '' }],
  ['выр', { what: 'condition', typed: 'выр' }],
  ['{{a}} IS NULL AND (sea', { what: 'condition', typed: 'sea' }],
  ['{{a}} == "x" OR ', { what: 'condition', typed: '' }],
  ['{{search.re', { what: 'field', typed: 'search.re' }],
  ['{{a}} > {{', { what: 'field', typed: '' }],
  ['{{a}} ', { what: 'operator', typed: '' }],
  ['{{a}} IS NO', { what: 'operator', typed: 'IS NO' }],
  ['{{GICS Sector}} == ', { what: 'value', typed: '', reference: 'GICS Sector' }],
  ['{{city}} != "Ниж', { what: 'value', typed: '"Ниж', reference: 'city' }],
  ['{{city}} NOT IN ("a, b", ', { what: 'value', typed: '', reference: 'city' }],
  ['{{a}} == "x" A', { what: 'conjunction', typed: 'A' }],
  ['{{a}} == {{b}} ', { what: 'conjunction', typed: '' }],
  ['{{a}} IS NOT NULL o', { what: 'conjunction', typed: 'o' }],
  ['{{a}} == "x"', undefined],
  ['"{{not a field', undefined],
])('knows what may follow %j in a filter', (before, expected) => {
  expect(expectationAt(before, 'filter')).toEqual(expected);
});

test('suggests only fields in a template, inside quotes too', () => {
  expect(expectationAt('{"inn": "{{i', 'template')).toEqual({ what: 'field', typed: 'i' });
  expect(expectationAt('Hello, {{name}} ', 'template')).toBeUndefined();
});

test('finds each reference once, and none inside quotes', () => {
  expect(referencesIn('{{ a }} == "{{b}}" OR {{a}} > {{c.d}}')).toEqual(['a', 'c.d']);
});

test('every problem that the server reports has a Russian text with the same values', () => {
  const valuesBy = (texts: Record<string, string>) =>
    Object.fromEntries(Object.entries(texts).map(([code, text]) => [code, text.match(/\{\w+\}/g)]));
  expect(valuesBy(russianProblems)).toEqual(valuesBy(PROBLEM_TEXTS));
});
