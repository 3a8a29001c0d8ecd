/** @jest-config-loader esbuild-register */
import type { Config } from 'jest';

// Packages that ship only ES modules; Jest loads them as CommonJS.
const esmOnly = ['sql-template-tag'];

const config: Config = {
  roots: ['<rootDir>/api', '<rootDir>/web'],
  testMatch: ['**/*.test.ts'],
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
