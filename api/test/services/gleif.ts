import type { MockReply, MockRequest } from './mock-service';

export function leiRecord(number: number, name: string, entity = {}) {
  const lei = `TEST${String(number).padStart(16, '0')}`;
  const legalAddress = {
    addressLines: ['Teststraße 1'],
    city: 'Berlin',
    region: 'DE-BE',
    postalCode: '10115',
    country: 'DE',
  };
  return {
    id: lei,
    attributes: {
      lei,
      entity: {
        legalName: { name, language: null },
        legalAddress,
        registeredAs: '00123',
        status: 'ACTIVE',
        category: 'GENERAL',
        ...entity,
      },
      registration: { status: 'ISSUED' },
    },
  };
}

/** A comma means "any of", and a leading ! negates. */
function matches(filter: string | null, value: string): boolean {
  if (filter === null) return true;
  if (filter.startsWith('!')) return !matches(filter.slice(1), value);
  const hasWord = (word: string) => value.toLowerCase().includes(word);
  return filter
    .toLowerCase()
    .split(',')
    .some((option) => option.split(' ').every(hasWord));
}

export function gleifApi(records) {
  return ({ path, query }: MockRequest): MockReply => {
    const page = Number(query.get('page[number]') ?? 1);
    const size = Number(query.get('page[size]') ?? 10);
    if (path !== '/lei-records') return { status: 404, raw: 'Not found' };
    if (size > 200 || page * size > 10_000) return { status: 400, json: { errors: [{ title: 'Bad page' }] } };
    const found = records.filter(
      ({ attributes: { entity } }) =>
        matches(query.get('filter[fulltext]'), entity.legalName.name) &&
        matches(query.get('filter[entity.legalAddress.country]'), entity.legalAddress.country),
    );
    const lastPage = Math.max(1, Math.ceil(found.length / size));
    return {
      headers: { 'content-type': 'application/vnd.api+json' },
      json: {
        meta: { pagination: { currentPage: page, perPage: size, total: found.length, lastPage } },
        links: page < lastPage ? { next: `https://gleif.example/lei-records?page[number]=${page + 1}` } : {},
        data: found.slice((page - 1) * size, page * size),
      },
    };
  };
}
