import type { CallKind } from '../kind';
import { ai } from './ai/ai';
import { dadataCompany } from './dadata/dadata-company';
import { dadataSearch } from './dadata/dadata-search';
import { gleifSearch } from './gleif-search';
import { hhEmployer } from './hh/hh-employer';
import { hhSearch } from './hh/hh-search';
import { http } from './http/http';
import { webSearch } from './web-search';
import { website } from './website/website';

export const serviceKinds: CallKind[] = [
  http,
  ai,
  hhSearch,
  hhEmployer,
  dadataSearch,
  dadataCompany,
  gleifSearch,
  webSearch,
  website,
];
