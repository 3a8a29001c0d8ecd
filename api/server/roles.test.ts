import { getNamedType, isEnumType, isInputObjectType, isLeafType, isNonNullType } from 'graphql';
import { createSchema } from '../graphql/schema';
import { openRawSocket } from '../test/raw-socket';
import { startTestServer, type TestServer } from '../test/server';
import { fileRoutes } from './file-routes';

const ROLES = ['VIEWER', 'EDITOR', 'ADMIN'] as const;
const FOR_ADMINS = ['tokens', 'createToken', 'revokeToken', 'saveConnection', 'deleteConnection', 'testConnection'];
const ROUTES = [
  ['POST', '/api/processors/:id/import', 'EDITOR'],
  ['POST', '/api/processors/:id/import/preview', 'EDITOR'],
  ['GET', '/api/processors/:id/export', 'VIEWER'],
  ['POST', '/api/processors/:id/export', 'VIEWER'],
  ['GET', '/api/funnels/:id/yield', 'VIEWER'],
] as const;

/** Valid for its type, and naming nothing that exists. */
function literalFor(type): string {
  const named = getNamedType(type);
  if (isEnumType(named)) return named.getValues()[0].name;
  if (isInputObjectType(named)) return `{${required(Object.values(named.getFields()))}}`;
  return { Int: '1', Float: '1', Boolean: 'false' }[named.name] ?? '"999"';
}

function required(inputs): string {
  return inputs
    .filter(({ type }) => isNonNullType(type))
    .map(({ name, type }) => `${name}: ${literalFor(type)}`)
    .join(', ');
}

const schema = createSchema();
const rootFields = (['query', 'mutation', 'subscription'] as const).flatMap((operation) =>
  Object.values(schema.getRootType(operation as any).getFields()).map(({ name, args, type }) => ({
    name,
    operation,
    needs: FOR_ADMINS.includes(name) ? 'ADMIN' : operation === 'mutation' ? 'EDITOR' : 'VIEWER',
    query: `${operation} { ${name}${required(args) && `(${required(args)})`} ${isLeafType(getNamedType(type)) ? '' : '{ __typename }'} }`,
  })),
);

let server: TestServer;
const tokens: Record<string, string> = {};
beforeAll(async () => {
  server = await startTestServer({ worker: false });
  for (const role of ROLES) tokens[role] = await server.tokenFor(role);
});
afterAll(() => server.close());

const allows = (role, needs) => ROLES.indexOf(role) >= ROLES.indexOf(needs);

function expectVerdict(errors, isAllowed: boolean) {
  const code = errors?.[0].extensions.code;
  if (!isAllowed) expect(code).toBe('FORBIDDEN');
  else expect(code ?? 'none').not.toMatch(/FORBIDDEN|UNAUTHENTICATED|INTERNAL|GRAPHQL_|BAD_USER_INPUT/);
}

test.each(rootFields)('$operation $name needs $needs', async ({ operation, query, needs }) => {
  expect((await server.request(query, {}, null)).errors[0].extensions.code).toBe('UNAUTHENTICATED');
  await expect(server.subscribe(query, {}, null).next()).rejects.toMatchObject({ code: 4403 });

  for (const role of ROLES) {
    if (operation !== 'subscription') {
      expectVerdict((await server.request(query, {}, tokens[role])).errors, allows(role, needs));
    }
    const { start, next, socket } = await openRawSocket(server.url, tokens[role]);
    start('1', query);
    const { type, payload } = await next();
    expect(type).toMatch(/next|error|complete/);
    expectVerdict(type === 'error' ? payload : payload?.errors, allows(role, needs));
    socket.close();
  }
});

test('an alias or a fragment does not get round a role', async () => {
  const query =
    'mutation { ...Hidden } fragment Hidden on Mutation { runFunnel: createToken(name: "x", role: ADMIN) { secret } }';
  expectVerdict((await server.request(query, {}, tokens.EDITOR)).errors, false);
});

test('the table holds every file route', () => {
  const mounted = fileRoutes(server.services).stack.flatMap(({ route }: any) =>
    Object.keys(route?.methods ?? {}).map((method) => `${method.toUpperCase()} ${route.path}`),
  );
  expect(mounted.sort()).toEqual(ROUTES.map(([method, path]) => `${method} ${path}`).sort());
});

test.each(ROUTES)('%s %s needs %s', async (method, path, needs) => {
  const statusFor = async (token: string | null) =>
    (await server.fetch(`${path.replace(':id', '999')}?name=a.csv&format=csv`, { method }, token)).status;

  expect([await statusFor(null), await statusFor('wrong')]).toEqual([401, 401]);
  for (const role of ROLES) {
    expect(allows(role, needs) ? [400, 404] : [403]).toContain(await statusFor(tokens[role]));
  }
});

test('/healthz needs no token', async () => {
  expect(await (await server.fetch('/healthz', {}, null)).json()).toEqual({ status: 'ok' });
});
