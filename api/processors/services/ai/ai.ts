import type { JsonObject } from '../../../core/json';
import { renderText } from '../../../language/template';
import type { CallInput, CallKind } from '../../kind';
import { enriched, hasNothingToSend, NOTHING_TO_SEND } from '../shared/results';
import { openAiCompatible, readCompletion, tokenUsage } from './completions';
import { type AnswerShape, answerShape } from './outputs';
import { type AiConfig, aiSettings } from './settings';

export const ai: CallKind<AiConfig> = {
  name: 'ai',
  type: 'call',
  en: { title: 'AI', description: 'Asks a model on any OpenAI-compatible server, and checks its answer.' },
  ru: { title: 'ИИ', description: 'Обращается к модели на любом OpenAI-совместимом сервере и проверяет её ответ.' },
  settings: aiSettings,
  service: openAiCompatible,

  async run(input, config, caller) {
    const { outputs = {}, system = '', prompt } = config;
    if (hasNothingToSend([system, prompt], input)) return enriched(input, {}, NOTHING_TO_SEND);
    const shape = Object.keys(outputs).length > 0 ? answerShape(outputs) : undefined;
    const fields = await caller.call({
      method: 'POST',
      url: '/chat/completions',
      body: requestBody(input, config, shape),
      usage: tokenUsage,
      read(answer) {
        const text = readCompletion(answer);
        return shape ? shape.parse(text) : { [config.textField]: text };
      },
    });
    return enriched(input, fields);
  },
};

function requestBody({ read }: CallInput, config: AiConfig, shape: AnswerShape | undefined): JsonObject {
  const instructions = [renderText(config.system ?? '', read)];
  if (shape && config.schemaIn !== 'format') {
    instructions.push(`Answer only with a JSON object that fits this schema: ${JSON.stringify(shape.jsonSchema)}`);
  }
  const system = instructions.join('\n\n').trim();
  const question = { role: 'user', content: renderText(config.prompt, read) };

  const body: JsonObject = {
    model: config.model,
    messages: system ? [{ role: 'system', content: system }, question] : [question],
  };
  if (config.temperature !== undefined) body.temperature = config.temperature;
  if (config.maxTokens !== undefined) body[config.maxTokensField] = config.maxTokens;
  if (shape && config.schemaIn !== 'prompt') {
    const format = { name: 'outputs', strict: true, schema: shape.jsonSchema };
    body.response_format = { type: 'json_schema', json_schema: format };
  }
  return body;
}
