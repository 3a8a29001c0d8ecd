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

const anyEdit = fc.record({ step: fc.nat(), settings: fc.boolean(), range: anyRange });

test('an edit that is applied or redone ends as a fresh run of the edited funnel does', async () => {
  const edits = fc.array(anyEdit, { minLength: 1, maxLength: 3 });
  const seen = { exact: 0, deleted: 0, newcomers: 0 };
  await fc.assert(
    fc.asyncProperty(anySteps, anyRows, anyRows, edits, async (original, left, right, edits) => {
      const steps = original.map((step) => ({ ...step }));
      const funnel = await runFresh(steps, left, right);
      for (const edit of edits) {
        const step = steps[edit.step % steps.length];
        if (edit.settings && step.kind !== 'filter') {
          step.variant = 1 - step.variant;
          await funnel.edit(step.name, { config: configOf(step) });
          seen.deleted += (await funnel.redoImpact(step.name)).total;
          if ((await funnel.processor(step.name, 'isStale')).isStale) await funnel.redo(step.name);
        } else {
          step.range = edit.range;
          const { impact, nowPassing } = await funnel.whatIf(step.name, filterOf(step));
          await funnel.applyFilter(step.name, filterOf(step), { confirmation: impact.confirmation });
          seen.deleted += impact.total;
          seen.newcomers += nowPassing;
        }
        await funnel.run();
      }

      const [edited, fresh] = [await readAll(funnel), await readAll(await runFresh(steps, left, right))];
      expect(edited.filter(({ staleCount, isStale }) => staleCount > 0 || isStale)).toEqual([]);
      const [kept] = steps.filter(({ name }) => dedupesThatKeptALaterRecord(edited).includes(name));
      if (kept) {
        // It passes the same keys, though for some of them another record.
        const keysIn = (processors) => {
          const { nodes } = processors.find(({ name }) => name === kept.name).packets;
          return nodes.map(({ chainData }) => chainData[kept.name][keyFieldOf(kept)]).sort();
        };
        expect(keysIn(edited)).toEqual(keysIn(fresh));
      } else {
        expect(edited.map(contentOf)).toEqual(fresh.map(contentOf));
        seen.exact++;
      }
    }),
    { seed: SEED, numRuns: FUNNELS, endOnFailure: true, unbiased: true },
  );
  expect(seen.exact).toBeGreaterThan(FUNNELS / 2);
  expect(Math.min(seen.deleted, seen.newcomers)).toBeGreaterThan(0);
}, 600_000);
