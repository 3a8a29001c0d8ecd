import type { Context } from './context';

/**
 * A subscription's events, each resolved with fresh loaders. Ending the subscription aborts the signal: a generator's
 * own `return` would wait for its next event, which may never come.
 */
export function eventStream<Event>(
  context: Context,
  produce: (signal: AbortSignal) => AsyncGenerator<Event>,
): AsyncIterableIterator<Event> {
  const ended = new AbortController();
  const events = produce(ended.signal);
  return {
    async next() {
      const event = await events.next();
      context.forget();
      return event;
    },
    return() {
      ended.abort();
      return events.return(undefined);
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
