import type { MockReply, MockRequest } from './mock-service';

export const AI_KEY = 'ai-test-key';

export function completion(content: string | null, { finish = 'stop', refusal = null } = {}): MockReply {
  const choice = { index: 0, message: { role: 'assistant', content, refusal }, finish_reason: finish };
  return { json: { choices: [choice], usage: { prompt_tokens: 30, completion_tokens: 10, total_tokens: 40 } } };
}

export const aiError = (status: number, code: string | number, message = 'Refused'): MockReply => ({
  status,
  json: { error: { message, code } },
});

/** Checks the key and the rules of strict mode, and then asks `reply` about the user's message. */
export function openAiApi(reply: (prompt: string) => MockReply) {
  return ({ method, path, headers, body }: MockRequest): MockReply => {
    if (method !== 'POST' || path !== '/chat/completions') return aiError(404, 'unknown_url');
    if (headers.authorization !== `Bearer ${AI_KEY}`) return aiError(401, 'invalid_api_key');
    const format = body.response_format?.json_schema;
    if (format && !isStrict(format)) return aiError(400, 'invalid_json_schema');
    return reply(body.messages.at(-1).content);
  };
}

function isStrict({ name, schema }): boolean {
  const allRequired = Object.keys(schema.properties).every((key) => schema.required.includes(key));
  return /^[\w-]{1,64}$/.test(name) && schema.type === 'object' && schema.additionalProperties === false && allRequired;
}
