import { decodeBuffer } from 'encoding-sniffer';
import { Agent, parseMIMEType, type Dispatcher } from 'undici';
import { LIMITS } from '../core/limits';
import { AddressRules } from './addresses';
import { PacketFailure, type Answer, type Call } from './caller';
import { webUrl, type Destination } from './destination';

export interface Request extends Pick<Call<unknown>, 'write' | 'followRedirects'> {
  method: string;
  url: URL;
  /** Names are in lower case. */
  headers: Record<string, string>;
  body?: string;
}

/** No answer came. */
export class NetworkFault extends PacketFailure {
  constructor(
    summary: string,
    readonly code: string,
    /** False where the request cannot have left this machine. */
    readonly connected: boolean,
  ) {
    super(summary, code);
  }
}

const MOST_REDIRECTS = 10;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const DEFAULT_HEADERS = { 'user-agent': 'DataPackets/0.1', accept: '*/*' };
const HEADERS_FOR_ANY_ORIGIN = new Set(['user-agent', 'accept', 'accept-language', 'content-type', 'idempotency-key']);
const NOT_CONNECTED =
  /^(ECONNREFUSED|ENOTFOUND|EAI_|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT|ERR_SSL_WRONG)|CERT|^UNABLE_TO/;

/** Makes single attempts over kept-alive sockets, within the address rules and the size and time limits. */
export class Transport {
  private readonly rules = new AddressRules();
  private readonly trusted = createAgent();
  private readonly guarded = createAgent({ lookup: this.rules.lookup });

  async send(request: Request, destination: Destination, timeoutSeconds: number): Promise<Answer> {
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), timeoutSeconds * 1000);
    try {
      for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
        const answer = await this.exchange(request, destination, deadline.signal);
        const next = redirected(request, answer);
        if (!next) return answer;
        request = next;
      }
      throw new PacketFailure('The address redirects too many times');
    } catch (error) {
      if (deadline.signal.aborted) throw new NetworkFault('No answer came in time', `${timeoutSeconds} s`, true);
      throw asFailure(error);
    } finally {
      clearTimeout(timer);
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.trusted.destroy(), this.guarded.destroy()]);
  }

  private async exchange(request: Request, destination: Destination, signal: AbortSignal): Promise<Answer> {
    const isTrusted = destination.isTrusted(request.url);
    if (!isTrusted) this.rules.checkLiteral(request.url);
    const { url, headers } = destination.sign(request.url, { ...DEFAULT_HEADERS, ...request.headers });
    const response = await (isTrusted ? this.trusted : this.guarded).request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: request.method,
      headers,
      body: request.body,
      signal,
      // Else undici may send a PUT or DELETE again by itself.
      idempotent: !request.write,
    });
    const status = response.statusCode;
    const blank = (text: string) => destination.blank(text, status);
    const kept = Object.entries(response.headers).filter(([name]) => name !== 'set-cookie');
    return {
      status,
      // A secret that a redirect echoes is thus not carried to its target either.
      headers: Object.fromEntries(kept.map(([name, value]) => [name, blank(String(value))])),
      text: blank(await textOf(response)),
      url: blank(request.url.href),
    };
  }
}

function createAgent(connect: Agent.Options['connect'] = {}): Agent {
  return new Agent({ connect, maxResponseSize: LIMITS.answerBytes, headersTimeout: 0, bodyTimeout: 0 });
}

async function textOf({ headers, body }: Dispatcher.ResponseData): Promise<string> {
  const type = parseMIMEType(String(headers['content-type']));
  const charset = type === 'failure' ? undefined : type.parameters.get('charset');
  const isPage = type !== 'failure' && type.subtype.includes('html');
  return decodeBuffer(Buffer.from(await body.arrayBuffer()), {
    transportLayerEncodingLabel: charset ?? (isPage ? undefined : 'utf-8'),
    defaultEncoding: 'utf-8',
  });
}

function redirected(request: Request, { status, headers: { location } }: Answer): Request | undefined {
  if (!REDIRECTS.has(status) || !location || request.followRedirects === false) return;
  // After any other redirect, a write may already have been made.
  if (request.write && status < 307) return;
  const url = webUrl(location, request.url);
  const headers = Object.entries(request.headers).filter(
    ([name]) => url.origin === request.url.origin || HEADERS_FOR_ANY_ORIGIN.has(name),
  );
  const next = { ...request, url, headers: Object.fromEntries(headers) };
  return status === 303 ? { ...next, method: 'GET', body: undefined } : next;
}

function asFailure(error: unknown): PacketFailure {
  if (error instanceof PacketFailure) return error;
  const { code = 'UNKNOWN', syscall, message } = error as NodeJS.ErrnoException;
  if (code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE') {
    return new PacketFailure(`The answer is larger than ${LIMITS.answerBytes / 1e6} MB`);
  }
  if (/^UND_ERR_(INVALID_ARG|NOT_SUPPORTED|REQ_CONTENT_LENGTH)/.test(code)) {
    return new PacketFailure('The request cannot be sent', message);
  }
  // An AggregateError lists the addresses of one host, none of which could be reached.
  if (syscall === 'connect' || error instanceof AggregateError || NOT_CONNECTED.test(code)) {
    return new NetworkFault('The host could not be reached', code, false);
  }
  return new NetworkFault('The connection broke', code, true);
}
