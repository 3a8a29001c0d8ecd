import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { join, resolve } from 'node:path';
import compression from 'compression';
import express, { Router } from 'express';
import { UserError } from '../core/errors';
import { packageRoot } from '../core/package-root';

const POLICY = [
  "default-src 'self'",
  // Mantine, CodeMirror and GraphiQL write style elements.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self' data:",
  "worker-src 'self' blob:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
];

/** A static export cannot carry a nonce, so the page's own inline scripts are allowed by their hashes. */
function policyFor(html: string): string {
  const hashes = [...html.matchAll(/<script(?![^>]*\ssrc=)[^>]*>(.*?)<\/script>/gs)].map(
    ([, script = '']) => `'sha256-${createHash('sha256').update(script).digest('base64')}'`,
  );
  return [...POLICY, ["script-src 'self'", ...hashes].join(' ')].join('; ');
}

/** Serves the built web app. Its pages hold no data, so they need no token. */
export function webApp(webRoot = process.env.DATAPACKETS_WEB_ROOT ?? join(packageRoot, 'web/out')): Router {
  const root = resolve(webRoot);
  const notFoundPage = join(root, '404.html');

  function setHeaders(response: ServerResponse, file: string): void {
    const namedByContent = file.startsWith(join(root, '_next/static'));
    response.setHeader('Cache-Control', namedByContent ? 'public, max-age=31536000, immutable' : 'no-cache');
    response.setHeader('Content-Security-Policy', policyFor(file.endsWith('.html') ? readFileSync(file, 'utf8') : ''));
  }

  return Router().use(compression(), express.static(root, { setHeaders }), (request, response) => {
    if (request.path.startsWith('/api/') || request.method !== 'GET' || !existsSync(notFoundPage)) {
      throw new UserError('NOT_FOUND', 'There is nothing at this address.');
    }
    setHeaders(response, notFoundPage);
    response.status(404).type('html').send(readFileSync(notFoundPage));
  });
}
