import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { packageRoot } from '../../api/core/package-root';
import { inRussian, PLACEHOLDER } from './in-russian';
import { assembledPhrases, writtenPhrases } from './russian-server-texts';

const sourceOf = (folder: string) =>
  readdirSync(join(packageRoot, folder), { recursive: true, encoding: 'utf8' })
    .filter((file) => /(?<!\.test)\.(ts|yaml)$/.test(file))
    .map((file) => readFileSync(join(packageRoot, folder, file), 'utf8'))
    .join('\n');

test('every translated phrase is one that the server still writes', () => {
  const source = sourceOf('api') + sourceOf('examples');
  const isWritten = (phrase: string) => phrase.split(/<\w+>/).every((part) => source.includes(part));
  expect(Object.keys(writtenPhrases).filter((phrase) => !isWritten(phrase))).toEqual([]);
});

test('every phrase comes out whole, with its values', () => {
  const filled = (phrase: string) => phrase.replace(PLACEHOLDER, '[$1]');
  const phrases = Object.entries({ ...writtenPhrases, ...assembledPhrases });
  expect(phrases.map(([english]) => inRussian(filled(english)))).toEqual(phrases.map(([, russian]) => filled(russian)));
});

test.each([
  ['"crm" refused the key. HTTP 401: {"error":"$& bad"}', '"crm" не принимает ключ. HTTP 401: {"error":"$& bad"}'],
  [
    '"inn" is not a valid INN: 12; "site" is not a valid URL: x y',
    'В поле «inn» некорректный ИНН: 12; В поле «site» некорректный URL: x y',
  ],
  ['Processor "a", sources.0: There is no processor "b".', 'Процессор «a», sources.0: Процессора «b» нет.'],
])('translates the known parts of %s', (english, russian) => {
  expect(inRussian(english)).toBe(russian);
});

test.each([
  [z.string().min(1), ''],
  [z.string().max(1), 'ab'],
  [z.string().regex(/^1$/), '2'],
  [z.array(z.number()).max(1), [1, 2]],
  [z.number().min(1), 0],
  [z.number().positive(), 0],
  [z.number().max(1), 2],
  [z.number(), 'a'],
  [z.enum(['1', '2']), '3'],
])('leaves no English in the validator’s own message %#', (schema, value) => {
  expect(inRussian(schema.safeParse(value).error.issues[0].message)).not.toMatch(/[a-z]/i);
});
