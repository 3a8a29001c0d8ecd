import type { z } from 'zod';
import { refuseIfAny, UserError } from '../core/errors';

export type Path = readonly PropertyKey[];

/** Something wrong in a funnel's definition. */
export interface Mistake {
  code: string;
  path: Path;
  text: string;
}

export const within = (start: Path, mistakes: Mistake[]): Mistake[] =>
  mistakes.map((mistake) => ({ ...mistake, path: [...start, ...mistake.path] }));

/** The value as the schema reads it, or its mistakes. */
export function parseWith<Value>(schema: z.ZodType<Value>, value: unknown, code: string) {
  const { data, error } = schema.safeParse(value, {
    error: ({ code, input }) => (code === 'invalid_type' && input == null ? 'This is required.' : undefined),
  });
  const mistakes = (error?.issues ?? []).flatMap((issue): Mistake[] =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.map((key) => ({ code, path: [...issue.path, key], text: `"${key}" is not known here.` }))
      : [{ code, path: issue.path, text: textOf(issue) }],
  );
  return { data, mistakes };
}

function textOf(issue: z.core.$ZodIssue): string {
  return issue.code === 'invalid_key' ? `This name is not allowed. ${issue.issues[0]?.message}` : issue.message;
}

const MOST_MISTAKES = 100;

/** Names each mistake's place. Those of the `edited` processor are placed as in its form, by their field alone. */
export function refuseMistakes(mistakes: Mistake[], definition: unknown, edited?: number): void {
  const errors = mistakes.slice(0, MOST_MISTAKES).map(({ code, path, text }) => {
    const field = path.map(String);
    const [key, index, ...rest] = field;
    if (key !== 'processors' || index === undefined) {
      return new UserError(code, key ? `${field.join('.')}: ${text}` : text, field);
    }
    if (Number(index) === edited) return new UserError(code, text, rest[0] === 'sources' ? ['sourceIds'] : rest);
    const place = [titleOf(definition, Number(index)), rest.join('.')].filter(Boolean).join(', ');
    return new UserError(code, `${place}: ${text}`, field);
  });
  refuseIfAny(errors);
}

function titleOf(definition: unknown, index: number): string {
  const name = (definition as { processors: ({ name?: unknown } | null)[] }).processors[index]?.name;
  return typeof name === 'string' && name
    ? `Processor ${JSON.stringify(name.slice(0, 200))}`
    : `Processor ${index + 1}`;
}
