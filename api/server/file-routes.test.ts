import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { setTimeout as pause } from 'node:timers/promises';
import sql from 'sql-template-tag';
import { LIMITS } from '../core/limits';
import { applyFunnel } from '../funnels/apply-funnel';
import { loadGraph } from '../store/graph';
import { readFile, sheetRow, workbookOf } from '../test/files';
import { startTestServer, type TestServer } from '../test/server';

const CSV = 'name;inn;revenue\nАльфа;0274000003;30\nБета;7700000016;10\nГамма;;20\n';
const PACKETS = [
  { name: 'Альфа', inn: '0274000003', revenue: 30 },
  { name: 'Бета', inn: '7700000016', revenue: 10 },
  { name: 'Гамма', inn: '', revenue: 20 },
];
const manyRows = (count: number, padding = 30) =>
  `n,note\n${Array.from({ length: count }, (_, n) => `${n},"я, ${'x'.repeat(padding)}\r\n!"\r\n`).join('')}`;

let server: TestServer;
let funnelId: number;
let companies: number;
let leads: number;
let funnels = 0;

beforeAll(async () => (server = await startTestServer()));
afterAll(() => server.close());
beforeEach(async () => {
  const processors = [
    { name: 'companies', kind: 'input' },
    {
      name: 'leads',
      kind: 'set',
      sources: ['companies'],
      filter: '{{inn}} IS NOT NULL',
      config: { fields: { name: 'ООО {{name}}' } },
    },
  ];
  funnelId = (await applyFunnel(server.db, { name: `Files ${++funnels}`, processors })).id;
  [companies, leads] = (await loadGraph(server.db, funnelId)).processors.map(({ id }) => id);
});

const send = (body: string | Buffer, query = 'name=list.csv', id = companies) =>
  server.fetch(`/api/processors/${id}/import?${query}`, { method: 'POST', body });
const answerTo = async (...args: Parameters<typeof send>): Promise<any> => (await send(...args)).json();
const download = (query: string, id = companies) => server.fetch(`/api/processors/${id}/export?${query}`);
const exported = async (query = '', id = companies): Promise<any> =>
  (await download(`format=json&${query}`, id)).json();

async function until(isDone: () => Promise<unknown>) {
  while (!(await isDone())) await pause(20);
}

async function run() {
  const started = await server.query('mutation($id: ID!) { runFunnel(id: $id) { run { id } } }', { id: funnelId });
  const { id } = started.runFunnel.run;
  await until(
    async () => (await server.query('query($id: ID!) { run(id: $id) { finishedAt } }', { id })).run.finishedAt,
  );
  return id;
}

const exportingBackends = sql`from pg_stat_activity
  where datname = current_database() and xact_start is not null and query like 'copy %fetch_exported%'`;

