import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import tseslint from 'typescript-eslint';

/** A folder of api/ imports only from those after it. */
const LAYERS = [
  'cli',
  'server',
  'graphql',
  'worker',
  'living',
  'files',
  'deletion',
  'funnels',
  'runs',
  'packets',
  'access',
  'processors',
  'outbound',
  'store',
  'language',
  'db',
  'core',
];
const TESTS = ['**/*.test.ts', 'api/test/**', 'web/e2e/**'];

function forbidImports(folder, regex, message) {
  const rules = { 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] };
  return { files: [`${folder}/**`], ignores: TESTS, rules };
}

export default defineConfig(
  globalIgnores(['dist', 'coverage', '.datapackets', 'web/out*', 'web/.next*', '**/*-env.d.ts']),
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'max-lines': ['error', 400],
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', varsIgnorePattern: '^_', ignoreRestSiblings: true },
      ],
    },
  },
  {
    files: ['api/**/*.ts', 'web/**/*.{ts,tsx}'],
    ignores: TESTS,
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/await-thenable': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': ['error', { checksVoidReturn: { attributes: false } }],
    },
  },
  {
    files: ['web/**/*.{ts,tsx}'],
    ignores: TESTS,
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
  { files: TESTS, rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  LAYERS.map((layer, index) =>
    forbidImports(
      `api/${layer}`,
      `^(\\.\\./)+(${['test', 'web', ...LAYERS.slice(0, index)].join('|')})(/|$)`,
      'Imports point down the list of folders in docs/architecture.md.',
    ),
  ),
  forbidImports('web', '^(@/)?(\\.\\./)+(api/|ormconfig)', 'The web app knows the API only through schema.graphql.'),
);
