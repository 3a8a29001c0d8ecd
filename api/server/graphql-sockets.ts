import type { IncomingMessage, Server } from 'node:http';
import type { GraphQLSchema } from 'graphql';
import { CloseCode, handleProtocols } from 'graphql-ws';
import { WebSocketServer, type WebSocket } from 'ws';
import { viewerWith } from '../access/tokens';
import { parseExactJson } from '../core/exact-json';
import { LIMITS } from '../core/limits';
import { log } from '../core/log';
import type { Services } from '../db/services';
import { secretOf } from './authenticate';
import { hasTooManyValues, requestTooLarge } from './request-limits';
import { socketProtocol, TRY_AGAIN_LATER, type Client } from './socket-protocol';

const GOING_AWAY = 1001;
const TOO_BIG = 1009;
const PING_MS = 30_000;
const MOST_UNSENT_BYTES = 1_000_000;
const BYTES_BEFORE_SIGN_IN = 100_000;

/** Serves graphql-ws on /graphql. Returns its clean-up. */
export function serveGraphQLOverSockets(services: Services, schema: GraphQLSchema, server: Server): () => void {
  const protocol = socketProtocol(services, schema);
  const sockets = new WebSocketServer({ server, path: '/graphql', maxPayload: LIMITS.requestBytes, handleProtocols });

  sockets.on('connection', (socket, request) => {
    const client = clientOf(services, socket, request);
    const fail = (err: unknown) => {
      log.warn({ err }, 'A socket failed');
      socket.close(TRY_AGAIN_LATER, 'Try again later');
    };
    const closed = protocol.opened(
      {
        protocol: socket.protocol,
        send: (data) => sendAtReadersPace(socket, data),
        close: (code, reason) => socket.close(code, reason),
        onMessage: (handle) =>
          socket.on('message', (data: Buffer) => {
            if (hasTooManyValues(data)) socket.close(TOO_BIG, requestTooLarge().message);
            else handle(messageOf(data)).catch(fail);
          }),
      },
      client,
    );
    socket.on('error', fail);
    socket.once('close', (code, reason) => void closed(code, String(reason)).catch(fail));
    request.socket.on('data', () => {
      if (!client.viewer && request.socket.bytesRead > BYTES_BEFORE_SIGN_IN) socket.terminate();
    });
    dropWhenSilent(socket);
  });

  return () => {
    sockets.close();
    for (const socket of sockets.clients) {
      socket.close(GOING_AWAY, 'The server is stopping');
      // Otherwise a client that never answers would hold the process for half a minute.
      setTimeout(() => socket.terminate(), 1000).unref();
    }
  };
}

/** Settles once the bytes have left, so a client that stops reading halts its subscriptions and is not heard either. */
function sendAtReadersPace(socket: WebSocket, data: string): Promise<void> {
  return new Promise((resolve) => {
    socket.send(data, () => {
      if (socket.bufferedAmount <= MOST_UNSENT_BYTES) socket.resume();
      resolve();
    });
    if (socket.bufferedAmount > MOST_UNSENT_BYTES) socket.pause();
  });
}

/** graphql-ws takes a parsed message as well as text, though its types do not say so. It refuses an empty one. */
function messageOf(data: Buffer): string {
  try {
    return parseExactJson(data.toString()) as string;
  } catch {
    return '';
  }
}

/** Checks the socket's token at sign-in, and again whenever any token is revoked. */
function clientOf({ db, notifications }: Services, socket: WebSocket, request: IncomingMessage): Client {
  let secret: string | undefined;
  let revoked = false;

  async function check(): Promise<boolean> {
    const viewer = secret ? await viewerWith(db, secret) : undefined;
    revoked ||= !viewer;
    client.viewer = revoked ? undefined : viewer;
    if (revoked) socket.close(CloseCode.Forbidden, 'Forbidden');
    return !revoked;
  }

  const client: Client = {
    socket,
    signIn(authorization) {
      secret = secretOf(request, authorization);
      return check();
    },
  };
  const stopWatching = notifications.on('tokens', () => {
    if (!secret) return;
    check().catch(() => {
      client.viewer = undefined;
      socket.close(TRY_AGAIN_LATER, 'Try again later');
    });
  });
  socket.once('close', stopWatching);
  return client;
}

function dropWhenSilent(socket: WebSocket): void {
  let answered = true;
  const pings = setInterval(() => {
    if (!answered) return socket.terminate();
    answered = false;
    socket.ping();
  }, PING_MS);
  socket.on('pong', () => (answered = true));
  socket.once('close', () => clearInterval(pings));
}
