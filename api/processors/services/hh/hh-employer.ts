import { z } from 'zod';
import { renderText } from '../../../language/template';
import { type Answer, PacketFailure } from '../../../outbound/caller';
import type { CallKind } from '../../kind';
import { setting, template } from '../../settings';
import { excerpt, listAt, numberAt, readJson, textAt, valueAt } from '../shared/answers';
import { callSettings, requiredConnection } from '../shared/call-settings';
import { readHtml } from '../shared/html';
import { enriched, type Fields } from '../shared/results';
import { hh, hhHeaders, userAgent } from './service';

const settings = z.strictObject({
  connection: requiredConnection,
  employerId: setting(template().min(1).default('{{employerId}}'), {
    title: 'Employer id',
    description: 'An input without one is passed on, with no call.',
    ru: { title: 'Номер работодателя', description: 'Пакет без номера идёт дальше без запроса.' },
  }),
  userAgent,
  ...callSettings,
});

export const hhEmployer: CallKind<z.output<typeof settings>> = {
  name: 'hh-employer',
  type: 'call',
  en: { title: 'hh.ru employer', description: "Adds an employer's website, city, industries and description." },
  ru: { title: 'Работодатель на hh.ru', description: 'Добавляет сайт, город, отрасли и описание работодателя.' },
  settings,
  service: hh,

  async run(input, config, caller) {
    const id = renderText(config.employerId, input.read).trim();
    if (!id) return enriched(input, {}, 'There is no employer id, so no call was made.');
    if (!/^\d+$/.test(id)) throw new PacketFailure('This is not an hh.ru employer id', id);
    return enriched(
      input,
      await caller.call({ url: `/employers/${id}`, headers: hhHeaders(config), read: readEmployer }),
    );
  },
};

function readEmployer(answer: Answer): Fields {
  const employer = readJson(answer);
  if (!textAt(employer, 'id')) throw new PacketFailure('The answer is not an employer', excerpt(answer.text));
  const website = textAt(employer, 'site_url');
  return {
    companyName: textAt(employer, 'name'),
    website: website && /^https?:\/\/$/.test(website) ? null : website,
    city: textAt(employer, 'area.name'),
    region: textAt(employer, 'area.name'),
    industries: listAt(employer, 'industries').flatMap((industry) => textAt(industry, 'name') ?? []),
    description: readHtml(textAt(employer, 'description') ?? '').text,
    openVacancies: numberAt(employer, 'open_vacancies'),
    employerType: textAt(employer, 'type'),
    accreditedIt: valueAt(employer, 'accredited_it_employer'),
    employerUrl: textAt(employer, 'alternate_url'),
  };
}
