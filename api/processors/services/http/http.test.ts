import { useKindRunner } from '../../../test/services/kind-runner';
import { httpSettings } from './settings';

const runner = useKindRunner();

async function callApi(reply, config, inputs: object[] = [{ id: 1 }]) {
  const api = await runner.serve(reply, 'api-test-key');
  return { api, ...(await runner.run('http', { connection: api.connection, concurrency: 1, ...config }, inputs)) };
}

describe('enriching', () => {
  test('adds the named fields, keeps long integers, and erases nothing', async () => {
    const raw =
      '{"id": 12345678901234567891, "data": {"emails": ["a@firm.example"], "phone": " ", "staff": 0}, "a.b": true}';
    const fields = {
      crmId: 'id',
      email: '$.data.emails[0]',
      phone: 'data.phone',
      staff: 'data.staff',
      dotted: 'a.b',
      other: 'constructor',
    };
    const { api, payloads } = await callApi(() => ({ raw }), { url: '/firms/{{id}}', fields }, [
      { id: 1, phone: '+7 1' },
    ]);

    expect(payloads).toEqual([
      { id: 1, crmId: '12345678901234567891', email: 'a@firm.example', phone: '+7 1', staff: 0, dotted: true },
    ]);
    expect(api.requests).toMatchObject([
      { method: 'GET', path: '/firms/1', headers: { authorization: 'Bearer api-test-key' } },
    ]);
  });

  test('without fields, adds the whole answer, in which __proto__ is a key like any other', async () => {
    const { payloads } = await callApi(() => ({ raw: '{"__proto__": {"admin": true}, "id": null}' }), { url: '/' });
    expect(Object.fromEntries(Object.entries(payloads[0]).map(([key, value]) => [`.${key}`, value]))).toEqual({
      '.id': 1,
      '.__proto__': { admin: true },
    });
  });

  test('an unusable input or answer affects that packet alone', async () => {
    const replies = {
      '/a/gone': { status: 404, raw: 'No' },
      '/a/html': { raw: '<p>Hello</p>' },
      '/a/good': { json: { n: 1 } },
    };
    const inputs = [{ id: 'gone' }, { id: 'html' }, { id: '..' }, { other: 1 }, { id: 'good' }];
    const { api, payloads, outcomes } = await callApi(
      ({ path }) => replies[path],
      { url: '/a/{{id}}', emptyStatuses: [404] },
      inputs,
    );

    expect(payloads).toEqual([{ id: 'gone' }, { id: 'good', n: 1 }]);
    expect(outcomes).toEqual([
      'PROCESSED',
      'ERROR The answer is not JSON: <p>Hello</p>',
      'ERROR {{id}} cannot stand for a part of the path: ..',
      'ERROR The URL needs a value for {{id}}',
      'PROCESSED',
    ]);
    expect(api.requests).toHaveLength(3);
  });

  test('an input without any of the values is passed on, with no call', async () => {
    const { api, payloads, outcomes } = await callApi(() => ({ json: {} }), { url: '/?site={{site}}' }, [
      { site: ' ' },
    ]);
    expect([api.requests, payloads]).toEqual([[], [{ site: ' ' }]]);
    expect(outcomes[0]).toMatch(/no call was made/);
  });
});

describe('writing', () => {
  const name = 'Я", "admin": true, \\ {{n}}\r\nX-Role: admin';

  test.each([
    ['a JSON value', { lead: { name: '{{name}}', n: '{{n}}', label: 'No. {{n}}', none: '{{none}}' } }],
    ['JSON text', '{"lead": {"name": "{{name}}", "n": {{n}}, "label": "No. {{n}}", "none": {{none}}}}'],
  ])('values stay values in a header and in a body that is %s', async (_form, body) => {
    const config = { method: 'POST', url: '/leads', headers: { 'X-Name': '{{name}}' }, body, fields: { crmId: 'id' } };
    const { api, payloads } = await callApi(() => ({ status: 201, json: { id: 7 } }), config, [{ name, n: 5 }]);

    const [{ body: sent, headers }] = api.requests;
    expect(sent).toEqual({ lead: { name, n: 5, label: 'No. 5', none: null } });
    expect(decodeURIComponent(headers['x-name'] as string)).toBe(name);
    expect(headers).not.toHaveProperty('x-role');
    expect(payloads).toEqual([{ name, n: 5, crmId: 7 }]);
  });

  test("equal writes are each sent under their own key, and the CRM's answer replaces nothing", async () => {
    const inputs = [{ id: 1 }, { id: 1 }];
    const { api, payloads } = await callApi(
      () => ({ json: { id: 99 } }),
      { method: 'POST', url: '/', body: { id: '{{id}}' } },
      inputs,
    );
    expect(new Set(api.requests.map(({ headers }) => headers['idempotency-key'])).size).toBe(2);
    expect(payloads).toEqual(inputs);
  });

  test('a POST that is marked as a read is made once', async () => {
    const config = { method: 'POST', read: true, url: '/', body: { id: '{{id}}' } };
    const { api, payloads } = await callApi(() => ({ json: { n: 2 } }), config, [{ id: 1 }, { id: 1 }]);
    expect([api.requests.length, payloads.length]).toEqual([1, 2]);
  });

  test('a write that was taken is no error, whatever its answer', async () => {
    const { outcomes } = await callApi(() => ({ raw: 'OK' }), { method: 'PUT', url: '/', fields: { crmId: 'id' } });
    expect(outcomes).toEqual(['PROCESSED The request was sent, but its answer is not JSON.']);
  });
});

