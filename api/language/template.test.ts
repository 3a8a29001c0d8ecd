import { referencesInFilter, referencesInTemplate } from './references';
import { renameInFilter, renameInTemplate } from './rename';
import { renderText, renderValue } from './template';

const values = { n: 0, tags: ['a'], none: [], blank: ' ', name: 'A&B', sly: '{{name}}' };
const read = (reference: string) => values[reference];

test('a lone reference keeps its type, and any other template gives text', () => {
  expect(renderValue('{{ n }}', read)).toBe(0);
  expect(renderValue('{{tags}}', read)).toEqual(['a']);
  expect(renderValue('{{missing}}', read)).toBeNull();
  expect(renderValue('{{n}}|{{missing}}|{{none}}|{{blank}}|{{tags}}', read)).toBe('0||||["a"]');
});

test('values are escaped, and never expanded again', () => {
  expect(renderText('?a=1&q={{name}}', read, encodeURIComponent)).toBe('?a=1&q=A%26B');
  expect(renderText('{{sly}}!', read)).toBe('{{name}}!');
});

test('references are listed once each, and not from inside quotes', () => {
  expect(referencesInFilter('{{a}} == "\\"{{b}}" OR {{ a }} == {{c.d}}')).toEqual(['a', 'c.d']);
  expect(referencesInTemplate('"{{a}}" {{{b}}} {{a}}')).toEqual(['a', 'b']);
});

test("renaming rewrites only that processor's references", () => {
  expect(renameInFilter('{{ s.a }} == "{{s.a}}" AND {{s}} == {{ss.a}} OR {{s.s.b}} > 1', 's', '$& 2')).toBe(
    '{{ $& 2.a }} == "{{s.a}}" AND {{s}} == {{ss.a}} OR {{$& 2.s.b}} > 1',
  );
  expect(renameInTemplate('"{{s.a}}" s.a', 's', 'поиск')).toBe('"{{поиск.a}}" s.a');
});
