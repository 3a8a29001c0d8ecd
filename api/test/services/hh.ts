import { type MockReply, type MockRequest } from './mock-service';

export const HH_TOKEN = 'hh-test-token';

const AREA_NAMES = { '1': 'Москва', '88': 'Казань' };
const area = (id: string) => ({ id, name: AREA_NAMES[id], url: `https://api.hh.ru/areas/${id}` });
const AREAS = [
  {
    id: '113',
    name: 'Россия',
    areas: [
      { id: '1', name: 'Москва', areas: [] },
      {
        id: '1624',
        name: 'Республика Татарстан',
        areas: [
          { id: '88', name: 'Казань', areas: [] },
          { id: '7001', name: 'Заречье', areas: [] },
        ],
      },
      {
        id: '1783',
        name: 'Тверская область',
        areas: [
          { id: '7002', name: 'Москва', areas: [] },
          { id: '7003', name: 'Заречье', areas: [] },
        ],
      },
    ],
  },
];

export function employer(id: number, name: string, more = {}) {
  return {
    id: String(id),
    name,
    alternate_url: `https://hh.ru/employer/${id}`,
    site_url: '',
    description: null,
    type: 'company',
    area: area('1'),
    industries: [],
    open_vacancies: 1,
    trusted: true,
    ...more,
  };
}

/** Without an `id`, the employer is anonymous. */
export function vacancy(id: number, by: { id?: string; name: string }, areaId = '1', more = {}) {
  return {
    id: String(id),
    name: 'Менеджер по продажам',
    alternate_url: `https://hh.ru/vacancy/${id}`,
    published_at: '2026-03-04T10:20:30+0300',
    area: area(areaId),
    employer: { id: by.id, name: by.name, trusted: true },
    salary_range: null,
    snippet: { requirement: null, responsibility: 'Вести <highlighttext>продажи</highlighttext>' },
    professional_roles: [],
    ...more,
  };
}

const refusal = (status: number, type: string, value?: string) => ({
  status,
  json: { errors: [{ type, value }], request_id: 'r1' },
});

/** The lists are read on each request, so a test can add to them. */
export function hhApi({ vacancies = [], employers = [] }) {
  return ({ path, query, headers }: MockRequest): MockReply => {
    if (!headers['hh-user-agent'] && !headers['user-agent']) return refusal(400, 'bad_user_agent', 'unset');
    if (path === '/areas') return { json: AREAS };
    if (!headers.authorization) return refusal(403, 'captcha_required');
    if (headers.authorization !== `Bearer ${HH_TOKEN}`) return refusal(403, 'oauth', 'bad_authorization');
    if (path === '/vacancies') return search(vacancies, query, 2000);
    if (path === '/employers') return search(employers, query, 5000);
    const found = employers.find(({ id }) => path === `/employers/${id}`);
    return found ? { json: found } : refusal(404, 'not_found');
  };
}

function search(records, query: URLSearchParams, cap: number): MockReply {
  const page = Number(query.get('page'));
  const size = Number(query.get('per_page') ?? 20);
  if (size > 100 || (page + 1) * size > cap) return refusal(400, 'bad_argument', 'page');
  const areas = query.getAll('area');
  const found = records.filter(
    ({ name, area }) =>
      name.toLowerCase().includes(query.get('text').toLowerCase()) && (areas.length === 0 || areas.includes(area.id)),
  );
  const pages = Math.ceil(Math.min(found.length, cap) / size);
  return {
    json: { items: found.slice(page * size, (page + 1) * size), found: found.length, page, pages, per_page: size },
  };
}
