import { createTranslator } from 'use-intl';
import { graphql, type FragmentOf } from '@/lib/graphql';
import type { Locale } from '@/lib/i18n';
import { russianProblems } from './russian-problems';

export const ProblemFragment = graphql(`
  fragment EditorProblem on FilterProblem {
    code
    params
    message
    position
    length
  }
`);

export type Problem = FragmentOf<typeof ProblemFragment>;

const inRussian = createTranslator({ locale: 'ru', messages: russianProblems });

export function problemText({ code, params, message }: Problem, locale: Locale): string {
  if (locale === 'en' || !(code in russianProblems)) return message;
  return inRussian(code as keyof typeof russianProblems, params as Record<string, string>);
}
