import { z } from 'zod';
import { fieldName, setting, template } from '../../settings';
import { callSettings, requiredConnection, timeoutSeconds } from '../shared/call-settings';
import { output } from './outputs';

export const aiSettings = z.strictObject({
  connection: requiredConnection,
  model: setting(fieldName(), {
    title: 'Model',
    description: 'Its name on the server.',
    ru: { title: 'Модель', description: 'Её имя на сервере.' },
  }),
  system: setting(template().optional(), {
    title: 'System message',
    description: "The model's role and rules.",
    ru: { title: 'Системное сообщение', description: 'Роль модели и правила.' },
    widget: 'multiline',
  }),
  prompt: setting(template().min(1), {
    title: 'Prompt',
    description: 'The question about one packet.',
    ru: { title: 'Промпт', description: 'Вопрос об одном пакете.' },
    widget: 'multiline',
  }),
  outputs: setting(z.record(fieldName(), output).optional(), {
    title: 'Outputs',
    description: 'The fields that the model must fill. Without any, the answer is plain text.',
    ru: { title: 'Поля ответа', description: 'Поля, которые заполняет модель. Без них ответом будет обычный текст.' },
  }),
  textField: setting(fieldName().default('answer'), {
    title: 'Field for plain text',
    description: 'Holds the answer where there are no outputs.',
    ru: { title: 'Поле для текста', description: 'Сюда попадает ответ, если поля ответа не заданы.' },
    advanced: true,
  }),
  schemaIn: setting(z.enum(['format', 'prompt', 'both']).default('format'), {
    title: 'Send the outputs in',
    description:
      'format is structured output. Choose prompt for a server without it, and both for one that hides the descriptions from the model.',
    ru: {
      title: 'Как передавать поля ответа',
      description:
        'format: структурированный вывод. prompt: для серверов без него. both: если сервер не показывает модели описания полей.',
    },
    advanced: true,
  }),
  temperature: setting(z.number().min(0).max(2).optional(), {
    title: 'Temperature',
    description: "Unset: the server's default.",
    ru: { title: 'Температура', description: 'Если не задана, её выбирает сервер.' },
    advanced: true,
  }),
  maxTokens: setting(z.number().int().min(1).optional(), {
    title: 'Token limit',
    description: 'An answer that is cut off here is an error.',
    ru: { title: 'Лимит токенов', description: 'Ответ, оборванный на лимите, считается ошибкой.' },
    advanced: true,
  }),
  maxTokensField: setting(z.enum(['max_tokens', 'max_completion_tokens']).default('max_tokens'), {
    title: 'Name of the token limit',
    description: "OpenAI's reasoning models need max_completion_tokens; Ollama reads only max_tokens.",
    ru: {
      title: 'Имя лимита токенов',
      description: 'Рассуждающим моделям OpenAI нужен max_completion_tokens; Ollama читает только max_tokens.',
    },
    advanced: true,
    operational: true,
  }),
  ...callSettings,
  timeoutSeconds: timeoutSeconds(120),
});

export type AiConfig = z.output<typeof aiSettings>;
