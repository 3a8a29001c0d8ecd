import { Router, type CookieOptions } from 'express';
import { SIGN_IN_PATH, viewerWith } from '../access/tokens';
import { UserError } from '../core/errors';
import type { Services } from '../db/services';
import { cookieNameFor, isFromOwnOrigin } from './authenticate';

const COOKIE: CookieOptions = { httpOnly: true, sameSite: 'strict', maxAge: 365 * 24 * 3600 * 1000 };

const BAD_LINK = {
  en: 'This sign-in link is wrong or was revoked. Ask an admin for a new one, or run "datapackets token".',
  ru: 'Эта ссылка для входа неверна или отозвана. Попросите новую у администратора или выполните «datapackets token».',
};

export function signInRoutes({ db }: Services): Router {
  return Router()
    .get(SIGN_IN_PATH, async (request, response) => {
      const { token } = request.query;
      response.set('Cache-Control', 'no-store');
      if (typeof token !== 'string' || !(await viewerWith(db, token))) {
        const language = request.acceptsLanguages('en', 'ru') === 'ru' ? 'ru' : 'en';
        return response.status(401).type('text').send(BAD_LINK[language]);
      }
      // Forging this header can only make one's own cookie stricter, so no proxy needs to be trusted.
      const secure = request.get('X-Forwarded-Proto') === 'https';
      return response.cookie(cookieNameFor(request), token, { ...COOKIE, secure }).redirect(303, '/');
    })
    .post('/sign-out', (request, response) => {
      if (!isFromOwnOrigin(request)) throw new UserError('FORBIDDEN', 'Another site cannot sign you out.');
      response.clearCookie(cookieNameFor(request)).sendStatus(204);
    });
}
