import { paramsOf, type ParamChanges } from '@/lib/params';

const LONGEST_ADDRESS = 8000;

/** The formats on offer, as the export routes' parameters. */
export const FORMATS = {
  xlsxFormat: { format: 'xlsx' },
  commaFormat: { format: 'csv', excelText: 'true' },
  semicolonFormat: { format: 'csv', dialect: 'semicolon' },
  plainFormat: { format: 'csv' },
  jsonFormat: { format: 'json' },
  jsonlFormat: { format: 'jsonl' },
};

export type Format = keyof typeof FORMATS;
export const FORMAT_NAMES = Object.keys(FORMATS) as Format[];

/** Lets the browser stream the file to disk, so that it shows the progress and any failure itself. */
export function download(path: string, parameters: ParamChanges): void {
  const query = paramsOf(parameters);
  const href = `${path}?${query}`;
  if (href.length <= LONGEST_ADDRESS) return Object.assign(document.createElement('a'), { href, download: '' }).click();

  const form = Object.assign(document.createElement('form'), { method: 'post', action: path, hidden: true });
  for (const [name, value] of query)
    form.append(Object.assign(document.createElement('input'), { type: 'hidden', name, value }));
  document.body.appendChild(form).submit();
  form.remove();
}
