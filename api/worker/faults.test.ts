// Real processes and a real PostgreSQL. `npm run soak` runs the same scenarios at length.
import { log } from '../core/log';
import { killedImportsAndDeletions, killedMigration } from '../test/faults/all-or-nothing';
import { diskFullError } from '../test/faults/full-disk';
import { poisonedPackets } from '../test/faults/poison';
import { databaseRestarts, freezes, kills, terminations } from '../test/faults/under-a-run';

jest.setTimeout(240_000);
log.level = 'silent';
const seed = 7;

test('after kill -9 the run goes on by itself, loses nothing and repeats few calls', () =>
  kills({ seed, rows: 500, times: 2, workers: 1 }));

test('a worker that wakes after its work was handed on commits nothing twice', () =>
  freezes({ seed, rows: 600, times: 1, workers: 1 }));

test('SIGTERM keeps the answers in flight', () => terminations({ seed, rows: 300, times: 1, workers: 0 }));

test('a run and its subscriber sit out a crash of PostgreSQL', () =>
  databaseRestarts({ seed, rows: 400, times: 1, workers: 1, downMs: 1200 }));

test('a full disk pauses runs and refuses an import', () => diskFullError({ rows: 300 }));

test('a packet that makes its batch fail is isolated as an error', () => poisonedPackets({ rows: 100 }));

test('a killed import or deletion leaves nothing', async () => {
  expect(await killedImportsAndDeletions({ seed, rows: 5000, times: 1 })).toEqual({ all: 0, nothing: 2 });
});

test('a killed migration leaves nothing, and the next start does it', () => killedMigration('access_token'));
