import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Papa from 'papaparse';
import { parse } from 'yaml';
import { packageRoot } from '../core/package-root';
import { useCalls } from './calls';
import { envFor, runCli } from './cli';
import { DADATA_KEY, dadataApi, innOf, party } from './services/dadata';
import { employer, HH_TOKEN, hhApi, vacancy } from './services/hh';
import { AI_KEY, completion, openAiApi } from './services/openai';

const calls = useCalls();
const folder = mkdtempSync(join(tmpdir(), 'datapackets-examples-'));
afterAll(() => rmSync(folder, { recursive: true }));

const processorsOf = (example: string) =>
  parse(readFileSync(join(packageRoot, 'examples', example), 'utf8')).processors;
const serve = (name: string, reply, secret?: string) => calls.serve(reply, { name, secret, requestsPerSecond: 10_000 });

const PARTIES = [
  party(innOf(1), 'Ромашка', { revenue: 5_000_000, email: 'info@daisy.example' }),
  party(innOf(2), 'Клён', { revenue: 9_000_000, city: 'Казань', phone: '+7 843 000-00-02' }),
  party(innOf(3), 'Лютик', { revenue: 900_000 }),
  party(innOf(4), 'Закат', { revenue: 7_000_000, status: 'LIQUIDATED' }),
  party('990000000115', 'Тестов Тест Тестович', { form: 'ИП' }),
  party(innOf(6), 'Новинка', { revenue: 2_000_000 }),
];

describe('hh leads', () => {
  const EMPLOYERS = ['Ромашка', 'Клён', 'Лютик', 'Закат', 'ИП Тестов Тест Тестович', 'Тест'];

  async function serveAll() {
    const vacancies = [
      ...EMPLOYERS.map((name, id) => vacancy(id, employer(id, name), name === 'Клён' ? '88' : '1')),
      vacancy(10, employer(0, 'Ромашка')),
      vacancy(11, { name: 'Крупный банк' }),
    ];
    await serve('hh', hhApi({ vacancies }), HH_TOKEN);
    const dadata = await serve('dadata', dadataApi(PARTIES), DADATA_KEY);
    const scoreOf = (prompt: string) => ({ score: prompt.includes('Казань') ? 4 : 8, reason: 'It is hiring.' });
    const ai = await serve(
      'ai',
      openAiApi((prompt) => completion(JSON.stringify(scoreOf(prompt)))),
      AI_KEY,
    );
    return { vacancies, dadata, ai };
  }

  test('pauses at its budget, goes on with the same command, and a week later exports only the new leads', async () => {
    const { vacancies, dadata, ai } = await serveAll();
    const out = join(folder, 'leads.csv');
    const command = ['run', 'examples/hh-leads.yaml', '--input', 'search=examples/searches.csv', '--export', 'score'];
    const run = (...more: string[]) => runCli([...command, '--out', out, ...more], envFor(calls.server.services));
    const leads = () =>
      Papa.parse<any>(readFileSync(out, 'utf8'), { header: true, skipEmptyLines: true })
        .data.map(({ inn, score }) => [inn, score])
        .sort();

    expect(await run('--budget-calls', '10')).toMatchObject({ code: 3, stderr: expect.stringContaining('10 calls') });
    expect(await run('--budget-calls', '10')).toMatchObject({ code: 0 });
    expect(leads()).toEqual([
      [innOf(1), '8'],
      [innOf(2), '4'],
    ]);
    expect([dadata.requests.length, ai.requests.length]).toEqual([11, 2]);

    vacancies.unshift(vacancy(20, employer(6, 'Новинка')), vacancy(21, employer(0, 'Ромашка')));
    expect(await run('--search-again', '--only-new')).toMatchObject({ code: 0 });
    expect(leads()).toEqual([[innOf(6), '8']]);
    expect([dadata.requests.length, ai.requests.length]).toEqual([13, 3]);
  });

  test('is filtered by its own and its ancestors’ fields', async () => {
    const cases: [string, string][] = [
      ['{{inn}} IS NOT NULL', 'Ромашка Клён Лютик Закат ИП'],
      ['{{status}} == "active"', 'Ромашка Клён Лютик ИП'],
      ['{{companyName}} != "Тест"', 'Ромашка Клён Лютик Закат ИП'],
      ['{{type}} != "individual"', 'Ромашка Клён Лютик Закат Тест'],
      ['{{email}} IS NULL', 'Клён Лютик Закат ИП Тест'],
      ['{{inn}} IS NOT NULL AND {{status}} == "active"', 'Ромашка Клён Лютик ИП'],
      ['{{email}} IS NOT NULL OR {{phone}} IS NOT NULL', 'Ромашка Клён'],
      ['{{city}} == "Москва" AND {{revenue}} IS NOT NULL', 'Ромашка Лютик Закат'],
      ['{{search.region}} == "Москва" AND {{inn}} IS NOT NULL', 'Ромашка Лютик Закат ИП'],
      ['{{hhSearch.name}} IS NOT NULL AND {{enrichment.hasFinanceData}} == "true"', 'Ромашка Клён Лютик Закат'],
    ];
    await serveAll();
    const funnel = await calls.funnel([
      ...processorsOf('hh-leads.yaml'),
      ...cases.map(([filter], index) => ({ name: `case ${index}`, kind: 'filter', sources: ['enrichment'], filter })),
    ]);
    await funnel.add(
      'search',
      ['Москва', 'Казань'].map((region) => ({ query: 'менеджер', region })),
    );
    await funnel.run();

    for (const [index, [filter, names]] of cases.entries()) {
      const ids = await funnel.values(`case ${index}`, 'employerId');
      expect([filter, ids.map((id) => EMPLOYERS[id].split(' ')[0]).join(' ')]).toEqual([filter, names]);
    }
  });
});

test('the email waterfall asks each service only about those that still lack an email', async () => {
  const page = (raw: string) => ({ raw, headers: { 'content-type': 'text/html' } });
  const pages = { '/maple': page('Write to sales@maple.example.com'), '/daisy': page('Nothing here') };
  const site = await calls.serve(({ path }) => pages[path] ?? { status: 404 });
  const dadata = await serve('dadata', dadataApi(PARTIES), DADATA_KEY);
  const finder = await serve('finder', ({ query }) =>
    query.get('company').includes('ЛЮТИК') ? { json: { data: { email: 'ceo@buttercup.example' } } } : { status: 404 },
  );
  const funnel = await calls.funnel(processorsOf('email-waterfall.yaml'));
  await funnel.add('companies', [
    { companyName: 'Известная', email: 'known@firm.example', website: `${site.url}/known` },
    { companyName: 'Клён', website: `${site.url}/maple` },
    { companyName: 'Ромашка', website: `${site.url}/daisy` },
    { inn: innOf(3), website: `${site.url}/gone` },
    { companyName: 'Неуловимая' },
  ]);

  expect((await funnel.run()).steps.at(-1)).toEqual({ processed: 4, filtered: 1, error: 0, created: 4 });
  expect((await funnel.payloads('reachable')).map(({ email }) => email)).toEqual([
    'known@firm.example',
    'sales@maple.example.com',
    'info@daisy.example',
    'ceo@buttercup.example',
  ]);
  expect([site, dadata, finder].map(({ requests }) => requests.length)).toEqual([3, 4, 2]);
});
