import fc from 'fast-check';
import { PacketFailure } from '../../../outbound/caller';
import { renderUrl, withQuery } from './urls';

const render = (template: string, value: unknown, hasBaseUrl = false) =>
  renderUrl(template, () => value as string, hasBaseUrl);

test.each([
  [
    'https://api.example/firms/{{x}}?q={{x}}',
    'a/b?c#d&e',
    'https://api.example/firms/a%2Fb%3Fc%23d%26e?q=a%2Fb%3Fc%23d%26e',
  ],
  ['https://api.example/?q={{x}}', undefined, 'https://api.example/?q='],
  ['https://api.example/{{x}}.json', '..', 'https://api.example/...json'],
  ['https://{{x}}/about', 'firm.example:8443', 'https://firm.example:8443/about'],
  ['https://www.{{x}}', 'пример.example', 'https://www.пример.example'],
  ['{{x}}.api.example/v1', 'eu', 'https://eu.api.example/v1'],
  ['{{x}}', 'http://firm.example/a?b=c', 'http://firm.example/a?b=c'],
  ['{{x}}', 'firm.example', 'https://firm.example/'],
  ['{{x}}/contacts', 'http://firm.example/', 'http://firm.example/contacts'],
])('%s with %j gives %s', (template, value, url) => {
  expect(render(template, value)).toBe(url);
});

test.each([
  ['https://api.example/firms/{{x}}/staff', '..'],
  ['https://api.example/firms/{{x}}{{x}}', '.'],
  ['https://api.example/firms/.{{x}}?a=b', '.'],
  ['https://api.example/firms/{{x}}', null],
  ['https://{{x}}.api.example/', 'other.example/'],
  ['https://{{x}}/', 'user@other.example'],
  ['{{x}}.api.example/v1', 'other.example/a'],
  ['https://api.example{{x}}', '.other.example'],
  ['{{x}}/contacts', 'https://firm.example/?a='],
  ['{{x}}', 'file:///notes.txt'],
])('%s refuses %j', (template, value) => {
  expect(() => render(template, value)).toThrow(PacketFailure);
});

test('under a base URL, only a lone reference may leave it', () => {
  expect(render('{{x}}', 'https://other.example/a', true)).toBe('https://other.example/a');
  expect(render('{{x}}', '../admin', true)).toBe('..%2Fadmin');
  expect(render('{{x}}/staff', 'https://other.example', true)).toBe('https%3A%2F%2Fother.example/staff');
});

test('any text arrives as one segment and one query value', () => {
  const texts = fc
    .string({ unit: fc.constantFrom(...'./\\?#&=%2e@: \n\tя😀') })
    .filter((text) => !/^(\s*|\.\.?)$/.test(text));
  fc.assert(
    fc.property(texts, (text) => {
      const url = new URL(render('https://api.example/a/{{x}}/b?q={{x}}&n=1', text));
      expect(url.pathname.split('/').map(decodeURIComponent)).toEqual(['', 'a', text, 'b']);
      expect(Object.fromEntries(url.searchParams)).toEqual({ q: text, n: '1' });
    }),
  );
});

test('a query parameter replaces its namesake and leaves the rest as written', () => {
  expect(withQuery('/a?tags=x,y&page[n]=1#top', { 'page[n]': 2, unset: undefined })).toBe('/a?tags=x,y&page%5Bn%5D=2');
});
