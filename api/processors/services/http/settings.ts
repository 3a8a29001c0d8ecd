import { z } from 'zod';
import { LIMITS } from '../../../core/limits';
import { fieldName, jsonTemplate, setting, template } from '../../settings';
import { callSettings, hitLimit, optionalConnection } from '../shared/call-settings';
import { isJsonTemplate } from './render-body';

const path = () => z.string().trim().max(LIMITS.nameLength);
const headerName = z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, 'This is not a valid header name.');

const paging = z
  .strictObject({
    type: setting(z.enum(['page', 'offset', 'cursor', 'link']), {
      title: 'Paging by',
      description: 'A page number, an offset, a cursor from the last answer, or a link to the next page.',
      ru: {
        title: 'Способ',
        description: 'Номер страницы, смещение, курсор из прошлого ответа или ссылка на следующую страницу.',
      },
    }),
    parameter: setting(fieldName().optional(), {
      title: 'Parameter',
      description: 'Carries the page number, offset or cursor. Unset: "page", "offset" or "cursor".',
      ru: {
        title: 'Параметр',
        description: 'В нём передаётся номер, смещение или курсор. Если не задан: «page», «offset» или «cursor».',
      },
    }),
    in: setting(z.enum(['query', 'body']).default('query'), {
      title: 'Sent in',
      description: "The URL's query, or the top level of the JSON body.",
      ru: { title: 'Где передавать', description: 'В параметрах URL или на верхнем уровне тела JSON.' },
    }),
    start: setting(z.number().int().min(0).optional(), {
      title: 'First value',
      description: 'Unset: page 1, or offset 0.',
      ru: { title: 'Первое значение', description: 'Если не задано: страница 1 или смещение 0.' },
    }),
    next: setting(path().min(1).optional(), {
      title: 'Path to the next cursor or link',
      description: 'Needed for a cursor. For links, unset means the Link header.',
      ru: {
        title: 'Путь к следующему курсору или ссылке',
        description: 'Для курсора обязателен. Для ссылок без него читается заголовок Link.',
      },
    }),
    pageSize: setting(z.number().int().min(1).optional(), {
      title: 'Hits on a full page',
      description: 'A shorter page is taken as the last, which saves a call. It is not sent to the service.',
      ru: {
        title: 'Размер полной страницы',
        description: 'Более короткая страница считается последней, что экономит запрос. Сервису не передаётся.',
      },
    }),
    maxPages: setting(z.number().int().min(1).max(LIMITS.outputsPerInput).default(100), {
      title: 'Pages per input',
      description: "The search stops here, and the input's outcome says so.",
      ru: {
        title: 'Страниц на запрос',
        description: 'На этом числе поиск остановится и сообщит об этом в итоге пакета.',
      },
    }),
  })
  .refine(({ type, next }) => type !== 'cursor' || next, {
    path: ['next'],
    message: 'Give the path to the next cursor in the answer.',
  });

export const httpSettings = z
  .strictObject({
    connection: optionalConnection,
    method: setting(z.enum(['GET', 'POST', 'PUT', 'PATCH', 'DELETE']).default('GET'), {
      title: 'Method',
      description: 'Any but GET counts as a write, unless it searches or is marked as a read.',
      ru: {
        title: 'Метод',
        description: 'Всё, кроме GET, считается записью, если это не поиск и запрос не помечен как чтение.',
      },
    }),
    url: setting(template().trim().min(1), {
      title: 'URL',
      description: "Absolute, or appended to the connection's base URL.",
      ru: { title: 'URL', description: 'Полный адрес или путь, который добавляется к адресу подключения.' },
    }),
    headers: setting(z.record(headerName, template()).optional(), {
      title: 'Headers',
      description: 'Keep keys in the connection: these are stored and exported as plain text.',
      ru: {
        title: 'Заголовки',
        description: 'Ключи храните в подключении: заголовки сохраняются и выгружаются открытым текстом.',
      },
      advanced: true,
    }),
    body: setting(jsonTemplate().optional(), {
      title: 'Body',
      description: 'A JSON value whose strings are templates, or JSON text with references.',
      ru: {
        title: 'Тело',
        description: 'Значение JSON, строки которого служат шаблонами, или текст JSON со ссылками.',
      },
      widget: 'json',
    }),
    read: setting(z.boolean().optional(), {
      title: 'Changes nothing',
      description: 'Marks a request such as a POST lookup as a read, so that it is cached and retried.',
      ru: {
        title: 'Ничего не изменяет',
        description: 'Помечает запрос, например справочный POST, как чтение: он кэшируется и повторяется.',
      },
    }),
    fields: setting(z.record(fieldName(), path()).optional(), {
      title: 'Fields',
      description:
        'Field name and its path in the answer or hit, such as data.emails.0. Unset: all fields for a read, none for a write.',
      ru: {
        title: 'Поля',
        description:
          'Имя поля и путь в ответе или результате, например data.emails.0. Если не заданы: при чтении все поля, при записи никаких.',
      },
    }),
    items: setting(path().optional(), {
      title: 'Path to the hits',
      description: 'Makes this a search, with a packet for each item of that list. $ is the whole answer.',
      ru: {
        title: 'Путь к результатам',
        description: 'Превращает шаг в поиск: по пакету на каждый элемент списка. $ означает весь ответ.',
      },
    }),
    paging: setting(paging.optional(), {
      title: 'Paging',
      description: 'How a search gets its further pages.',
      ru: { title: 'Страницы', description: 'Как поиск получает следующие страницы.' },
      advanced: true,
    }),
    limit: hitLimit(LIMITS.outputsPerInput, LIMITS.outputsPerInput),
    emptyStatuses: setting(z.array(z.number().int().min(400).max(499)).optional(), {
      title: 'Statuses that mean "nothing found"',
      description: 'Such as 404. They count as an empty answer instead of an error.',
      ru: { title: 'Коды «ничего не найдено»', description: 'Например, 404. Считаются пустым ответом, а не ошибкой.' },
      advanced: true,
    }),
    ...callSettings,
  })
  .superRefine(({ connection, method, url, body, items, paging }, context) => {
    const refuse = (field: string, message: string) => context.addIssue({ code: 'custom', path: [field], message });
    if (!connection && !/^(https?:\/\/|\{\{)/i.test(url)) {
      refuse('url', 'Start the URL with http:// or https://, or choose a connection.');
    }
    if (method === 'GET' && (body != null || paging?.in === 'body')) {
      refuse('method', 'A GET request has no body. Choose another method.');
    }
    if (typeof body === 'string' && !isJsonTemplate(body)) refuse('body', 'The body is not valid JSON.');
    if (paging && items === undefined) refuse('items', 'Paging needs the path to the hits.');
  });

export type HttpConfig = z.output<typeof httpSettings>;
export type Paging = z.output<typeof paging>;
