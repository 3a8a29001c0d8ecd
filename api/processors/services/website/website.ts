import { isSupportedCountry, type CountryCode } from 'libphonenumber-js/max';
import { z } from 'zod';
import { isAbsentValue } from '../../../language/template';
import { type Answer, type Caller, PacketFailure } from '../../../outbound/caller';
import type { CallInput, CallKind, CallResult } from '../../kind';
import { setting, template } from '../../settings';
import { callSettings } from '../shared/call-settings';
import { type HtmlPage, readHtml } from '../shared/html';
import { enriched, hasNothingToSend } from '../shared/results';
import { renderUrl, toWebUrl } from '../shared/urls';
import { emailsOn, innsOn, phonesOn } from './contacts';

const settings = z.strictObject({
  url: setting(template().trim().min(1).default('{{website}}'), {
    title: 'Page',
    description: 'A URL or a domain, such as {{website}}/contacts. An input without one is passed on.',
    ru: {
      title: 'Страница',
      description: 'URL или домен, например {{website}}/contacts. Пакет без адреса идёт дальше без запроса.',
    },
  }),
  textLength: setting(z.number().int().min(0).max(100_000).default(5000), {
    title: 'Text to keep, characters',
    description: 'Contacts are looked for beyond it too.',
    ru: { title: 'Длина текста, знаков', description: 'Контакты ищутся и за её пределами.' },
  }),
  country: setting(z.string().refine(isSupportedCountry, 'Give a two-letter code such as RU.').default('RU'), {
    title: 'Country of phones',
    description: 'For numbers that are written without a country code.',
    ru: { title: 'Страна телефонов', description: 'Для номеров, записанных без кода страны.' },
    advanced: true,
  }),
  passOnFailure: setting(z.boolean().default(false), {
    title: 'Pass on if the page cannot be read',
    description: 'Such an input gets a note instead of an error, so that a waterfall goes on.',
    ru: {
      title: 'Пропускать дальше, если страница не открылась',
      description: 'Такой пакет получает примечание вместо ошибки, и каскад продолжается.',
    },
  }),
  ...callSettings,
});
type Config = z.output<typeof settings>;

export const website: CallKind<Config> = {
  name: 'website',
  type: 'call',
  en: { title: 'Website', description: "Reads a company's page: title, description, text, emails, phones and INN." },
  ru: { title: 'Сайт', description: 'Читает страницу компании: заголовок, описание, текст, почту, телефоны и ИНН.' },
  settings,

  async run(input, config, caller) {
    if (hasNothingToSend([config.url], input)) return enriched(input, {}, 'There is no address, so no call was made.');
    try {
      return await visit(input, config, caller);
    } catch (error) {
      if (!config.passOnFailure || !(error instanceof PacketFailure)) throw error;
      return enriched(input, {}, `The page could not be read. ${error.message}`);
    }
  },
};

async function visit(input: CallInput, config: Config, caller: Caller): Promise<CallResult> {
  const written = renderUrl(config.url, input.read, false);
  const url = toWebUrl(written);
  if (!url) throw new PacketFailure('This is not a web address', written);
  const page = await caller.call({ url: url.href, headers: { accept: 'text/html,*/*;q=0.5' }, read: readPage });

  const emails = emailsOn(page);
  const phones = phonesOn(page, config.country as CountryCode);
  const inns = innsOn(page);
  // A page may name its bank or its designer, so what it says never replaces what is already known.
  const guesses = Object.entries({ email: emails[0], phone: phones[0], inn: inns.length === 1 ? inns[0] : null });
  const fields = {
    title: page.title || page.meta.get('og:title')?.trim(),
    description: (page.meta.get('description') ?? page.meta.get('og:description'))?.trim(),
    text: page.text.slice(0, config.textLength),
    emails,
    phones,
    inns,
    ...Object.fromEntries(guesses.filter(([name]) => isAbsentValue(input.payload[name]))),
  };
  return enriched(input, fields, inns.length > 1 ? 'The page names several INNs, so none was chosen.' : undefined);
}

function readPage({ headers: { 'content-type': type = 'text/html' }, text }: Answer): HtmlPage {
  if (!/^text\/|html/i.test(type)) throw new PacketFailure('The address is not a web page', type);
  return readHtml(text);
}
