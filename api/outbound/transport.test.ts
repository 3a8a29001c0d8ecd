import { LIMITS } from '../core/limits';
import { SecretPlacement } from '../db/entities/outbound';
import { mockService, type MockService } from '../test/services/mock-service';
import { Destination } from './destination';
import { Transport } from './transport';

const SECRET = 'sk/prod+42"x';
const opened: { close(): Promise<void> }[] = [];
afterEach(() => Promise.all(opened.splice(0).map((each) => each.close())));

async function serve(reply: Parameters<typeof mockService>[0]): Promise<MockService> {
  const service = await mockService(reply);
  opened.push(service);
  return service;
}

function client({ allow = '', connection = undefined, timeoutSeconds = 30 } = {}) {
  process.env.DATAPACKETS_ALLOW_HOSTS = allow;
  const transport = new Transport();
  opened.push(transport);
  const destination = new Destination(connection && { secret: SECRET, secretPlacement: 'AUTO', ...connection });
  return (url: string, headers = {}) =>
    transport.send({ method: 'GET', url: destination.resolve(url), headers }, destination, timeoutSeconds);
}

const byName = (url: string) => url.replace('127.0.0.1', 'localhost');
const redirectTo = (location: string) => ({ status: 302, headers: { location } });

describe('address rules', () => {
  test('loopback is refused as an address and as a name that resolves to it', async () => {
    const site = await serve(() => ({ json: {} }));

    await expect(client()(site.url)).rejects.toThrow('DATAPACKETS_ALLOW_HOSTS');
    await expect(client()(byName(site.url))).rejects.toThrow('The address is private');
    expect(site.requests).toEqual([]);
    expect(await client({ allow: 'localhost' })(byName(site.url))).toMatchObject({ status: 200 });
  });

  test('each redirect is judged, also from a connection', async () => {
    const inner = await serve(() => ({ json: {} }));
    const outer = await serve(() => redirectTo(inner.url));

    await expect(client({ allow: 'localhost' })(byName(outer.url))).rejects.toThrow('private');
    await expect(client({ connection: { baseUrl: outer.url } })('/')).rejects.toThrow('private');
    expect([outer.requests.length, inner.requests.length]).toEqual([2, 0]);
  });

  test('only http and https are called', async () => {
    const site = await serve(() => redirectTo('mailto:someone@example.org'));
    await expect(client({ allow: '127.0.0.1' })(site.url)).rejects.toThrow('not an http or https URL');
  });
});

describe('a secret', () => {
  test.each([
    ['AUTO', ({ headers }) => headers.authorization, `Bearer ${SECRET}`],
    ['TOKEN', ({ headers }) => headers.authorization, `Token ${SECRET}`],
    ['BASIC', ({ headers }) => headers.authorization, `Basic ${btoa(SECRET)}`],
    ['HEADER', ({ headers }) => headers.key, SECRET],
    ['QUERY', ({ query }) => query.get('key'), SECRET],
  ])('placed as %s is sent, and blanked out of the answer', async (secretPlacement, read, sent) => {
    const service = await serve((request) => ({
      json: { echo: read(request), query: String(request.query) },
      headers: { 'x-echo': read(request) },
    }));
    const answer = await client({ connection: { baseUrl: service.url, secretPlacement, secretName: 'key' } })('/');

    expect(read(service.requests[0])).toBe(sent);
    expect(JSON.parse(answer.text).echo).toMatch(/\*\*\*$/);
    expect(JSON.stringify(answer)).not.toMatch(/prod|c2sv/);
  });

  test.each([
    ['in JSON with escaped signs', SECRET, 200, '"sk\\/prod\\u002B42\\u0022x"'],
    ['in a URL in lower case', SECRET, 200, '"sk%2fprod%2b42%22x"'],
    ['without its user name', `me:${SECRET}`, 401, JSON.stringify(SECRET)],
  ])('that is echoed %s is blanked', async (_form, secret, status, raw) => {
    const { url } = await serve(() => ({ status, raw }));
    expect((await client({ connection: { baseUrl: url, secret } })('/')).text).toBe('"***"');
  });

  test.each([SecretPlacement.BEARER, SecretPlacement.HEADER, SecretPlacement.QUERY])(
    'placed as %s reaches no other origin, by URL or by redirect',
    async (secretPlacement) => {
      const other = await serve(() => ({ json: {} }));
      const service = await serve(({ query }) => redirectTo(`${other.url}/?${query}`));
      const get = client({
        allow: '127.0.0.1',
        connection: { baseUrl: service.url, secretPlacement, secretName: 'key' },
      });
      await get('/', { 'x-own-key': 'prod too' });
      await get(other.url);

      expect(other.requests).toHaveLength(2);
      expect(JSON.stringify(other.requests.map(({ headers, query }) => [headers, [...query]]))).not.toContain('prod');
    },
  );
});

test("a relative URL is appended to the connection's path and query", async () => {
  const service = await serve(() => ({ json: {} }));
  const get = client({ connection: { baseUrl: `${service.url}/v1/?lang=ru` } });

  expect((await get('/firms/a%2Fb?q=1')).url).toBe(`${service.url}/v1/firms/a%2Fb?lang=ru&q=1`);
  expect(new URL((await get('//other.example/x')).url).origin).toBe(service.url);
});

test('an answer has a size limit, a time limit and a limit on redirects', async () => {
  const replies = {
    '/large': { raw: Buffer.alloc(LIMITS.answerBytes + 1) },
    '/slow': new Promise(() => {}),
    '/loop': redirectTo('/loop'),
  };
  const { url } = await serve(({ path }) => replies[path]);
  const connection = { baseUrl: url };

  await expect(client({ connection })('/large')).rejects.toThrow('larger than 10 MB');
  await expect(client({ connection, timeoutSeconds: 0.05 })('/slow')).rejects.toThrow('No answer came in time');
  await expect(client({ connection })('/loop')).rejects.toThrow('redirects too many times');
});

test('a header that would break the request is refused', async () => {
  const service = await serve(() => ({ json: {} }));
  const sent = client({ connection: { baseUrl: service.url } })('/', { 'x-name': 'a\r\nx-admin: yes' });

  await expect(sent).rejects.toThrow('The request cannot be sent');
  expect(service.requests).toEqual([]);
});

test("text is decoded by the header's charset, else by the page's own", async () => {
  const word = Buffer.from([0xc4, 0xe0]);
  const meta = '<meta charset="windows-1251">';
  const replies = {
    '/header': { raw: word, headers: { 'content-type': 'text/plain; charset=windows-1251' } },
    '/page': { raw: Buffer.concat([Buffer.from(meta), word]), headers: { 'content-type': 'text/html' } },
    '/json': { raw: `${meta}Да` },
  };
  const get = client({ connection: { baseUrl: (await serve(({ path }) => replies[path])).url } });

  for (const path of Object.keys(replies)) expect((await get(path)).text).toMatch(/Да$/);
});

test('sockets are kept alive', async () => {
  const service = await serve(() => ({ json: {} }));
  const get = client({ connection: { baseUrl: service.url } });
  for (let i = 0; i < 20; i++) await get('/');

  expect(new Set(service.requests.map(({ socket }) => socket)).size).toBeLessThanOrEqual(2);
});
