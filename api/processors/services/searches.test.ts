import { gleifApi, leiRecord } from '../../test/services/gleif';
import { useKindRunner } from '../../test/services/kind-runner';
import { searxngApi } from '../../test/services/searxng';

const runner = useKindRunner();

async function search(kind: string, reply, queries: string[], config = {}) {
  const api = await runner.serve(reply);
  return {
    api,
    ...(await runner.run(
      kind,
      { connection: api.connection, ...config },
      queries.map((query) => ({ query })),
    )),
  };
}

describe('gleif-search', () => {
  test('a comma or a ! in a name is no operator', async () => {
    const records = [leiRecord(1, 'Daisy, Inc.', { status: 'NULL' }), leiRecord(2, 'Maple, Inc.')];
    const { api, payloads } = await search('gleif-search', gleifApi(records), ['!Daisy, Inc.', ' , '], {
      country: 'de',
    });
    expect(payloads).toMatchObject([
      {
        companyName: 'Daisy, Inc.',
        lei: records[0].id,
        status: null,
        type: 'legal',
        address: 'Teststraße 1, Berlin, 10115, DE',
        registrationNumber: '00123',
      },
    ]);
    expect(api.requests).toHaveLength(1);
  });

  test.each([
    [1000, 450, 'PROCESSED'],
    [250, 250, 'PROCESSED The results were cut at the limit of 250; the service found 450.'],
  ])('pages to the end or to a limit of %s', async (limit, count, outcome) => {
    const records = Array.from({ length: 450 }, (_, number) => leiRecord(number, 'Fund'));
    const { payloads, outcomes } = await search('gleif-search', gleifApi(records), ['fund'], { limit });
    expect(payloads.map(({ lei }) => lei)).toEqual(records.slice(0, count).map(({ id }) => id));
    expect(outcomes).toEqual([outcome]);
  });
});

describe('web-search', () => {
  const pages = {
    daisy: [
      ['https://www.daisy.example/about', null],
      ['https://www.daisy.example/about', 'https://maple.example/'],
    ],
  };

  test('takes pages until one brings no new URL, and disarms a bang in a value', async () => {
    const { api, payloads } = await search('web-search', searxngApi(pages), ['!!daisy']);
    expect(payloads).toMatchObject([
      { url: 'https://www.daisy.example/about', website: 'https://www.daisy.example', domain: 'daisy.example' },
      { url: 'https://maple.example/' },
    ]);
    expect(api.requests).toHaveLength(3);
  });

  test('tells failed engines from a search without hits', async () => {
    const { outcomes } = await search('web-search', searxngApi({}, { blocked: ['maple'] }), ['maple', 'nothing']);
    expect(outcomes).toEqual(["ERROR SearXNG's engines did not answer: brave (CAPTCHA)", 'PROCESSED']);
  });

  test('an instance without JSON pauses the run and names the setting', async () => {
    const { run } = await search('web-search', searxngApi(pages, { formats: ['html'] }), ['daisy']);
    expect(run).toMatchObject({ status: 'PAUSED', stopReason: expect.stringContaining('search.formats') });
  });
});
