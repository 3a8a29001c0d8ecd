import { unescape } from 'node:querystring';
import { type CountryCode, findPhoneNumbersInText, parsePhoneNumberFromString } from 'libphonenumber-js/max';
import { test as isLink } from 'linkifyjs';
import type { HtmlPage } from '../shared/html';
import { isInn } from '../shared/registry-numbers';

const MOST_CONTACTS = 20;
const MOST_PHONE_LINES = 300;
const LABELLED_INN = /(?<!\p{L})(?:ИНН|INN)(?!\p{L})(?=([^]{1,60}))/giu;

const distinct = (values: string[]) => [...new Set(values)].slice(0, MOST_CONTACTS);

const linked = ({ links }: HtmlPage, scheme: string) =>
  links
    .filter((link) => link.toLowerCase().startsWith(scheme))
    .map((link) => unescape(link.slice(scheme.length).replace(/\?.*/s, '')));

export function emailsOn(page: HtmlPage): string[] {
  const words = [...linked(page, 'mailto:'), page.text].join(' ').split(/[\s,;:<>()[\]"«»/|!?]+/);
  const candidates = words
    .filter((word) => word.includes('@') && word.length < 255)
    .map((word) => word.replace(/\.+$/, '').toLowerCase());
  return distinct(candidates.filter((word) => isLink(word, 'email')));
}

/** In E.164. A bare run of digits is no phone: an INN or an account number would pass for one. */
export function phonesOn(page: HtmlPage, country: CountryCode): string[] {
  const dialled = linked(page, 'tel:').flatMap((link) => parsePhoneNumberFromString(link, country) ?? []);
  const lines = page.text
    .split('\n')
    .filter((line) => /\d\d[ ).-]+\d\d|\+\d{8}/.test(line))
    .slice(0, MOST_PHONE_LINES);
  const text = lines.join('\n').slice(0, 50_000);
  const written = findPhoneNumbersInText(text, country).filter(({ startsAt, endsAt }) =>
    /\D/.test(text.slice(startsAt, endsAt)),
  );
  const phones = [...dialled, ...written.map(({ number }) => number)];
  return distinct(phones.filter((phone) => phone.isValid()).map(({ number }) => number));
}

/** Only after the word ИНН, as one in ten of all ten-digit numbers passes the checksum. */
export function innsOn({ text }: HtmlPage): string[] {
  const numbers = [...text.matchAll(LABELLED_INN)].map(
    ([, after = '']) => /(?<![\d+])(\d{12}|\d{10})(?!\d)/.exec(after)?.[0] ?? '',
  );
  return distinct(numbers.filter(isInn));
}
