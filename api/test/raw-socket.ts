import { on, once } from 'node:events';
import { WebSocket } from 'ws';

/** A graphql-ws socket without the client library, for what that would not send. It has asked to sign in. */
export async function openRawSocket(url: string, token?: string, headers: Record<string, string> = {}) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws', { headers });
  const messages = on(socket, 'message');
  const closed = new Promise<number>((resolve) => socket.once('close', resolve));
  const send = (message: object) => socket.send(JSON.stringify(message));

  /** The next message, or `{ closed: CODE }`. */
  const next = (): Promise<any> =>
    Promise.race([
      messages.next().then(({ value }) => JSON.parse(value[0])),
      closed.then((code) => ({ closed: code })),
    ]);

  await once(socket, 'open');
  send({ type: 'connection_init', payload: token ? { authorization: `Bearer ${token}` } : {} });
  return {
    socket,
    closed,
    next,
    greeting: await next(),
    start: (id: string, query: string) => send({ type: 'subscribe', id, payload: { query } }),
  };
}
