import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { text } from 'node:stream/consumers';

export interface MockRequest {
  method: string;
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  body: any;
  socket: Socket;
}

export interface MockReply {
  status?: number;
  headers?: Record<string, string>;
  json?: unknown;
  /** Sent as it is, instead of `json`. */
  raw?: string | Buffer;
}

/** A loopback server that remembers what it was asked. */
export async function mockService(reply: (request: MockRequest) => MockReply | Promise<MockReply>) {
  const requests: MockRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const [path, query] = incoming.url.split(/\?(.*)/s);
    const sent = await text(incoming);
    const { method, headers } = incoming;
    const request = {
      method,
      path,
      query: new URLSearchParams(query),
      headers,
      socket: incoming.socket,
      body: sent ? JSON.parse(sent) : undefined,
    };
    requests.push(request);
    const { status = 200, json, raw = JSON.stringify(json), headers: replyHeaders } = await reply(request);
    response.writeHead(status, { 'content-type': 'application/json', ...replyHeaders }).end(raw);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}

export type MockService = Awaited<ReturnType<typeof mockService>>;
