import { setTimeout as sleep } from 'node:timers/promises';
import sql from 'sql-template-tag';
import { saveConnection } from '../outbound/connections';
import { startWorker, type Worker } from '../worker/start-worker';
import { accepted, funnelOn } from './funnel-api';
import { startTestServer, type TestServer } from './server';
import { mockService, type MockReply, type MockRequest, type MockService } from './services/mock-service';

type Reply = Parameters<typeof mockService>[0];

const RUN = `id status stopCode stopReason spending { calls cachedCalls tokensIn tokensOut cost }
  steps { processed filtered error created }`;

export const numbered = (count: number) => Array.from({ length: count }, (_, n) => ({ n }));
export const numberOf = ({ query, body }: MockRequest) => Number(body?.n ?? query.get('n'));
export const echo = (request: MockRequest): MockReply => ({ json: { echo: numberOf(request) } });

/** Holds a mock's answers back until it is opened. */
export function gate() {
  let open: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, before: (reply: Reply) => (request: MockRequest) => opened.then(() => reply(request)) };
}

/** A server and a worker for a test file, with mock services and further workers that last for one test. */
export function useCalls() {
  let server: TestServer;
  let connections = 0;
  const services: MockService[] = [];
  const workers: Worker[] = [];

  beforeAll(async () => {
    Object.assign(process.env, { DATAPACKETS_ALLOW_HOSTS: '127.0.0.1', DATAPACKETS_RETRY_MS: '5' });
    server = await startTestServer();
  });
  afterEach(async () => {
    await Promise.all(services.splice(0).map((service) => service.close()));
    await Promise.all(workers.splice(0).map((worker) => worker.stop()));
  });
  afterAll(() => server.close());

  /** For states that no event announces. */
  async function until(holds: () => unknown) {
    while (!(await holds())) await sleep(10);
  }

  /** A mock service with a connection of its own. */
  async function serve(reply: Reply, settings: object = {}) {
    const service = await mockService(reply);
    services.push(service);
    const input = { name: `service ${++connections}`, baseUrl: service.url, ...settings };
    await saveConnection(server.services, input);
    const changeConnection = (changes: object) => saveConnection(server.services, { ...input, ...changes });
    return { ...service, connection: input.name, changeConnection };
  }

  /** Its runs resolve when they have ended or paused and their last answers are stored, with the first step's counts. */
  async function funnel(processors: object[]) {
    const made = await funnelOn(server, processors);

    async function mutate(field: string, { budget = undefined, ...options } = {}): Promise<string> {
      const given = Object.entries(options).map(([name, value]) => `${name}: ${value}`);
      const query =
        budget === undefined
          ? `mutation { ${field}(${given}) { run { id } userErrors { code message } } }`
          : `mutation ($budget: BudgetInput) { ${field}(${given}, budget: $budget) { run { id } userErrors { code message } } }`;
      return accepted(await made.ask(query, { budget })).run.id;
    }

    async function rested(id: string) {
      await made.finished({ id });
      const held = sql`select from claim c join run_step s on s.id = step_id where run_id = ${id} and worker_id is not null`;
      await until(async () => (await server.db.rows(held)).length === 0);
      const run = await made.ask(`{ run(id: ${id}) { ${RUN} } }`);
      return { ...run, ...run.steps[0] };
    }

    const start = (options = {}) => mutate('runFunnel', { id: made.id, ...options });
    return {
      ...made,
      start,
      rested,
      run: async (options = {}) => rested(await start(options)),
      cancel: (id: string) => mutate('cancelRun', { id }),
      resume: async (id: string, options = {}) => rested(await mutate('resumeRun', { id, ...options })),
      retryErrors: async (name = 'step') => rested(await mutate('retryErrors', { processorId: made.ids[name] })),
      clear: (name = 'step') => made.delete(name, { mode: 'ALL_OF_PROCESSOR' }),
      ledger: async (id: string) => {
        const fields = 'packetId attempts cached tokensIn tokensOut cost';
        return (await made.ask(`{ run(id: ${id}) { ledger(first: 1000) { nodes { ${fields} } } } }`)).ledger.nodes;
      },
      /** In the order of their inputs. */
      payloads: async (name = 'step') => {
        const rows = await server.db.rows<{ payload: any }>(sql`
          select payload from packet where id >> 32 = ${made.ids[name]} and payload is not null order by path, id`);
        return rows.map(({ payload }) => payload);
      },
      errors: async (name = 'source') => (await made.packets(name, 'error')).flatMap(({ error }) => error ?? []),
    };
  }

  /** The funnel `source` → `step`, by default an http step that asks a new mock about `{{n}}`. */
  async function step(reply: Reply, { inputs, config = {}, connection = {}, rules = {}, below = [] }: any) {
    const { close, ...service } = await serve(reply, connection);
    const settings = { connection: service.connection, ...(rules.kind ? {} : { url: '/firms?n={{n}}' }), ...config };
    const made = await funnel([
      { name: 'source', kind: 'input' },
      { name: 'step', kind: 'http', sources: ['source'], config: settings, ...rules },
      ...below,
    ]);
    const claimers = sql`select distinct worker_id from claim c join run_step s on s.id = step_id
      where processor_id = ${made.ids.step} and worker_id is not null`;
    const workersWithInputs = async () => (await server.db.rows(claimers)).length;
    return { ...service, ...made, inputIds: await made.add('source', inputs), workersWithInputs };
  }

  return {
    get server() {
      return server;
    },
    get db() {
      return server.db;
    },
    until,
    serve,
    funnel,
    step,
    async addWorker(options = {}) {
      const { db, secretKey } = server.services;
      workers.push(await startWorker({ databaseUrl: db.url, secretKey, ...options }));
    },
  };
}
