import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { log } from '../core/log';
import { connect } from '../db/database';
import { listen } from '../db/notifications';
import { startDueRuns } from '../living/due-runs';
import { startCallLanes } from '../runs/calls/lanes';
import { LocalSteps } from '../runs/local/local-steps';
import { prune, reviveRuns } from './housekeeping';
import { JOBS_AT_ONCE, startJobRunner } from './job-runner';
import { applicationNameOf, Presence } from './presence';
import { repeat } from './repeat';

const BEAT_MS = 1000;
const REVIVE_MS = 2000;
const PRUNE_MS = 600_000;
const CONNECTIONS_FOR_CALLS = 8;

export interface WorkerOptions {
  databaseUrl: string;
  secretKey: Buffer;
  /** The most inputs of call steps that it runs at once. Default: 200. */
  capacity?: number;
  /** Makes it one command's worker: it calls outside for this funnel alone, and starts no run that is due. */
  funnelId?: number;
}

export interface Worker {
  /** Finishes its batches, waits for its calls in flight and stores their answers. */
  stop(): Promise<void>;
}

export async function startWorker(options: WorkerOptions): Promise<Worker> {
  const { databaseUrl, secretKey, capacity = 200, funnelId } = options;
  // Operators find the process by it in pg_stat_activity, which keeps 63 bytes of a name.
  const workerId = `${hostname().replace(/\W/g, '_').slice(0, 24)}-${process.pid}-${randomBytes(4).toString('hex')}`;
  const applicationName = applicationNameOf(workerId);
  const [db, heartbeatDb, notifications] = await Promise.all([
    connect(databaseUrl, { applicationName, poolSize: JOBS_AT_ONCE + CONNECTIONS_FOR_CALLS, pipeline: true }),
    // Its own connections, so that a busy worker is not taken for a dead one.
    connect(databaseUrl, { applicationName, poolSize: 2 }),
    listen(databaseUrl),
  ]);
  const presence = new Presence(heartbeatDb, workerId);
  await presence.beat();

  const localSteps = new LocalSteps(db);
  const lanes = startCallLanes({ db, notifications, secretKey }, { workerId, capacity, funnelId });
  const startDue = () => (funnelId ? Promise.resolve() : startDueRuns(db));
  const jobs = await startJobRunner(databaseUrl, {
    'advance-step': ({ stepId }) => localSteps.advance(stepId),
    'start-due-runs': startDue,
  });

  const stopping = new AbortController();
  const drained = new AbortController();
  const heartbeats = repeat(BEAT_MS, drained.signal, () => presence.beat());
  const chores = [
    repeat(BEAT_MS, stopping.signal, () => presence.sweep()),
    repeat(BEAT_MS, stopping.signal, startDue),
    repeat(REVIVE_MS, stopping.signal, () => reviveRuns(db)),
    // At once as well, for installations that only ever run short commands.
    repeat(PRUNE_MS, stopping.signal, () => prune(db), 0),
  ];

  return {
    async stop() {
      stopping.abort();
      await Promise.all([jobs.stop(), lanes.stop(), ...chores]);
      localSteps.stop();
      drained.abort();
      await heartbeats;
      await presence.leave().catch((err: unknown) => log.warn({ err }, 'The worker could not sign off'));
      await Promise.all([notifications.stop(), db.close(), heartbeatDb.close()]);
    },
  };
}
