import {
  getNamedType,
  getNullableType,
  isIntrospectionType,
  isListType,
  isObjectType,
  type GraphQLOutputType,
  type GraphQLSchema,
} from 'graphql';
import { UserError } from '../core/errors';
import { LIMITS } from '../core/limits';
import { wrapResolvers } from './wrap-resolvers';

/** A value's share of the largest reply. */
type Measure = (value: unknown) => number;

function measureFor(type: GraphQLOutputType): Measure | undefined {
  const named = getNamedType(type);
  if (named.name === 'JSON') return (value) => JSON.stringify(value).length / LIMITS.replyJsonBytes;
  if (!isObjectType(named) || !isListType(getNullableType(type))) return undefined;
  return (list) => (list as unknown[]).length / LIMITS.replyObjects;
}

/** A query's cost can only guess at the length of lists and payloads. This stops a reply that really outgrows memory. */
export function limitReplies(schema: GraphQLSchema): void {
  // graphql-js makes `variableValues` anew for each reply, and so for each event of a subscription.
  const shares = new WeakMap<object, number>();

  function add(reply: object, share: number): void {
    const total = (shares.get(reply) ?? 0) + share;
    shares.set(reply, total);
    if (total <= 1) return;
    const most = `${LIMITS.replyObjects} objects or ${LIMITS.replyJsonBytes} bytes of JSON values`;
    throw new UserError('REPLY_TOO_LARGE', `A reply may hold at most ${most}. Ask for less at a time.`);
  }

  for (const type of Object.values(schema.getTypeMap())) {
    if (!isObjectType(type) || isIntrospectionType(type)) continue;
    wrapResolvers(type, (resolve, field) => {
      const measure = measureFor(field.type);
      if (!measure) return resolve;
      return (source, args, context, info) => {
        const count = (value: unknown) => {
          add(info.variableValues, value === null || value === undefined ? 0 : measure(value));
          return value;
        };
        // A reply that is already too large reads nothing more.
        add(info.variableValues, 0);
        const result = resolve(source, args, context, info);
        return result instanceof Promise ? result.then(count) : count(result);
      };
    });
  }
}
