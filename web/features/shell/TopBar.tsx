import { ActionIcon, Button, Group, Menu, useComputedColorScheme, useMantineColorScheme } from '@mantine/core';
import { IconFilterFilled, IconLanguage, IconLogout, IconMoon, IconSun, IconUserCircle } from '@tabler/icons-react';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import { useLocale, useMessages, type Locale } from '@/lib/i18n';
import { routes } from '@/lib/routes';
import { useViewer } from '@/lib/viewer';
import { useNotifyError } from '@/ui/error-text';
import { messages, roleMessages } from './messages';
import classes from './Shell.module.css';

const LANGUAGES = { en: 'English', ru: 'Русский' };
const SECTIONS = ['funnels', 'connections', 'tokens', 'explorer'] as const;

function Navigation() {
  const t = useMessages(messages);
  const path = usePathname();
  const { isAdmin } = useViewer();
  const current = SECTIONS.find((section) => routes[section] === path) ?? 'funnels';
  return (
    <Group component="nav" aria-label={t('navigation')} gap={4} wrap="nowrap">
      {SECTIONS.filter((section) => isAdmin || section !== 'tokens').map((section) => (
        <Link
          key={section}
          href={routes[section]}
          prefetch={false}
          className={classes.link}
          aria-current={section === current ? 'page' : undefined}
        >
          {t(section)}
        </Link>
      ))}
    </Group>
  );
}

function Account() {
  const t = useMessages(messages);
  const roleName = useMessages(roleMessages);
  const { name, role } = useViewer();
  const notifyError = useNotifyError();
  const signOut = () => fetch('/sign-out', { method: 'POST' }).then(() => location.reload(), notifyError);
  return (
    <Menu>
      <Menu.Target>
        <Button variant="subtle" color="gray" size="compact-sm" leftSection={<IconUserCircle size={18} />}>
          {roleName(role)}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>{name}</Menu.Label>
        <Menu.Item leftSection={<IconLogout size={16} />} onClick={signOut}>
          {t('signOut')}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}

export function TopBar({ signedIn, onLocaleChange }: { signedIn: boolean; onLocaleChange: (locale: Locale) => void }) {
  const t = useMessages(messages);
  const locale = useLocale();
  const { toggleColorScheme } = useMantineColorScheme();
  const dark = useComputedColorScheme() === 'dark';
  return (
    <header className={classes.bar}>
      <Link href={routes.funnels} className={classes.brand}>
        <IconFilterFilled size={20} color="var(--mantine-color-anchor)" />
        DataPackets
      </Link>
      {signedIn && <Navigation />}
      <Group gap={4} ml="auto" wrap="nowrap">
        {signedIn && <Account />}
        <Menu>
          <Menu.Target>
            <ActionIcon variant="subtle" color="gray" aria-label={t('language')}>
              <IconLanguage size={18} />
            </ActionIcon>
          </Menu.Target>
          <Menu.Dropdown>
            {(['en', 'ru'] as const).map((code) => (
              <Menu.Item
                key={code}
                lang={code}
                fw={code === locale ? 650 : undefined}
                onClick={() => onLocaleChange(code)}
              >
                {LANGUAGES[code]}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
        <ActionIcon
          variant="subtle"
          color="gray"
          aria-label={t(dark ? 'toLight' : 'toDark')}
          onClick={toggleColorScheme}
        >
          {dark ? <IconSun size={18} /> : <IconMoon size={18} />}
        </ActionIcon>
      </Group>
    </header>
  );
}
