import fc from 'fast-check';
import { funnelOn, type ApiFunnel } from '../test/funnel-api';
import {
  anyRange,
  anyRows,
  anySteps,
  configOf,
  filterOf,
  keyFieldOf,
  processorsOf,
  REGISTER,
  whenOf,
  type Step,
} from '../test/random-funnel';
import { startTestServer, type TestServer } from '../test/server';

const SEED = Number(process.env.SEED ?? 20_240_608);
const FUNNELS = Number(process.env.CASES ?? 20);

let server: TestServer;
beforeAll(async () => (server = await startTestServer()));
afterAll(() => server.close());

async function runFresh(steps: Step[], left: object[], right: object[]) {
  const funnel = await funnelOn(server, processorsOf(steps));
  await funnel.add('register', REGISTER);
  for (const [name, rows] of Object.entries({ left, right })) {
    await funnel.add(
      name,
      rows.map((row, number) => ({ ...row, number })),
    );
  }
  await funnel.run();
  return funnel;
}

async function readAll(funnel: ApiFunnel) {
  const { processors } = await funnel.ask(`{ funnel(id: ${funnel.id}) { processors { name staleCount isStale
    packets(first: 1000) { nodes {
      id ancestors { id } chainData status outcomes { processor { name } status duplicateOf { id ancestors { id } } }
    } } } } }`);
  return processors;
}

/** Without ids, which differ between two funnels. */
function contentOf({ name, packets }) {
  const describe = ({ chainData, status, outcomes }) => {
    const chain = Object.entries<object>(chainData).map(([step, payload]) => [step, Object.entries(payload).sort()]);
    return JSON.stringify([chain, status, outcomes.map((outcome) => [outcome.processor.name, outcome.status])]);
  };
  return { name, packets: packets.nodes.map(describe).sort() };
}

/** A dedupe keeps the record that it passed in an earlier run, where a fresh run would pass an older newcomer. */
function dedupesThatKeptALaterRecord(processors): string[] {
  const lineageOf = ({ ancestors, id }) => [...ancestors, { id }].map((link) => link.id.padStart(20, '0')).join();
  return processors
    .flatMap(({ packets }) => packets.nodes)
    .flatMap((packet) =>
      packet.outcomes.filter(({ duplicateOf }) => duplicateOf && lineageOf(duplicateOf) > lineageOf(packet)),
    )
    .map(({ processor }) => processor.name);
}

function keysOf(dedupe: Step, processors): string[] {
  const { nodes } = processors.find(({ name }) => name === dedupe.name).packets;
  return nodes.map(({ chainData }) => chainData[dedupe.name][keyFieldOf(dedupe)]).sort();
}

const anyEdit = fc.record({
  step: fc.nat(),
  type: fc.constantFrom('filter', 'filter', 'settings', 'settings', 'when'),
  range: anyRange,
});

/** Gives how many packets the edit's preview said would go, and how many inputs would newly pass. */
async function makeEdit(funnel: ApiFunnel, step: Step, edit) {
  if (edit.type === 'filter') {
    step.range = edit.range;
    const { impact, nowPassing } = await funnel.whatIf(step.name, filterOf(step));
    await funnel.applyFilter(step.name, filterOf(step), { confirmation: impact.confirmation });
    await funnel.run();
    return { deleted: impact.total, newcomers: nowPassing };
  }
  if (edit.type === 'when') step.guarded = !step.guarded;
  else step.variant = 1 - step.variant;
  await funnel.edit(step.name, { config: configOf(step), when: whenOf(step) });
  return { deleted: (await funnel.redoImpact(step.name)).total, newcomers: 0 };
}

test('an edit that is applied or redone ends as a fresh run of the edited funnel does', async () => {
  const edits = fc.array(anyEdit, { minLength: 1, maxLength: 3 });
  const seen = { deleted: 0, newcomers: 0, dedupesThatDiffered: 0 };
  await fc.assert(
    fc.asyncProperty(anySteps, anyRows, anyRows, edits, async (original, left, right, edits) => {
      const steps = original.map((step) => ({ ...step }));
      const funnel = await runFresh(steps, left, right);
      for (const edit of edits) {
        const { deleted, newcomers } = await makeEdit(funnel, steps[edit.step % steps.length], edit);
        seen.deleted += deleted;
        seen.newcomers += newcomers;
        // The edited step, and those that read it as their table.
        for (const { name } of steps) if ((await funnel.processor(name, 'isStale')).isStale) await funnel.redo(name);
      }

      const fresh = await readAll(await runFresh(steps, left, right));
      let edited = await readAll(funnel);
      expect(edited.filter(({ staleCount, isStale }) => staleCount > 0 || isStale)).toEqual([]);
      for (const step of steps) {
        if (!dedupesThatKeptALaterRecord(edited).includes(step.name)) continue;
        // It passes the same keys, though for some of them another record. Nothing else may differ.
        expect(keysOf(step, edited)).toEqual(keysOf(step, fresh));
        await funnel.delete(step.name, { mode: 'ALL_OF_PROCESSOR', alsoDownstream: true });
        await funnel.run();
        edited = await readAll(funnel);
        seen.dedupesThatDiffered++;
      }
      expect(edited.map(contentOf)).toEqual(fresh.map(contentOf));
    }),
    { seed: SEED, numRuns: FUNNELS, endOnFailure: true, unbiased: true },
  );
  expect(seen.dedupesThatDiffered).toBeLessThan(FUNNELS / 4);
  expect(Math.min(seen.deleted, seen.newcomers)).toBeGreaterThan(0);
}, 600_000);
