import { saveConnection } from '../outbound/connections';
import { startTestServer, type TestServer } from './server';
import { mockService } from './services/mock-service';

export const PRICE = 0.1;

/** A connection named "service" to a server that counts its calls. `/search?q=a` finds `a1` and `a2`. */
export async function pricedService(server: TestServer) {
  const service = await mockService(({ path, query }) => {
    const q = query.get('q');
    if (path === '/search') return { json: { hits: [1, 2].map((rank) => ({ name: `${q}${rank}`, rank })) } };
    return { json: { size: q.length, city: `City of ${q}` } };
  });
  await saveConnection(server.services, { name: 'service', baseUrl: service.url, pricePerCall: PRICE });
  return {
    close: service.close,
    /** What it was asked since the last time. */
    takeAsked: () =>
      service.requests
        .splice(0)
        .map(({ query }) => query.get('q'))
        .sort(),
  };
}

export type PricedService = Awaited<ReturnType<typeof pricedService>>;

/** A server and that service, for a whole test file. */
export function usePricedService(onStart: (server: TestServer, service: PricedService) => void) {
  let server: TestServer;
  let service: PricedService;
  beforeAll(async () => {
    server = await startTestServer();
    service = await pricedService(server);
    onStart(server, service);
  });
  afterAll(async () => {
    await server.close();
    await service.close();
  });
}

export const searchStep = (name: string, source: string) => ({
  name,
  kind: 'http',
  sources: [source],
  config: { connection: 'service', url: '/search?q={{query}}', items: 'hits', fields: { name: 'name', rank: 'rank' } },
});

export const enrichConfig = (fields: object = { size: 'size' }) => ({
  connection: 'service',
  url: '/company?q={{name}}',
  fields,
});

export const enrichStep = (name: string, source: string, rules = {}) => ({
  name,
  kind: 'http',
  sources: [source],
  config: enrichConfig(),
  ...rules,
});
