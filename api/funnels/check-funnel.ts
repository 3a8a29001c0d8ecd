import { LIMITS } from '../core/limits';
import { checkFilter, checkTemplate } from '../language/check';
import { describeProblem, type Problem } from '../language/problems';
import { resolveReference } from '../language/references';
import type { Scope } from '../language/scope';
import { kinds, tableOf } from '../processors/registry';
import { mapTemplates } from '../processors/templates';
import { Graph, type GraphNode } from '../store/graph';
import { definitionSchema, type Definition, type ProcessorDefinition } from './definition';
import { refuseIfLarge } from './funnel-file';
import { parseWith, refuseMistakes, within, type Mistake, type Path } from './mistakes';
import { orderProcessors, type Link } from './order-processors';
import { checkedFieldsOf, tableFieldsOf } from './references-of';

/**
 * The definition with sources and tables before their readers, or a refusal with all its mistakes. `edited` is the
 * index of the processor whose form is being saved.
 */
export function checkFunnel(written: unknown, edited?: number): Definition {
  const refuse = (mistakes: Mistake[]) => refuseMistakes(mistakes, written, edited);
  refuse(unstorable(written, []));
  refuseIfLarge(JSON.stringify(written) ?? '');
  const shape = parseWith(definitionSchema, written, 'INVALID_FUNNEL');
  refuse(shape.mistakes);

  const definition = shape.data as Definition;
  const { processors } = definition;
  const names = processors.map(({ name }) => name);
  const graph = new Graph(
    processors.map(({ name, sources }, id) => {
      const sourceIds = sources.map((source) => names.indexOf(source)).filter((index) => index >= 0);
      return { id, name, sourceIds, columns: [] };
    }),
  );
  const checks = processors.map((processor, id) => checkProcessor(processor, id, graph));
  const { order, cycles } = orderProcessors(
    names,
    checks.map(({ links }) => links),
    edited,
  );
  refuse([
    ...takenNames(names, edited),
    ...checks.flatMap(({ mistakes }, index) => within(['processors', index], mistakes)),
    ...cycles,
  ]);
  return { ...definition, processors: order.flatMap((index) => processors[index] ?? []) };
}

/** The first value that PostgreSQL or JSON cannot hold. YAML's aliases can nest without end. */
function unstorable(value: unknown, path: Path): Mistake[] {
  const mistake = (text: string) => [{ code: 'INVALID_FUNNEL', path, text }];
  if (typeof value === 'string') {
    return /[\0\p{Cs}]/u.test(value) ? mistake('This text holds a NUL or half of a surrogate pair.') : [];
  }
  if (typeof value === 'number') return Number.isFinite(value) ? [] : mistake('This is not a finite number.');
  if (typeof value !== 'object' || value === null) return [];
  if (path.length > LIMITS.payloadNesting)
    return mistake(`This is nested deeper than ${LIMITS.payloadNesting} levels.`);
  for (const [key, item] of Object.entries(value)) {
    if (key === '__proto__') return mistake('"__proto__" cannot be a key.');
    const found = [...unstorable(key, path), ...unstorable(item, [...path, key])];
    if (found.length > 0) return found;
  }
  return [];
}

/** Of two namesakes, the edited one is at fault, or else the later one. */
function takenNames(names: string[], edited?: number): Mistake[] {
  return names.flatMap((name, index) => {
    const first = names.indexOf(name);
    if (first === index) return [];
    const path = ['processors', first === edited ? first : index, 'name'];
    return { code: 'NAME_TAKEN', path, text: `Another processor is named "${name}".` };
  });
}

function checkProcessor(processor: ProcessorDefinition, id: number, graph: Graph<GraphNode>) {
  const scope = graph.scopeOf(graph.get(id).sourceIds);
  const mistakes: Mistake[] = [];
  const report = (code: string, path: Path, text: string) => mistakes.push({ code, path, text });
  const reportProblems = (code: string, path: Path, problems: Problem[]) => {
    for (const problem of problems) report(code, path, describeProblem(problem));
  };

  const kind = kinds.find(({ name }) => name === processor.kind);
  if (!kind) {
    const known = kinds.map(({ name }) => name).join(', ');
    report('UNKNOWN_KIND', ['kind'], `There is no kind "${processor.kind}". The kinds are ${known}.`);
  }
  if (kind?.type === 'input') {
    if (processor.sources.length > 0) report('INVALID_FUNNEL', ['sources'], 'An input has no sources.');
    for (const key of ['filter', 'when', 'maxPackets', 'packetsPerSecond'] as const) {
      if (processor[key] === undefined) continue;
      report('INVALID_FUNNEL', [key], `An input has no ${key}. Set it on the processor that reads this one.`);
    }
  } else if (kind && processor.sources.length === 0) {
    report('INVALID_FUNNEL', ['sources'], 'At least one source is needed.');
  }

  const links: Link[] = processor.sources.map((name, index) => ({ name, path: ['sources', index] }));
  for (const [index, { name, path }] of links.entries()) {
    if (!scope.allNames.includes(name)) report('UNKNOWN_SOURCE', path, `There is no processor "${name}".`);
    else if (processor.sources.indexOf(name) < index) report('INVALID_FUNNEL', path, `"${name}" is listed twice.`);
  }
  for (const key of ['filter', 'when'] as const) {
    reportProblems('INVALID_FILTER', [key], checkFilter(processor[key] ?? '', scope));
  }
  if (!kind) return { mistakes, links };

  const settings = parseWith<unknown>(kind.settings, processor.config, 'INVALID_SETTING');
  mistakes.push(...within(['config'], settings.mistakes));
  if (settings.mistakes.length > 0) return { mistakes, links };

  mapTemplates(kind, processor.config, (text, path) => {
    reportProblems('INVALID_TEMPLATE', ['config', ...path], checkTemplate(text, scope));
    return text;
  });
  for (const [field] of checkedFieldsOf(processor)) {
    reportProblems('INVALID_SETTING', ['config', 'fields', field], checkTemplate(`{{${field}}}`, scope));
  }
  const table = tableOf(processor);
  if (table !== undefined) {
    const path = ['config', 'table'];
    links.push({ name: table, path });
    const tableId = graph.named(table)?.id;
    if (tableId === undefined) report('UNKNOWN_TABLE', path, `There is no processor "${table}".`);
    else mistakes.push(...within(['config'], checkTableFields(processor, graph.scopeOf([tableId]))));
  }
  return { mistakes, links };
}

function checkTableFields(processor: ProcessorDefinition, tableScope: Scope): Mistake[] {
  return tableFieldsOf(processor).flatMap(({ reference, path }) => {
    if (reference.includes('{{')) {
      return { code: 'INVALID_SETTING', path, text: "Name the table's field without braces." };
    }
    const resolved = resolveReference(reference, tableScope);
    if (resolved.type !== 'not-upstream') return [];
    return { code: 'INVALID_SETTING', path, text: `"${resolved.processorName}" is not upstream of the table.` };
  });
}
