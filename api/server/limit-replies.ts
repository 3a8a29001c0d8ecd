import {
  getNamedType,
  isIntrospectionType,
  isObjectType,
  locatedError,
  responsePathAsArray,
  type FieldNode,
  type GraphQLError,
  type GraphQLObjectType,
  type GraphQLOutputType,
  type GraphQLResolveInfo,
  type GraphQLSchema,
} from 'graphql';
import { collectSubfields } from 'graphql/execution/collectFields';
import { UserError } from '../core/errors';
import { LIMITS } from '../core/limits';
import { wrapResolvers } from './wrap-resolvers';

interface Reply {
  /** Its share of the largest reply. */
  share: number;
  fieldCounts: Map<readonly FieldNode[], number>;
  /** Made once, as thousands of fields may throw it. */
  refusal?: GraphQLError;
}

type Measure = (value: unknown, reply: Reply, info: GraphQLResolveInfo) => number;

function measureFor(type: GraphQLOutputType): Measure | undefined {
  const named = getNamedType(type);
  if (named.name === 'JSON') return (value) => JSON.stringify(value).length / LIMITS.replyJsonBytes;
  if (!isObjectType(named)) return undefined;
  // Fields are counted before they are resolved, as each one that is under way takes memory.
  return (value, reply, info) =>
    ((Array.isArray(value) ? value.length : 1) * fieldsSelected(named, reply, info)) / LIMITS.replyFields;
}

function fieldsSelected(type: GraphQLObjectType, { fieldCounts }: Reply, info: GraphQLResolveInfo): number {
  const { schema, fragments, variableValues, fieldNodes } = info;
  const count =
    fieldCounts.get(fieldNodes) ?? collectSubfields(schema, fragments, variableValues, type, fieldNodes).size;
  fieldCounts.set(fieldNodes, count);
  return count;
}

function refuseIfTooLarge(reply: Reply, { fieldNodes, path }: GraphQLResolveInfo): void {
  if (reply.share <= 1) return;
  const most = `${LIMITS.replyFields} fields or ${LIMITS.replyJsonBytes} bytes of JSON values`;
  throw (reply.refusal ??= locatedError(
    new UserError('REPLY_TOO_LARGE', `A reply may hold at most ${most}. Ask for less at a time.`),
    fieldNodes,
    responsePathAsArray(path),
  ));
}

/** A query's cost can only guess at the length of lists and payloads. This stops a reply that really outgrows memory. */
export function limitReplies(schema: GraphQLSchema): void {
  // graphql-js makes `variableValues` anew for each reply, and so for each event of a subscription.
  const replies = new WeakMap<object, Reply>();

  for (const type of Object.values(schema.getTypeMap())) {
    if (!isObjectType(type) || isIntrospectionType(type)) continue;
    wrapResolvers(type, (resolve, field) => {
      const measure = measureFor(field.type);
      if (!measure) return resolve;
      return (source, args, context, info) => {
        let reply = replies.get(info.variableValues);
        if (!reply) replies.set(info.variableValues, (reply = { share: 0, fieldCounts: new Map() }));
        const count = (value: unknown) => {
          if (value != null && reply.share <= 1) reply.share += measure(value, reply, info);
          refuseIfTooLarge(reply, info);
          return value;
        };
        // A reply that is already too large reads nothing more.
        refuseIfTooLarge(reply, info);
        const result = resolve(source, args, context, info);
        return result instanceof Promise ? result.then(count) : count(result);
      };
    });
  }
}
