import { useKindRunner } from '../../../test/services/kind-runner';
import { AI_KEY, aiError, completion, openAiApi } from '../../../test/services/openai';
import { aiSettings } from './settings';

const runner = useKindRunner();

async function ask(reply, config, inputs: object[] = [{ name: 'Ромашка' }]) {
  const api = await runner.serve(openAiApi(reply), AI_KEY);
  return {
    api,
    ...(await runner.run('ai', { connection: api.connection, model: 'small', prompt: '{{name}}', ...config }, inputs)),
  };
}

test('fills outputs of every type from a prompt over chain data', async () => {
  const answer = { score: 7.5, fits: false, tier: 'B', tags: ['crm'], why: 'Hiring' };
  const outputs = {
    score: { type: 'number', description: 'From 0 to 10' },
    fits: 'boolean',
    tier: { type: 'enum', options: ['A', 'B'] },
    tags: { type: 'list' },
    why: { type: 'string' },
    founded: { type: 'integer', optional: true },
  };
  const config = { system: 'Be brief.', prompt: 'Judge {{source.name}}', outputs, maxTokens: 50 };
  const { api, payloads } = await ask(
    () => completion(JSON.stringify({ ...answer, founded: null, name: 'Other' })),
    config,
  );

  expect(payloads).toEqual([{ name: 'Ромашка', ...answer }]);
  expect(api.requests[0].body).toMatchObject({
    model: 'small',
    max_tokens: 50,
    messages: [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: 'Judge Ромашка' },
    ],
    response_format: {
      json_schema: { strict: true, schema: { properties: { score: outputs.score, tier: { enum: ['A', 'B'] } } } },
    },
  });
});

test('without outputs the answer is plain text, and an input without values costs nothing', async () => {
  const { api, payloads } = await ask(() => completion('Hello'), {}, [{ name: 'Ромашка' }, { name: '' }]);
  expect(payloads).toEqual([{ name: 'Ромашка', answer: 'Hello' }, { name: '' }]);
  expect(api.requests.map(({ body }) => body.response_format)).toEqual([undefined]);
});

test('a server without structured output gets the schema in the prompt, and may fence its answer', async () => {
  const { api, payloads } = await ask(() => completion('```json\n{"score": 3}\n```'), {
    outputs: { score: 'number' },
    schemaIn: 'prompt',
  });
  expect(payloads[0].score).toBe(3);
  expect(api.requests[0].body).not.toHaveProperty('response_format');
  expect(api.requests[0].body.messages[0].content).toContain('"score":{"type":"number"}');
});

test("a bad answer is that packet's error and can be read; only good answers are cached", async () => {
  const cases = {
    refusal: [completion(null, { refusal: 'I cannot help' }), /^ERROR The model refused: I cannot help/],
    cut: [completion('{"sco', { finish: 'length' }), /^ERROR .*cut off.*\{"sco/],
    filtered: [completion(null, { finish: 'content_filter' }), /^ERROR .*content filter/],
    empty: [completion(''), /^ERROR .*empty/],
    prose: [completion('Seven'), /^ERROR .*not a JSON object: Seven/],
    unfit: [completion('{"score": "high"}'), /^ERROR .*"score": \{"score": "high"\}/],
    hidden: [aiError(200, 502, 'Provider is away'), /^ERROR .*Provider is away/],
    moderated: [aiError(403, 403, 'Your input was flagged'), /^ERROR .*moderation/],
    good: [completion('{"score": 1}'), /^PROCESSED$/],
  } as const;
  const inputs = Object.keys(cases).map((name) => ({ name }));
  const outputs = { score: 'number' };
  const { api, outcomes } = await ask((name) => cases[name][0], { outputs }, inputs);
  expect(outcomes).toEqual(Object.values(cases).map(([, outcome]) => expect.stringMatching(outcome)));

  await runner.run('ai', { connection: api.connection, model: 'small', prompt: '{{name}}', outputs }, inputs);
  expect(api.requests).toHaveLength(inputs.length * 2 - 1);
});

test.each([
  [429, 'insufficient_quota'],
  [200, 402],
])('a spent quota (%s, %s) pauses the run without a retry', async (status, code) => {
  const { api, run, outcomes } = await ask(() => aiError(status, code), {});
  expect([run.status, outcomes, api.requests.length]).toEqual(['PAUSED', ['CREATED'], 1]);
});

test('outputs may be written as in JSON Schema, but must be ones that can be checked', () => {
  const parse = (output) =>
    aiSettings.safeParse({ connection: 'ai', model: 'm', prompt: 'p', outputs: { x: output } }).data?.outputs.x;
  for (const form of [['A'], { type: 'string', enum: ['A'] }, { type: 'enum', values: ['A'] }]) {
    expect(parse(form)).toEqual({ type: 'enum', options: ['A'] });
  }
  for (const form of ['string[]', { type: 'array', items: { type: 'string' } }])
    expect(parse(form)).toEqual({ type: 'list' });
  for (const form of [
    'date',
    'enum',
    { type: 'number', options: ['1'] },
    { type: 'array', items: { type: 'number' } },
  ]) {
    expect(parse(form)).toBeUndefined();
  }
});
