type Params = Record<string, string | null | undefined>;

function withQuery(path: string, params: Params): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(params)) if (value) query.set(name, value);
  return `${path}?${query}`;
}

/** The app is a static export, so ids travel as query parameters. */
export const routes = {
  funnels: '/',
  funnel: (id: string, processor?: string | null) => withQuery('/funnel/', { id, processor }),
  data: (processor: string, view: Params = {}) => withQuery('/data/', { processor, ...view }),
  yield: (funnel: string) => withQuery('/yield/', { funnel }),
  run: (id: string) => withQuery('/run/', { id }),
  connections: '/connections/',
  tokens: '/tokens/',
  explorer: '/explorer/',
};
