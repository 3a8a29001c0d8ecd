import { setTimeout as sleep } from 'node:timers/promises';
import { mockService } from '../services/mock-service';
import type { Site } from './site';

/** The connection "service". It answers `?n=7` with the square, and can keep its answers back. */
export async function countingService(site: Site, client, { latencyMs = 10, connection = {} } = {}) {
  const calls: { key: string; isWrite: boolean; at: number }[] = [];
  let inFlight = 0;
  let mostInFlight = 0;
  let gate = Promise.resolve();
  let open = () => {};
  let awaited: { count: number; reached(): void } | undefined;

  const service = await mockService(async ({ method, path, query }) => {
    const n = Number(query.get('n'));
    const isWrite = method === 'POST';
    calls.push({ key: `${path} ${n}`, isWrite, at: performance.now() });
    if (calls.length === awaited?.count) awaited.reached();
    mostInFlight = Math.max(mostInFlight, (inFlight += isWrite ? 0 : 1));
    await sleep(latencyMs);
    await gate;
    inFlight -= isWrite ? 0 : 1;
    return { json: { square: n * n } };
  });
  site.onClose(service.close);
  await client.query('mutation ($input: ConnectionInput!) { saveConnection(input: $input) { __typename } }', {
    input: { name: 'service', baseUrl: service.url, ...connection },
  });

  return {
    url: service.url,
    calls,
    /** Of reads. */
    mostInFlight: () => mostInFlight,
    hold() {
      const openEarlier = open;
      gate = new Promise((resolve) => (open = () => (openEarlier(), resolve())));
    },
    release: () => open(),
    /** Resolves as that call arrives. */
    called: (count: number) =>
      new Promise<void>((reached, reject) => {
        if (calls.length >= count) return reached();
        awaited = { count, reached };
        setTimeout(() => reject(new Error(`The calls stopped at ${calls.length} of ${count}`)), 100_000).unref();
      }),
    /** The calls that were made again later. */
    repeated() {
      const last = new Map(calls.map((call) => [call.key, call]));
      return calls.filter((call) => last.get(call.key) !== call);
    },
  };
}

export type CountingService = Awaited<ReturnType<typeof countingService>>;
