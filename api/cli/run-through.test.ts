import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sql from 'sql-template-tag';
import { applyFunnel } from '../funnels/apply-funnel';
import { saveConnection } from '../outbound/connections';
import { addPackets } from '../packets/add-packets';
import { startRun } from '../runs/start-run';
import { cancelRun } from '../runs/stop-run';
import { loadGraph } from '../store/graph';
import { numbered, numberOf } from '../test/calls';
import { createServices } from '../test/database';
import { until } from '../test/faults/site';
import { mockService, type MockService } from '../test/services/mock-service';
import { planRun } from './plan-run';
import { caveatsOf } from './run-caveats';
import { runFunnel } from './run-funnel';

let services: Awaited<ReturnType<typeof createServices>>;
let service: MockService;
let folder: string;
let funnelId: number;
let funnels = 0;
let statusOf: (n: number) => number | Promise<number>;

const definitionWith = (rules = {}) => ({
  name: `Funnel ${funnels}`,
  processors: [
    { name: 'rows', kind: 'input' },
    {
      name: 'found',
      kind: 'http',
      sources: ['rows'],
      config: { connection: 'mock', url: `/${funnels}?n={{n}}`, items: 'hits', concurrency: 1 },
      ...rules,
    },
  ],
});

beforeAll(async () => {
  services = await createServices();
  folder = mkdtempSync(join(tmpdir(), 'datapackets-run-'));
  service = await mockService(async (request) => ({
    status: await statusOf(numberOf(request)),
    json: { hits: [{ n: numberOf(request) }] },
  }));
  await saveConnection(services, { name: 'mock', baseUrl: service.url });
});
beforeEach(async () => {
  funnels++;
  statusOf = () => 200;
  funnelId = (await applyFunnel(services.db, definitionWith())).id;
  await add(numbered(4));
});
afterAll(async () => {
  await Promise.all([service.close(), services.close()]);
  rmSync(folder, { recursive: true });
});

const add = async (rows: object[]) =>
  addPackets(services.db, (await loadGraph(services.db, funnelId)).named('rows').id, rows);

/** `datapackets run` in this process: its exit code, the numbers that it asked about and exported, and what it said. */
async function command(options = {}, rules = {}) {
  const [file, out] = [join(folder, 'funnel.json'), join(folder, 'out.json')];
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, JSON.stringify(definitionWith(rules)));
  writeFileSync(out, '[]');
  service.requests.length = 0;
  let said = '';
  const stderr = jest.spyOn(process.stderr, 'write').mockImplementation((text) => Boolean((said += text)));
  try {
    await runFunnel(services, await planRun(file, { out, ...options }), new AbortController().signal);
    const exported = JSON.parse(readFileSync(out, 'utf8')).map(({ n }) => n);
    return { code: process.exitCode ?? 0, asked: service.requests.map(numberOf), exported, said };
  } finally {
    stderr.mockRestore();
    process.exitCode = undefined;
    // The next command would take a session that is still closing for a live worker.
    const sessions = sql`select from pg_stat_activity where datname = current_database() and application_name ~ 'worker '`;
    await until('its worker to be gone', async () => (await services.db.rows(sessions)).length === 0);
  }
}

test('--retry-errors leaves --search-again to the run after it', async () => {
  await command();
  expect(await command({ retryErrors: true, searchAgain: true })).toMatchObject({ code: 0, asked: [0, 1, 2, 3] });
});

test('a budget holds for all the runs of a command together', async () => {
  statusOf = () => 400;
  await command({ maxPackets: 2 });
  statusOf = () => 200;
  expect(await command({ retryErrors: true, budgetCalls: 3 })).toMatchObject({ code: 3, asked: [0, 1, 2] });
});

test('a command without a budget does not lift that of a paused run', async () => {
  await command({ budgetCalls: 1 });
  expect(await command({})).toMatchObject({ code: 3, asked: [] });
});

test('what a resumed run leaves of the budget goes to the input that came since', async () => {
  await command({ budgetCalls: 3 });
  await add([{ n: 4 }]);
  expect(await command({ budgetCalls: 3 })).toMatchObject({ code: 0, asked: [3, 4], exported: [0, 1, 2, 3, 4] });
});

test('cancelling a resumed run stops the command', async () => {
  await command({ budgetCalls: 1 });
  const [{ id }] = await services.db.rows<{ id: number }>(sql`select max(id) as id from run`);
  statusOf = () => cancelRun(services.db, id).then(() => 200);
  const { code, asked } = await command({ budgetCalls: 9 });
  expect([code, asked.includes(3)]).toEqual([1, false]);
});

