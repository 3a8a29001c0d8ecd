import { z } from 'zod';
import { PacketFailure, RunPause, type ServiceProfile } from '../../../outbound/caller';
import { setting } from '../../settings';
import { excerpt, listAt, parseJson, textAt } from '../shared/answers';

export const hh: ServiceProfile = {
  baseUrl: 'https://api.hh.ru',
  requestsPerSecond: 7,
  probe: { url: '/vacancies?text=test&per_page=1' },
  classify({ status, text }) {
    const types = listAt(parseJson(text), 'errors').map((error) => textAt(error, 'type'));
    if (types.includes('oauth')) return new RunPause('KEY_REFUSED', "hh.ru refused the connection's token.");
    if (types.includes('captcha_required')) {
      return new RunPause('KEY_REFUSED', "hh.ru asks for a captcha. Put an application's token in the connection.");
    }
    if (types.includes('bad_user_agent')) {
      return new RunPause(
        'BAD_CONNECTION',
        'hh.ru refused the name of the application. Cancel the run and set userAgent.',
      );
    }
    if (status === 403 && types.includes('forbidden'))
      return new PacketFailure('hh.ru forbids this request', excerpt(text));
    if (types.includes('not_found')) return new PacketFailure('hh.ru has no such record');
    return undefined;
  },
};

export const userAgent = setting(
  z
    .string()
    .max(200)
    .regex(/^[ -~]+$/, 'Use Latin letters.')
    .default('DataPackets/0.1'),
  {
    title: 'Application',
    description: 'hh.ru asks for its name and a contact, as in "Leads/1.0 (you@example.org)".',
    ru: {
      title: 'Приложение',
      description: 'hh.ru просит указать название и контакт, например «Leads/1.0 (you@example.org)».',
    },
    advanced: true,
    operational: true,
  },
);

export const hhHeaders = (config: { userAgent: string }) => ({ 'hh-user-agent': config.userAgent });