describe('import', () => {
  test('stores the rows in order and tells their columns', async () => {
    expect(await answerTo(CSV)).toEqual({
      added: 3,
      alreadyImported: false,
      columns: [
        { name: 'name', type: 'text' },
        { name: 'inn', type: 'text' },
        { name: 'revenue', type: 'number' },
      ],
      warnings: [],
    });
    expect(await exported()).toEqual(PACKETS);
  });

  test('adds a file once, under any name and even when sent twice at once, unless forced', async () => {
    const answers = await Promise.all([answerTo(CSV), answerTo(CSV, 'name=copy.csv')]);
    expect(answers.map(({ added, alreadyImported }) => [added, alreadyImported]).sort()).toEqual([
      [0, true],
      [3, false],
    ]);
    expect(await answerTo(CSV, 'name=list.csv&force=true')).toMatchObject({ added: 3 });
    expect(await exported()).toHaveLength(6);
  });

  test('takes each sheet of a workbook for a file of its own', async () => {
    const table = (name: string) => sheetRow('name', 'n') + sheetRow(name, 1);
    const workbook = await workbookOf({ sheets: { A: table('a'), B: table('b') } });
    for (const sheet of ['', '&sheet=B', '&sheet=A']) await send(workbook, `name=list.xlsx${sheet}`);
    expect((await exported()).map(({ name }) => name)).toEqual(['a', 'b']);
  });

  test("lets the file's last row decide a column's type", async () => {
    expect(await answerTo(`${manyRows(5000)}007,last`)).toMatchObject({ added: 5001 });
    const rows = await exported();
    expect(rows.map(({ n }) => n)).toEqual([...Array(5000).keys()].map(String).concat('007'));
    expect(new Set(rows.map(({ note }) => note))).toEqual(new Set([`я, ${'x'.repeat(30)}\r\n!`, 'last']));
  });

  test('stores nothing of a file with a late fault, and takes it once mended', async () => {
    const refusal = await send(`${manyRows(5000)}1,"open`);
    expect(refusal.status).toBe(400);
    expect(await refusal.json()).toMatchObject({ code: 'BAD_ROW', params: { row: 5002 } });
    expect(await exported()).toEqual([]);
    expect(await answerTo(manyRows(5000))).toMatchObject({ added: 5000 });
  });

  test('stores what jsonb would refuse without it', async () => {
    await send('{"a\\u0000": "b\\u0000c\\ud800\\\\u0000"}', 'name=list.jsonl');
    expect(await exported()).toEqual([{ a: 'bc\uFFFD\\u0000' }]);
  });

  test('reports progress, and ends with the answer or the refusal', async () => {
    const linesOf = async (body: string) => {
      const text = await (await send(body, 'name=list.csv&progress=true')).text();
      return text.match(/.+/g).map((line) => JSON.parse(line));
    };
    const lines = await linesOf(manyRows(5000));
    expect(lines[0].progress.rows).toBeGreaterThan(0);
    expect(lines.at(-1)).toMatchObject({ added: 5000 });
    expect((await linesOf(`${manyRows(5000)}"`)).at(-1)).toMatchObject({ code: 'BAD_ROW' });
  });

  function beginUpload(bytes: number) {
    const headers = { authorization: `Bearer ${server.token}`, 'content-length': bytes };
    const url = `${server.url}/api/processors/${companies}/import?name=list.csv`;
    const upload = httpRequest(url, { method: 'POST', headers }).on('error', () => undefined);
    upload.write('name\nslow\n');
    return upload;
  }

  test('lets no unfinished upload hold up another, or store a part', async () => {
    const slow = beginUpload(1000);
    expect(await answerTo(CSV)).toMatchObject({ added: 3 });
    slow.destroy();
    expect(await exported()).toEqual(PACKETS);
  });

  test('refuses a file past the limit without waiting for it', async () => {
    const upload = beginUpload(LIMITS.fileBytes + 1);
    expect((await once(upload, 'response'))[0].statusCode).toBe(413);
    upload.destroy();
  });

  test.each(['', 'name=list.pdf', 'name=a.csv&header=0', 'name=a.csv&types={', 'name=a.csv&types={"x":"text"}'])(
    'refuses the parameters "%s"',
    async (query) => expect((await send(CSV, query)).status).toBe(400),
  );

  test('refuses a processor that is missing or takes no input', async () => {
    expect((await send(CSV, 'name=list.csv', 999_999)).status).toBe(404);
    expect((await send(CSV, 'name=list.csv', leads)).status).toBe(400);
  });

  test('previews with the same options, and stores nothing', async () => {
    const path = `/api/processors/${companies}/import/preview?name=list.csv&types={"revenue":"text"}`;
    const preview: any = await (await server.fetch(path, { method: 'POST', body: CSV })).json();
    expect(preview).toMatchObject({ format: 'csv', encoding: 'utf-8', delimiter: 'semicolon', header: 1 });
    expect(preview.rows[0]).toEqual({ ...PACKETS[0], revenue: '30' });
    expect(await exported()).toEqual([]);
  });
});