test('a wrong export column is refused before any call', async () => {
  await expect(command({ export: 'rows', column: ['found.n'] })).rejects.toMatchObject({ code: 'NOT_UPSTREAM' });
  expect(service.requests).toEqual([]);
});

test('--only-new includes what a paused run made before a changed file cancelled it', async () => {
  await command({ budgetCalls: 2, onlyNew: true });
  expect(await command({ onlyNew: true }, { filter: '{{n}} < 3' })).toMatchObject({ code: 0, exported: [0, 1, 2] });
});

test('what --only-new could not export comes with the next one, and only with that', async () => {
  await command({ maxPackets: 1 });
  statusOf = () => (rmSync(folder, { recursive: true, force: true }), 200);
  await expect(command({ onlyNew: true, maxPackets: 2 })).rejects.toMatchObject({ code: 'ENOENT' });
  statusOf = () => 200;
  expect(await command({ onlyNew: true })).toMatchObject({ code: 0, asked: [3], exported: [1, 2, 3] });
  expect(await command({ onlyNew: true })).toMatchObject({ code: 0, exported: [] });
});

test('a command that is refused leaves a paused run and its funnel as they were', async () => {
  await command({ budgetCalls: 1 });
  const filter = '{{n}} < 3';
  await expect(command({}, { name: 'renamed' })).rejects.toMatchObject({ code: 'PROCESSOR_HAS_PACKETS' });
  await expect(command({ export: 'rows', column: ['found.n'] }, { filter })).rejects.toThrow('found');
  await expect(command({ input: [{ name: 'rows', path: join(folder, 'none.csv') }] }, { filter })).rejects.toThrow(
    'ENOENT',
  );
  await expect(command({ out: join(folder, 'funnel.json/out.csv') }, { filter })).rejects.toThrow('ENOTDIR');
  expect(await services.db.rows(sql`select status from run where funnel_id = ${funnelId}`)).toEqual([
    { status: 'PAUSED' },
  ]);
  expect((await loadGraph(services.db, funnelId)).named('found').filter).toBeNull();
});

test('it makes no call for another funnel’s run', async () => {
  const other = await applyFunnel(services.db, { ...definitionWith(), name: 'Another' });
  await addPackets(services.db, (await loadGraph(services.db, other.id)).named('rows').id, [{ n: 9 }]);
  const run = await services.db.transaction((tx) => startRun(tx, { funnelId: other.id }));
  expect(await command()).toMatchObject({ code: 0, asked: [0, 1, 2, 3] });
  await cancelRun(services.db, run.id);
});

test('--max-packets holds where a larger run is paused, and counts once where its own run is', async () => {
  await command({ budgetCalls: 0 });
  expect(await command({ maxPackets: 2, budgetCalls: 1 })).toMatchObject({ code: 3, asked: [0] });
  expect(await command({ maxPackets: 2, budgetCalls: 9 })).toMatchObject({ code: 0, asked: [1] });
});

test('a run that a crash left behind neither refuses a changed file nor escapes the budget', async () => {
  await services.db.transaction((tx) => startRun(tx, { funnelId }));
  expect(await command({ budgetCalls: 1 })).toMatchObject({ code: 3, asked: [0] });
  await services.db.rows(sql`update run set status = 'RUNNING' where funnel_id = ${funnelId}`);
  await services.db.rows(sql`
    with killed as (insert into worker values ('killed') returning id)
    insert into claim (step_id, worker_id, input_ids) select max(id), (table killed), '{}' from run_step`);
  expect(await command({}, { filter: '{{n}} < 3' })).toMatchObject({ code: 0, exported: [0, 1, 2] });
});

test('a funnel file that is not in UTF-8 is refused', async () => {
  const file = join(folder, 'latin.json');
  writeFileSync(file, JSON.stringify(definitionWith({ filter: '{{city}} == "Köln"' })), 'latin1');
  await expect(planRun(file, {})).rejects.toThrow('not in UTF-8');
});

test('it points out stale results, a field that no packet has and an empty table', async () => {
  expect((await command()).said).not.toContain('Note');
  const { said } = await command({}, { when: '{{number}} > 1' });
  expect(said).toContain('"found" reads the field "number", which no packet has.');
  expect(said).toContain('"found" keeps results of its earlier settings.');

  const { id } = await applyFunnel(services.db, {
    name: 'No register',
    processors: [
      { name: 'register', kind: 'input' },
      { name: 'found', kind: 'table-search', sources: ['register'], config: { table: 'register' } },
    ],
  });
  expect(await caveatsOf(services.db, await loadGraph(services.db, id))).toEqual([
    'Note: "found" reads the table "register", which is empty. Once it is filled, --clear redoes this step.',
  ]);
});