describe('searching', () => {
  const hits = [1, 2, 3, 4, 5].map((n) => ({ n }));
  const from = (offset: number) => ({
    data: hits.slice(offset, offset + 2),
    next: offset + 2 < hits.length ? offset + 2 : null,
  });
  const byPage = ({ query }) => ({ json: from((Number(query.get('page')) - 1) * 2) });
  const search = (reply, config) => callApi(reply, { url: '/find?q={{id}}', items: 'data', ...config });

  test.each([
    ['page number', { paging: { type: 'page' } }, byPage, 4],
    ['page number, to a short page', { paging: { type: 'page', pageSize: 2 } }, byPage, 3],
    [
      'offset',
      { paging: { type: 'offset', parameter: 'skip' } },
      ({ query }) => ({ json: from(Number(query.get('skip'))) }),
      4,
    ],
    [
      'cursor in the body',
      { method: 'POST', paging: { type: 'cursor', in: 'body', next: 'next' } },
      ({ body }) => ({ json: from(body?.cursor ?? 0) }),
      3,
    ],
    [
      'link in the answer',
      { paging: { type: 'link', next: 'link' } },
      ({ query }) => {
        const { data, next } = from(Number(query.get('at')));
        return { json: { data, link: next && `?at=${next}` } };
      },
      3,
    ],
    [
      'Link header',
      { items: '$', paging: { type: 'link' } },
      ({ query }) => {
        const { data, next } = from(Number(query.get('at')));
        return {
          json: data,
          headers: { link: `</find>; rel="first"${next ? `, </find?at=${next}>; rel="next"` : ''}` },
        };
      },
      3,
    ],
  ])('pages by %s', async (_way, config, reply, calls) => {
    const { api, payloads, outcomes } = await search(reply, config);
    expect([payloads, outcomes, api.requests.length]).toEqual([hits, ['PROCESSED'], calls]);
  });

  test.each([
    ['the limit', { limit: 3, paging: { type: 'page' } }, byPage, 3, /cut at the limit of 3/],
    ['the page limit', { paging: { type: 'page', maxPages: 2 } }, byPage, 4, /cut after 2 pages/],
    ['a page that repeats', { paging: { type: 'page' } }, () => ({ json: from(0) }), 2, /same page twice/],
    ['a path that leads nowhere', { items: 'results' }, () => ({ json: from(0) }), 0, /no "results"/],
    [
      'a link to another origin',
      { paging: { type: 'link', next: 'link' } },
      ({ headers }) => ({ json: { ...from(0), link: `https://${headers.host}/` } }),
      2,
      /another site/,
    ],
  ])('stops at %s, and says so', async (_cause, config, reply, count, note) => {
    const { payloads, outcomes } = await search(reply, config);
    expect(payloads).toEqual(hits.slice(0, count));
    expect(outcomes[0]).toMatch(note);
  });
});

test.each([
  ['url', { url: '/leads' }],
  ['method', { body: { a: 1 } }],
  ['body', { method: 'POST', body: '{"a": {{a}}' }],
  ['items', { paging: { type: 'page' } }],
  ['paging.next', { items: 'data', paging: { type: 'cursor' } }],
])('settings that cannot work are refused at %s', (field, config) => {
  const { error } = httpSettings.safeParse({ url: 'https://api.example/', ...config });
  expect(error.issues.map(({ path }) => path.join('.'))).toEqual([field]);
});
