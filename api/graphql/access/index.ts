import { AccessResolver } from './access.resolver';

export const accessResolvers = [AccessResolver];
