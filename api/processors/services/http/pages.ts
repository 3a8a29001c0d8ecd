import LinkHeader from 'http-link-header';
import { isJsonObject, type Json, type JsonObject } from '../../../core/json';
import { isAbsentValue, textForm } from '../../../language/template';
import { type Answer, type Call, type Caller, PacketFailure } from '../../../outbound/caller';
import { excerpt, readJson, valueAt } from '../shared/answers';
import type { Page } from '../shared/results';
import { withQuery } from '../shared/urls';
import type { HttpConfig, Paging } from './settings';

export type Request = Omit<Call<unknown>, 'read'>;

export const readData = (answer: Answer) => (answer.status >= 400 ? null : readJson(answer));

export function pickFields(json: Json, fields: HttpConfig['fields']): JsonObject {
  if (!fields || Object.keys(fields).length === 0) return isJsonObject(json) ? json : { value: json };
  return Object.fromEntries(Object.entries(fields).map(([name, path]) => [name, valueAt(json, path) ?? null]));
}

export async function* pages(first: Request, config: HttpConfig, caller: Caller): AsyncGenerator<Page, string | void> {
  const { items = '', paging, fields } = config;
  const start = paging?.start ?? (paging?.type === 'page' ? 1 : 0);
  let request = paging?.type === 'page' || paging?.type === 'offset' ? at(start, first, paging) : first;
  const asked = new Set<string>();
  let previous = '';
  let hitCount = 0;

  for (let pageCount = 1; ; pageCount++) {
    asked.add(JSON.stringify(request));
    const { answer, json, list } = await caller.call({ ...request, read: (answer) => readPage(answer, items) });
    if (list === undefined && json !== null && pageCount === 1) return `The answer has no "${items}".`;
    const hits = (list ?? []).map((item) => pickFields(item, fields));
    if (!paging) return yield { hits, more: false };

    const content = JSON.stringify(list);
    if (hits.length > 0 && content === previous)
      return 'The service sent the same page twice. Check the paging settings.';
    previous = content;
    hitCount += hits.length;

    let next: Request | undefined;
    if (paging.type === 'link') next = follow(first, answer, json, paging);
    else if (paging.type === 'cursor') next = atCursor(valueAt(json, paging.next ?? ''), first, paging);
    else if (hits.length > 0) next = at(start + (paging.type === 'page' ? pageCount : hitCount), first, paging);
    if (hits.length < (paging.pageSize ?? 0) || asked.has(JSON.stringify(next))) next = undefined;

    yield { hits, more: next !== undefined };
    if (!next) return;
    if (pageCount === paging.maxPages) return `The results were cut after ${pageCount} pages; there may be more.`;
    // The step's headers and body are meant for one service.
    if (paging.type === 'link' && new URL(next.url).origin !== new URL(answer.url).origin) {
      return 'The results were cut, as the link to the next page leads to another site.';
    }
    request = next;
  }
}

function readPage(answer: Answer, items: string) {
  const json = readData(answer);
  const list = valueAt(json, items);
  if (list !== undefined && list !== null && !Array.isArray(list)) {
    throw new PacketFailure(`The answer's "${items}" is not a list`, excerpt(answer.text));
  }
  return { answer, json, list };
}

function at(position: Json, first: Request, paging: Paging): Request {
  const name = paging.parameter ?? paging.type;
  if (paging.in === 'query') return { ...first, url: withQuery(first.url, { [name]: textForm(position) }) };
  const body = first.body ?? {};
  if (!isJsonObject(body)) throw new PacketFailure('Paging in the body needs a body that is a JSON object');
  return { ...first, body: { ...body, [name]: position } };
}

function atCursor(cursor: Json | undefined, first: Request, paging: Paging): Request | undefined {
  return cursor === undefined || cursor === false || isAbsentValue(cursor) ? undefined : at(cursor, first, paging);
}

function follow(first: Request, answer: Answer, json: Json, { next }: Paging): Request | undefined {
  const link = next ? valueAt(json, next) : linkFromHeader(answer);
  const url = typeof link === 'string' && link.trim() ? URL.parse(link, answer.url) : null;
  return url ? { ...first, url: url.href } : undefined;
}

function linkFromHeader({ headers: { link = '' } }: Answer): string | undefined {
  try {
    return LinkHeader.parse(link).rel('next')[0]?.uri;
  } catch {
    throw new PacketFailure("The answer's Link header cannot be read", link);
  }
}
