import type { Json, JsonObject } from '../../../core/json';
import { type Caller, PacketFailure, RunPause, type ServiceProfile } from '../../../outbound/caller';
import { numberAt, parseJson, readList, textAt } from '../shared/answers';

/** DaData has no paging. */
export const MOST_SUGGESTIONS = 20;
const LONGEST_QUERY = 300;

export const dadata: ServiceProfile = {
  baseUrl: 'https://suggestions.dadata.ru/suggestions/api/4_1/rs',
  authScheme: 'Token',
  requestsPerSecond: 25,
  probe: { method: 'POST', url: '/suggest/party', body: { query: 'test', count: 1 } },
  // DaData's own message can hold the key, so none of these repeats it.
  classify({ status, text }) {
    if (status === 404)
      return new RunPause('BAD_CONNECTION', "DaData knows no such address. Check the connection's base URL.");
    if (status !== 403) return undefined;
    return /limit|quota|лимит/i.test(textAt(parseJson(text), 'message') ?? '')
      ? new RunPause('QUOTA_SPENT', "DaData's daily quota is used up.")
      : new RunPause(
          'KEY_REFUSED',
          "DaData refused the key: it is wrong, the account's email is not confirmed, or the daily quota is used up.",
        );
  },
};

export async function askParties(
  caller: Caller,
  method: 'suggest' | 'findById',
  body: JsonObject & { query: string },
): Promise<Json[]> {
  if (body.query.length > LONGEST_QUERY)
    throw new PacketFailure(`DaData takes queries of up to ${LONGEST_QUERY} characters`);
  return caller.call({
    method: 'POST',
    url: `/${method}/party`,
    headers: { accept: 'application/json' },
    body,
    read: (answer) => readList(answer, 'suggestions').list,
  });
}

export const isBranch = (party: Json) => textAt(party, 'data.branch_type') === 'BRANCH';

/** What both methods give on every plan. */
export function registerFields(party: Json) {
  const registered = numberAt(party, 'data.state.registration_date');
  const region = textAt(party, 'data.address.data.region');
  // Moscow, Saint Petersburg and Sevastopol are regions.
  const regionIsCity = textAt(party, 'data.address.data.region_type') === 'г';
  return {
    companyName: textAt(party, 'value', 'data.name.short_with_opf', 'data.name.full_with_opf'),
    inn: textAt(party, 'data.inn'),
    ogrn: textAt(party, 'data.ogrn'),
    kpp: textAt(party, 'data.kpp'),
    status: textAt(party, 'data.state.status')?.toLowerCase() ?? null,
    type: textAt(party, 'data.type')?.toLowerCase() ?? null,
    address: textAt(party, 'data.address.unrestricted_value', 'data.address.value'),
    city: regionIsCity ? region : textAt(party, 'data.address.data.city', 'data.address.data.settlement'),
    region: regionIsCity ? region : (textAt(party, 'data.address.data.region_with_type') ?? region),
    okved: textAt(party, 'data.okved'),
    manager: textAt(party, 'data.management.name'),
    managerPost: textAt(party, 'data.management.post'),
    registeredOn: registered === null ? null : moscowDate.format(registered),
  };
}

/** Swedish dates are ISO dates. Moscow's calendar is right whether DaData means midnight there or in UTC. */
const moscowDate = new Intl.DateTimeFormat('sv', { timeZone: 'Europe/Moscow' });
