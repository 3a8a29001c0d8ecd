import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../core/package-root';
import { schemaFileText } from './print-schema';

test('schema.graphql is what `npm run schema` writes', () => {
  expect(readFileSync(join(packageRoot, 'schema.graphql'), 'utf8')).toBe(schemaFileText());
});
