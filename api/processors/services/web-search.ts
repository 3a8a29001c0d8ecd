import { z } from 'zod';
import type { Json, JsonObject } from '../../core/json';
import { renderText } from '../../language/template';
import { type Answer, type Caller, PacketFailure, RunPause, type ServiceProfile } from '../../outbound/caller';
import type { CallKind } from '../kind';
import { setting } from '../settings';
import { listAt, readList, textAt } from './shared/answers';
import { callSettings, hitLimit, requiredConnection, searchQuery } from './shared/call-settings';
import { blankQuery, collectHits, type Page } from './shared/results';
import { withQuery } from './shared/urls';

const MOST_PAGES = 50;

const searxng: ServiceProfile = {
  baseUrl: 'http://127.0.0.1:8888',
  probe: { url: '/search?q=test&format=json' },
  classify({ status }) {
    if (status !== 403) return undefined;
    return new RunPause(
      'BAD_CONNECTION',
      'SearXNG refused to answer in JSON. Add json to search.formats in its settings.yml.',
    );
  },
};

const settings = z.strictObject({
  connection: requiredConnection,
  query: searchQuery,
  language: setting(z.string().trim().max(20).optional(), {
    title: 'Language',
    description: "A code such as ru or en-US. Unset: the instance's default.",
    ru: { title: 'Язык', description: 'Код, например ru или en-US. Если не задан, его выбирает SearXNG.' },
  }),
  timeRange: setting(z.enum(['day', 'week', 'month', 'year']).optional(), {
    title: 'Published within',
    description: 'Unset: at any time.',
    ru: { title: 'Опубликовано за', description: 'Если не задано: за всё время.' },
  }),
  engines: setting(z.array(z.string().trim().min(1)).optional(), {
    title: 'Engines',
    description: "Unset: the instance's own choice.",
    ru: { title: 'Поисковики', description: 'Если не заданы, их выбирает SearXNG.' },
    advanced: true,
  }),
  limit: hitLimit(10, 500),
  ...callSettings,
});
type Config = z.output<typeof settings>;

export const webSearch: CallKind<Config> = {
  name: 'web-search',
  type: 'call',
  en: { title: 'Web search', description: 'Searches the web through a SearXNG instance.' },
  ru: { title: 'Поиск в интернете', description: 'Ищет в интернете через сервер SearXNG.' },
  settings,
  service: searxng,
  searches: () => true,

  async run({ read }, config, caller) {
    // A word that starts with ! or : picks an engine or a language, or redirects to another site.
    const query = renderText(config.query, read, (value) => value.replace(/(^|\s)[!:]+/g, '$1')).trim();
    return query ? collectHits(pages(query, config, caller), config.limit) : blankQuery();
  },
};

async function* pages(q: string, config: Config, caller: Caller): AsyncGenerator<Page, string | void> {
  const narrowing = {
    language: config.language || undefined,
    time_range: config.timeRange,
    engines: config.engines?.join(',') || undefined,
  };
  const seen = new Set<string>();
  for (let pageno = 1; pageno <= MOST_PAGES; pageno++) {
    const { list, failedEngines } = await caller.call({
      url: withQuery('/search', { q, format: 'json', pageno, ...narrowing }),
      followRedirects: false,
      read: (answer) => readPage(answer, pageno),
    });
    const hits: JsonObject[] = [];
    for (const result of list) {
      const url = URL.parse(textAt(result, 'url') ?? '');
      if (!url?.protocol.startsWith('http') || seen.has(url.href)) continue;
      seen.add(url.href);
      hits.push(toHit(result, url));
    }
    if (hits.length === 0)
      return failedEngines ? `There may be more, as some engines failed: ${failedEngines}.` : undefined;
    yield { hits, more: true };
  }
  return `The results were cut after ${MOST_PAGES} pages; there may be more.`;
}

/** A search whose engines failed looks like one without hits, and must not be cached as such. */
function readPage(answer: Answer, pageno: number) {
  const { json, list } = readList(answer, 'results');
  const failedEngines = listAt(json, 'unresponsive_engines')
    .map((pair) => `${textAt(pair, '0')} (${textAt(pair, '1')})`)
    .join(', ');
  if (pageno === 1 && list.length === 0 && failedEngines)
    throw new PacketFailure("SearXNG's engines did not answer", failedEngines);
  return { list, failedEngines };
}

function toHit(result: Json, url: URL): JsonObject {
  return {
    title: textAt(result, 'title'),
    url: textAt(result, 'url'),
    snippet: textAt(result, 'content'),
    website: url.origin,
    domain: url.hostname.replace(/^www\./, ''),
    engine: textAt(result, 'engine'),
    publishedAt: textAt(result, 'publishedDate'),
  };
}
