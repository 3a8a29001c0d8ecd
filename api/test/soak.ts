// `npm run soak [-- NAME… --seed N]`: the fault tests at full length, on the built program.
import assert from 'node:assert/strict';
import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { log } from '../core/log';
import { killedImportsAndDeletions, killedMigration } from './faults/all-or-nothing';
import { diskFullError, reallyFullDisk } from './faults/full-disk';
import {
  smallLocalRunBesideLarge,
  smallRunBesideLarge,
  speedUpOfThreeWorkers,
  twoServersAndThreeWorkers,
} from './faults/machines';
import { poisonedPackets } from './faults/poison';
import { races } from './faults/races';
import { databaseRestarts, freezes, kills, terminations } from './faults/under-a-run';
import { startTestPostgres } from './global-setup';
import tearDown from './global-teardown';

const { values, positionals } = parseArgs({ options: { seed: { type: 'string' } }, allowPositionals: true });
const seed = Number(values.seed ?? randomInt(1e9));

const SCENARIOS: Record<string, () => Promise<unknown>> = {
  async kills() {
    const result = await kills({ seed, rows: 8000, times: 50, workers: 2 });
    assert(result.longestStallMs <= 10_000, `The run stood still for ${result.longestStallMs} ms`);
    return result;
  },
  freezes: () => freezes({ seed, rows: 6000, times: 6, workers: 2 }),
  terminations: () => terminations({ seed, rows: 6000, times: 12, workers: 2 }),
  restarts: () => databaseRestarts({ seed, rows: 6000, times: 6, workers: 2, downMs: 15_000 }),
  imports: () => killedImportsAndDeletions({ seed, rows: 100_000, times: 5 }),
  migrations: () => killedMigration('funnel').then(() => killedMigration('access_token')),
  'disk-error': () => diskFullError({ rows: 3000 }),
  disk: () => reallyFullDisk({ rows: 4000 }),
  poison: () => poisonedPackets({ rows: 10_000 }),
  races: () => races({ seed, rounds: 300 }),
  machines: () => twoServersAndThreeWorkers({ rows: 6000 }),
  fairness: async () => [await smallRunBesideLarge(), await smallLocalRunBesideLarge({ rows: 300_000 })],
  async 'speed-up'() {
    const result = await speedUpOfThreeWorkers();
    assert(result.speedUp >= 2.7, `Three workers were only ${result.speedUp} times as fast as one`);
    return result;
  },
};

async function soak(names: string[]) {
  const unknown = names.find((name) => !(name in SCENARIOS));
  if (unknown) throw new Error(`There is no "${unknown}". Choose from: ${Object.keys(SCENARIOS).join(', ')}.`);
  // This process loses its connections too when a scenario stops PostgreSQL.
  log.level = 'silent';
  process.env.TEST_BUILT = 'true';
  process.env.TEST_DATABASE_URL ||= await startTestPostgres();
  console.log(`Seed ${seed}`);
  for (const name of names) {
    const start = Date.now();
    const outcome = await SCENARIOS[name]().then(
      (result) => (typeof result === 'string' ? result : `passed ${JSON.stringify(result) ?? ''}`),
      (error) => ((process.exitCode = 1), `FAILED\n${error.message}`),
    );
    console.log(`${name} (${Math.round((Date.now() - start) / 1000)} s): ${outcome}`);
  }
  await tearDown();
}

void soak(positionals.length > 0 ? positionals : Object.keys(SCENARIOS));
