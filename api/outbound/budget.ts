import type { Budget } from '../db/entities/run.entity';
import { RunPause } from './caller';
import type { Spending } from './ledger';

/** The pause for the first limit that this spending reaches, if any. */
function budgetPause(budget: Budget | null, { calls, tokensIn, tokensOut, cost }: Spending): RunPause | undefined {
  const spent = [
    { used: calls, limit: budget?.calls, unit: ' calls' },
    { used: tokensIn + tokensOut, limit: budget?.tokens, unit: ' tokens' },
    { used: cost, limit: budget?.cost, unit: '' },
  ].find(({ used, limit }) => limit != null && used >= limit);
  return spent && new RunPause('BUDGET_SPENT', `The budget of ${spent.limit}${spent.unit} is spent.`);
}

/**
 * Whether one more call may start. Where only the calls in flight would reach the budget it must wait for them, since
 * they may turn out to be free.
 */
export function judgeBudget(
  budget: Budget | null,
  spent: Spending,
  inFlight: { calls: number; priceOfEach: number },
): 'go' | 'wait' | RunPause {
  const cost = spent.cost + inFlight.calls * inFlight.priceOfEach;
  const expected = { ...spent, calls: spent.calls + inFlight.calls, cost };
  return budgetPause(budget, spent) ?? (budgetPause(budget, expected) ? 'wait' : 'go');
}

/** The budget that lets a run spend `more` on top of what it has. */
export const budgetBeyond = (spent: Spending, more: Budget): Budget => shifted(more, 1, spent);

export const budgetLeft = (spent: Spending, budget: Budget): Budget => shifted(budget, -1, spent);

function shifted(budget: Budget, sign: 1 | -1, spent: Spending): Budget {
  const shift = (used: number, limit?: number | null) =>
    limit == null ? limit : Math.max(0, +(limit + sign * used).toPrecision(15));
  return {
    calls: shift(spent.calls, budget.calls),
    tokens: shift(spent.tokensIn + spent.tokensOut, budget.tokens),
    cost: shift(spent.cost, budget.cost),
  };
}
