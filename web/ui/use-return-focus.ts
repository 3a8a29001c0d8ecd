import { useEffect, useState } from 'react';

/** Mantine returns the focus when a dialog closes, but not when it is unmounted. */
export function useReturnFocus(): void {
  const [opener] = useState(() => {
    const focused = document.activeElement;
    // A menu's item is gone by then; the menu's button stays.
    const menuButtonId = focused?.closest('[role=menu]')?.getAttribute('aria-labelledby');
    return (menuButtonId ? document.getElementById(menuButtonId) : focused) as HTMLElement | null;
  });
  useEffect(() => () => opener?.focus(), [opener]);
}
