import { mentionsInFilter, mentionsInTemplate, type Mention } from './references';

function rename(text: string, mentions: Mention[], from: string, to: string): string {
  return mentions
    .filter(({ value }) => value.startsWith(`${from}.`))
    .reduceRight((renamed, { position }) => {
      const start = renamed.indexOf(from, position + 2);
      return renamed.slice(0, start) + to + renamed.slice(start + from.length);
    }, text);
}

/** Rewrites the references to a processor, and leaves all else as it was typed. */
export function renameInFilter(filter: string, from: string, to: string): string {
  return rename(filter, mentionsInFilter(filter), from, to);
}

export function renameInTemplate(template: string, from: string, to: string): string {
  return rename(template, mentionsInTemplate(template), from, to);
}
