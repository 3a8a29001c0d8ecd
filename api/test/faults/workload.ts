import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { funnelOn } from '../funnel-api';
import { assertConsistent, mirrorOf } from './checks';
import { countingService } from './service';
import { until, type Site } from './site';

export const CONCURRENCY = 12;
export const WRITE_CONCURRENCY = 3;

export const callStep = (name: string, source: string, concurrency: number) => ({
  name,
  kind: 'http',
  sources: [source],
  config: { connection: 'service', url: `/${name}?n={{n}}`, fields: { square: 'square' }, concurrency },
});

/** Local steps before and after a call step, a step that waits for its source, and a second consumer that writes. */
const PROCESSORS = [
  { name: 'rows', kind: 'input' },
  { name: 'kept', kind: 'filter', sources: ['rows'], filter: '{{digit}} != 0' },
  callStep('enriched', 'kept', CONCURRENCY),
  { name: 'tagged', kind: 'set', sources: ['enriched'], config: { fields: { tag: '{{rows.n}}:{{square}}' } } },
  { name: 'unique', kind: 'dedupe', sources: ['tagged'], config: { key: '{{group}}' } },
  {
    name: 'sent',
    kind: 'http',
    sources: ['enriched'],
    filter: '{{digit}} == 1',
    config: { connection: 'service', method: 'POST', url: '/sent?n={{n}}', concurrency: WRITE_CONCURRENCY },
  },
];

export const numbered = (count: number, from = 0) =>
  Array.from({ length: count }, (_, index) => from + index).map((n) => ({ n, digit: n % 10, group: n % 97 }));

/** It waits for as long as the run makes progress, however slow the machine is. */
export async function statusWhenStopped({ rows }: Site, runId: string): Promise<string> {
  const state = `select status, stop_code, finished_at is not null or status = 'PAUSED' as stopped,
    (select array_agg(processed + filtered + error order by id)::text from run_step where run_id = r.id) as done
    from run r where id = ${runId}`;
  let run = { status: '', stop_code: null, stopped: false, done: '' };
  while (!run.stopped) {
    const { done } = run;
    run = await until(`the run to get past ${done}`, async () =>
      (await rows(state)).find((now) => now.stopped || now.done !== done),
    );
    if (!run.stopped) await sleep(50);
  }
  return run.stop_code ? `${run.status} ${run.stop_code}` : run.status;
}

/** A funnel with its rows, its service and a subscriber on each server, and the check of what a run must make of it. */
export async function createWorkload(site: Site, servers: any[], rowCount: number, serviceOptions = {}) {
  const service = await countingService(site, servers[0], serviceOptions);
  const funnel = await funnelOn(servers[0], PROCESSORS);
  const mirrors = await Promise.all(servers.map((server) => mirrorOf(site, server, funnel.ids.tagged)));
  const input = numbered(rowCount);
  for (let from = 0; from < rowCount; from += 10_000) await funnel.add('rows', input.slice(from, from + 10_000));

  const kept = input.filter(({ digit }) => digit !== 0);
  const toSend = kept.filter(({ digit }) => digit === 1);
  const tagged = kept.map((row) => ({ ...row, square: row.n ** 2, tag: `${row.n}:${row.n ** 2}` }));
  const unique = tagged.filter((row) => tagged.find(({ group }) => group === row.group) === row);
  const payloadsOf = async (name: string) =>
    (await site.rows(`select payload from packet where id >> 32 = ${funnel.ids[name]} order by path`)).map(
      ({ payload }) => payload,
    );

  /** Gives the number of writes that ended as errors, as nobody can know whether they arrived. */
  async function verify(runId: string): Promise<number> {
    assert.equal(await statusWhenStopped(site, runId), 'COMPLETED');
    assert.deepEqual(await payloadsOf('tagged'), tagged);
    assert.deepEqual(await payloadsOf('unique'), unique);
    await assertConsistent(site);
    for (const mirror of mirrors) await mirror.matches();

    const writes = service.calls.filter(({ isWrite }) => isWrite).map(({ key }) => key);
    assert.equal(new Set(writes).size, writes.length, 'A write was sent twice');
    const sent = await payloadsOf('sent');
    assert(
      sent.every(({ n }) => writes.includes(`/sent ${n}`)),
      'A write counts as sent and never arrived',
    );

    const uncertain = toSend.length - sent.length;
    const { run } = await servers[0].query(`{ run(id: ${runId}) { steps { processed filtered error created } } }`);
    assert.deepEqual(
      Array.from(run.steps, Object.values).sort(),
      [
        [kept.length, rowCount - kept.length, 0, kept.length],
        [kept.length, 0, 0, kept.length],
        [kept.length, 0, 0, kept.length],
        [unique.length, kept.length - unique.length, 0, unique.length],
        [sent.length, kept.length - toSend.length, uncertain, sent.length],
      ].sort(),
    );
    return uncertain;
  }

  return { service, funnel, verify, callCount: kept.length + toSend.length };
}
