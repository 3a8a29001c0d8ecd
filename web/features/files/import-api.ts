import { paramsOf, type ParamChanges } from '@/lib/params';

const PREVIEW_BYTES = 1_000_000;

export const PASTED_NAME = 'pasted.tsv';
export const isWorkbook = (fileName: string) => /\.xls[xm]$/i.test(fileName);

/** What the user may say about a file; the server detects whatever is left out. */
export interface ImportOptions {
  encoding?: string;
  delimiter?: string;
  /** A row number from 1, or `none`. */
  header?: string;
  sheet?: string;
  types?: Record<string, string>;
  /** Names for the columns of a file without a header, by position. A blank one keeps the column's number. */
  columns?: string[];
  force?: boolean;
}

/** A warning, or a refusal. */
export interface Notice {
  code: string;
  message: string;
  params?: Record<string, string | number | string[]>;
}

export interface Preview {
  format: 'csv' | 'xlsx' | 'json' | 'jsonl';
  encoding: string | null;
  delimiter: string | null;
  header: number | null;
  sheets: string[];
  sheet: string | null;
  columns: { name: string; type: 'text' | 'number' | 'date' | 'boolean' | 'json' }[];
  rows: Record<string, unknown>[];
  warnings: Notice[];
}

export interface Imported {
  added: number;
  alreadyImported: boolean;
  warnings: Notice[];
}

/** `rows` comes once the upload is over and the server is storing them. */
export interface Progress {
  fraction: number;
  rows?: number;
}

function queryFor(file: File, { types, force, ...options }: ImportOptions, more: ParamChanges) {
  const typed = types && JSON.stringify(types);
  return paramsOf({
    name: file.name,
    ...options,
    types: typed,
    force: force ? 'true' : null,
    ...more,
  });
}

export async function previewFile(
  processorId: string,
  file: File,
  options: ImportOptions,
  signal: AbortSignal,
): Promise<Preview> {
  const partial = file.size > PREVIEW_BYTES && !isWorkbook(file.name);
  const query = queryFor(file, options, { partial: partial ? 'true' : null });
  const body = partial ? file.slice(0, PREVIEW_BYTES) : file;
  const response = await fetch(`/api/processors/${processorId}/import/preview?${query}`, {
    method: 'POST',
    body,
    signal,
  });
  const answer: unknown = await response.json();
  if (!response.ok) throw answer;
  return answer as Preview;
}

/** Uses XMLHttpRequest because `fetch` does not report an upload's progress. */
export function importFile(
  processorId: string,
  file: File,
  options: ImportOptions,
  { onProgress, signal }: { onProgress?: (progress: Progress) => void; signal?: AbortSignal } = {},
): Promise<Imported> {
  const request = new XMLHttpRequest();
  // The answer is JSON Lines: progress, then the result or a refusal.
  const lastLine = (text: string) =>
    JSON.parse(text.trimEnd().split('\n').at(-1) || '{}') as Imported | Notice | { progress?: Progress };
  request.upload.onprogress = ({ loaded, total }) => onProgress?.({ fraction: loaded / total });
  request.onprogress = () => {
    const line = lastLine(request.responseText.slice(0, request.responseText.lastIndexOf('\n') + 1));
    if ('progress' in line && line.progress) onProgress?.(line.progress);
  };
  signal?.addEventListener('abort', () => request.abort());
  return new Promise<string>((resolve, reject) => {
    request.onload = () => resolve(request.responseText);
    request.onerror = request.onabort = () => reject(new TypeError('The upload broke off.'));
    request.open('POST', `/api/processors/${processorId}/import?${queryFor(file, options, { progress: 'true' })}`);
    request.send(file);
  }).then((text) => {
    const answer = lastLine(text);
    if ('added' in answer) return answer;
    throw answer;
  });
}
