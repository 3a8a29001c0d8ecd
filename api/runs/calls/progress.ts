import sql from 'sql-template-tag';
import type { Queryable } from '../../db/database';
import { idList } from '../../db/ids';

/** What an unfinished try at an input leaves for the next one, in whichever run that is. */
export interface Progress {
  packetId: number;
  /** A write may have arrived. */
  writeSent: boolean;
  /** The pages that were cached since then belong to this search, so even a fresh run does not fetch them again. */
  searchBeganAt: Date | null;
  /** The search was asked for fresh answers, and its remaining pages must be fresh too. */
  fresh: boolean;
}

export async function progressOf(db: Queryable, processorId: number, packetIds: number[]): Promise<Progress[]> {
  return db.rows(sql`
    select packet_id as "packetId", write_sent as "writeSent", fresh,
      case when search_began_at > now() - interval '1 day' then search_began_at end as "searchBeganAt"
    from call_progress where processor_id = ${processorId} and packet_id = any(${idList(packetIds)})`);
}

/** Progress that says nothing is deleted. Of several for one input, the last counts. */
export async function saveProgress(db: Queryable, processorId: number, progress: Progress[]): Promise<void> {
  if (progress.length === 0) return;
  const latest = [...new Map(progress.map((entry) => [entry.packetId, entry])).values()];
  const isKept = ({ writeSent, searchBeganAt }: Progress) => writeSent || searchBeganAt !== null;
  const doneIds = latest.filter((entry) => !isKept(entry)).map(({ packetId }) => packetId);
  await db.rows(sql`
    with done as (delete from call_progress where processor_id = ${processorId} and packet_id = any(${idList(doneIds)}))
    insert into call_progress
    select ${processorId}, p.* from json_to_recordset(${JSON.stringify(latest.filter(isKept))})
      p("packetId" bigint, "writeSent" bool, "searchBeganAt" timestamptz, fresh bool)
    on conflict (processor_id, packet_id) do update
    set (write_sent, search_began_at, fresh) = (excluded.write_sent, excluded.search_began_at, excluded.fresh)`);
}
