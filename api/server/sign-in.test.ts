import sql from 'sql-template-tag';
import { ownerSecret } from '../access/tokens';
import { openRawSocket } from '../test/raw-socket';
import { startTestServer, type TestServer } from '../test/server';
import { startServer, type RunningServer } from './start-server';

let server: TestServer;
let second: RunningServer;

beforeAll(async () => {
  server = await startTestServer({ worker: false });
  second = await startServer(server.services, { port: 0, host: '127.0.0.1' });
});

afterAll(async () => {
  await second.stop();
  await server.close();
});

async function createToken(name: string) {
  const query = `mutation ($name: String!) {
    createToken(name: $name, role: VIEWER) { token { id } secret signInPath userErrors { code field } } }`;
  return (await server.query(query, { name })).createToken;
}

const revoke = async (id: string) =>
  (await server.query('mutation ($id: ID!) { revokeToken(id: $id) { userErrors { code } } }', { id })).revokeToken;

const open = (path: string, headers = {}) => server.fetch(path, { redirect: 'manual', headers }, null);
const cookieFrom = async (signInPath: string) => (await open(signInPath)).headers.get('set-cookie').split(';')[0];

async function statusWith(headers: Record<string, string>) {
  const init = {
    method: 'POST',
    body: '{"query":"{viewer{name}}"}',
    headers: { 'content-type': 'application/json', ...headers },
  };
  return (await server.fetch('/graphql', init, null)).status;
}

test('a sign-in link becomes an HttpOnly cookie and leaves the address bar', async () => {
  const { signInPath } = await createToken('Analyst');
  const { status, headers } = await open(signInPath);
  expect([status, headers.get('location')]).toEqual([303, '/']);
  expect(headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Strict$/);
  expect(await statusWith({ cookie: await cookieFrom(signInPath), origin: server.url })).toBe(200);
  expect((await open(signInPath, { 'x-forwarded-proto': 'https' })).headers.get('set-cookie')).toContain('; Secure');
});

test('a wrong link sets no cookie and says how to get one', async () => {
  const response = await open('/sign-in?token=wrong');
  expect([response.status, response.headers.get('set-cookie')]).toEqual([401, null]);
  expect(await response.text()).toContain('datapackets token');
});

test('signing out clears the cookie, and another site cannot do it', async () => {
  const signOut = (origin: string) => server.fetch('/sign-out', { method: 'POST', headers: { origin } }, null);
  expect((await signOut(server.url)).headers.get('set-cookie')).toMatch(/^datapackets\d+=;.*1970/);
  expect((await signOut('http://127.0.0.1:1')).status).toBe(403);
});

test.each([
  { origin: 'http://127.0.0.1:1' },
  { origin: 'null' },
  { referer: 'http://127.0.0.1:1/page' },
  { 'sec-fetch-site': 'same-site' },
])('the cookie is ignored with %j', async (foreign) => {
  const cookie = await cookieFrom((await createToken('Analyst')).signInPath);
  expect(await statusWith({ cookie, ...foreign })).toBe(401);
  expect((await openRawSocket(server.url, undefined, { cookie, ...foreign })).greeting).toEqual({ closed: 4403 });
});

test('revoking a token ends its cookie, and its sockets on every server, and no others', async () => {
  const { token, secret, signInPath } = await createToken('Leaver');
  const cookie = await cookieFrom(signInPath);
  const sockets = [await openRawSocket(server.url, undefined, { cookie }), await openRawSocket(second.url, secret)];
  const bystander = await openRawSocket(second.url, server.token);
  for (const { greeting } of sockets) expect(greeting.type).toBe('connection_ack');

  expect(await revoke(token.id)).toEqual({ userErrors: [] });

  expect(await Promise.all(sockets.map(({ closed }) => closed))).toEqual([4403, 4403]);
  expect([await statusWith({ cookie }), await statusWith({ authorization: `Bearer ${secret}` })]).toEqual([401, 401]);
  bystander.start('1', '{ viewer { role } }');
  expect((await bystander.next()).payload.data.viewer.role).toBe('ADMIN');
  expect(await revoke(token.id)).toEqual({ userErrors: [{ code: 'NOT_FOUND' }] });
});

test('no secret is stored', async () => {
  const secrets = [(await createToken('Analyst')).secret, await ownerSecret(server.services)];
  const rows = await server.db.rows(sql`select t::text, encode(secret_hash, 'escape') from access_token t`);
  for (const secret of secrets) expect(JSON.stringify(rows)).not.toContain(secret.slice(3));
});

test("the owner's token stays the same until it is revoked", async () => {
  const first = await ownerSecret(server.services);
  expect(await ownerSecret(server.services)).toBe(first);
  const { tokens } = await server.query('{ tokens { id name } }', {}, first);
  await revoke(tokens.find(({ name }) => name === 'Owner').id);
  expect(await ownerSecret(server.services)).not.toBe(first);
  expect(await statusWith({ authorization: `Bearer ${first}` })).toBe(401);
});

test.each([' ', 'a\u0000b', 'x'.repeat(201)])('a bad token name is refused (%#)', async (name) => {
  expect(await createToken(name)).toMatchObject({
    secret: null,
    userErrors: [{ code: 'INVALID_NAME', field: ['name'] }],
  });
});
