import { RunControlResolver } from './control.resolver';
import { FunnelRunsResolver, RunResolver, RunStepResolver } from './run.resolver';

export const runsResolvers = [RunControlResolver, RunResolver, RunStepResolver, FunnelRunsResolver];
