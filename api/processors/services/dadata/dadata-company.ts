import { z } from 'zod';
import type { Json } from '../../../core/json';
import { renderText } from '../../../language/template';
import type { Caller } from '../../../outbound/caller';
import type { CallInput, CallKind, CallResult } from '../../kind';
import { setting, template } from '../../settings';
import { numberAt, textAt } from '../shared/answers';
import { callSettings, requiredConnection } from '../shared/call-settings';
import { toRegistryNumber } from '../shared/registry-numbers';
import { enriched } from '../shared/results';
import { isInCity, namesakes } from './namesakes';
import { askParties, dadata, isBranch, MOST_SUGGESTIONS, registerFields } from './service';

const settings = z.strictObject({
  connection: requiredConnection,
  inn: setting(template().default('{{inn}}'), {
    title: 'INN or OGRN',
    description: 'Used first, if its checksum holds.',
    ru: { title: 'ИНН или ОГРН', description: 'Используется первым, если верна контрольная сумма.' },
  }),
  name: setting(template().default('{{companyName}}'), {
    title: 'Company name',
    description:
      'Used where there is no valid INN. It must equal the registered name, apart from quotes, letter case and a missing legal form.',
    ru: {
      title: 'Название',
      description:
        'Используется, если нет верного ИНН. Должно совпасть с названием в реестре без учёта кавычек, регистра и пропущенной формы.',
    },
  }),
  city: setting(template().default('{{city}}'), {
    title: 'City',
    description: 'A match by name must be registered here. Blank means anywhere.',
    ru: {
      title: 'Город',
      description: 'Найденная по названию компания должна быть зарегистрирована здесь. Если пусто, то где угодно.',
    },
  }),
  activeOnly: setting(z.boolean().default(false), {
    title: 'Match active companies only',
    description: 'In a match by name, closed namesakes are left out.',
    ru: { title: 'Только действующие', description: 'При поиске по названию закрытые тёзки не учитываются.' },
  }),
  ...callSettings,
});
type Config = z.output<typeof settings>;

type Miss = { match: 'none' | 'ambiguous'; note: string };

export const dadataCompany: CallKind<Config> = {
  name: 'dadata-company',
  type: 'call',
  en: {
    title: 'DaData company',
    description: "Adds a Russian company's register entry, revenue and contacts, by INN or by name and city.",
  },
  ru: {
    title: 'Компания в DaData',
    description: 'Добавляет сведения из реестра, выручку и контакты по ИНН или по названию и городу.',
  },
  settings,
  service: dadata,

  async run(input, config, caller) {
    const written = renderText(config.inn, input.read).trim();
    const number = toRegistryNumber(written);
    const found = number ?? (await innByName(input, config, caller));
    const result =
      typeof found === 'string'
        ? await fullRecord(input, found, number ? 'inn' : 'name', caller)
        : enriched(input, { match: found.match }, found.note);
    if (written && !number) result.note = `The INN is not valid. ${result.note ?? 'The company was found by name.'}`;
    return result;
  },
};

async function innByName({ read }: CallInput, config: Config, caller: Caller): Promise<string | Miss> {
  const name = renderText(config.name, read).trim();
  const city = renderText(config.city, read).trim();
  if (!name) return { match: 'none', note: 'There is no INN or name to look for, so no call was made.' };
  const suggest = (query: string) =>
    askParties(caller, 'suggest', {
      query,
      count: MOST_SUGGESTIONS,
      branch_type: 'MAIN',
      ...(config.activeOnly && { status: ['ACTIVE'] }),
    });

  const anywhere = await suggest(name);
  // A full list may hide namesakes. DaData also searches addresses, so the city shortens it.
  const narrowed = city && anywhere.length >= MOST_SUGGESTIONS ? await suggest(`${name} ${city}`) : anywhere;
  const named = namesakes([...anywhere, ...narrowed], name);
  const inns = named.filter((party) => !city || isInCity(party, city)).map((party) => textAt(party, 'data.inn'));

  if (inns.length > 1)
    return {
      match: 'ambiguous',
      note: `Several companies have this name, so none was chosen. Their INNs: ${inns.join(', ')}.`,
    };
  if (narrowed.length >= MOST_SUGGESTIONS) {
    return {
      match: 'ambiguous',
      note: `DaData cut its list of similar names at ${MOST_SUGGESTIONS}, so none was chosen.`,
    };
  }
  const note = named.length > 0 ? 'DaData has this name only in other cities.' : 'DaData has no company of this name.';
  return inns[0] ?? { match: 'none', note };
}

async function fullRecord(input: CallInput, query: string, match: 'inn' | 'name', caller: Caller): Promise<CallResult> {
  const offices = (await askParties(caller, 'findById', { query, branch_type: 'MAIN' })).filter(
    (party) => !isBranch(party),
  );
  // A sole trader who closed and registered again has several entries under one INN.
  const party = offices.find((office) => textAt(office, 'data.state.status') === 'ACTIVE') ?? offices[0];
  if (!party) return enriched(input, { match: 'none' }, 'DaData has no company with this number.');

  const paid = paidFields(party);
  const hasFinanceData = paid.hasFinanceData || input.payload.hasFinanceData === true;
  const missing = [paid.revenue === null && 'revenue', !paid.email && !paid.phone && 'contacts'].filter(Boolean);
  const note = `DaData gave no ${missing.join(' or ')}. Only its Maximum plan has them, and not for every company.`;
  return enriched(
    input,
    { ...registerFields(party), ...paid, hasFinanceData, match },
    missing.length > 0 ? note : undefined,
  );
}

function paidFields(party: Json) {
  const amount = (name: string) => numberAt(party, `data.finance.${name}`);
  return {
    revenue: amount('revenue'),
    financeYear: amount('year'),
    hasFinanceData: ['revenue', 'income', 'expense'].some((name) => amount(name) !== null),
    employees: numberAt(party, 'data.employee_count'),
    email: textAt(party, 'data.emails.0.value'),
    phone: textAt(party, 'data.phones.0.value'),
  };
}
