import type { Json } from '../../../core/json';
import { renderText } from '../../../language/template';
import { type Caller, PacketFailure } from '../../../outbound/caller';
import type { CallInput, CallKind, CallResult } from '../../kind';
import { parseJson } from '../shared/answers';
import { collectHits, enriched, hasNothingToSend, NOTHING_TO_SEND } from '../shared/results';
import { percentEncode, renderUrl } from '../shared/urls';
import { pages, pickFields, readData, type Request } from './pages';
import { renderBody, templatesIn } from './render-body';
import { type HttpConfig, httpSettings } from './settings';

const searches = (config: HttpConfig) => config.items !== undefined;

export const http: CallKind<HttpConfig> = {
  name: 'http',
  type: 'call',
  en: { title: 'HTTP request', description: 'Calls any JSON API: adds fields, searches, or sends leads to a CRM.' },
  ru: { title: 'HTTP-запрос', description: 'Вызывает любой JSON API: добавляет поля, ищет или передаёт лиды в CRM.' },
  settings: httpSettings,
  searches,

  async run(input, config, caller) {
    const request = renderRequest(input, config);
    const templates = templatesIn([config.url, config.headers ?? null, config.body as Json]);
    if (hasNothingToSend(templates, input)) {
      if (request.write) throw new PacketFailure(NOTHING_TO_SEND);
      return { outputs: searches(config) ? [] : [input.payload], note: NOTHING_TO_SEND };
    }
    if (searches(config)) return collectHits(pages(request, config, caller), config.limit);
    if (request.write) return write(input, request, config, caller);
    return enriched(input, pickFields(await caller.call({ ...request, read: readData }), config.fields));
  },
};

function renderRequest({ read }: CallInput, config: HttpConfig): Request {
  const headers = Object.entries(config.headers ?? {}).map(([name, template]): [string, string] => [
    name.toLowerCase(),
    renderText(template, read).replace(/[^ -~]+/g, percentEncode),
  ]);
  return {
    method: config.method,
    url: renderUrl(config.url, read, config.connection !== undefined),
    headers: { accept: 'application/json', ...Object.fromEntries(headers) },
    body: config.body == null ? undefined : renderBody(config.body as Json, read),
    write: config.method !== 'GET' && !config.read && !searches(config),
    accept: config.emptyStatuses,
  };
}

/** A write that the service took is never an error, whatever it answered: retrying errors would send it again. */
async function write(input: CallInput, request: Request, { fields }: HttpConfig, caller: Caller): Promise<CallResult> {
  const { status, text } = await caller.call({ ...request, read: (answer) => answer });
  if (status >= 400) return enriched(input, {}, `The service answered ${status}.`);
  if (Object.keys(fields ?? {}).length === 0) return enriched(input, {});
  const json = parseJson(text);
  if (json === undefined) return enriched(input, {}, 'The request was sent, but its answer is not JSON.');
  return enriched(input, pickFields(json, fields));
}
