import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';

const REGIONS = ['Москва', 'Москва', 'Москва', 'Санкт-Петербург', 'Татарстан', 'Свердловская область'];
const INDUSTRIES = ['Логистика', 'Software', 'Строительство', 'Retail', 'Финансы', 'Manufacturing'];
const WORDS = ['Альфа', 'Вектор', 'Гранит', 'Дельта', 'North', 'Orbit', 'Сфера', 'Техно', 'Union', 'Фактор'];

/** Made-up companies: 10 fields and about 255 bytes each. No value holds a comma or a quote. */
export function* companies(rows: number, seed = 1) {
  let state = seed >>> 0;
  const below = (limit: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const pick = (list: string[]) => list[below(list.length)] ?? '';
  for (let row = 0; row < rows; row++) {
    yield {
      companyName: `ООО ${pick(WORDS)} ${pick(WORDS)} ${row}`,
      inn: below(100) < 20 ? '' : String(below(99) + 1).padStart(2, '0') + String(row).padStart(8, '0'),
      status: below(100) < 75 ? 'active' : 'liquidated',
      region: pick(REGIONS),
      address: `ул. ${pick(WORDS)} д. ${below(200) + 1} офис ${below(900) + 1}`,
      industry: pick(INDUSTRIES),
      revenue: below(500_000_000),
      employees: below(5000) + 1,
      email: below(100) < 30 ? '' : `info@company${row}.example`,
      description: `${pick(WORDS)} ${pick(INDUSTRIES)}: поставки и сервис для бизнеса с ${1990 + below(35)} года`,
    };
  }
}

/** Rows with the same fields, whose values need no quoting. Gives the path. */
export async function writeCsv(path: string, rows: Iterable<object>): Promise<string> {
  function* lines() {
    let text: string | undefined;
    for (const row of rows) {
      text = `${text ?? `${Object.keys(row).join()}\n`}${Object.values(row).join()}\n`;
      if (text.length < 65_536) continue;
      yield text;
      text = '';
    }
    yield text ?? '';
  }
  await pipeline(lines, createWriteStream(path));
  return path;
}

/** Filter, set, filter on an ancestor's field, set. 100,000 companies give 279,506 packets, 29,944 of them leads. */
export const LEAD_FUNNEL = [
  { name: 'companies', kind: 'input' },
  { name: 'active', kind: 'filter', sources: ['companies'], filter: '{{inn}} IS NOT NULL AND {{status}} == "active"' },
  {
    name: 'labelled',
    kind: 'set',
    sources: ['active'],
    config: {
      fields: {
        label: '{{companyName}} ({{inn}})',
        site: 'https://{{inn}}.example',
        segment: '{{industry}}/{{region}}',
      },
    },
  },
  { name: 'moscow', kind: 'filter', sources: ['labelled'], filter: '{{companies.region}} == "Москва"' },
  { name: 'leads', kind: 'set', sources: ['moscow'], config: { fields: { greeting: 'Hello, {{companyName}}' } } },
];
