import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../core/errors';
import { packageRoot } from '../core/package-root';
import type { Database } from '../db/database';
import type { FunnelEntity } from '../db/entities/funnel.entity';
import { createFunnel } from './edit-funnel';
import { readFunnelFile } from './funnel-file';

const FOLDER = join(packageRoot, 'examples');

export interface Example {
  name: string;
  /** The file's first line. */
  description: string;
  definition: object;
}

export async function listExamples(): Promise<Example[]> {
  const files = (await readdir(FOLDER)).filter((file) => file.endsWith('.yaml')).sort();
  return Promise.all(
    files.map(async (file) => {
      const text = await readFile(join(FOLDER, file), 'utf8');
      const definition = readFunnelFile(text) as { name: string };
      return { name: definition.name, description: /^# (.*)/.exec(text)?.[1] ?? '', definition };
    }),
  );
}

export async function createFromExample(db: Database, name: string, exampleName: string): Promise<FunnelEntity> {
  const example = (await listExamples()).find((candidate) => candidate.name === exampleName);
  if (!example) throw new UserError('NOT_FOUND', `There is no example "${exampleName}".`, ['example']);
  return createFunnel(db, name, example.definition);
}

export function createDemo(db: Database): Promise<FunnelEntity> {
  return createFromExample(db, 'demo', 'demo');
}
