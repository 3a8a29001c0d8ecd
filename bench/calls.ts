import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import sql from 'sql-template-tag';
import { request } from 'undici';
import { oneRow } from '../api/db/database';
import { companies, writeCsv } from './companies';
import { report, timed } from './harness';
import type { Suite } from './main';

const CALL_MS = 20;
const AT_ONCE = 100;

// A row's name and address make its request unique, so that none is answered from the cache.
const HTTP = { url: '/firms?name={{companyName}}&inn={{inn}}&address={{address}}' };
const WRITE = { method: 'POST', url: '/leads', body: { title: '{{companyName}}', inn: '{{inn}}' } };
const AI = {
  model: 'small',
  prompt: 'Would {{companyName}} ({{inn}}) of {{address}} buy a CRM?',
  outputs: { score: 'integer', reason: 'string' },
};
const BELOW = { name: 'label', kind: 'set', sources: ['call'], config: { fields: { label: '{{companyName}}!' } } };

export const suite: Suite = async (bench) => {
  const rows = bench.rows ?? 30_000;
  const csv = await writeCsv(join(bench.folder, 'companies.csv'), companies(rows));
  const service = fork(join(__dirname, 'slow-service.ts'), [String(CALL_MS)]);
  const [url] = (await once(service, 'message')) as [string];
  const perSecond = (seconds: number) => `${Math.round(rows / seconds)} a second`;

  /** A connection has a cache of its own, so only one that was used before spares any call. */
  async function measure(title: string, connection: string, kind: string, config: object, ...below: object[]) {
    await bench.ask(
      'mutation ($input: ConnectionInput!) { saveConnection(input: $input) { userErrors { message } } }',
      {
        input: { name: connection, baseUrl: url, secret: 'a-made-up-key', pricePerCall: 0.001 },
      },
    );
    const call = { name: 'call', kind, sources: ['rows'], config: { ...config, connection, concurrency: AT_ONCE } };
    const funnel = await bench.createFunnel([{ name: 'rows', kind: 'input' }, call, ...below]);
    await bench.importFile(funnel, 'rows', csv);
    bench.takePeakMemory();
    const seconds = await timed(async () => {
      if ((await bench.run(funnel)).some((created) => created !== rows))
        throw new Error(`${title}: packets are missing`);
    });
    const { calls } = await oneRow<{ calls: number }>(
      bench.db,
      sql`select calls from spending where processor_id = ${funnel.ids.call}`,
    );
    report(title, perSecond(seconds), `${calls} calls made`, bench.takePeakMemory());
  }

  try {
    report(
      `Bare undici, ${rows} calls of ${CALL_MS} ms, ${AT_ONCE} at a time`,
      perSecond(await timed(() => callBare(url, rows))),
    );
    await measure('http', 'register', 'http', HTTP);
    await measure('ai', 'model', 'ai', AI);
    await measure('http, with a set step below', 'other register', 'http', HTTP, BELOW);
    await measure('http writes, each after its intent is committed', 'crm', 'http', WRITE);
    await measure('http again, from the cache', 'register', 'http', HTTP);
  } finally {
    service.disconnect();
  }
};

async function callBare(url: string, count: number): Promise<void> {
  const callInTurn = async () => {
    while (count-- > 0) await (await request(`${url}/firms?n=${count}`)).body.json();
  };
  await Promise.all(Array.from({ length: AT_ONCE }, callInTurn));
}
