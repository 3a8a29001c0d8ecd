import { createClient } from 'graphql-ws';
import { WebSocket } from 'ws';
import { Role } from '../access/roles';
import { createToken, signInPathFor } from '../access/tokens';
import { startServer } from '../server/start-server';
import { startWorker } from '../worker/start-worker';
import { createServices } from './database';
import { steadyPort } from './steady-port';

/** Talks to the server at `url` as a user's program would. A null token sends none. */
export function apiClient(url: string, defaultToken: string) {
  const sockets = new Set<ReturnType<typeof createClient>>();
  const authorization = (token: string | null) => (token ? { authorization: `Bearer ${token}` } : {});

  function fetchPath(path: string, init: RequestInit = {}, token: string | null = defaultToken) {
    return fetch(url + path, { ...init, headers: { ...authorization(token), ...init.headers } });
  }

  async function request(query: string, variables = {}, token: string | null = defaultToken): Promise<any> {
    const body = JSON.stringify({ query, variables });
    const headers = { 'content-type': 'application/json' };
    return (await fetchPath('/graphql', { method: 'POST', headers, body }, token)).json();
  }

  /** One operation on a socket of its own. `next` gives its data, undefined once it is complete, and throws its errors. */
  function subscribe(query: string, variables = {}, token: string | null = defaultToken) {
    const client = createClient({
      url: `${url.replace('http', 'ws')}/graphql`,
      webSocketImpl: WebSocket,
      connectionParams: authorization(token),
      retryAttempts: 0,
    });
    sockets.add(client);
    const results = client.iterate({ query, variables });

    async function next(): Promise<any> {
      const { value } = await results.next().catch((cause) => ({
        value: { errors: Array.isArray(cause) ? cause : [{ message: 'Closed', extensions: { code: cause.code } }] },
      }));
      return value && dataOf(value);
    }

    async function until(isAwaited: (data: any) => unknown) {
      for (let data = await next(); data; data = await next()) if (isAwaited(data)) return data;
      throw new Error('The subscription completed before the awaited event');
    }

    return { next, until, stop: () => client.dispose() };
  }

  return {
    url,
    token: defaultToken,
    fetch: fetchPath,
    request,
    query: async (...args: Parameters<typeof request>) => dataOf(await request(...args)),
    subscribe,
    signInUrl: (token = defaultToken) => url + signInPathFor(token),
    closeSockets: () => Promise.allSettled([...sockets].map((client) => client.dispose())),
  };
}

function dataOf({ data, errors }) {
  if (errors) throw Object.assign(new Error(JSON.stringify(errors)), { code: errors[0].extensions?.code });
  return data;
}

/** A real server and worker on a database of their own, and an admin's client. */
export async function startTestServer({ worker: withWorker = true, webRoot = undefined as string | undefined } = {}) {
  const services = await createServices();
  const { db, secretKey } = services;
  const options = { port: await steadyPort(), host: '127.0.0.1', webRoot };
  let server = await startServer(services, options);
  const worker = withWorker ? await startWorker({ databaseUrl: db.url, secretKey }) : undefined;
  const tokenFor = async (role: `${Role}`) => (await createToken(db, role.toLowerCase(), role as Role)).secret;
  const client = apiClient(server.url, await tokenFor(Role.ADMIN));

  return {
    ...client,
    services,
    db,
    tokenFor,
    /** Stops the server, does `meanwhile`, and starts it on the same port. The worker goes on. */
    async restart(meanwhile?: () => Promise<unknown>) {
      await server.stop();
      await meanwhile?.();
      server = await startServer(services, options);
    },
    async close() {
      await client.closeSockets();
      await Promise.all([server.stop(), worker?.stop()]);
      await services.close();
    },
  };
}

export type TestServer = Awaited<ReturnType<typeof startTestServer>>;
