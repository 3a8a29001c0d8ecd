import { funnelOn } from '../test/funnel-api';
import { startTestServer, type TestServer } from '../test/server';
import { until } from '../test/faults/site';
import { startWorker } from './start-worker';

let server: TestServer;
beforeAll(async () => (server = await startTestServer({ worker: false })));
afterAll(() => server.close());

test('a worker prunes old events, expired answers and the jobs that killed workers held', async () => {
  const rows = (statement: string) => server.db.orm.query(statement);
  const funnel = await funnelOn(server, [{ name: 'rows', kind: 'input' }]);
  const changes = (after = '') =>
    funnel.ask(`{ packetChanges(processorId: ${funnel.ids.rows} ${after && `after: "${after}"`}) { cursor reset } }`);
  const old = await changes();
  await funnel.add('rows', [{ n: 1 }]);
  const recent = await changes();
  await funnel.add('rows', [{ n: 2 }]);
  await rows(`
    update packet_event set created_at = now() - interval '8 days' where number = 1;
    insert into cached_answer (key, expires_at, answer) values
      (gen_random_uuid(), now() - interval '1 second', 'expired'), (gen_random_uuid(), now() + interval '1 day', 'fresh');
    select graphile_worker.add_job('advance-step', '{"stepId": 1}', max_attempts => 1);
    update graphile_worker._private_jobs set attempts = 1, locked_by = 'killed', locked_at = now() - interval '5 hours'`);

  const worker = await startWorker({ databaseUrl: server.db.url, secretKey: server.services.secretKey });
  await until('the pruning', async () => (await rows('select from cached_answer')).length === 1);
  await worker.stop();

  expect(await rows('select answer from cached_answer')).toEqual([{ answer: 'fresh' }]);
  expect(await rows('select from graphile_worker.jobs')).toEqual([]);
  expect([(await changes(old.cursor)).reset, (await changes(recent.cursor)).reset]).toEqual([true, false]);
});
