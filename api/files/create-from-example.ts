import { basename } from 'node:path';
import { UserError } from '../core/errors';
import type { Database } from '../db/database';
import type { FunnelEntity } from '../db/entities/funnel.entity';
import { createFunnel } from '../funnels/edit-funnel';
import { listExamples } from '../funnels/examples';
import { loadGraph } from '../store/graph';
import { importFile } from './import-file';

/** Its data is imported like any file, so giving the same files to `datapackets run` later adds nothing. */
export async function createFromExample(db: Database, name: string, exampleName: string): Promise<FunnelEntity> {
  const example = (await listExamples()).find((candidate) => candidate.name === exampleName);
  if (!example) throw new UserError('NOT_FOUND', `There is no example "${exampleName}".`, ['example']);
  const funnel = await createFunnel(db, name, example.definition);
  for (const processor of (await loadGraph(db, funnel.id)).processors) {
    const path = example.dataFiles.get(processor.name);
    if (path) await importFile(db, processor.id, { name: basename(path), path });
  }
  return funnel;
}

/** `datapackets run` may have made it before the first start. */
export async function createDemo(db: Database): Promise<void> {
  await createFromExample(db, 'demo', 'demo').catch((error: unknown) => {
    if (!(error instanceof UserError && error.code === 'NAME_TAKEN')) throw error;
  });
}
