import { basename, dirname, resolve } from 'node:path';

const codeRoot = resolve(__dirname, '../..');

/** The folder with package.json, whether this code runs from source or from dist/. */
export const packageRoot = basename(codeRoot) === 'dist' ? dirname(codeRoot) : codeRoot;