describe('export', () => {
  test.each(['csv', 'xlsx', 'json', 'jsonl'])(
    'gives a named %s file that imports to the same values',
    async (format) => {
      await send(CSV);
      const response = await download(`format=${format}`);
      expect(response.headers.get('content-disposition')).toBe(`attachment; filename=companies.${format}`);
      expect((await readFile(`a.${format}`, Buffer.from(await response.arrayBuffer()))).rows).toEqual(PACKETS);
    },
  );

  test('gives exactly the view', async () => {
    await send(CSV);
    const runId = await run();
    const names = async (query: string, id?: number) => (await exported(query, id)).map(({ name }) => name).join();
    expect(await names('order=revenue&direction=DESC')).toBe('Альфа,Гамма,Бета');
    expect(await names('status=FILTERED')).toBe('Гамма');
    expect(await names('search=бет')).toBe('Бета');
    expect(await names('filter={{revenue}} > 15&status=processed&status=error')).toBe('Альфа');
    expect(await names(`run=${runId}`, leads)).toBe('ООО Альфа,ООО Бета');
    expect(await names('ids=')).toBe('');
  });

  test("gives ancestors' columns and metadata", async () => {
    await send(CSV);
    const runId = await run();
    const [parent, , filtered] = await exported('meta=id,status,reason');
    expect(filtered).toMatchObject({ _status: 'FILTERED', _reason: expect.stringContaining('inn') });
    const query = 'columns=companies.name&columns=name&meta=parentId,ancestorIds,runId,createdAt,status,reason';
    expect((await exported(query, leads))[0]).toEqual({
      'companies.name': 'Альфа',
      name: 'ООО Альфа',
      _parentId: parent._id,
      _ancestorIds: [parent._id],
      _runId: runId,
      _createdAt: expect.stringMatching(/^\d{4}-.*Z$/),
      _status: 'CREATED',
      _reason: null,
    });
  });

  test('takes a large selection as a form', async () => {
    await send(manyRows(5000));
    const chosen = (await exported('meta=id')).filter(({ n }) => n % 2 === 1);
    const body = new URLSearchParams({ format: 'json', meta: 'id', ids: chosen.map(({ _id }) => _id).join() });
    const response = await server.fetch(`/api/processors/${companies}/export`, { method: 'POST', body });
    expect(await response.json()).toEqual(chosen);
  });

  test.each(['format=pdf', 'filter={{a}} ==', 'columns=leads.name', 'meta=colour'])('refuses "%s"', async (query) => {
    const response = await download(query);
    expect([response.status, response.headers.get('content-disposition')]).toEqual([400, null]);
  });

  test('frees the database while a download stalls, and keeps its snapshot', async () => {
    await send(manyRows(2000, 10_000));
    const stalled = await download('format=json');
    await send(CSV);
    await until(async () => (await server.db.rows(sql`select ${exportingBackends}`)).length === 0);
    expect(await stalled.json()).toHaveLength(2000);
  });

  test('breaks a download whose database connection is lost', async () => {
    await send(CSV);
    await server.db.transaction(async (tx) => {
      // The export sends its header, and then waits here to read the reasons.
      await tx.rows(sql`lock table outcome_note`);
      const response = await download('format=csv&meta=reason');
      const endExport = sql`select pg_terminate_backend(pid) from pg_stat_activity
        where datname = current_database() and wait_event_type = 'Lock' and query like '%from outcome_note where packet_id%'`;
      await until(async () => (await server.db.rows(endExport)).length);
      await expect(response.text()).rejects.toThrow('terminated');
    });
  });

  test('gives the yield report', async () => {
    await send(CSV);
    await run();
    const rows = await (await server.fetch(`/api/funnels/${funnelId}/yield?format=json&by=companies.name`)).json();
    expect(rows).toContainEqual(expect.objectContaining({ origin: 'Альфа', companies: 1, leads: 1, calls: 0 }));
  });
});
