import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../api/core/package-root';
import { schemaFileText } from '../api/graphql/print-schema';

writeFileSync(join(packageRoot, 'schema.graphql'), schemaFileText());
