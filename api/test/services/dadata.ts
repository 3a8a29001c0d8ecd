import type { MockReply, MockRequest } from './mock-service';

export const DADATA_KEY = 'dadata-test-key';

/** A company's INN with a valid check digit, in a region that does not exist. */
export function innOf(number: number): string {
  const start = `99${String(number).padStart(7, '0')}`;
  const sum = [2, 4, 10, 3, 5, 9, 4, 6, 8].reduce((total, weight, index) => total + weight * Number(start[index]), 0);
  return `${start}${(sum % 11) % 10}`;
}

export function party(inn: string, name: string, more = {}) {
  const {
    form = 'ООО',
    city = 'Москва',
    status = 'ACTIVE',
    revenue = null,
    email,
    phone,
    branch,
    ogrn = null,
  } = more as any;
  const isTrader = form === 'ИП';
  const value = isTrader ? `ИП ${name}` : `${form} "${name.toUpperCase()}"`;
  const region =
    city === 'Москва'
      ? { region: 'Москва', region_type: 'г', region_with_type: 'г Москва' }
      : { region: 'Татарстан', region_type: 'Респ', region_with_type: 'Респ Татарстан' };
  return {
    value,
    unrestricted_value: value,
    data: {
      inn,
      ogrn,
      type: isTrader ? 'INDIVIDUAL' : 'LEGAL',
      branch_type: isTrader ? undefined : branch ? 'BRANCH' : 'MAIN',
      name: { full_with_opf: value, short_with_opf: value, full: name.toUpperCase(), short: null },
      state: { status, registration_date: 1262304000000, liquidation_date: null },
      address: {
        value: `г ${city}, ул Тихая, д 1`,
        unrestricted_value: `100000, г ${city}, ул Тихая, д 1`,
        data: { ...region, city },
      },
      management: null,
      okved: '62.01',
      employee_count: revenue === null ? null : 12,
      finance: { tax_system: null, revenue, income: revenue, expense: null, year: revenue === null ? null : 2025 },
      emails: email ? [{ value: email }] : null,
      phones: phone ? [{ value: phone }] : null,
    },
  };
}

const withoutPaidFields = (found) => ({
  ...found,
  data: { ...found.data, employee_count: null, finance: null, emails: null, phones: null },
});
const refusal = (status: number, message: string) => ({
  status,
  json: { family: 'CLIENT_ERROR', reason: 'Refused', message },
});

/** `branch_type` is ignored, as the sources disagree on its form. */
export function dadataApi(parties, plan: 'free' | 'maximum' = 'maximum') {
  return ({ method, path, headers: { authorization }, body }: MockRequest): MockReply => {
    if (method !== 'POST') return refusal(405, 'Method not allowed');
    if (!authorization?.startsWith('Token ')) return refusal(401, 'No key');
    if (authorization !== `Token ${DADATA_KEY}`) return refusal(403, `Feature disabled for '${authorization}'`);
    if (body.query.length > 300) return refusal(413, 'The query is too long');
    const answer = (found) => ({ json: { suggestions: found.slice(0, Math.min(body.count ?? 10, 20)) } });

    if (path === '/findById/party') {
      const found = parties.filter(({ data }) => [data.inn, data.ogrn].includes(body.query));
      return answer(plan === 'maximum' ? found : found.map(withoutPaidFields));
    }
    if (path !== '/suggest/party') return refusal(404, 'Not found');
    const words = body.query.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
    const fits = ({ value, data }) =>
      words.every((word) => `${value} ${data.address.value}`.toLowerCase().includes(word)) &&
      (body.status?.includes(data.state.status) ?? true) &&
      (body.type ?? data.type) === data.type;
    return answer(parties.filter(fits).map(withoutPaidFields));
  };
}
