import {
  createSourceEventStream,
  execute,
  Kind,
  print,
  visit,
  type ExecutionArgs,
  type ExecutionResult,
} from 'graphql';
import type { Context } from './context';

/** Subscribers whose events name the same `round` may share what they read. The rest of such an event is plain data. */
interface SharedEvent {
  round?: object;
}

type Reply = ExecutionResult | Promise<ExecutionResult>;

const repliesOfRound = new WeakMap<object, Map<string, Reply>>();

/**
 * graphql-js's `subscribe`, for many watchers of one table. Within a round they load together, and those who ask the
 * same of the same event get one reply: executing it for each would take a second for a thousand.
 */
export async function subscribeSharing(args: ExecutionArgs): Promise<AsyncIterable<ExecutionResult> | ExecutionResult> {
  const stream = await createSourceEventStream(args);
  if (!(Symbol.asyncIterator in stream)) return stream;
  const events = stream[Symbol.asyncIterator]() as AsyncIterator<SharedEvent, undefined>;
  const question = questionOf(args);

  function replyTo(event: SharedEvent): Reply {
    const { round, ...data } = event;
    if (!round) return execute({ ...args, rootValue: event });
    const replies = repliesOfRound.get(round) ?? new Map<string, Reply>();
    repliesOfRound.set(round, replies);
    const key = question + JSON.stringify(data);
    const contextValue = (args.contextValue as Context).sharedWith(round);
    const reply = replies.get(key) ?? execute({ ...args, rootValue: event, contextValue });
    replies.set(key, reply);
    return reply;
  }

  const replies: AsyncIterableIterator<ExecutionResult, undefined> = {
    async next() {
      const event = await events.next();
      return event.done ? event : { value: await replyTo(event.value) };
    },
    async return() {
      await events.return?.();
      return { done: true, value: undefined };
    },
    [Symbol.asyncIterator]: () => replies,
  };
  return replies;
}

/** All that shapes a reply besides its event. The subscription's own arguments only choose the events. */
function questionOf({ document, operationName, variableValues, contextValue }: ExecutionArgs): string {
  const values: unknown[] = [];
  const selection = visit(document, {
    OperationDefinition(operation) {
      const selections = operation.selectionSet.selections.map((root) =>
        root.kind === Kind.FIELD ? { ...root, arguments: [] } : root,
      );
      return { ...operation, selectionSet: { ...operation.selectionSet, selections } };
    },
    Variable(node, key) {
      if (key !== 'variable')
        values.push([node.name.value in (variableValues ?? {}), variableValues?.[node.name.value]]);
    },
  });
  return JSON.stringify([print(selection), operationName, values, (contextValue as Context).viewer.role]);
}
