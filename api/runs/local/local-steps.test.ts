import sql from 'sql-template-tag';
import { connect, type Database } from '../../db/database';
import { applyFunnel } from '../../funnels/apply-funnel';
import { addPackets } from '../../packets/add-packets';
import { loadGraph } from '../../store/graph';
import { numbered } from '../../test/calls';
import { createServices } from '../../test/database';
import { startRun } from '../start-run';
import { LocalSteps } from './local-steps';

let services: Awaited<ReturnType<typeof createServices>>;
let workerDb: Database;
beforeAll(async () => {
  services = await createServices();
  workerDb = await connect(services.db.url, { pipeline: true });
});
afterAll(async () => {
  await workerDb.close();
  await services.close();
});

test('a step goes on when its next job is taken before the commit that added it is answered', async () => {
  const { db } = services;
  const processors = [
    { name: 'rows', kind: 'input' },
    { name: 'all', kind: 'filter', sources: ['rows'] },
  ];
  const { id: funnelId } = await applyFunnel(db, { name: 'Two batches', processors });
  await addPackets(db, (await loadGraph(db, funnelId)).named('rows').id, numbered(3000));
  await db.transaction((tx) => startRun(tx, { funnelId }));

  const takeJobs = () =>
    db.rows<{ payload: { stepId: number } }>(sql`delete from graphile_worker._private_jobs returning payload`);
  const steps = new LocalSteps({
    ...workerDb,
    async transaction(work) {
      const result = await workerDb.transaction(work);
      for (const { payload } of await takeJobs()) await steps.advance(payload.stepId);
      return result;
    },
  });
  const [job] = await takeJobs();
  await steps.advance(job.payload.stepId);

  expect(await takeJobs()).toEqual([job]);
});
