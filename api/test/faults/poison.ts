import assert from 'node:assert/strict';
import { funnelOn } from '../funnel-api';
import { assertConsistent } from './checks';
import { countingService } from './service';
import { onSite } from './site';
import { callStep, numbered } from './workload';

/** PostgreSQL refuses a few outputs of a call step, and a few of a local one. */
export const poisonedPackets = ({ rows }: { rows: number }) =>
  onSite({}, async (site) => {
    const server = await site.startServer();
    const service = await countingService(site, server, { latencyMs: 1 });
    const funnel = await funnelOn(server as any, [
      { name: 'rows', kind: 'input' },
      callStep('enriched', 'rows', 50),
      { name: 'tagged', kind: 'set', sources: ['enriched'], config: { fields: { tag: '{{n}}' } } },
    ]);
    await site.rows(`alter table packet add check (payload->>'square' not in ('49', '64')),
      add check (payload->>'tag' not in ('0', '20'))`);
    await funnel.add('rows', numbered(rows));

    assert.equal((await funnel.run()).status, 'COMPLETED');
    const failed = async (name: string) =>
      (await funnel.processor(name, 'packets(where: { status: ERROR }) { nodes { payload } }')).packets.nodes
        .map(({ payload }) => payload.n)
        .sort()
        .join();
    assert.deepEqual([await failed('rows'), await failed('enriched')], ['7,8', '0,20']);
    assert.equal((await funnel.processor('tagged', 'counts { total }')).counts.total, rows - 4);
    assert.deepEqual(service.repeated(), []);
    await assertConsistent(site);
  });
