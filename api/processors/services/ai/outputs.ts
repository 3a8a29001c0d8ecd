import { z } from 'zod';
import { isJsonObject, type JsonObject } from '../../../core/json';
import { PacketFailure } from '../../../outbound/caller';
import { setting } from '../../settings';
import { excerpt, parseJson } from '../shared/answers';

const TYPE_SYNONYMS = new Map<unknown, string>([
  ['text', 'string'],
  ['oneOf', 'enum'],
  ['choice', 'enum'],
  ['array', 'list'],
  ['string[]', 'list'],
]);

/** Also takes `score: number`, `tier: [A, B]`, and JSON Schema's `enum` and `array`. */
function spelledOut(written: unknown): unknown {
  if (Array.isArray(written)) return { type: 'enum', options: written };
  const output = typeof written === 'string' ? { type: written } : written;
  if (!isJsonObject(output)) return output;
  const { type: named, enum: listed, values, items, options = listed ?? values, ...rest } = output;
  let type = TYPE_SYNONYMS.get(named) ?? named;
  if (Array.isArray(options) && options.length > 0 && (type ?? 'string') === 'string') type = 'enum';
  const holdsStrings = items === undefined || (isJsonObject(items) ? items.type : items) === 'string';
  return { ...rest, type, ...(options === undefined ? {} : { options }), ...(holdsStrings ? {} : { items }) };
}

const outputSettings = z
  .strictObject({
    type: setting(z.enum(['string', 'number', 'integer', 'boolean', 'enum', 'list']), {
      title: 'Type',
      description: 'enum is one of the options; list is a list of strings.',
      ru: { title: 'Тип', description: 'enum: один из вариантов; list: список строк.' },
    }),
    description: setting(z.string().max(2000).optional(), {
      title: 'Description',
      description: 'Tells the model what belongs in the field.',
      ru: { title: 'Описание', description: 'Объясняет модели, что должно быть в поле.' },
    }),
    options: setting(z.array(z.string().min(1)).max(1000).optional(), {
      title: 'Options',
      description: 'The values that an enum, or the items of a list, may take.',
      ru: { title: 'Варианты', description: 'Допустимые значения для enum или для элементов списка.' },
    }),
    optional: setting(z.boolean().optional(), {
      title: 'May be unknown',
      description: 'Lets the model answer null instead of guessing.',
      ru: { title: 'Может быть неизвестно', description: 'Позволяет модели ответить null, а не гадать.' },
    }),
  })
  .refine(({ type, options = [] }) => type === 'list' || (type === 'enum') === options.length > 0, {
    path: ['options'],
    message: 'An enum needs options, and only an enum or a list takes them.',
  });

export const output = z.preprocess(spelledOut, outputSettings);
export type Outputs = Record<string, z.output<typeof output>>;

export interface AnswerShape {
  /** In the subset that OpenAI's strict mode takes. */
  jsonSchema: JsonObject;
  parse(text: string): JsonObject;
}

const shapes = new WeakMap<Outputs, AnswerShape>();

export function answerShape(outputs: Outputs): AnswerShape {
  const shape = shapes.get(outputs) ?? buildShape(outputs);
  shapes.set(outputs, shape);
  return shape;
}

function buildShape(outputs: Outputs): AnswerShape {
  const entries = Object.entries(outputs);
  const jsonSchema = {
    type: 'object',
    properties: Object.fromEntries(entries.map(([name, output]) => [name, propertySchema(output)])),
    required: Object.keys(outputs),
    additionalProperties: false,
  };
  const validator = z.object(Object.fromEntries(entries.map(([name, output]) => [name, valueValidator(output)])));

  return {
    jsonSchema,
    parse(text) {
      // Servers without structured output let the model wrap its JSON in a Markdown fence.
      const json = parseJson(text.trim().replace(/^```(?:json)?(.*)```$/is, '$1'));
      if (!isJsonObject(json)) throw new PacketFailure("The model's answer is not a JSON object", excerpt(text));
      const { data, error } = validator.safeParse(json);
      if (!error) return data as JsonObject;
      const field = String(error.issues[0]?.path[0]);
      throw new PacketFailure(`The model's answer does not fit the output "${field}"`, excerpt(text));
    },
  };
}

function propertySchema({ type, description, options = [], optional }: Outputs[string]): JsonObject {
  const jsonType = type === 'enum' ? 'string' : type === 'list' ? 'array' : type;
  const schema: JsonObject = { type: optional ? [jsonType, 'null'] : jsonType };
  if (description) schema.description = description;
  if (type === 'enum') schema.enum = optional ? [...options, null] : options;
  if (type === 'list') schema.items = options.length > 0 ? { type: 'string', enum: options } : { type: 'string' };
  return schema;
}

function valueValidator({ type, options = [], optional }: Outputs[string]): z.ZodType {
  const text = options.length > 0 ? z.enum(options) : z.string();
  const byType = {
    string: text,
    enum: text,
    list: z.array(text),
    number: z.number(),
    integer: z.int(),
    boolean: z.boolean(),
  };
  return optional ? byType[type].nullish() : byType[type];
}
