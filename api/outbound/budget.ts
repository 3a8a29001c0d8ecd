import type { Budget } from '../db/entities/run.entity';
import { RunPause } from './caller';
import type { Spending } from './ledger';

/** The pause for the first limit that this spending reaches, if any. */
export function budgetPause(
  budget: Budget | null,
  { calls, tokensIn, tokensOut, cost }: Spending,
): RunPause | undefined {
  const spent = [
    { used: calls, limit: budget?.calls, unit: ' calls' },
    { used: tokensIn + tokensOut, limit: budget?.tokens, unit: ' tokens' },
    { used: cost, limit: budget?.cost, unit: '' },
  ].find(({ used, limit }) => limit != null && used >= limit);
  return spent && new RunPause('BUDGET_SPENT', `The budget of ${spent.limit}${spent.unit} is spent.`);
}
