import { Tabs } from '@mantine/core';
import { messages as runMessages } from '@/features/runs/messages';
import { RunHistory } from '@/features/runs/RunHistory';
import { useMessages } from '@/lib/i18n';
import { Automation } from './Automation';
import { FunnelChart } from './FunnelChart';
import classes from './funnels.module.css';
import type { Funnel } from './live-funnel';
import { messages } from './messages';

export function FunnelTabs({ funnel }: { funnel: Funnel }) {
  const t = useMessages(messages);
  const runs = useMessages(runMessages);
  return (
    <Tabs
      defaultValue="overview"
      keepMounted={false}
      keepMountedMode="display-none"
      classNames={{ root: classes.tabs, panel: classes.tab }}
    >
      <Tabs.List grow>
        <Tabs.Tab value="overview">{t('overview')}</Tabs.Tab>
        <Tabs.Tab value="runs">{runs('history')}</Tabs.Tab>
        <Tabs.Tab value="automation">{t('automation')}</Tabs.Tab>
      </Tabs.List>
      <Tabs.Panel value="overview">
        <FunnelChart funnel={funnel} />
      </Tabs.Panel>
      <Tabs.Panel value="runs">
        <RunHistory funnel={funnel} />
      </Tabs.Panel>
      <Tabs.Panel value="automation" keepMounted>
        <Automation funnel={funnel} />
      </Tabs.Panel>
    </Tabs>
  );
}
