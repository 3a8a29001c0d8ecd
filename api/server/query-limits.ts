import { depthLimit } from '@graphile/depth-limit';
import {
  getNullableType,
  GraphQLError,
  isListType,
  validate,
  type DocumentNode,
  type ExecutionArgs,
  type ValidationRule,
} from 'graphql';
import { getComplexity, type ComplexityEstimator } from 'graphql-query-complexity';
import { LIMITS } from '../core/limits';

/** Validation takes quadratic time in a query's length. */
export const PARSE_OPTIONS = { maxTokens: LIMITS.queryTokens };

const ASSUMED_LIST_LENGTH = 5;

const refusal = (code: string, message: string) => new GraphQLError(message, { extensions: { code } });

const withinDepth = depthLimit({
  maxDepth: LIMITS.queryDepth,
  maxListDepth: LIMITS.queryDepth,
  maxSelfReferentialDepth: LIMITS.queryDepth,
  maxIntrospectionDepth: LIMITS.queryDepth,
  maxDepthByFieldCoordinates: { '__Type.ofType': LIMITS.queryDepth },
});

/** A field costs one, and what it selects counts once for each item that it may return. */
const costOfField: ComplexityEstimator = ({ type, field, args, childComplexity }) => {
  if (field.args.some(({ name }) => name === 'first')) {
    // A page size out of range gets its own refusal from the resolver.
    const size = Number(args.first ?? args.last ?? LIMITS.defaultPageSize);
    return 1 + childComplexity * Math.min(Math.max(size, 1), LIMITS.pageSize);
  }
  const countedByItsPage = type.name.endsWith('Connection');
  const isList = isListType(getNullableType(field.type)) && !countedByItsPage;
  return 1 + childComplexity * (isList ? ASSUMED_LIST_LENGTH : 1);
};

/** graphql-js would round such a literal before any resolver saw it. */
export const exactIntegers: ValidationRule = (context) => ({
  IntValue(node) {
    if (Number.isSafeInteger(Number(node.value))) return;
    const message = `${node.value} is too large for a number. Put it in quotes to keep its digits.`;
    context.reportError(new GraphQLError(message, { nodes: node }));
  },
});

/** Throws for a valid operation that asks too much. */
export function refuseCostlyQuery({ schema, document, variableValues, operationName }: ExecutionArgs): void {
  const cost = costOf(document);
  if (validate(schema, document, [withinDepth]).length > 0) {
    throw refusal('QUERY_TOO_DEEP', `A query may nest at most ${LIMITS.queryDepth} fields deep.`);
  }
  if (cost > LIMITS.queryCost) {
    throw refusal(
      'QUERY_TOO_COSTLY',
      `This query may return ${cost} fields, and the limit is ${LIMITS.queryCost}. Lower "first" on nested lists.`,
    );
  }

  function costOf(query: DocumentNode): number {
    try {
      return getComplexity({
        schema,
        query,
        variables: variableValues ?? {},
        operationName: operationName ?? undefined,
        estimators: [costOfField],
      });
    } catch (error) {
      // Wrong variables, or fragments that unfold into too many fields.
      throw refusal('BAD_USER_INPUT', (error as Error).message);
    }
  }
}
