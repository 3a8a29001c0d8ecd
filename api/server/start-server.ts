import { once } from 'node:events';
import { createServer } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import cors from 'cors';
import express, { type RequestHandler } from 'express';
import helmet from 'helmet';
import sql from 'sql-template-tag';
import { UserError } from '../core/errors';
import { LIMITS } from '../core/limits';
import { log } from '../core/log';
import { connect } from '../db/database';
import type { Services } from '../db/services';
import { createSchema } from '../graphql/schema';
import { answerErrors } from './errors';
import { fileRoutes } from './file-routes';
import { serveGraphQLOverHttp } from './graphql-http';
import { serveGraphQLOverSockets } from './graphql-sockets';
import { guardRoles } from './guard-roles';
import { limitReplies } from './limit-replies';
import { runMutationsOn } from './mutations';
import { signInRoutes } from './sign-in-routes';
import { webApp } from './web-app';

const GRACE_MS = 3000;
const TIMEOUTS = {
  // A large import may take longer than Node's five minutes to arrive.
  requestTimeout: 0,
  headersTimeout: 60_000,
  // Longer than proxies and clients keep an idle connection, or they could send a request just as it is closed here.
  keepAliveTimeout: 75_000,
};

export interface ServerOptions {
  /** 0 takes a free one. */
  port: number;
  host: string;
  /** Default: DATAPACKETS_WEB_ROOT, else the package's web/out. */
  webRoot?: string;
}

export interface RunningServer {
  url: string;
  stop(): Promise<void>;
}

/** The query string is left out: it may hold a token or a search. */
const logRequests: RequestHandler = ({ method, path }, response, next) => {
  const start = Date.now();
  response.once('close', () =>
    log.info({ method, path, status: response.statusCode, ms: Date.now() - start }, 'Request'),
  );
  next();
};

export async function startServer(services: Services, { port, host, webRoot }: ServerOptions): Promise<RunningServer> {
  const schema = createSchema();
  runMutationsOn(services, schema);
  guardRoles(schema);
  limitReplies(schema);
  // Reads have limits, and a pool that long imports and deletions cannot use up.
  const limits = { statementSeconds: LIMITS.readSeconds, resultBytes: LIMITS.replyJsonBytes };
  const reading = { ...services, db: await connect(services.db.url, limits) };
  const graphql = await serveGraphQLOverHttp(reading, schema);

  const app = express()
    .set('etag', false)
    .use(logRequests)
    // HSTS is for whoever ends TLS to decide. Pages replace this policy with their own.
    .use(
      helmet({
        strictTransportSecurity: false,
        referrerPolicy: { policy: 'same-origin' },
        contentSecurityPolicy: { useDefaults: false, directives: { defaultSrc: "'none'", frameAncestors: "'none'" } },
      }),
    )
    .get('/healthz', async (_request, response) => {
      await reading.db.rows(sql`select`);
      response.json({ status: 'ok' });
    })
    // Without credentials: another origin needs a token.
    .use(['/graphql', '/api'], cors({ exposedHeaders: 'Content-Disposition', maxAge: 3600 }))
    .use('/graphql', graphql.router)
    .use(signInRoutes(reading), fileRoutes(services), webApp(webRoot))
    .use(answerErrors(({ message, code, field }) => ({ message, code, field })));

  const server = createServer(TIMEOUTS, app).listen(port, host);
  try {
    await once(server, 'listening');
  } catch (error) {
    await Promise.all([graphql.stop(), reading.db.close()]);
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === 'EADDRINUSE' ? 'it is in use. Choose another with --port' : message;
    throw new UserError('CANNOT_LISTEN', `Cannot listen on port ${port} of ${host}: ${cause}.`);
  }
  const closeSockets = serveGraphQLOverSockets(reading, schema, server);

  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async stop() {
      closeSockets();
      const deadline = Date.now() + GRACE_MS;
      const sweep = setInterval(
        () => (Date.now() < deadline ? server.closeIdleConnections() : server.closeAllConnections()),
        50,
      );
      await new Promise((resolve) => server.close(resolve));
      clearInterval(sweep);
      await Promise.all([graphql.stop(), reading.db.close()]);
    },
  };
}
