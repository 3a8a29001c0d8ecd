import type { IncomingMessage } from 'node:http';
import { parseCookie } from 'cookie';
import type { RequestHandler, Response } from 'express';
import { refuseBelow, type Role, type Viewer } from '../access/roles';
import { viewerWith } from '../access/tokens';
import { UserError } from '../core/errors';
import type { Services } from '../db/services';

/** Browsers share cookies between a host's ports, and two installations must not sign each other out. */
export function cookieNameFor({ headers }: IncomingMessage): string {
  return `datapackets${/:(\d+)$/.exec(headers.host ?? '')?.[1] ?? ''}`;
}

/** SameSite is not enough: it takes another port, or a sibling subdomain, for the same site. */
export function isFromOwnOrigin({ headers }: IncomingMessage): boolean {
  const site = headers['sec-fetch-site'];
  if (site) return site === 'same-origin' || site === 'none';
  const page = headers.origin ?? headers.referer;
  return page === undefined || (URL.canParse(page) && new URL(page).host === headers.host);
}

/** The bearer token, else the cookie's. */
export function secretOf(request: IncomingMessage, authorization = request.headers.authorization): string | undefined {
  const bearer = /^Bearer +(.+)$/i.exec(authorization ?? '')?.[1];
  if (bearer) return bearer;
  return isFromOwnOrigin(request) ? parseCookie(request.headers.cookie ?? '')[cookieNameFor(request)] : undefined;
}

export function requireRole({ db }: Services, role: Role): RequestHandler {
  return async (request, response, next) => {
    const secret = secretOf(request);
    const viewer = secret && (await viewerWith(db, secret));
    if (!viewer) {
      throw new UserError(
        'UNAUTHENTICATED',
        'Send "Authorization: Bearer TOKEN" or open a sign-in link. The command "datapackets token" makes both.',
      );
    }
    refuseBelow(role, viewer);
    response.locals.viewer = viewer;
    response.set('Cache-Control', 'no-store');
    next();
  };
}

/** Who passed `requireRole`. */
export const viewerOf = (response: Response): Viewer => response.locals.viewer as Viewer;
