import sql, { empty, join, raw, type Sql } from 'sql-template-tag';
import { UserError } from '../core/errors';
import { madeBy } from '../db/ids';
import { compileCondition } from './compile-condition';
import { parseFilter, type Condition } from './parse-filter';
import { problem } from './problems';
import { pathsOf, resolveReference } from './references';
import type { Scope, ScopeProcessor } from './scope';
import { isAbsent, literal, sqlValue, type SqlValue } from './sql-values';
import { loneReference, templateParts } from './template';

const NOTHING = sqlValue(sql`null::jsonb`);
const OWN_PAYLOAD = sql`p.payload`;

/** Compiles filters, templates and references to SQL on the packet aliased `p`. */
export class PacketReader {
  private readonly ancestors = new Set<ScopeProcessor>();

  constructor(
    private readonly scope: Scope,
    /** `lenient` reads a processor that is not upstream as absent, where otherwise it throws. */
    private readonly options: { lenient?: boolean } = {},
  ) {}

  /** A boolean, never null. */
  filter(expression: string): Sql {
    return this.condition(parseFilter(expression));
  }

  condition(condition: Condition): Sql {
    return compileCondition(condition, (reference) => this.read(reference));
  }

  /** jsonb, or SQL null where the packet has no such field. */
  value(reference: string): Sql {
    return this.read(reference).json;
  }

  /** A jsonb list with each reference's value, and JSON null where there is none. */
  values(references: readonly string[]): Sql {
    if (references.length === 0) return sql`'[]'::jsonb`;
    return sql`to_jsonb(array[${join(references.map((reference) => this.value(reference)))}])`;
  }

  /** jsonb, never SQL null. A lone reference keeps its value's type. */
  template(template: string): Sql {
    const reference = loneReference(template);
    if (reference !== undefined) return sql`coalesce(${this.value(reference)}, 'null')`;
    return sql`to_jsonb(${this.text(template)})`;
  }

  /** Text, never null. An absent value is empty. */
  text(template: string): Sql {
    const parts = templateParts(template).map(({ type, value: written }) => {
      if (type === 'text') return sql`${written.replaceAll('\0', '')}::text`;
      const value = this.read(written);
      return sql`(case when ${isAbsent(value)} then '' else ${value.text} end)`;
    });
    return concatenate(parts);
  }

  /** Call it last: it joins the ancestors that the other methods have read. */
  joins(): Sql {
    if (this.ancestors.size === 0) return empty;
    const joins = [...this.ancestors].map((ancestor) => {
      // Without forks above, a processor's place in the chain is its place in the path.
      const likely = `p.path[${this.scope.chain.indexOf(ancestor) + 1}]`;
      // `offset 0` keeps this one probe of the primary key for each packet, whatever the statistics say.
      return sql`left join lateral (
        select a.payload from packet a where a.id = case when ${madeBy(likely, ancestor.id)} then ${raw(likely)}
          else (select step from unnest(p.path) step where ${madeBy('step', ancestor.id)} limit 1) end offset 0
      ) ${aliasOf(ancestor)} on true`;
    });
    return join(joins, ' ');
  }

  /** A reference's value as jsonb and as text. It holds no parameter, so an index can be built on it. */
  read(reference: string): SqlValue {
    const resolved = resolveReference(reference, this.scope);
    if (resolved.type === 'own') return this.readOwn(resolved.field);
    if (resolved.type === 'chain') {
      return valueAt(this.payloadOf(resolved.processor), pathsOf(resolved.field, resolved.processor.columns));
    }
    if (this.options.lenient) return NOTHING;
    const { code, message } = problem(
      'NOT_UPSTREAM',
      { position: 0, length: 0 },
      { processor: resolved.processorName },
    );
    throw new UserError(code, message);
  }

  /** Each source has its own columns, and so perhaps its own spelling of the field. */
  private readOwn(field: string): SqlValue {
    const values = this.scope.own.map(({ id, columns }) => ({ id, ...valueAt(OWN_PAYLOAD, pathsOf(field, columns)) }));
    const [first = valueAt(OWN_PAYLOAD, pathsOf(field, []))] = values;
    if (values.every(({ json }) => json.text === first.json.text)) return first;
    const cases = values.map(({ id, json }) => sql`when ${madeBy('p.id', id)} then ${json}`);
    return sqlValue(join(cases, ' ', 'case ', ' end'));
  }

  private payloadOf(processor: ScopeProcessor): Sql {
    const isOwn = this.scope.own.some(({ id }) => id === processor.id);
    if (isOwn && this.scope.own.length === 1) return OWN_PAYLOAD;
    this.ancestors.add(processor);
    const above = sql`${aliasOf(processor)}.payload`;
    return isOwn ? sql`(case when ${madeBy('p.id', processor.id)} then p.payload else ${above} end)` : above;
  }
}

const aliasOf = (ancestor: ScopeProcessor) => raw(`ancestor_${ancestor.id}`);

function valueAt(payload: Sql, paths: string[][]): SqlValue {
  const [key, ...rest] = paths.flat().map(literal);
  if (key && rest.length === 0) return { json: sql`(${payload} -> ${key})`, text: sql`(${payload} ->> ${key})` };
  const values = paths.map((path) => sql`${payload} #> array[${join(path.map(literal))}]`);
  return sqlValue(sql`coalesce(${join(values)})`);
}

/** A balanced tree, as a long chain of `||` would overflow PostgreSQL's stack. */
function concatenate(parts: Sql[]): Sql {
  if (parts.length <= 1) return parts[0] ?? sql`''::text`;
  const half = parts.length >> 1;
  return sql`(${concatenate(parts.slice(0, half))} || ${concatenate(parts.slice(half))})`;
}
