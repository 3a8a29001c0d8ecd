import type { MockReply, MockRequest } from './mock-service';

/** `pages` holds each query's pages of URLs; the last one repeats, as with an engine that has run out. */
export function searxngApi(pages: Record<string, (string | null)[][]>, { formats = ['json'], blocked = [] } = {}) {
  return ({ path, query }: MockRequest): MockReply => {
    const q = query.get('q');
    if (path !== '/search' || !q) return { status: 400, json: { error: 'No query' } };
    if (!formats.includes(query.get('format'))) return { status: 403, raw: '<h1>Forbidden</h1>' };
    if (/(^|\s)!!/.test(q)) return { status: 302, headers: { location: '/elsewhere' }, raw: '' };
    const urls = pages[q]?.slice(0, Number(query.get('pageno'))).at(-1) ?? [];
    const results = urls.map((url) => ({ url, title: 'A page', content: '', engine: 'brave', publishedDate: null }));
    return { json: { query: q, results, unresponsive_engines: blocked.includes(q) ? [['brave', 'CAPTCHA']] : [] } };
  };
}
