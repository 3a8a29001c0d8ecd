import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../core/package-root';
import { kinds } from './registry';
import { withSettingsTables } from './settings-tables';

const page = readFileSync(join(packageRoot, 'docs/processors.md'), 'utf8');

test('docs/processors.md has a section for every kind', () => {
  for (const { name } of kinds) expect(page).toContain(`<!-- settings of ${name} -->`);
});

test('its settings tables are current; `npm run docs` rewrites them', () => {
  expect(page).toBe(withSettingsTables(page, kinds));
});
