import { readdir, readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { packageRoot } from '../core/package-root';
import { readFunnelFile } from './funnel-file';

const FOLDER = join(packageRoot, 'examples');

export interface Example {
  name: string;
  /** The file's first line. */
  description: string;
  definition: object;
  /** Paths by input processor: `demo/queries.csv` is for `queries` in `demo.yaml`. */
  dataFiles: Map<string, string>;
}

export async function listExamples(): Promise<Example[]> {
  const files = (await readdir(FOLDER, { recursive: true })).sort();
  const read = async (file: string): Promise<Example> => {
    const text = await readFile(join(FOLDER, file), 'utf8');
    const definition = readFunnelFile(text) as { name: string };
    const data = files.filter((other) => dirname(other) === basename(file, '.yaml'));
    return {
      name: definition.name,
      description: /^# (.*)/.exec(text)?.[1] ?? '',
      definition,
      dataFiles: new Map(data.map((path) => [basename(path, '.csv'), join(FOLDER, path)])),
    };
  };
  return Promise.all(files.filter((file) => file.endsWith('.yaml')).map(read));
}
