import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { accepted, funnelOn } from '../funnel-api';
import { csvOf, upload } from './all-or-nothing';
import { assertConsistent } from './checks';
import { diceFor } from './dice';
import { countingService } from './service';
import { onSite, until } from './site';
import { callStep, numbered, statusWhenStopped } from './workload';

const FAIR_REFUSALS = ['RUN_IN_PROGRESS', 'IMPACT_CHANGED'];
const AT_ONCE = 6;

/** Users on one funnel, all at the same moment. Gives how often each thing was done, and not refused. */
export const races = ({ seed, rounds }: { seed: number; rounds: number }) =>
  onSite({}, async (site) => {
    const dice = diceFor(seed);
    const [server, worker] = await Promise.all([site.startServer(), site.startWorker()]);
    await countingService(site, server, { latencyMs: 1 });
    const funnel = await funnelOn(server as any, [
      { name: 'left', kind: 'input' },
      { name: 'right', kind: 'input' },
      { name: 'kept', kind: 'filter', sources: ['left', 'right'], filter: '{{n}} > 2' },
      { name: 'tagged', kind: 'set', sources: ['right', 'left'], config: { fields: { tag: 'a' } } },
      callStep('enriched', 'kept', 8),
      { name: 'unique', kind: 'dedupe', sources: ['enriched', 'tagged'], config: { key: '{{n}}' } },
    ]);
    const oneOf = (...names: string[]) => names[dice(names.length)];
    const anyStep = () => oneOf('kept', 'tagged', 'enriched', 'unique');
    const someIds = async (name: string) => (await funnel.packets(name, 'id')).slice(-3).map(({ id }) => id);

    const actions: Record<string, () => Promise<unknown>> = {
      runFunnel: () => funnel.start(),
      runProcessor: () => funnel.start({ only: anyStep() }),
      async cancelRun() {
        for (const { id } of await site.rows('select id from run where finished_at is null'))
          accepted(await funnel.ask(`mutation { cancelRun(id: ${id}) { userErrors { code message } } }`));
      },
      addPackets: () => funnel.add(oneOf('left', 'right'), numbered(20, dice(200))),
      async import() {
        const response = await upload(server, funnel.ids[oneOf('left', 'right')], csvOf(30, dice(1e6)));
        assert.equal(response.status, 200, await response.text());
      },
      async deleteChosen() {
        const name = oneOf('left', 'right', 'kept', 'enriched');
        const packetIds = await someIds(name);
        if (packetIds.length > 0)
          await funnel.delete(name, { mode: oneOf('WITH_DESCENDANTS', 'CURRENT_ONLY'), packetIds });
      },
      deleteAll: () => funnel.delete(oneOf('left', anyStep()), { mode: 'ALL_OF_PROCESSOR', alsoDownstream: true }),
      clearResults: () => funnel.clearResults(),
      editFilter: () => funnel.edit(anyStep(), { filter: `{{n}} > ${dice(10)}` }),
      editSettings: () => funnel.edit('tagged', { config: { fields: { tag: `t${dice(100)}` } } }),
    };

    const done: Record<string, number> = {};
    const runsEnded = () =>
      until('the runs to end', async () => (await site.rows('select from run where finished_at is null')).length === 0);
    async function act() {
      const name = oneOf(...Object.keys(actions));
      await sleep(dice(3) === 0 ? dice(60) : 0);
      await actions[name]().then(
        () => (done[name] = (done[name] ?? 0) + 1),
        (error) => assert(FAIR_REFUSALS.includes(error.code), `${name}: ${error.message}`),
      );
    }
    for (let round = 0; round < rounds; round++) {
      await Promise.all(Array.from({ length: AT_ONCE }, act));
      if (dice(3) === 0) continue;
      await runsEnded();
      await assertConsistent(site);
    }

    await runsEnded();
    assert.equal(await statusWhenStopped(site, (await funnel.start()).id), 'COMPLETED');
    await assertConsistent(site);
    for (const name of ['left', 'right', 'kept', 'tagged', 'enriched']) {
      assert.equal((await funnel.processor(name, 'counts { created }')).counts.created, 0, `"${name}" has inputs left`);
    }
    // A worker would try again after a deadlock, and say so only in its log.
    for (const { output } of [server, worker]) assert.equal(output.stderr, '');
    return done;
  });
