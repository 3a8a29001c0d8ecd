import { LIMITS } from '../core/limits';
import { FilterSyntaxError, tooLong, type Span } from './problems';
import { isNumericText } from './sql-values';
import { fail, tokenize, type Token } from './tokens';

export interface Operand extends Span {
  type: 'reference' | 'text' | 'number';
  /** `true` and `false` are texts: comparisons see a value's text form. */
  value: string;
}

export type Ordering = '<' | '<=' | '>' | '>=';

/** `!=`, `NOT IN` and `IS NOT NULL` are negated ones, and `IN` is `==` with several operands. */
export interface Comparison extends Span {
  type: 'comparison';
  field: Operand;
  operator: '==' | 'EXACTLY' | 'CONTAINS' | 'IS NULL' | Ordering;
  negated: boolean;
  operands: Operand[];
}

export type Condition =
  Comparison | (Span & { type: 'not'; operand: Condition }) | { type: 'and' | 'or'; operands: Condition[] };

const ONE_VALUE_OPERATORS = ['==', 'EXACTLY', 'CONTAINS', '<', '<=', '>', '>='] as const;

/** Throws FilterSyntaxError at the first mistake. A blank filter is an AND of nothing, which every packet passes. */
export function parseFilter(expression: string): Condition {
  if (expression.length > LIMITS.filterLength) throw new FilterSyntaxError(tooLong(expression, LIMITS.filterLength));
  if (expression.trim() === '') return { type: 'and', operands: [] };
  return new Parser(expression).whole();
}

function isOneOf({ type, value }: Token, ...keywords: string[]): boolean {
  return (type === 'word' || type === 'symbol') && keywords.includes(value.toUpperCase());
}

class Parser {
  private readonly tokens: Token[];
  private readonly end: Token;
  private index = 0;

  constructor(expression: string) {
    this.tokens = tokenize(expression);
    this.end = { type: 'end', value: '', position: expression.length, length: 0 };
  }

  whole(): Condition {
    const condition = this.or(0);
    if (isOneOf(this.next, ')')) fail('UNOPENED_BRACKET', this.next);
    if (this.next.type !== 'end') fail('MISSING_AND_OR', this.next);
    return condition;
  }

  private get next(): Token {
    return this.tokens[this.index] ?? this.end;
  }

  private take(keyword: string): boolean {
    if (!isOneOf(this.next, keyword)) return false;
    this.index++;
    return true;
  }

  private spanFrom({ position }: Span): Span {
    const last = this.tokens[this.index - 1] ?? this.end;
    return { position, length: last.position + last.length - position };
  }

  private or(depth: number): Condition {
    return this.series('or', () => this.series('and', () => this.unary(depth)));
  }

  private series(type: 'and' | 'or', operand: () => Condition): Condition {
    const first = operand();
    const operands = [first];
    while (this.take(type.toUpperCase())) operands.push(operand());
    return operands.length === 1 ? first : { type, operands };
  }

  private unary(depth: number): Condition {
    const start = this.next;
    if (!isOneOf(start, 'NOT', '(')) return this.comparison();
    if (depth >= LIMITS.filterNesting) fail('TOO_DEEP', start, { limit: LIMITS.filterNesting });
    if (this.take('NOT')) return { type: 'not', operand: this.unary(depth + 1), ...this.spanFrom(start) };
    this.index++;
    const inner = this.or(depth + 1);
    this.close(start, 'MISSING_AND_OR');
    return inner;
  }

  private close(opening: Token, otherwise: 'MISSING_AND_OR' | 'MISSING_COMMA'): void {
    if (this.take(')')) return;
    if (this.next.type === 'end' || isOneOf(this.next, 'AND', 'OR')) fail('UNCLOSED_BRACKET', opening);
    fail(otherwise, this.next);
  }

  private comparison(): Comparison {
    const start = this.next;
    if (start.type === 'word' && !isOneOf(start, 'AND', 'OR')) {
      fail('MISSING_BRACES', start, { reference: `{{${start.value}}}` });
    }
    if (start.type !== 'reference') fail('MISSING_CONDITION', start);
    return { type: 'comparison', field: this.operand(''), ...this.test(), ...this.spanFrom(start) };
  }

  private test(): Pick<Comparison, 'operator' | 'negated' | 'operands'> {
    const start = this.next;
    if (this.take('IS')) {
      const negated = this.take('NOT');
      if (!this.take('NULL')) fail('MISSING_NULL', this.spanFrom(start));
      return { operator: 'IS NULL', negated, operands: [] };
    }
    if (this.take('!=')) return { operator: '==', negated: true, operands: [this.operand('!=')] };
    const operator = ONE_VALUE_OPERATORS.find((candidate) => this.take(candidate));
    if (operator) return { operator, negated: false, operands: [this.operand(operator)] };
    const negated = this.take('NOT');
    if (this.take('IN')) return { operator: '==', negated, operands: this.list() };

    if (isOneOf(start, '=')) fail('SINGLE_EQUALS', start);
    if (negated) fail('UNKNOWN_OPERATOR', start, { operator: `${start.value} ${this.next.value}`.trim() });
    const looksLikeOperator = start.type === 'symbol' || (start.type === 'word' && !isNumericText(start.value));
    if (!looksLikeOperator || isOneOf(start, 'AND', 'OR', '(', ')', ',')) fail('MISSING_OPERATOR', start);
    return fail('UNKNOWN_OPERATOR', start, { operator: start.value });
  }

  private list(): Operand[] {
    const opening = this.next;
    if (!this.take('(')) fail('MISSING_LIST', opening);
    if (this.take(')')) fail('EMPTY_LIST', this.spanFrom(opening));
    const operands = [this.operand('IN')];
    while (this.take(',')) operands.push(this.operand(','));
    this.close(opening, 'MISSING_COMMA');
    return operands;
  }

  private operand(after: string): Operand {
    const token = this.next;
    this.index++;
    if (token.type === 'reference' && token.value === '') fail('EMPTY_FIELD', token);
    if (token.type === 'reference' || token.type === 'text') return { ...token, type: token.type };
    if (token.type !== 'word' || isOneOf(token, 'AND', 'OR')) fail('MISSING_VALUE', token, { operator: after });
    if (isNumericText(token.value)) return { ...token, type: 'number' };
    if (isOneOf(token, 'TRUE', 'FALSE')) return { ...token, type: 'text', value: token.value.toLowerCase() };
    if (isOneOf(token, 'NULL')) fail('NULL_AS_VALUE', token);
    return fail('MISSING_QUOTES', token, { text: token.value });
  }
}
