import { z } from 'zod';
import { fieldName, setting, template } from '../../settings';

const CONNECTION = {
  title: 'Connection',
  description: "The name of the connection that holds the service's address, secret, rate limit and prices.",
  ru: {
    title: 'Подключение',
    description: 'Имя подключения, где заданы адрес сервиса, секрет, лимит запросов и цены.',
  },
  widget: 'connection',
  operational: true,
} as const;

export const requiredConnection = setting(fieldName(), CONNECTION);
export const optionalConnection = setting(fieldName().optional(), CONNECTION);

export const timeoutSeconds = (byDefault: number) =>
  setting(z.number().positive().max(3600).default(byDefault), {
    title: 'Time limit, seconds',
    description: 'How long one attempt may take.',
    ru: { title: 'Время ожидания, секунд', description: 'Сколько может длиться одна попытка.' },
    advanced: true,
    operational: true,
  });

/** Spread into every call kind's settings. */
export const callSettings = {
  concurrency: setting(z.number().int().min(1).max(1000).default(5), {
    title: 'Calls at a time',
    description: 'Holds across all workers.',
    ru: { title: 'Одновременных запросов', description: 'Общее число для всех обработчиков.' },
    advanced: true,
    operational: true,
  }),
  cacheDays: setting(z.number().min(0).max(3650).optional(), {
    title: 'Keep answers, days',
    description: 'Unset: 30 days, or one day for a search. 0 turns the cache off.',
    ru: {
      title: 'Хранить ответы, дней',
      description: 'Если не задано: 30 дней, для поиска один день. 0 отключает кэш.',
    },
    advanced: true,
    operational: true,
  }),
  timeoutSeconds: timeoutSeconds(30),
};

export const searchQuery = setting(template().min(1).default('{{query}}'), {
  title: 'Query',
  description: 'What to search for. A blank query makes no call.',
  ru: { title: 'Запрос', description: 'Что искать. Пустой запрос не отправляется.' },
});

export const hitLimit = (byDefault: number, most: number) =>
  setting(z.number().int().min(1).max(most).default(byDefault), {
    title: 'Hits per input',
    description: "The search stops here, and the input's outcome says so.",
    ru: {
      title: 'Результатов на запрос',
      description: 'На этом числе поиск остановится и сообщит об этом в итоге пакета.',
    },
  });
