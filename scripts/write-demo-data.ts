// Writes examples/demo/. The seed is fixed, so it gives the same files each time.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unparse } from 'papaparse';
import { packageRoot } from '../api/core/package-root';
import { isInn } from '../api/processors/services/shared/registry-numbers';

const FIRST_WORDS =
  'Amber Birch Cobalt Dune Ember Fern Granite Heron Indigo Juniper Kestrel Larch Maple Nettle Onyx Pine Quartz Rowan Slate Thistle Umber Violet Willow Yarrow';
const SECOND_WORDS =
  'Arch Bay Bridge Brook Cove Crest Field Ford Gate Glen Grove Harbour Hill Lake Lane Mill Peak Point Ridge River Road Rock Spring Vale Yard';
const INDUSTRIES = ['software', 'logistics', 'retail', 'construction', 'farming', 'medicine', 'printing', 'catering'];
const CITIES = ['Moscow', 'Kazan', 'Samara', 'Perm', 'Tomsk', 'Omsk'];

// They overlap, so that there are duplicates, and the last one finds nothing.
const QUERIES = [
  { query: 'software', minRevenue: 50_000_000 },
  { query: 'Kazan', minRevenue: 100_000_000 },
  { query: 'logistics', minRevenue: 150_000_000 },
  { query: 'software Moscow', minRevenue: 50_000_000 },
  { query: 'medicine', minRevenue: 30_000_000 },
  { query: 'retail Perm', minRevenue: 20_000_000 },
  { query: 'shipbuilding', minRevenue: 500_000_000 },
];

let state = 2024;
/** Lehmer's generator. */
const random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
const pick = <Item>(items: Item[]) => items[Math.floor(random() * items.length)];

/** No tax region has the code 00, so it is no real company's. */
function madeUpInn(serial: number, isValid: boolean): string {
  const start = `00${1_000_000 + serial * 7919}`;
  const inns = Array.from({ length: 10 }, (_, checkDigit) => `${start}${checkDigit}`);
  return inns.find((inn) => isInn(inn) === isValid) ?? start;
}

const register = FIRST_WORDS.split(' ')
  .flatMap((first) => SECOND_WORDS.split(' ').map((second) => ({ name: `${first} ${second}`, place: random() })))
  .sort((a, b) => a.place - b.place)
  .map(({ name }, serial) => ({
    companyName: `${name} Ltd`,
    inn: madeUpInn(serial, random() > 0.08),
    industry: pick(INDUSTRIES),
    city: pick(CITIES),
    website: `https://${name.toLowerCase().replace(' ', '-')}.example`,
    note: 'made-up company',
  }));

const finances = register
  .filter(({ inn }) => isInn(inn) && random() > 0.05)
  .map(({ inn }) => {
    const employees = Math.round(3 * 150 ** random());
    return { inn, revenue: Math.round(employees * (15 + 30 * random())) * 100_000, employees, note: 'made-up figures' };
  });

const folder = join(packageRoot, 'examples/demo');
mkdirSync(folder, { recursive: true });
for (const [name, rows] of Object.entries<object[]>({ queries: QUERIES, register, finances })) {
  writeFileSync(join(folder, `${name}.csv`), `${unparse(rows, { newline: '\n' })}\n`);
}
