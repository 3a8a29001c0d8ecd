import { DADATA_KEY, dadataApi, innOf, party } from '../../../test/services/dadata';
import { useKindRunner } from '../../../test/services/kind-runner';

const runner = useKindRunner();
const parties = [
  party(innOf(1), 'Ромашка', { branch: true, city: 'Казань' }),
  party(innOf(1), 'Ромашка', {
    revenue: 5_000_000,
    email: 'info@daisy.example',
    phone: '+7 495 000-00-01',
    ogrn: '1269900000017',
  }),
  party(innOf(2), 'Ромашка', { city: 'Казань' }),
  party(innOf(3), 'Ромашка плюс'),
  party(innOf(4), 'Клён'),
  party(innOf(5), 'Клён', { form: 'АО', status: 'LIQUIDATED' }),
  party('0100000075', 'Василёк'),
  party('990000000115', 'Тестов Тест Тестович', { form: 'ИП' }),
  ...Array.from({ length: 25 }, (_, index) => party(innOf(100 + index), index === 0 ? 'Вектор' : `Вектор ${index}`)),
  party(innOf(200), 'Вектор', { city: 'Казань' }),
];

async function onDadata(kind: string, inputs: object[], { config = {}, plan = 'maximum', key = DADATA_KEY } = {}) {
  const api = await runner.serve(dadataApi(parties, plan as 'free'), key);
  return { api, ...(await runner.run(kind, { connection: api.connection, ...config }, inputs)) };
}

test('an INN gives the head office under the shared field names', async () => {
  const { payloads, outcomes } = await onDadata('dadata-company', [{ inn: innOf(1), name: 'Менеджер' }]);
  expect(payloads).toEqual([
    {
      name: 'Менеджер',
      companyName: 'ООО "РОМАШКА"',
      inn: innOf(1),
      ogrn: '1269900000017',
      status: 'active',
      type: 'legal',
      address: '100000, г Москва, ул Тихая, д 1',
      city: 'Москва',
      region: 'Москва',
      okved: '62.01',
      registeredOn: '2010-01-01',
      revenue: 5_000_000,
      financeYear: 2025,
      hasFinanceData: true,
      employees: 12,
      email: 'info@daisy.example',
      phone: '+7 495 000-00-01',
      match: 'inn',
    },
  ]);
  expect(outcomes).toEqual(['PROCESSED']);
});

test('matches by number, or by name and city, and never guesses', async () => {
  const cases: [object, string, string?][] = [
    [{ inn: '1269900000017' }, 'inn', innOf(1)],
    [{ inn: 100000075 }, 'inn', '0100000075'],
    [{ inn: innOf(999) }, 'none', innOf(999)],
    [{ inn: '123', companyName: 'Василёк' }, 'name', '0100000075'],
    [{ companyName: '«Ромашка»', city: 'г. Москва' }, 'name', innOf(1)],
    [{ companyName: 'Ромашка, ООО', city: 'Казань' }, 'name', innOf(2)],
    [{ companyName: 'Ромашка', city: 'Тверь' }, 'none'],
    [{ companyName: 'Ромашка' }, 'ambiguous'],
    [{ companyName: 'Ромаш' }, 'none'],
    [{ companyName: 'Клён', city: 'Москва' }, 'ambiguous'],
    [{ companyName: 'АО Клён' }, 'name', innOf(5)],
    [{ companyName: 'ИП Тестов Тест Тестович' }, 'name', '990000000115'],
    [{ companyName: 'Вектор' }, 'ambiguous'],
    [{ companyName: 'Вектор', city: 'Казань' }, 'name', innOf(200)],
  ];
  const { payloads, outcomes } = await onDadata(
    'dadata-company',
    cases.map(([input]) => input),
  );
  expect(payloads.map(({ match, inn }) => [match, inn])).toEqual(cases.map(([, match, inn]) => [match, inn]));
  expect(payloads[4].revenue).toBe(5_000_000);
  expect(outcomes[7]).toContain(`${innOf(1)}, ${innOf(2)}`);
});

test('closed namesakes can be left out', async () => {
  const { payloads } = await onDadata('dadata-company', [{ companyName: 'Клён' }], { config: { activeOnly: true } });
  expect(payloads).toMatchObject([{ inn: innOf(4), match: 'name' }]);
});

test('nothing to look for costs nothing', async () => {
  const { api, payloads } = await onDadata('dadata-company', [{ city: 'Москва' }, { inn: '9900000018' }]);
  expect([api.requests, payloads.map(({ match }) => match)]).toEqual([[], ['none', 'none']]);
});

test('on the free plan it says why revenue and contacts are empty, and erases none', async () => {
  const { payloads, outcomes } = await onDadata('dadata-company', [{ inn: innOf(1), email: 'own@daisy.example' }], {
    plan: 'free',
  });
  expect(payloads).toMatchObject([{ hasFinanceData: false, email: 'own@daisy.example' }]);
  expect(outcomes[0]).toMatch(/^PROCESSED DaData gave no revenue or contacts. Only its Maximum plan/);
});

test('a search gives head offices, and says when it was cut', async () => {
  const inputs = [{ query: 'ромашка' }, { query: 'вектор' }, { query: '' }, { query: 'я'.repeat(301) }];
  const { api, payloads, outcomes } = await onDadata('dadata-search', inputs, {
    config: { type: 'legal', statuses: ['active'] },
  });
  expect(payloads.slice(0, 3).map(({ inn, region }) => [inn, region])).toEqual([
    [innOf(1), 'Москва'],
    [innOf(2), 'Респ Татарстан'],
    [innOf(3), 'Москва'],
  ]);
  expect(payloads).toHaveLength(23);
  expect(outcomes).toEqual(
    [/^PROCESSED$/, /cut at 20/, /blank/, /^ERROR .*300/].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(api.requests).toHaveLength(2);
});

test('a wrong key pauses the run, and is not repeated in its cause', async () => {
  const { run } = await onDadata('dadata-search', [{ query: 'ромашка' }], { key: 'a-wrong-key' });
  expect(run).toMatchObject({ status: 'PAUSED', stopReason: expect.stringContaining('DaData refused the key') });
  expect(JSON.stringify(run)).not.toContain('a-wrong-key');
});
