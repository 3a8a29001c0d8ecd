import { pipeline } from 'node:stream/promises';
import { json, Router, urlencoded, type Request, type RequestHandler, type Response } from 'express';
import { Role } from '../access/roles';
import type { UserError } from '../core/errors';
import { LIMITS } from '../core/limits';
import { log } from '../core/log';
import { parseId } from '../db/ids';
import type { Services } from '../db/services';
import { exportPackets } from '../files/export-packets';
import { importFile, type ImportProgress } from '../files/import-file';
import { refuseIfTooLarge } from '../files/import/source-file';
import { exportOptions, importRequest, parseOptions, yieldOptions, type Format } from '../files/options';
import { previewFile } from '../files/preview-file';
import { FileError } from '../files/problems';
import { exportYield } from '../living/export-yield';
import { loadGraphAround } from '../store/graph';
import { requireRole } from './authenticate';
import { answerErrors, toPublicError } from './errors';
import { JSON_BODY } from './request-limits';

/** An upload or download that makes no progress for this long is ended, which frees its temporary file. */
const STALL_MS = 300_000;
const PROGRESS_MS = 200;

const MEDIA_TYPES: Record<Format, string> = {
  csv: 'text/csv; charset=utf-8',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
  json: 'application/json; charset=utf-8',
  jsonl: 'application/x-ndjson; charset=utf-8',
};

export function fileRoutes(services: Services): Router {
  const { db } = services;
  const viewer = requireRole(services, Role.VIEWER);
  const editor = requireRole(services, Role.EDITOR);
  const idOf = (request: Request) => parseId(String(request.params.id));
  const processorOf = async (request: Request) => (await loadGraphAround(db, idOf(request))).get(idOf(request));

  const importing: RequestHandler = async (request, response) => {
    const { name, progress, ...options } = parseOptions(importRequest, request.query);
    const { id } = await processorOf(request);
    const gone = new AbortController();
    response.once('close', () => gone.abort());
    const controls = { signal: gone.signal, onProgress: progress ? progressWriter(response) : undefined };
    try {
      const result = await importFile(db, id, { name, stream: bodyOf(request) }, { ...options, ...controls });
      if (progress) writeLine(response, result).end();
      else response.json(result);
    } catch (error) {
      if (!response.headersSent || response.destroyed) throw error;
      writeLine(response, bodyOfError(toPublicError(error))).end();
    }
  };

  const previewing: RequestHandler = async (request, response) => {
    const { name, partial, ...options } = parseOptions(importRequest, request.query);
    await processorOf(request);
    response.json(await previewFile({ name, partial, stream: bodyOf(request) }, options));
  };

  const exporting: RequestHandler = async (request, response) => {
    const options = parseOptions(exportOptions, { ...request.query, ...(request.body as object | undefined) });
    const { id, name } = await processorOf(request);
    await download(response, name, options.format, await exportPackets(db, id, options));
  };

  const exportingYield: RequestHandler = async (request, response) => {
    const options = parseOptions(yieldOptions, request.query);
    await download(response, 'yield', options.format, await exportYield(db, idOf(request), options));
  };

  const limit = LIMITS.requestBytes;
  return Router()
    .post('/api/processors/:id/import', editor, importing)
    .post('/api/processors/:id/import/preview', editor, previewing)
    .get('/api/processors/:id/export', viewer, exporting)
    .post('/api/processors/:id/export', viewer, json(JSON_BODY), urlencoded({ limit, parameterLimit: 5000 }), exporting)
    .get('/api/funnels/:id/yield', viewer, exportingYield)
    .use(answerErrors(bodyOfError));
}

function bodyOfError(error: UserError): object {
  const { message, code, field } = error;
  return { message, code, field, params: error instanceof FileError ? error.params : undefined };
}

async function* bodyOf(request: Request): AsyncGenerator<Buffer> {
  refuseIfTooLarge(Number(request.headers['content-length'] ?? 0));
  if (request.is('multipart')) {
    throw new FileError('UNSUPPORTED_FILE', 'Send the file itself as the body, not a form: curl --data-binary @FILE.');
  }
  request.socket.setTimeout(STALL_MS);
  // A request that is destroyed cannot be answered with the refusal.
  yield* request.iterator({ destroyOnReturn: false });
  request.socket.setTimeout(0);
}

function writeLine(response: Response, value: object): Response {
  if (!response.headersSent) response.type(MEDIA_TYPES.jsonl);
  response.write(`${JSON.stringify(value)}\n`);
  return response;
}

function progressWriter(response: Response): (progress: ImportProgress) => void {
  let lastAt = 0;
  return (progress) => {
    if (Date.now() - lastAt < PROGRESS_MS || response.writableNeedDrain) return;
    lastAt = Date.now();
    writeLine(response, { progress });
  };
}

/** A failure breaks the connection before the last chunk, so that no client takes a part for the whole. */
async function download(response: Response, name: string, format: Format, content: AsyncIterable<string | Buffer>) {
  response.attachment(`${name.replace(/[/\\]/g, '-')}.${format}`).type(MEDIA_TYPES[format]);
  response.setTimeout(STALL_MS);
  await pipeline(content, response).catch((err: NodeJS.ErrnoException) => {
    if (err.code !== 'ERR_STREAM_PREMATURE_CLOSE') log.error({ err }, 'A download failed');
  });
}
