import type { Json } from '../../../core/json';
import { type Answer, PacketFailure, RunPause, type ServiceProfile, type TokenUsage } from '../../../outbound/caller';
import { excerpt, numberAt, parseJson, readJson, textAt, valueAt } from '../shared/answers';

const QUOTA_CODES = new Set<unknown>([
  402,
  'insufficient_quota',
  'credit_balance_exhausted',
  'organization_spend_limit_exceeded',
  'project_spend_limit_exceeded',
  'organization_usage_limit_exceeded',
]);

export const openAiCompatible: ServiceProfile = {
  baseUrl: 'https://api.openai.com/v1',
  probe: { url: '/models' },
  classify({ status, text }) {
    const error = valueAt(parseJson(text), 'error');
    // OpenRouter's moderation answers 403, which is about this prompt and not about the key.
    if (status === 403 && /moderation|flagged/i.test(text)) {
      return new PacketFailure("The service's moderation refused the prompt", excerpt(text));
    }
    return spentQuota(error);
  },
};

function spentQuota(error: Json | undefined): RunPause | undefined {
  if (!QUOTA_CODES.has(valueAt(error, 'code')) && !QUOTA_CODES.has(valueAt(error, 'type'))) return undefined;
  return new RunPause('QUOTA_SPENT', "The AI service's quota or credit is used up.");
}

export function tokenUsage({ text }: Answer): TokenUsage {
  const usage = valueAt(parseJson(text), 'usage');
  return { tokensIn: numberAt(usage, 'prompt_tokens') ?? 0, tokensOut: numberAt(usage, 'completion_tokens') ?? 0 };
}

/** The model's whole text. Everything short of that arrives with status 200 too. */
export function readCompletion(answer: Answer): string {
  const json = readJson(answer);
  const raw = excerpt(answer.text);
  const error = valueAt(json, 'error');
  if (error) throw spentQuota(error) ?? new PacketFailure('The AI service reported an error', raw);

  const choice = valueAt(json, 'choices.0');
  if (!choice) throw new PacketFailure('The answer is not a chat completion', raw);
  const refusal = textAt(choice, 'message.refusal');
  if (refusal) throw new PacketFailure('The model refused', excerpt(refusal));

  const content = textAt(choice, 'message.content');
  const said = content ? excerpt(content) : raw;
  const finish = textAt(choice, 'finish_reason');
  if (finish === 'length') throw new PacketFailure("The model's answer was cut off at the token limit", said);
  if (finish === 'content_filter') throw new PacketFailure("The service's content filter stopped the answer", said);
  if (finish === 'error') throw new PacketFailure('The AI service reported an error', raw);
  if (!content) throw new PacketFailure("The model's answer is empty", raw);
  return content;
}
