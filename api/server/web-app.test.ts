import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { openBrowser } from '../test/browser';
import { createSampleFunnel } from '../test/sample-funnel';
import { startTestServer, type TestServer } from '../test/server';

const folder = mkdtempSync(join(tmpdir(), 'web-app-'));
const otherSite = createServer((_request, response) => response.setHeader('content-type', 'text/html').end('Other'));
const clientLibrary = readFileSync(
  join(dirname(require.resolve('graphql-ws/package.json')), 'umd/graphql-ws.js'),
  'utf8',
);
let server: TestServer;
let browser: Awaited<ReturnType<typeof openBrowser>>;

beforeAll(async () => {
  // Installed packages often lie under a hidden folder, such as ~/.nvm.
  const webRoot = join(folder, '.hidden');
  mkdirSync(join(webRoot, 'funnel'), { recursive: true });
  writeFileSync(join(webRoot, 'index.html'), '<meta charset="utf-8"><body><script>document.title = "свой"</script>');
  writeFileSync(join(webRoot, 'funnel/index.html'), 'Funnel');
  writeFileSync(join(webRoot, '404.html'), 'Lost');
  writeFileSync(join(webRoot, 'library.js'), clientLibrary);
  server = await startTestServer({ worker: false, webRoot });
  browser = await openBrowser(server);
  await once(otherSite.listen(0, '127.0.0.1'), 'listening');
});

afterAll(async () => {
  await browser.close();
  otherSite.close();
  await server.close();
  rmSync(folder, { recursive: true });
});

test('pages are served without a token', async () => {
  const get = (path: string) => server.fetch(path, {}, null);
  const page = await get('/funnel?id=1');
  expect([page.url, await page.text()]).toEqual([`${server.url}/funnel/?id=1`, 'Funnel']);
  const lost = await get('/nowhere/');
  expect([lost.status, await lost.text()]).toEqual([404, 'Lost']);
  expect(await (await get('/api/nowhere')).json()).toMatchObject({ code: 'NOT_FOUND' });
});

test("the app's files are compressed, and the API's answers are not", async () => {
  const headers = { 'accept-encoding': 'gzip', 'content-type': 'application/json' };
  const file = await server.fetch('/library.js', { headers });
  expect([file.headers.get('content-encoding'), await file.text()]).toEqual(['gzip', clientLibrary]);
  const body = JSON.stringify({ query: '{ processorKinds { settingsSchema } }' });
  const answer = await server.fetch('/graphql', { method: 'POST', headers, body });
  expect((await answer.text()).length).toBeGreaterThan(10_000);
  expect(answer.headers.get('content-encoding')).toBeNull();
});

test('a page runs its own inline script and not one that is added to it', async () => {
  const page = await browser.newPage();
  await page.goto('/');
  expect(await page.title()).toBe('свой');
  const blocked = await page.evaluate(`new Promise((resolve) => {
    document.addEventListener('securitypolicyviolation', (event) => resolve(event.blockedURI));
    document.body.append(Object.assign(document.createElement('script'), { text: 'document.title = "added"' }));
  })`);
  expect([blocked, await page.title()]).toEqual(['inline', 'свой']);
});

/** What a page gets from a query and from a subscription, with these credentials. */
async function askFrom(pageUrl: string, headers: Record<string, string>, credentials: string) {
  const { funnelId } = await createSampleFunnel(server);
  const page = await browser.newPage();
  await page.goto(pageUrl);
  await page.evaluate(clientLibrary);
  return page.evaluate(`(async (url, headers) => {
    const init = { method: 'POST', credentials: '${credentials}', body: '{"query":"{viewer{role}}"}' };
    const asked = fetch(url, { ...init, headers: { ...headers, 'content-type': 'application/json' } });
    const client = graphqlWs.createClient({ url: url.replace('http', 'ws'), connectionParams: headers, retryAttempts: 0 });
    const events = client.iterate({ query: 'subscription { funnelUpdated(id: ${funnelId}) { version } }' });
    return Promise.all([
      asked.then((response) => response.status, () => 'blocked'),
      events.next().then(({ value }) => Object.keys(value.data)[0], (closed) => closed.code),
    ]);
  })('${server.url}/graphql', ${JSON.stringify(headers)})`);
}

test('the cookie works from the own origin alone, and a token from any', async () => {
  const otherUrl = `http://127.0.0.1:${(otherSite.address() as AddressInfo).port}`;
  expect(await askFrom(server.url, {}, 'include')).toEqual([200, 'funnelUpdated']);
  expect(await askFrom(otherUrl, {}, 'include')).toEqual(['blocked', 4403]);
  expect(await askFrom(otherUrl, { authorization: `Bearer ${server.token}` }, 'omit')).toEqual([200, 'funnelUpdated']);
});
