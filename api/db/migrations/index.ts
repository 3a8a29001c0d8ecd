import { Initial1798761600000 } from './initial';

export const migrations = [Initial1798761600000];
