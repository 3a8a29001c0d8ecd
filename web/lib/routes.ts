import { paramsOf, type ParamChanges } from './params';

/** The app is a static export, so ids travel as query parameters. */
export const routes = {
  funnels: '/',
  funnel: (id: string, processor?: string | null) => `/funnel/?${paramsOf({ id, processor })}`,
  data: (processor: string, view: ParamChanges = {}) => `/data/?${paramsOf({ processor, ...view })}`,
  yield: (funnel: string) => `/yield/?${paramsOf({ funnel })}`,
  run: (id: string) => `/run/?${paramsOf({ id })}`,
  connections: '/connections/',
  tokens: '/tokens/',
  explorer: '/explorer/',
};
