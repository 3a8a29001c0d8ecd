import { z } from 'zod';
import type { JsonObject } from '../../../core/json';
import { renderText } from '../../../language/template';
import type { CallKind } from '../../kind';
import { setting } from '../../settings';
import { callSettings, hitLimit, requiredConnection, searchQuery } from '../shared/call-settings';
import { blankQuery } from '../shared/results';
import { askParties, dadata, isBranch, MOST_SUGGESTIONS, registerFields } from './service';

const settings = z.strictObject({
  connection: requiredConnection,
  query: searchQuery,
  type: setting(z.enum(['legal', 'individual']).optional(), {
    title: 'Type',
    description: 'Companies or sole traders. Unset: both.',
    ru: { title: 'Тип', description: 'Юридические лица или ИП. Если не задан: и те и другие.' },
  }),
  statuses: setting(z.array(z.enum(['active', 'liquidating', 'liquidated', 'bankrupt', 'reorganizing'])).optional(), {
    title: 'Statuses',
    description: 'Unset: any.',
    ru: { title: 'Статусы', description: 'Если не заданы: любые.' },
  }),
  okved: setting(z.array(z.string().regex(/^\d\d(\.\d{1,2}){0,2}$/)).optional(), {
    title: 'OKVED codes',
    description: 'The main activity, as text such as "62.01".',
    ru: { title: 'Коды ОКВЭД', description: 'Основной вид деятельности в виде текста, например «62.01».' },
  }),
  regionCodes: setting(z.array(z.string().regex(/^\d\d$/)).optional(), {
    title: 'Region codes',
    description: 'Two digits as text, such as "77".',
    ru: { title: 'Коды регионов', description: 'Две цифры в виде текста, например «77».' },
  }),
  limit: hitLimit(MOST_SUGGESTIONS, MOST_SUGGESTIONS),
  ...callSettings,
});

export const dadataSearch: CallKind<z.output<typeof settings>> = {
  name: 'dadata-search',
  type: 'call',
  en: {
    title: 'DaData search',
    description: 'Finds Russian companies by name, director or address, up to 20 for a query.',
  },
  ru: {
    title: 'Поиск в DaData',
    description: 'Находит компании по названию, руководителю или адресу, до 20 на запрос.',
  },
  settings,
  service: dadata,
  searches: () => true,

  async run({ read }, { query: template, type, statuses, okved, regionCodes, limit }, caller) {
    const query = renderText(template, read).trim();
    if (!query) return blankQuery();
    const narrowing: JsonObject = {};
    if (type) narrowing.type = type.toUpperCase();
    if (statuses?.length) narrowing.status = statuses.map((status) => status.toUpperCase());
    if (okved?.length) narrowing.okved = okved;
    if (regionCodes?.length) narrowing.locations = regionCodes.map((code) => ({ kladr_id: code }));

    const parties = await askParties(caller, 'suggest', { query, count: limit, branch_type: 'MAIN', ...narrowing });
    const cut = `The results were cut at ${limit}; there may be more. DaData gives at most ${MOST_SUGGESTIONS} for a query.`;
    return {
      outputs: parties
        .filter((party) => !isBranch(party))
        .slice(0, limit)
        .map(registerFields),
      note: parties.length >= limit ? cut : undefined,
    };
  },
};
