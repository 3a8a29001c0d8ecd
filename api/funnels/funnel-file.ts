import { parseDocument, stringify } from 'yaml';
import { UserError } from '../core/errors';
import { LIMITS } from '../core/limits';
import type { FunnelEntity } from '../db/entities/funnel.entity';
import type { Graph } from '../store/graph';
import { definitionOf } from './definition';

/** Text is read as YAML, which JSON is too. Anything else is a definition already. */
export function readFunnelFile(content: unknown): unknown {
  if (typeof content !== 'string') return content;
  refuseIfLarge(content);
  try {
    const document = parseDocument(content, { merge: true, logLevel: 'error' });
    const [problem] = [...document.errors, ...document.warnings];
    if (problem) throw problem;
    return document.toJS();
  } catch (error) {
    const [reason] = (error as Error).message.split(/:?\n/);
    throw new UserError('INVALID_FUNNEL', `The funnel file is neither YAML nor JSON: ${reason}.`);
  }
}

export function refuseIfLarge(text: string): void {
  if (Buffer.byteLength(text) > LIMITS.funnelBytes) {
    throw new UserError('FUNNEL_TOO_LARGE', `A funnel's definition has at most ${LIMITS.funnelBytes} bytes.`);
  }
}

/** The definition as a person would write it, without what is empty. */
export function funnelFileOf(funnel: FunnelEntity, graph: Graph): object {
  const { processors, ...rest } = definitionOf(funnel, graph);
  const written = processors.map((processor) => ({
    ...processor,
    sources: processor.sources.length > 0 ? processor.sources : undefined,
    config: Object.keys(processor.config).length > 0 ? processor.config : undefined,
  }));
  return JSON.parse(JSON.stringify({ ...rest, processors: written })) as object;
}

export function yamlOf(funnel: FunnelEntity, graph: Graph): string {
  return stringify(funnelFileOf(funnel, graph), { lineWidth: 0, singleQuote: true });
}
