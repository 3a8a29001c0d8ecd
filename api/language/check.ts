import { LIMITS } from '../core/limits';
import { parseFilter } from './parse-filter';
import { FilterSyntaxError, problem, tooLong, type Problem } from './problems';
import { mentionsInFilter, mentionsInTemplate, pathsOf, resolveReference, type Mention } from './references';
import type { Scope } from './scope';
import { templateParts } from './template';

/** Empty when the filter may be saved. A blank filter may: it lets everything through. */
export function checkFilter(expression: string, scope: Scope): Problem[] {
  try {
    parseFilter(expression);
  } catch (error) {
    if (error instanceof FilterSyntaxError) return [error.problem];
    throw error;
  }
  return checkMentions(mentionsInFilter(expression), scope);
}

export function checkTemplate(template: string, scope: Scope): Problem[] {
  if (template.length > LIMITS.templateLength) return [tooLong(template, LIMITS.templateLength)];
  const unclosed = templateParts(template)
    .filter(({ type, value }) => type === 'text' && value.includes('{{'))
    .map(({ position, value }) => problem('UNCLOSED_BRACES', { position: position + value.indexOf('{{'), length: 2 }));
  return [...unclosed, ...checkMentions(mentionsInTemplate(template), scope)].sort((a, b) => a.position - b.position);
}

function checkMentions(mentions: Mention[], scope: Scope): Problem[] {
  return mentions.flatMap((mention) => {
    const resolved = resolveReference(mention.value, scope);
    if (resolved.field === '') return problem('EMPTY_FIELD', mention);
    if (resolved.type !== 'not-upstream') return [];
    return problem('NOT_UPSTREAM', mention, { processor: resolved.processorName });
  });
}

/** Fields that no packet has. They may be saved; and nothing is said about a processor that has no packets yet. */
export function unknownFields(mentions: Mention[], scope: Scope): Problem[] {
  return mentions.flatMap((mention) => {
    const resolved = resolveReference(mention.value, scope);
    const makers = resolved.type === 'chain' ? [resolved.processor] : scope.own;
    const columns = makers.flatMap((maker) => maker.columns);
    const known = makers.some((maker) =>
      pathsOf(resolved.field, maker.columns).some(([key = '']) => maker.columns.includes(key)),
    );
    return known || columns.length === 0 ? [] : problem('UNKNOWN_FIELD', mention, { field: mention.value });
  });
}
