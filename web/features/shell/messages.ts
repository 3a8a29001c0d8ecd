import { defineMessages } from '@/lib/i18n';

export const messages = defineMessages({
  en: {
    navigation: 'Main',
    skip: 'Skip to content',
    funnels: 'Funnels',
    connections: 'Connections',
    tokens: 'Access tokens',
    explorer: 'API explorer',
    language: 'Language',
    toDark: 'Switch to the dark theme',
    toLight: 'Switch to the light theme',
    signOut: 'Sign out',
    connectionLost: 'Connection lost. Reconnecting…',
    signInTitle: 'Sign in with a link',
    signInHint: 'Run this on the machine where DataPackets is installed, and open the link that it prints:',
    signInOthers: 'Or ask an admin for a link from the “Access tokens” page.',
  },
  ru: {
    navigation: 'Разделы',
    skip: 'Перейти к содержимому',
    funnels: 'Воронки',
    connections: 'Подключения',
    tokens: 'Токены доступа',
    explorer: 'Консоль API',
    language: 'Язык',
    toDark: 'Включить тёмную тему',
    toLight: 'Включить светлую тему',
    signOut: 'Выйти',
    connectionLost: 'Связь потеряна. Подключаемся…',
    signInTitle: 'Войдите по ссылке',
    signInHint: 'Выполните эту команду там, где установлен DataPackets, и откройте ссылку, которую она выведет:',
    signInOthers: 'Или попросите у администратора ссылку со страницы «Токены доступа».',
  },
});

export const roleMessages = defineMessages({
  en: { VIEWER: 'Viewer', EDITOR: 'Editor', ADMIN: 'Admin' },
  ru: { VIEWER: 'Наблюдатель', EDITOR: 'Редактор', ADMIN: 'Администратор' },
});
