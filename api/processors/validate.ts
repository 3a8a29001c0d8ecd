import { domainToASCII } from 'node:url';
import { isPossiblePhoneNumber } from 'libphonenumber-js/max';
import sql from 'sql-template-tag';
import { z } from 'zod';
import type { Json } from '../core/json';
import { isAbsentValue, textForm } from '../language/template';
import type { LocalKind, Note } from './kind';
import { isInn, isOgrn } from './services/shared/registry-numbers';
import { setting, someFields } from './settings';

const LONGEST_QUOTE = 200;

const isDomain = (name: string) => /^([a-z\d_]([\w-]*[a-z\d])?\.)+[a-z][a-z\d-]+$/.test(domainToASCII(name));

function isEmail(text: string): boolean {
  const [, domain] = /^[^\s@.,;:<>()"]+(?:\.[^\s@.,;:<>()"]+)*@([^\s@/]+)$/.exec(text) ?? [];
  return domain !== undefined && isDomain(domain);
}

/** Lists of companies mostly give a site without its scheme. */
function isUrl(text: string): boolean {
  const hasScheme = /^https?:\/\//i.test(text);
  const url = /\s/.test(text) ? null : URL.parse(hasScheme ? text : `http://${text}`);
  if (!url) return false;
  return hasScheme ? /[^.]\.[^.]|:/.test(url.hostname) : isDomain(url.hostname) && url.username === '';
}

const FORMATS = {
  inn: { title: 'INN', accepts: isInn },
  ogrn: { title: 'OGRN', accepts: isOgrn },
  email: { title: 'email address', accepts: isEmail },
  phone: { title: 'phone number', accepts: (text: string) => isPossiblePhoneNumber(text, 'RU') },
  url: { title: 'URL', accepts: isUrl },
};

const settings = z.strictObject({
  fields: setting(someFields(z.enum(Object.keys(FORMATS) as (keyof typeof FORMATS)[])), {
    title: 'Fields to check',
    description: 'The name of each field, and its format. A phone without a country code is read as Russian.',
    ru: {
      title: 'Проверяемые поля',
      description: 'Имя каждого поля и его формат. Телефон без кода страны считается российским.',
    },
  }),
});

export const validate: LocalKind<z.output<typeof settings>> = {
  type: 'local',
  name: 'validate',
  en: { title: 'Validate', description: 'Checks INNs, OGRNs, emails, phones and URLs. A wrong value is an error.' },
  ru: { title: 'Проверка', description: 'Проверяет ИНН, ОГРН, почту, телефоны и ссылки. Неверное значение — ошибка.' },
  settings,
  async plan({ config, reader, readInputs }) {
    const checks = Object.entries(config.fields).map(([field, format]) => ({ field, ...FORMATS[format] }));
    const errors = new Map<number, Note>();
    for (const { id, value: values } of await readInputs<Json[]>(reader.values(checks.map(({ field }) => field)))) {
      const faults = checks.flatMap(({ field, title, accepts }, index) => {
        const wrong = textsOf(values[index] ?? null).find((text) => !accepts(text));
        return wrong === undefined ? [] : { cause: `"${field}" is not a valid ${title}`, wrong };
      });
      const message = faults.map(({ cause, wrong }) => `${cause}: ${wrong.slice(0, LONGEST_QUOTE)}`).join('; ');
      if (faults[0]) errors.set(id, { cause: faults[0].cause, message });
    }
    return { payload: sql`p.payload`, errors };
  },
};

/** Each item of a list is checked. */
const textsOf = (value: Json): string[] =>
  (Array.isArray(value) ? value : [value]).filter((item) => !isAbsentValue(item)).map((item) => textForm(item).trim());
