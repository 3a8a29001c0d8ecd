import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { until, type Site } from './site';

/** Each is a query for the rows that break it. */
const INVARIANTS = {
  "a processor's counts are those of its chunks' letters and of its packet rows": `
    select p.name from processor p,
      lateral (select coalesce(string_agg(statuses, ''), '') letters from chunk where id >> 20 = p.id) c,
      lateral (select count(payload) live, max(id) - (p.id << 32) last from packet where id >> 32 = p.id) stored
    where (p.created, p.processed, p.error, p.filtered, p.created + p.processed + p.error + p.filtered) <> (
      regexp_count(letters, 'c'), regexp_count(letters, 'p'), regexp_count(letters, 'e'), regexp_count(letters, 'f'), live)
      or last >= p.next_number`,
  'no input has two outputs in one processor': `
    select parent_id from packet where payload is not null and parent_id is not null
    group by parent_id, id >> 32 having count(*) > 1`,
  'no packet outlives its processor': `
    select id from packet where payload is not null and id >> 32 not in (select id from processor)`,
  'change events are numbered without a gap': `
    select name from processor p where last_event <> (select count(*) from packet_event where processor_id = p.id)`,
  'finished runs hold nothing': 'select step_id from claim union all select run_id from run_hold',
};

/** Call it once no run is unfinished. */
export async function assertConsistent({ rows }: Site) {
  for (const [invariant, broken] of Object.entries(INVARIANTS)) assert.deepEqual(await rows(broken), [], invariant);
}

/**
 * Follows a processor's changes as a client should: after a lost connection it subscribes again from its latest cursor.
 * `matches` waits until it has heard of every packet's present status.
 */
export async function mirrorOf(site: Site, client, processorId: string) {
  const statuses = new Map<string, string>();
  let { cursor } = (await client.query(`{ packetChanges(processorId: ${processorId}) { cursor } }`)).packetChanges;
  let failure: Error | undefined;
  let isClosed = false;
  site.onClose(() => (isClosed = true));

  async function follow() {
    const changes = client.subscribe(`subscription {
      packetStatusChanged(processorId: ${processorId}, after: "${cursor}") { cursor reset packets { id status } } }`);
    await changes.until(({ packetStatusChanged: change }) => {
      assert(!change.reset, 'A subscriber was told to start afresh');
      for (const { id, status } of change.packets) statuses.set(id, status);
      cursor = change.cursor;
    });
  }

  void (async () => {
    while (!isClosed && !failure) {
      await follow().catch((error) => (failure = error.message.includes('"Closed"') ? undefined : error));
      await sleep(100);
    }
  })();

  return {
    async matches() {
      const { processor } = await client.query(
        `{ processor(id: ${processorId}) { counts { created processed error filtered } } }`,
      );
      const heard = (status: string) => [...statuses.values()].filter((each) => each === status.toUpperCase()).length;
      await until('the subscriber to catch up', () => {
        assert.ifError(failure);
        return Object.entries(processor.counts).every(([status, count]) => heard(status) === count);
      });
    },
  };
}
