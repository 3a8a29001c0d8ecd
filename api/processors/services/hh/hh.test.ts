import { employer, HH_TOKEN, hhApi, vacancy } from '../../../test/services/hh';
import { useKindRunner } from '../../../test/services/kind-runner';

const runner = useKindRunner();
const daisy = employer(10, 'Ромашка', {
  site_url: 'https://daisy.example',
  description: '<p>Мы <b>растём</b>&nbsp;быстро</p>',
  industries: [{ id: '7.540', name: 'Разработка ПО' }],
});
const query = 'менеджер';

async function onHh(kind: string, records, config, inputs: object[], token = HH_TOKEN) {
  const api = await runner.serve(hhApi(records), token);
  return { api, ...(await runner.run(kind, { connection: api.connection, ...config }, inputs)) };
}

test('a vacancy becomes a flat hit, and a blank query makes no call', async () => {
  const salary_range = { from: 90000, to: null, currency: 'RUR' };
  const vacancies = [vacancy(1, daisy, '1', { salary_range }), vacancy(2, { name: 'Крупный банк' })];
  const { api, payloads, outcomes } = await onHh('hh-search', { vacancies }, { area: 1 }, [{ query }, { query: ' ' }]);

  expect(payloads).toMatchObject([
    {
      name: 'Менеджер по продажам',
      companyName: 'Ромашка',
      employerId: '10',
      city: 'Москва',
      salaryFrom: 90000,
      responsibility: 'Вести продажи',
      publishedAt: '2026-03-04T10:20:30+03:00',
    },
    { companyName: 'Крупный банк', employerId: null },
  ]);
  expect(outcomes).toEqual(['PROCESSED', expect.stringMatching(/^PROCESSED The query is blank/)]);
  expect(api.requests).toHaveLength(1);
});

test('areas may be named, where the name is clear', async () => {
  const vacancies = [vacancy(1, daisy, '1'), vacancy(2, daisy, '88')];
  const inputs = ['казань', 'Москва', 'Заречье', 'Атлантида'].map((region) => ({ query, region }));
  const { payloads, outcomes } = await onHh('hh-search', { vacancies }, { area: '{{region}}' }, inputs);
  expect(payloads.map(({ region }) => region)).toEqual(['Казань', 'Москва']);
  expect(outcomes.slice(2)).toEqual([
    expect.stringMatching(/^ERROR .*several areas/),
    expect.stringMatching(/^ERROR .*no area/),
  ]);
});

test("pages up to hh's cap and says that the results were cut", async () => {
  const vacancies = Array.from({ length: 2050 }, (_, id) => vacancy(id, daisy));
  const { payloads, outcomes } = await onHh('hh-search', { vacancies }, { limit: 5000 }, [{ query }]);
  expect(new Set(payloads.map(({ vacancyId }) => vacancyId)).size).toBe(2000);
  expect(outcomes[0]).toMatch(/^PROCESSED .*only 2000 of the 2050/);
});

test('finds employers, up to the limit', async () => {
  const employers = [daisy, employer(11, 'Ромашка плюс')];
  const { payloads, outcomes } = await onHh('hh-search', { employers }, { target: 'employers', limit: 1 }, [
    { query: 'ромашка' },
  ]);
  expect(payloads).toMatchObject([{ name: 'Ромашка', companyName: 'Ромашка', employerId: '10' }]);
  expect(outcomes[0]).toMatch(/cut at the limit of 1; the service found 2/);
});

test("hh-employer adds the employer's details", async () => {
  const inputs = [
    { employerId: 10, name: 'Менеджер' },
    { employerId: '11', website: 'known.example' },
    { employerId: null },
    { employerId: '12' },
  ];
  const { api, payloads, outcomes } = await onHh(
    'hh-employer',
    { employers: [daisy, employer(11, 'Лютик')] },
    {},
    inputs,
  );
  expect(payloads).toMatchObject([
    {
      name: 'Менеджер',
      website: 'https://daisy.example',
      description: 'Мы растём быстро',
      industries: ['Разработка ПО'],
    },
    { companyName: 'Лютик', website: 'known.example' },
    { employerId: null },
  ]);
  expect(outcomes[3]).toBe('ERROR hh.ru has no such record');
  expect(api.requests).toHaveLength(3);
});

test.each([
  ['a wrong token', 'expired-token', /refused/],
  ['no token', '', /captcha/],
])('%s pauses the run', async (_case, token, cause) => {
  const { run, outcomes } = await onHh('hh-search', {}, {}, [{ query }], token);
  expect([run.status, outcomes]).toEqual(['PAUSED', ['CREATED']]);
  expect(run.stopReason).toMatch(cause);
});
