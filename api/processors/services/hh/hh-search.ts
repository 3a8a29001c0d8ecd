import { z } from 'zod';
import type { Json, JsonObject } from '../../../core/json';
import { renderText } from '../../../language/template';
import type { Caller } from '../../../outbound/caller';
import type { CallKind } from '../../kind';
import { setting, template } from '../../settings';
import { numberAt, readList, textAt } from '../shared/answers';
import { callSettings, hitLimit, requiredConnection, searchQuery } from '../shared/call-settings';
import { blankQuery, collectHits, type Page } from '../shared/results';
import { type QueryValues, withQuery } from '../shared/urls';
import { areaIds } from './areas';
import { hh, hhHeaders, userAgent } from './service';

const PAGE_SIZE = 100;
const TARGETS = {
  vacancies: { cap: 2000, toHit: vacancyHit },
  employers: { cap: 5000, toHit: employerHit },
};

/** YAML reads `area: 1` as a number and `area: [1, 2]` as a list. */
const commaList = z.preprocess(
  (value) => (typeof value === 'number' || Array.isArray(value) ? String(value) : value),
  template(),
);

const settings = z
  .strictObject({
    connection: requiredConnection,
    target: setting(z.enum(['vacancies', 'employers']).default('vacancies'), {
      title: 'Search for',
      description: 'hh.ru gives at most 2,000 vacancies or 5,000 employers for a query.',
      ru: {
        title: 'Что искать',
        description: 'На один запрос hh.ru отдаёт не больше 2000 вакансий или 5000 работодателей.',
      },
    }),
    query: searchQuery,
    area: setting(commaList.optional(), {
      title: 'Areas',
      description: 'Names or hh.ru ids, separated by commas. Blank means everywhere.',
      ru: { title: 'Регионы', description: 'Названия или номера hh.ru через запятую. Если пусто, поиск идёт везде.' },
    }),
    industries: setting(z.array(z.string().regex(/^\d+(\.\d+)?$/)).optional(), {
      title: 'Industries',
      description: 'hh.ru ids as text, such as "7" or "7.540". For vacancies only.',
      ru: {
        title: 'Отрасли',
        description: 'Номера hh.ru в виде текста, например «7» или «7.540». Только для вакансий.',
      },
      advanced: true,
    }),
    periodDays: setting(z.number().int().min(1).optional(), {
      title: 'Published within, days',
      description: 'For vacancies only.',
      ru: { title: 'Опубликованы за, дней', description: 'Только для вакансий.' },
    }),
    onlyWithVacancies: setting(z.boolean().optional(), {
      title: 'Only those who hire',
      description: 'Leaves out employers without open vacancies.',
      ru: { title: 'Только с вакансиями', description: 'Пропускает работодателей без открытых вакансий.' },
    }),
    limit: hitLimit(500, TARGETS.employers.cap),
    userAgent,
    ...callSettings,
  })
  .refine(({ target, industries, periodDays }) => target === 'vacancies' || !(industries?.length || periodDays), {
    path: ['target'],
    message: 'Employers cannot be searched by industry or period.',
  });
type Config = z.output<typeof settings>;

export const hhSearch: CallKind<Config> = {
  name: 'hh-search',
  type: 'call',
  en: { title: 'hh.ru search', description: 'Finds vacancies or employers on hh.ru.' },
  ru: { title: 'Поиск на hh.ru', description: 'Находит вакансии или работодателей на hh.ru.' },
  settings,
  service: hh,
  searches: () => true,

  async run({ read }, config, caller) {
    const text = renderText(config.query, read).trim();
    if (!text) return blankQuery();
    const area = await areaIds(renderText(config.area ?? '', read), hhHeaders(config), caller);
    const narrowing =
      config.target === 'vacancies'
        ? { industry: config.industries, period: config.periodDays }
        : { only_with_vacancies: config.onlyWithVacancies ? 'true' : undefined };
    return collectHits(pages({ text, area, ...narrowing }, config, caller), config.limit);
  },
};

async function* pages(query: QueryValues, config: Config, caller: Caller): AsyncGenerator<Page, string> {
  const { cap, toHit } = TARGETS[config.target];
  const size = Math.min(PAGE_SIZE, config.limit);
  for (let page = 0; ; page++) {
    const { json, list } = await caller.call({
      url: withQuery(`/${config.target}`, { ...query, page, per_page: size }),
      headers: hhHeaders(config),
      read: (answer) => readList(answer, 'items'),
    });
    const total = numberAt(json, 'found') ?? 0;
    const reached = (page + 1) * size;
    yield { hits: list.map(toHit), more: list.length > 0 && reached < total, total };
    if (reached >= cap) {
      return `The results were cut: hh.ru gives only ${cap} of the ${total} that it found. Narrow the query or split it by area.`;
    }
  }
}

function vacancyHit(item: Json): JsonObject {
  const snippet = (part: string) => textAt(item, `snippet.${part}`)?.replace(/<\/?highlighttext>/g, '') ?? null;
  const phone = ['country', 'city', 'number'].map((part) => textAt(item, `contacts.phones.0.${part}`) ?? '').join('');
  return {
    name: textAt(item, 'name'),
    companyName: textAt(item, 'employer.name'),
    employerId: textAt(item, 'employer.id'),
    city: textAt(item, 'address.city', 'area.name'),
    region: textAt(item, 'area.name'),
    salaryFrom: numberAt(item, 'salary_range.from'),
    salaryTo: numberAt(item, 'salary_range.to'),
    currency: textAt(item, 'salary_range.currency'),
    requirement: snippet('requirement'),
    responsibility: snippet('responsibility'),
    contactName: textAt(item, 'contacts.name'),
    email: textAt(item, 'contacts.email'),
    phone: phone ? `+${phone}` : null,
    publishedAt: textAt(item, 'published_at')?.replace(/([+-]\d\d)(\d\d)$/, '$1:$2') ?? null,
    vacancyId: textAt(item, 'id'),
    vacancyUrl: textAt(item, 'alternate_url'),
    employerUrl: textAt(item, 'employer.alternate_url'),
  };
}

function employerHit(item: Json): JsonObject {
  return {
    name: textAt(item, 'name'),
    companyName: textAt(item, 'name'),
    employerId: textAt(item, 'id'),
    openVacancies: numberAt(item, 'open_vacancies'),
    employerUrl: textAt(item, 'alternate_url'),
  };
}
