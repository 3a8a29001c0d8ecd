import { Text, UnstyledButton } from '@mantine/core';
import { useId, type ReactNode } from 'react';
import classes from './ChoiceCard.module.css';

interface ChoiceCardProps {
  icon: ReactNode;
  title: string;
  description: string;
  chosen?: boolean;
  onClick: () => void;
}

export function ChoiceCard({ icon, title, description, chosen, onClick }: ChoiceCardProps) {
  const id = useId();
  return (
    <UnstyledButton
      className={classes.card}
      aria-label={title}
      aria-describedby={id}
      aria-pressed={chosen}
      onClick={onClick}
    >
      {icon}
      <span>
        <Text span display="block" size="sm" fw={600}>
          {title}
        </Text>
        <Text span id={id} size="xs" c="dimmed" lineClamp={3}>
          {description}
        </Text>
      </span>
    </UnstyledButton>
  );
}
