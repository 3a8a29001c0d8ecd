import type { Readable } from 'node:stream';
import type { Database } from '../db/database';
import { PacketView } from '../packets/view';
import { loadGraphAround } from '../store/graph';
import { packetRows } from './export/packet-rows';
import { spool } from './export/spool';
import { writeTable } from './export/write-table';
import type { ExportOptions } from './options';

/** A file of the packets in a view, all from one snapshot. Read the stream to its end, or destroy it. */
export function exportPackets(db: Database, processorId: number, options: ExportOptions): Promise<Readable> {
  const { run: runId, order, direction } = options;
  return spool((write) =>
    db.transaction(async (tx) => {
      const graph = await loadGraphAround(tx, processorId);
      const view = new PacketView(
        graph,
        processorId,
        { ...options, runId },
        order ? { field: order, direction } : null,
      );
      for await (const piece of writeTable(await packetRows(tx, view, options), options)) await write(piece);
    }, 'REPEATABLE READ'),
  );
}
