import { SecretPlacement, type ConnectionEntity } from '../db/entities/outbound';
import { PacketFailure, RunPause, type ServiceProfile, type TokenUsage } from './caller';
import type { OpenConnection } from './connections';
import { secretBlanker } from './secrets';

// A shorter secret is a placeholder such as "x" or "test". Blanking it out of good answers would mangle them.
const SHORTEST_REAL_SECRET = 6;

/** What a processor calls: its connection, its ready-made service, both or neither. */
export class Destination {
  private readonly base?: URL;
  private readonly blankError?: (text: string) => string;
  private readonly blankOther?: (text: string) => string;

  constructor(
    readonly connection?: OpenConnection,
    readonly profile: ServiceProfile = {},
  ) {
    const baseUrl = connection?.baseUrl ?? profile.baseUrl;
    if (baseUrl) this.base = new URL(baseUrl);
    const secret = connection?.secret;
    if (!secret) return;
    // An error may quote only the key of "user:key" or "Scheme key".
    const parts = secret.split(/[ :]/).filter((part) => part.length >= SHORTEST_REAL_SECRET);
    this.blankError = secretBlanker([secret, ...parts]);
    if (secret.length >= SHORTEST_REAL_SECRET) this.blankOther = secretBlanker([secret]);
  }

  get name(): string {
    return this.connection ? `"${this.connection.name}"` : (this.base?.host ?? 'The service');
  }

  get rateLimit(): { service: string; perSecond: number } | undefined {
    const perSecond = this.connection?.requestsPerSecond ?? this.profile.requestsPerSecond;
    return perSecond ? { service: String(this.connection?.id ?? this.base?.origin), perSecond } : undefined;
  }

  /** A fault of the service can hit every input; a fault of any other site is one input's. */
  isService(url: URL): boolean {
    return url.origin === this.base?.origin;
  }

  /** Only the connection's own origin gets its secret and is free of the address rules. */
  isTrusted(url: URL): boolean {
    return this.connection !== undefined && this.isService(url);
  }

  resolve(address: string): URL {
    if (!this.base || /^\s*[a-z][a-z\d+.-]*:\/\//i.test(address)) return webUrl(address);
    const [, path = '', query = ''] = /^([^?#]*)\??([^#]*)/.exec(address) ?? [];
    const url = new URL(this.base);
    if (path) url.pathname = `${url.pathname.replace(/\/$/, '')}/${path.replace(/^\//, '')}`;
    url.search = [url.search.slice(1), query].filter(Boolean).join('&');
    return url;
  }

  /** The request with the secret added, if it goes to the connection's origin. */
  sign(url: URL, headers: Record<string, string>): { url: URL; headers: Record<string, string> } {
    if (!this.connection?.secret || !this.isTrusted(url)) return { url, headers };
    const { secret, secretPlacement, secretName } = this.connection;
    const name = secretName ?? '';
    if (secretPlacement === SecretPlacement.QUERY) return { url: withParameter(url, name, secret), headers };
    if (secretPlacement === SecretPlacement.HEADER)
      return { url, headers: { ...headers, [name.toLowerCase()]: secret } };
    const authorization = {
      AUTO: `${this.profile.authScheme ?? 'Bearer'} ${secret}`,
      BEARER: `Bearer ${secret}`,
      TOKEN: `Token ${secret}`,
      BASIC: `Basic ${Buffer.from(secret).toString('base64')}`,
    }[secretPlacement];
    return { url, headers: { ...headers, authorization } };
  }

  /** `status` is that of the answer that the text is part of. */
  blank(text: string, status: number): string {
    return (status >= 400 ? this.blankError : this.blankOther)?.(text) ?? text;
  }

  /** What an answered call costs. */
  price(usage: TokenUsage = { tokensIn: 0, tokensOut: 0 }): number {
    return priceOf(this.connection, usage);
  }

  pause(code: RunPause['code'], what: string): RunPause {
    return new RunPause(code, `${this.name} ${what}`);
  }
}

export function webUrl(address: string, base?: URL): URL {
  const url = URL.parse(address, base?.href);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new PacketFailure('The address is not an http or https URL', address.slice(0, 200));
  }
  url.hash = '';
  return url;
}

/** Leaves the other parameters as they were written. A link from an answer may hold this one already, blanked. */
function withParameter(original: URL, name: string, value: string): URL {
  const url = new URL(original);
  const others = url.search
    .slice(1)
    .split('&')
    .filter((pair) => pair && !pair.startsWith(`${name}=`));
  url.search = [...others, `${name}=${encodeURIComponent(value)}`].join('&');
  return url;
}

export function priceOf(connection: ConnectionEntity | undefined, { tokensIn, tokensOut }: TokenUsage): number {
  const { pricePerCall, pricePerMillionTokensIn, pricePerMillionTokensOut } = connection ?? {};
  const forTokens = tokensIn * (pricePerMillionTokensIn ?? 0) + tokensOut * (pricePerMillionTokensOut ?? 0);
  return (pricePerCall ?? 0) + forTokens / 1e6;
}
