import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../api/core/package-root';
import { kinds } from '../api/processors/registry';
import { withSettingsTables } from '../api/processors/settings-tables';

const path = join(packageRoot, 'docs/processors.md');
writeFileSync(path, withSettingsTables(readFileSync(path, 'utf8'), kinds));
