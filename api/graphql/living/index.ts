import { DeletionResolver } from './deletion.resolver';
import { LivingResolver, StalenessResolver, YieldRowResolver } from './living.resolver';

export const livingResolvers = [DeletionResolver, LivingResolver, StalenessResolver, YieldRowResolver];
