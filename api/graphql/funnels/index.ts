import { CatalogueResolver } from './catalogue.resolver';
import { FunnelResolver } from './funnel.resolver';
import { ProcessorResolver } from './processor.resolver';

export const funnelsResolvers = [FunnelResolver, ProcessorResolver, CatalogueResolver];
