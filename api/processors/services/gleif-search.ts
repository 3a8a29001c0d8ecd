import { z } from 'zod';
import type { Json, JsonObject } from '../../core/json';
import { LIMITS } from '../../core/limits';
import { renderText } from '../../language/template';
import { type Caller, PacketFailure } from '../../outbound/caller';
import type { CallKind } from '../kind';
import { setting, template } from '../settings';
import { listAt, numberAt, readList, textAt, valueAt } from './shared/answers';
import { callSettings, hitLimit, optionalConnection, searchQuery } from './shared/call-settings';
import { isOgrn } from './shared/registry-numbers';
import { blankQuery, collectHits, type Page } from './shared/results';
import { type QueryValues, withQuery } from './shared/urls';

const PAGE_SIZE = 200;
const DEPTH_CAP = 10_000;
const FILTERS = { anywhere: 'fulltext', name: 'entity.names', lei: 'lei', registrationNumber: 'entity.registeredAs' };

const settings = z.strictObject({
  connection: optionalConnection,
  query: searchQuery,
  searchIn: setting(z.enum(['anywhere', 'name', 'lei', 'registrationNumber']).default('anywhere'), {
    title: 'Search in',
    description: 'The part of the record that must match.',
    ru: { title: 'Где искать', description: 'Часть записи, которая должна совпасть.' },
  }),
  country: setting(template().optional(), {
    title: 'Country',
    description: 'Two letters, such as DE, of the legal address. Blank means any.',
    ru: { title: 'Страна', description: 'Две буквы страны юридического адреса, например DE. Если пусто, то любая.' },
  }),
  activeOnly: setting(z.boolean().default(false), {
    title: 'Active only',
    description: 'Leaves out entities that have closed.',
    ru: { title: 'Только действующие', description: 'Пропускает закрытые организации.' },
  }),
  limit: hitLimit(PAGE_SIZE, Math.min(DEPTH_CAP, LIMITS.outputsPerInput)),
  ...callSettings,
});

export const gleifSearch: CallKind<z.output<typeof settings>> = {
  name: 'gleif-search',
  type: 'call',
  en: { title: 'GLEIF search', description: 'Finds companies worldwide that hold an LEI. Needs no key.' },
  ru: { title: 'Поиск в GLEIF', description: 'Находит компании с кодом LEI по всему миру. Ключ не нужен.' },
  settings,
  service: {
    baseUrl: 'https://api.gleif.org/api/v1',
    requestsPerSecond: 1,
    probe: { url: withQuery('/lei-records', { 'page[size]': 1 }) },
  },
  searches: () => true,

  async run({ read }, config, caller) {
    // To GLEIF a comma means "any of", and a leading ! means "not".
    const query = renderText(config.query, read)
      .replace(/[,\s]+/g, ' ')
      .replace(/^[! ]+/, '')
      .trim();
    if (!query) return blankQuery();
    const country = renderText(config.country ?? '', read)
      .trim()
      .toUpperCase();
    if (!/^([A-Z]{2})?$/.test(country)) throw new PacketFailure('The country is not a two-letter code', country);
    const filters = {
      [`filter[${FILTERS[config.searchIn]}]`]: query,
      'filter[entity.legalAddress.country]': country || undefined,
      'filter[entity.status]': config.activeOnly ? 'ACTIVE' : undefined,
    };
    return collectHits(pages(filters, Math.min(PAGE_SIZE, config.limit), caller), config.limit);
  },
};

async function* pages(filters: QueryValues, size: number, caller: Caller): AsyncGenerator<Page, string> {
  for (let page = 1; page * size <= DEPTH_CAP; page++) {
    const { json, list } = await caller.call({
      url: withQuery('/lei-records', { ...filters, 'page[number]': page, 'page[size]': size }),
      headers: { accept: 'application/vnd.api+json' },
      read: (answer) => readList(answer, 'data'),
    });
    const more = list.length > 0 && textAt(json, 'links.next') !== null;
    yield { hits: list.map(toHit), more, total: numberAt(json, 'meta.pagination.total') };
  }
  return `The results were cut: GLEIF gives only the first ${DEPTH_CAP}.`;
}

function toHit(record: Json): JsonObject {
  const entity = valueAt(record, 'attributes.entity');
  const [city = null, region = null, postalCode, country = null] = ['city', 'region', 'postalCode', 'country'].map(
    (part) => textAt(entity, `legalAddress.${part}`),
  );
  const address = [...listAt(entity, 'legalAddress.addressLines'), city, postalCode, country].filter(
    (part) => typeof part === 'string',
  );
  const status = textAt(entity, 'status');
  const category = textAt(entity, 'category');
  const registrationNumber = textAt(entity, 'registeredAs');
  return {
    companyName: textAt(entity, 'legalName.name'),
    lei: textAt(record, 'attributes.lei', 'id'),
    status: status === null || status === 'NULL' ? null : status.toLowerCase(),
    type: category === 'SOLE_PROPRIETOR' ? 'individual' : 'legal',
    category: category?.toLowerCase() ?? null,
    address: address.join(', '),
    city,
    region,
    country,
    registrationNumber,
    ogrn: country === 'RU' && isOgrn(registrationNumber ?? '') ? registrationNumber : null,
    leiStatus: textAt(record, 'attributes.registration.status')?.toLowerCase() ?? null,
  };
}
