import { Field, ObjectType } from 'type-graphql';
import { UserError, UserErrors } from '../core/errors';

@ObjectType('UserError', { description: 'A mistake that the user can mend.' })
export class UserErrorType {
  @Field(() => String, { description: 'Stable; branch on this and not on the message.' }) code!: string;
  @Field(() => String) message!: string;
  @Field(() => [String], { nullable: true, description: 'The path to the input at fault.' }) field?: string[];
}

@ObjectType()
export abstract class Payload {
  @Field(() => [UserErrorType], { description: 'Empty on success. Otherwise nothing was changed.' })
  userErrors!: UserErrorType[];
}

/** A mutation's payload: its result, or `refused` with what the user must mend. */
export async function payloadOf<Result extends object>(
  mutate: () => Promise<Result>,
  refused?: Result,
): Promise<Partial<Result> & Payload> {
  try {
    return { ...(await mutate()), userErrors: [] };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // Copied, as graphql-js throws any Error that it finds in a result.
    const errors = error instanceof UserErrors ? error.errors : [error];
    const userErrors = errors.map(({ code, message, field }) => ({ code, message, field }));
    return { ...(refused as Partial<Result>), userErrors };
  }
}

@ObjectType()
export class PageInfo {
  @Field(() => Boolean) hasNextPage!: boolean;
  @Field(() => Boolean) hasPreviousPage!: boolean;
  @Field(() => String, { nullable: true, description: 'Null on an empty page.' }) startCursor!: string | null;
  @Field(() => String, { nullable: true, description: 'Pass it as `after`. Null on an empty page.' })
  endCursor!: string | null;
}

/** A page whose cursors are ids, from a read that asked for one more than `size`. */
export function pageByIds<Node extends { id: number }>(found: Node[], size: number, hasPreviousPage: boolean) {
  const nodes = found.slice(0, size);
  const [startCursor = null, endCursor = null] = [nodes[0]?.id.toString(), nodes.at(-1)?.id.toString()];
  return { nodes, pageInfo: { hasNextPage: found.length > size, hasPreviousPage, startCursor, endCursor } };
}
