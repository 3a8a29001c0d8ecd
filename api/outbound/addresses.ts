import { lookup } from 'node:dns';
import type { LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { PacketFailure } from './caller';

export class RefusedAddress extends PacketFailure {
  constructor(host: string) {
    super('The address is private', `to call ${host}, use a connection or list it in DATAPACKETS_ALLOW_HOSTS`);
  }
}

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

export function isPublicAddress(text: string): boolean {
  const address = ipaddr.process(text);
  return address.range() === 'unicast' && (address.kind() === 'ipv4' || address.match(GLOBAL_IPV6));
}

function normalHost(host: string): string {
  const bare = host.trim().replace(/^\[|\]$|\.$/g, '');
  return ipaddr.isValid(bare) ? ipaddr.process(bare).toString() : bare.toLowerCase();
}

/** Where a call may go without a connection: to public addresses, and to the listed hosts. */
export class AddressRules {
  private readonly allowed: Set<string>;

  constructor(allowedHosts = process.env.DATAPACKETS_ALLOW_HOSTS ?? '') {
    this.allowed = new Set(allowedHosts.split(',').map(normalHost));
  }

  permits(host: string, address: string): boolean {
    return isPublicAddress(address) || this.allowed.has(normalHost(host)) || this.allowed.has(normalHost(address));
  }

  /** A socket looks up no host that is already an address, so those are judged here. */
  checkLiteral({ hostname }: URL): void {
    const host = normalHost(hostname);
    if (ipaddr.isValid(host) && !this.permits(host, host)) throw new RefusedAddress(host);
  }

  /** For sockets: the address that is judged is then the one that is connected to. */
  readonly lookup: LookupFunction = (host, options, done) => {
    lookup(host, { ...options, all: true }, (error, found) => {
      if (error) return done(error, []);
      const permitted = found.filter(({ address }) => this.permits(host, address));
      const [first] = permitted;
      if (!first) done(new RefusedAddress(host), []);
      else if (options.all) done(null, permitted);
      else done(null, first.address, first.family);
    });
  };
}
