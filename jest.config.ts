/** @jest-config-loader esbuild-register */
import { availableParallelism } from 'node:os';
import type { Config } from 'jest';

// Packages that ship only ES modules; Jest loads them as CommonJS.
const esmOnly = ['saxen', 'encoding-sniffer', '@exodus/bytes', 'sql-template-tag'];

const config: Config = {
  roots: ['<rootDir>/api', '<rootDir>/web'],
  testMatch: ['**/*.test.ts'],
  globalSetup: '<rootDir>/api/test/global-setup.ts',
  globalTeardown: '<rootDir>/api/test/global-teardown.ts',
  // Tests mostly wait, so they can use every core; the test server's connections allow four files at a time.
  maxWorkers: Math.min(availableParallelism(), 4),
  workerIdleMemoryLimit: '1GB',
  modulePathIgnorePatterns: ['<rootDir>/web/(\\.next|out)'],
  testTimeout: 60_000,
  transform: {
    '\\.[jt]s$': [
      '@swc/jest',
      {
        jsc: {
          target: 'es2023',
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true, useDefineForClassFields: false },
        },
      },
    ],
  },
  transformIgnorePatterns: [`/node_modules/(?!(${esmOnly.join('|')})/)`],
};

export default config;
