import { isCollection, LineCounter, parseDocument, stringify, visit } from 'yaml';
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
    return parseYaml(content);
  } catch (error) {
    throw new UserError('INVALID_FUNNEL', `The funnel file cannot be read: ${(error as Error).message}`);
  }
}

function parseYaml(text: string): unknown {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false });
  const refuse = (offset: number, message: string) => {
    throw new Error(`line ${lineCounter.linePos(offset).line}: ${message}`);
  };
  visit(document, {
    // To YAML a bare {{inn}} is a map whose key is a map.
    Pair(_, { key }) {
      if (isCollection(key)) refuse(key.range?.[0] ?? 0, "Put text that starts with {{ in quotes: '{{inn}}'.");
    },
    Scalar(_, scalar) {
      const { value, source = '' } = scalar;
      if (typeof value === 'number' && isCode(source, value)) scalar.value = source;
    },
  });
  for (const { pos, message } of [...document.errors, ...document.warnings]) refuse(pos[0], message);
  return document.toJS();
}

/** Such as the INN 0274000003, the phone +79000000002 or an account's twenty digits, which a number would spoil. */
const isCode = (written: string, value: number) =>
  /^[0+]\d+$/.test(written) || (/^\d+$/.test(written) && !Number.isSafeInteger(value));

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
